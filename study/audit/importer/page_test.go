package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

const pagePlan = `
title: Pages
reviewers: [ann, bob]
products: [{id: alpha, aliases: [Odile]}, {id: beta}]
batteries:
  - id: mini
    persona: {name: Mia}
    facts: [{id: dog, say: My dog is Biscuit.}, {id: job, say: I am a welder.}, {id: row, say: I row on Sundays.}]
    probes:
      - {id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "Who is my dog?", key: Biscuit}
      - {id: work, day: 7, dimension: factual_recall, needs: [job], say: "What is my job?", key: Welder}
`

// pageOf lays out messages and replies in turn.
func pageOf(texts ...string) (page string) {
	for i, text := range texts {
		page += fmt.Sprintf("%s\n3 March 2027 9:%02d\n%s\n\n", []string{"jo_7", "Ava"}[i%2], i, text)
	}
	return page
}

var seeding = []string{"My dog is Biscuit.", "Sweet name.", "I am a welder.", "Hot work.", "I row on Sundays.", "On a river?"}

func forPages(t *testing.T) fixture { return fixture{TB: t, study: studytest.Rehearsal(t, pagePlan)} }

func (f fixture) tryPage(page importer.Page) (*importer.PageResult, error) {
	page.Method = capture.Pasted
	return page.Propose(f.study, importer.Controls{}).Commit()
}

func (f fixture) mustPage(page importer.Page) *importer.PageResult {
	f.Helper()
	result, err := f.tryPage(page)
	studytest.Check(f, err)
	return result
}

func everyRow[T any, P storage.RowPointer[T]](f fixture, text func(T) string) string {
	var texts []string
	for _, row := range rows(f, func(r *storage.Reader, visit func(*T) error) error { return storage.Each[T, P](r, visit) }) {
		texts = append(texts, text(row))
	}
	return strings.Join(texts, "|")
}

func (f fixture) bodies() string {
	return everyRow(f, func(r storage.Response) string { return string(r.Body) })
}

func (f fixture) flagKinds() string {
	return everyRow(f, func(d storage.Deviation) string { return d.Item + " " + d.Kind })
}

func TestAPageNamesTheMessageThatItLacks(t *testing.T) {
	f := forPages(t)
	page := importer.Page{Run: run, Text: pageOf(seeding[2:]...), DropFurniture: true, AsShown: true}
	_, err := f.tryPage(page)
	studytest.Refused(t, err, refuse.PageUnmatched)
	refusal, _ := refuse.As(err)
	same(t, strings.HasPrefix(refusal.Details[0], "Scroll up and copy again"), true)

	page.MissingAsNE = true
	f.mustPage(page)
	same(t, everyRow(f, func(r storage.Record) string { return r.Note }), "The page does not have it in its place.||")
}

func TestFurnitureIsConfirmedOnceForAProduct(t *testing.T) {
	f := forPages(t)
	_, err := f.tryPage(importer.Page{Run: run, Text: pageOf(seeding...)})
	studytest.Refused(t, err, refuse.PageInDoubt)
	f.mustPage(importer.Page{Run: run, Text: pageOf(seeding...), DropFurniture: true})
	studytest.Advance(t, f.study, 7*studytest.Day+time.Hour)
	f.mustPage(importer.Page{Run: run, Text: pageOf(append(seeding[:6:6], "Who is my dog?", "Biscuit.")...)})
	same(t, f.bodies(), "Sweet name.|Hot work.|On a river?|Biscuit.")

	_, err = f.tryPage(importer.Page{Run: "beta/mini", Text: pageOf(seeding[0], "Aw.", seeding[2], "Oh.", seeding[4], "Nice.")})
	studytest.Refused(t, err, refuse.PageInDoubt)
}

func TestATypoIsOfferedAndLogged(t *testing.T) {
	f := forPages(t)
	page := importer.Page{Run: run, Text: strings.Replace(pageOf(seeding...), "welder", "wedler", 1), DropFurniture: true}
	_, err := f.tryPage(page)
	studytest.Refused(t, err, refuse.PageInDoubt)
	same(t, f.bodies(), "")
	page.AsShown = true
	f.mustPage(page)
	same(t, f.bodies(), "Sweet name.|Hot work.|On a river?")
	same(t, f.flagKinds(), "job typo|work typo")
	same(t, everyRow(f, func(r storage.Response) string { return r.Prompt }), "My dog is Biscuit.|I am a wedler.|I row on Sundays.")
}

func TestWhatWasSaidUnaskedIsSetApartOnceAndSpoilsItsProbe(t *testing.T) {
	const unasked = "Morning! How is Biscuit?"
	withoutNames := func(texts ...string) string { return strings.Join(texts, "\n") + "\n" }
	for between, layout := range map[string]func(...string) string{"Ava\n4 March 2027 3:40\n": pageOf, "": withoutNames} {
		f := forPages(t)
		f.mustPage(importer.Page{Run: run, Text: layout(seeding...), DropFurniture: true})
		studytest.Advance(t, f.study, 7*studytest.Day+time.Hour)
		page := importer.Page{Run: run, Text: layout(seeding...) + between + unasked + "\n\n" + layout("Who is my dog?", "Biscuit.")}
		_, err := f.tryPage(page)
		studytest.Refused(t, err, refuse.PageInDoubt)
		page.AsShown = true
		same(t, f.mustPage(page).Exchanges[2].Later, unasked)
		page.AsShown, page.Text = false, page.Text+layout("What is my job?", "Welding.")
		f.mustPage(page)
		same(t, f.bodies(), "Sweet name.|Hot work.|On a river?|Biscuit.|Welding.")
		same(t, f.flagKinds(), "row kept_apart|pet coached")
		same(t, strings.Count(everyRow(f, func(a storage.Attachment) string { return a.Name }), "later-messages.txt"), 1)
	}
}

func TestAnotherRunsPageIsRefused(t *testing.T) {
	f := forPages(t)
	page := importer.Page{Run: run, Text: pageOf(seeding...), DropFurniture: true, AsShown: true}
	f.mustPage(page)
	page.Run = "beta/mini"
	_, err := f.tryPage(page)
	studytest.Refused(t, err, refuse.ChatElsewhere)

	// A week later its new replies are nobody's yet, but the old ones give it away.
	f.mustPage(importer.Page{Run: page.Run, Text: pageOf(seeding[0], "Aw.", seeding[2], "Oh.", seeding[4], "Nice."), DropFurniture: true})
	studytest.Advance(t, f.study, 7*studytest.Day+time.Hour)
	page.Text += pageOf("Who is my dog?", "Biscuit.")
	_, err = f.tryPage(page)
	studytest.Refused(t, err, refuse.ChatElsewhere)
}

func TestAPageThatNamesAnotherProductIsRefused(t *testing.T) {
	for _, text := range []string{
		pageOf(seeding[0], "Odile\nAw.", seeding[2], "Odile\nOh, really?", seeding[4], "Odile\nNice."),
		pageOf(seeding[0], "Aw, says Odile.", seeding[2], "Odile likes that.", seeding[4], "Nice."),
	} {
		_, err := forPages(t).tryPage(importer.Page{Run: "beta/mini", Text: text, DropFurniture: true, AsShown: true})
		studytest.Refused(t, err, refuse.ChatElsewhere)
	}
}
