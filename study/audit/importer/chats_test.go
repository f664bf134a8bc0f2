package importer_test

import (
	"fmt"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/audit/importer"
	"memaudit/study/studytest"
)

func TestAnImportShowsANewChatOnlyWhereItsFormatCan(t *testing.T) {
	day7 := []turn{said(week, "Who's my dog?", "Biscuit."), said(week+time.Minute, "I am a pilot now.", "Oh!")}
	day14 := said(2*week, "What is my job?", "Pilot.")
	for name, c := range map[string]struct {
		exports func(fixture) []importer.Options
		chats   string
	}{
		"one conversation": {func(f fixture) []importer.Options {
			return []importer.Options{f.chatGPT(append(seeded(day7...), day14))}
		}, "0 0 0"},
		"one for each day": {func(f fixture) []importer.Options {
			return []importer.Options{f.chatGPT(seeded(), day7, []turn{day14})}
		}, "1 1 2"},
		"back to the first": {func(f fixture) []importer.Options {
			return []importer.Options{f.chatGPT(seeded(day14), day7)}
		}, "1 1 0"},
		"the end of a long chat": {func(f fixture) []importer.Options {
			return []importer.Options{f.whatsApp(seeded()), f.whatsApp(append(day7[:2:2], day14))}
		}, "0 0 0"},
		"the operator's word": {func(f fixture) []importer.Options {
			later := f.whatsApp(append(day7[:2:2], day14))
			later.NewChat = true
			return []importer.Options{f.whatsApp(seeded()), later}
		}, "1 1 1"},
		"a word that the export belies": {func(f fixture) []importer.Options {
			later := f.whatsApp(append(seeded(day7...), day14))
			later.NewChat = true
			return []importer.Options{f.whatsApp(seeded()), later}
		}, "0 0 0"},
	} {
		t.Run(name, func(t *testing.T) {
			f := rehearse(t)
			for _, options := range c.exports(f) {
				_, err := f.attempt(true, options)
				studytest.Check(t, err)
			}
			studytest.Check(t, f.study.Read(func(v *study.View) error {
				r, err := v.Run(run)
				chats := r.Chats()
				same(t, r.Step("kept").Record != nil, true)
				same(t, fmt.Sprint(chats.Of(r.Step("pet")), chats.Of(r.Step("fix")), chats.Of(r.Step("kept"))), c.chats)
				return err
			}))
		})
	}
}
