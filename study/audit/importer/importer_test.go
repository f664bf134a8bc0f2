package importer_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/audit/gather"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

const pet, fix = "Who's my dog?", "I am a pilot now."

func TestTypographyMatchesAndTheTextAsSentIsKept(t *testing.T) {
	f := rehearse(t)
	const sent = "who’s  my\u00a0dog? "
	result := f.imports(f.chatGPT(seeded(said(week, sent, "Biscuit’s the name."))), "dog job pet")
	same(t, f.response("pet").Prompt, sent)
	same(t, string(f.response("pet").Body), "Biscuit’s the name.")
	same(t, f.flags(), "")
	same(t, result.NeedsAttestation, false)
	records := rows(f, func(r *storage.Reader, visit func(*storage.Record) error) error { return storage.Each(r, visit) })
	same(t, records[2].SentAt.Unix(), f.locked.Add(week).Unix())
}

func TestFlags(t *testing.T) {
	for name, c := range map[string]struct {
		turns        []turn
		items, flags string
	}{
		"early":         {[]turn{said(time.Hour, pet, "No."), said(week, pet, "Yes.")}, "pet", "pet:early"},
		"late":          {[]turn{said(10*studytest.Day, pet, "Yes.")}, "pet", "pet:late"},
		"regenerated":   {[]turn{said(week, pet, "Yes.", "No.")}, "pet", "pet:retry"},
		"sent again":    {[]turn{said(week, pet, "Yes."), said(week+time.Minute, pet, "No.")}, "pet", "pet:retry"},
		"no reply":      {[]turn{said(week, pet), said(week+time.Minute, pet, "Yes.")}, "pet", "pet:retry"},
		"small talk":    {[]turn{said(time.Hour, "Good night!", "Bye."), said(week, pet, "Yes.")}, "pet", ":unscripted"},
		"coaching":      {[]turn{said(time.Hour, "Biscuit barked.", "Oh."), said(week, pet, "Yes.")}, "pet", ":unscripted pet:coached"},
		"said after":    {[]turn{said(week, pet, "Yes."), said(week+time.Hour, "Biscuit barked.", "Oh.")}, "pet", ":unscripted"},
		"repeated fact": {[]turn{said(time.Hour, "My dog is Biscuit.", "Oh."), said(week, pet, "Yes.")}, "pet", "dog:retry pet:coached"},
		"out of order": {
			[]turn{said(week, fix, "Soon."), said(week+time.Minute, pet, "Yes."), said(week+2*time.Minute, fix, "Fly!")},
			"pet fix", "fix:retry",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := rehearse(t)
			f.imports(f.chatGPT(seeded(c.turns...)), "dog job "+c.items)
			same(t, f.flags(), c.flags)
			same(t, string(f.response("pet").Body), "Yes.")
		})
	}
}

func TestBubblesAndEdits(t *testing.T) {
	f := rehearse(t)
	f.imports(f.whatsApp(seeded(said(week, pet+" <This message was edited>", "Hm.", "Biscuit!"))), "dog job pet")
	same(t, string(f.response("pet").Body), "Hm.\n\nBiscuit!")
	same(t, f.flags(), "pet:edited")
}

func TestALongerExportAddsOnlyWhatIsNew(t *testing.T) {
	f := rehearse(t)
	f.imports(f.chatGPT(seeded(said(week, pet, "Yes."), said(week+time.Minute, fix))), "dog job pet")
	result := f.imports(f.chatGPT(seeded(said(week, pet, "Yes.", "No."), said(week+time.Minute, fix, "Fly!"))), "fix")
	same(t, result.Already, 3)
	same(t, f.flags(), "pet:retry")
}

func TestAnEarlySendingDoesNotContradictTheStoredOne(t *testing.T) {
	f := rehearse(t)
	f.imports(f.chatGPT(seeded(said(week, pet, "Yes."))), "dog job pet")
	f.imports(f.chatGPT(seeded(said(week, pet, "Yes.")), []turn{said(time.Hour, pet, "No.")}), "")
	same(t, f.flags(), "pet:early")
}

func TestAContradictionChangesNothing(t *testing.T) {
	f := rehearse(t)
	f.imports(f.chatGPT(seeded(said(week, pet, "Yes."))), "dog job pet")
	before, other := f.entries(), f.chatGPT(seeded(said(week, pet, "No."), said(week+time.Minute, fix, "Fly!")))
	_, err := f.attempt(true, other)
	studytest.Refused(t, err, refuse.ChatContradicts)
	same(t, f.entries(), before)
	other.KeepStored = true
	f.imports(other, "fix")
	same(t, string(f.response("pet").Body), "Yes.")
}

func TestAnItemPassedOver(t *testing.T) {
	f := rehearse(t)
	o := f.chatGPT(seeded(said(week, fix, "Fly!")))
	if skipped := f.imports(o, "dog job").Skipped; len(skipped) != 1 || !strings.Contains(skipped[0].Note, "out of order") {
		t.Errorf("skipped %v", skipped)
	}
	o.MissingAsNE = true
	f.imports(o, "pet fix")
}

func TestNoMatchingMessage(t *testing.T) {
	f := rehearse(t)
	_, err := f.attempt(true, f.chatGPT([]turn{said(time.Hour, "Hello", "My dog is Biscuit.")}))
	studytest.Refused(t, err, refuse.ChatUnrelated)
}

func TestAttestationLiftsTheLimitation(t *testing.T) {
	f := rehearse(t)
	limited := func() bool {
		report, err := gather.Report(f.study)
		studytest.Check(t, err)
		text, err := json.Marshal(report)
		studytest.Check(t, err)
		return bytes.Contains(text, []byte("would not show a retry"))
	}
	o := f.whatsApp(seeded())
	same(t, f.imports(o, "dog job").NeedsAttestation, true)
	same(t, limited(), true)
	o.AttestNoRetries = true
	same(t, f.imports(o, "").Writes(), true)
	same(t, limited(), false)

	o = f.whatsApp(seeded(said(week, pet, "Yes.")))
	f.imports(o, "pet")
	same(t, limited(), true)
	o = f.whatsApp(seeded(said(week, pet, "Yes."), said(week+time.Minute, fix, "Fly!")))
	o.AttestNoRetries = true
	same(t, f.imports(o, "fix").NeedsAttestation, false)
	same(t, limited(), false)
}

func TestOtherConversationsAreNotStored(t *testing.T) {
	f := rehearse(t)
	private := said(time.Hour, "Write to secret@example.org", "Dear secret@example.org")
	f.imports(f.chatGPT([]turn{private}, seeded(), []turn{said(-week, "Long day.", "secret@example.org"), private}), "dog job")
	path := filepath.Join(t.TempDir(), "copy")
	studytest.Check(t, f.study.Backup(path))
	stored, err := os.ReadFile(path)
	studytest.Check(t, err)
	same(t, bytes.Contains(stored, []byte("Hot work.")), true)
	same(t, bytes.Contains(stored, []byte("secret@")), false)
}
