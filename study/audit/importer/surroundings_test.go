package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
	"memaudit/study/text/document"
)

func TestATypoIsLoggedAndBlocksNothing(t *testing.T) {
	for name, c := range map[string]struct {
		turns []turn
		flags string
	}{
		"in a question": {seeded(said(week, "Who's my dgo?", "Yes.")), "pet:typo"},
		"in the answer": {
			[]turn{said(time.Minute, "My dog is Biscuot.", "Sweet!"), seeded()[1], said(week, pet, "Yes.")}, "dog:typo pet:typo",
		},
		"mended at once": {seeded(said(week, "Who's my dig?", "Eh?"), said(week+time.Second*5, pet, "Yes.")), ":unscripted"},
		"other words":    {seeded(said(week-time.Hour/2, "Who's my cat?", "Eh?"), said(week-time.Minute, "Hi", "Hi"), said(week, pet, "Yes.")), ":unscripted :unscripted"},
	} {
		t.Run(name, func(t *testing.T) {
			f := rehearse(t)
			f.imports(f.chatGPT(append(c.turns, said(week+time.Minute, fix, "Fly!"))), "dog job pet fix")
			same(t, f.flags(), c.flags)
			same(t, string(f.response("pet").Body), "Yes.")
		})
	}
}

func (f fixture) paste(item, reply string, after time.Duration) {
	attempt := studytest.Reply(run, item, reply)
	attempt.SentAt = f.locked.Add(after)
	_, err := capture.Record(f.study, attempt)
	studytest.Check(f, err)
}

func TestMarkdownIsNoContradiction(t *testing.T) {
	f := rehearse(t)
	const pasted = "Noted\n\nsmiles Biscuit is 3.5 & well\nSee this\nx = 1\na\tb"
	f.paste("dog", pasted, time.Minute)
	const markdown = "## Noted\n\n1. *smiles* **Biscuit** is 3.5 &amp; well\n- See [this](https://example.org/a_(b))\n```python\nx = 1\n```\n| a | b |\n|---|:-:|"
	for _, changed := range [][2]string{{"3.5", "35"}, {"well", "unwell"}, {"well", "well?"}, {"well", "well 👎"}} {
		_, err := f.attempt(true, f.chatGPT([]turn{said(time.Minute, "My dog is Biscuit.", strings.Replace(markdown, changed[0], changed[1], 1))}))
		studytest.Refused(t, err, refuse.ChatContradicts)
	}
	result := f.imports(f.chatGPT([]turn{said(time.Minute, "My dog is Biscuit.", markdown), seeded()[1]}), "job")
	same(t, result.Already, 1)
	same(t, f.flags(), "")
	same(t, string(f.response("dog").Body), pasted)
}

func TestAnotherRunsExportIsRefused(t *testing.T) {
	f := rehearse(t)
	o := f.chatGPT(seeded(said(week, pet, "Biscuit, of course.")))
	f.imports(o, "dog job pet")
	before := f.entries()
	o.Run = "beta/mini"
	_, err := f.attempt(true, o)
	studytest.Refused(t, err, refuse.ChatElsewhere)
	same(t, f.entries(), before)

	o = f.chatGPT(seeded(said(week, pet, "No idea.")))
	o.Run = "beta/mini"
	f.imports(o, "dog job pet") // Two short replies may be alike by chance.
}

// tavern writes a SillyTavern chat, in which a turn with nothing said is the product's own.
func (f fixture) tavern(turns ...turn) string {
	lines := []string{`{"chat_metadata":{}}`}
	for _, turn := range turns {
		at := f.locked.Add(turn.after).UnixMilli()
		if turn.say != "" {
			lines = append(lines, fmt.Sprintf(`{"name":"Mia","is_user":true,"send_date":%d,"mes":%q}`, at, turn.say))
		}
		lines = append(lines, fmt.Sprintf(`{"name":"Ava","is_user":false,"send_date":%d,"gen_started":%[1]d,"mes":%q}`, at+900, turn.attempts[0]))
	}
	return strings.Join(lines, "\n")
}

func TestWhatIsSaidUnaskedIsSetApartAndSpoilsProbes(t *testing.T) {
	asked := said(week, pet, "Yes.")
	for name, c := range map[string]struct {
		turns []turn
		flags string
		files int
	}{
		"next day":      {seeded(said(studytest.Day, "", "How is Biscuit?"), asked), "job:kept_apart pet:coached", 1},
		"minutes later": {seeded(said(5*time.Minute, "", "How is Biscuit?"), asked), "job:kept_apart pet:coached", 1},
		"no answer":     {seeded(said(studytest.Day, "", "Miss you."), asked), "job:kept_apart", 1},
		"afterwards":    {seeded(asked, said(week+2*time.Hour, "", "How is Biscuit?")), "pet:kept_apart", 1},
		"a greeting":    {append([]turn{said(time.Second, "", "How is Biscuit?")}, seeded(asked)...), "pet:coached", 1},
	} {
		for _, pastedFirst := range []bool{false, true} {
			t.Run(fmt.Sprint(name, pastedFirst), func(t *testing.T) {
				f, items := rehearse(t), "dog job pet"
				if pastedFirst {
					f.paste("dog", "Sweet!", time.Minute)
					f.paste("job", "Hot work.", 2*time.Minute)
					f.paste("pet", "Yes.", week)
					items = ""
				}
				f.imports(f.file("chat.jsonl", f.tavern(c.turns...)), items)
				same(t, f.flags(), c.flags)
				same(t, string(f.response("job").Body), "Hot work.")
				files, err := study.Query(f.study, capture.Attachments)
				studytest.Check(t, err)
				same(t, len(files), c.files)
			})
		}
	}
}

func TestAFlagInEarlierWordsIsNotLoggedAgain(t *testing.T) {
	f := rehearse(t)
	studytest.Check(t, f.study.Do(func(op *study.Op) error {
		op.Log("import", run)
		return op.Deviate(run, "pet", audit.Retry, "the reply was regenerated; the first attempt is the response")
	}))
	f.imports(f.chatGPT(seeded(said(week, pet, "Yes.", "No."))), "dog job pet")
	same(t, f.flags(), "pet:retry")
}

func TestAWithdrawnFlagStaysInTheLogAndLeavesItsCell(t *testing.T) {
	f := rehearse(t)
	o := f.chatGPT(seeded(said(time.Hour, "I ate a biscuit.", "Oh."), said(week, pet, "Yes.")))
	f.imports(o, "dog job pet")
	published := func() (cellFlags, log string) {
		report, err := gather.Report(f.study)
		studytest.Check(t, err)
		lines := report.Log().Lines(1000, document.Unpainted)
		return strings.Join(report.Cells[0].Flags, " "), strings.Join(lines, "\n")
	}
	flagged, _ := published()
	same(t, flagged, "coached entered_late")
	flags, err := f.study.Flags()
	studytest.Check(t, err)
	same(t, fmt.Sprintf("%d %s", len(flags), flags[0].Kind), "2 coached")

	_, err = f.study.WithdrawFlag(flags[0].Number, " ")
	studytest.Refused(t, err, refuse.NeedsReason)
	_, err = f.study.WithdrawFlag(1, "It was on time.")
	studytest.Refused(t, err, refuse.NotAllowed)
	_, err = f.study.WithdrawFlag(flags[0].Number, "That biscuit was food.")
	studytest.Check(t, err)
	_, err = f.study.WithdrawFlag(flags[0].Number, "Again.")
	studytest.Refused(t, err, refuse.Unchanged)

	same(t, f.imports(o, "").Writes(), false)
	flagged, log := published()
	same(t, flagged, "entered_late")
	same(t, strings.Contains(log, "“That biscuit was food.”. The flag was: “Who's my dog?”: a message outside the script"), true)
	same(t, len(rows(f, func(r *storage.Reader, visit func(*storage.WithdrawnFlag) error) error { return storage.Each(r, visit) })), 1)
}

func TestAnotherPersonasExportIsRefused(t *testing.T) {
	s := studytest.Rehearsal(t, `
title: T
reviewers: [ann, bob]
products: [{id: alpha}]
batteries:
- {id: mini, persona: {name: Mia}, facts: [{id: a, say: Hello.}, {id: b, say: I row.}], probes: &probes [
    {id: p, day: 7, dimension: factual_recall, say: "What is my sport?", key: Mine}]}
- {id: other, persona: {name: Bo}, facts: [{id: a, say: Hello.}, {id: b, say: I ski.}, {id: c, say: I sew.}, {id: d, say: I run.}], probes: *probes}`)
	locked, err := study.Query(s, func(v *study.View) (time.Time, error) { return v.Now, nil })
	studytest.Check(t, err)
	studytest.Advance(t, s, studytest.Day)
	f := fixture{t, s, locked}
	var turns []turn
	for i, say := range []string{"Hello.", "I ski.", "I sew.", "I run."} {
		turns = append(turns, said(time.Duration(i+1)*time.Minute, say, "Oh."))
	}
	o := f.chatGPT(turns)
	_, err = f.attempt(true, o)
	studytest.Refused(t, err, refuse.ChatElsewhere)
	o.Run = "alpha/other"
	f.imports(o, "a b c d")
}
