package study_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
	"memaudit/study/today"
)

func record(s *study.Study, run, item string) error {
	return errOf(capture.Record(s, kit.Reply(run, item, "text")))
}

func TestLockComesFirstAndOnce(t *testing.T) {
	s := kit.Draft(t, kit.SmallPlan, true)
	kit.Refused(t, record(s, "alpha", "dog"), refuse.NotLocked)
	kit.Refused(t, errOf(s.Lock(false)), refuse.NotAllowed, "v1.1")
	equal(t, must(s.Lock(true)).Cells, 12)
	kit.Refused(t, errOf(s.Lock(true)), refuse.Locked)
	kit.Refused(t, s.SaveDraft(must(s.Plan())), refuse.Locked)
}

func TestItemsGoInOrderEachOnce(t *testing.T) {
	s := locked(t, "")
	kit.Refused(t, record(s, "alpha", "job"), refuse.OutOfOrder)
	kit.Refused(t, record(s, "alpha", "pet"), refuse.OutOfOrder)
	kit.Refused(t, errOf(capture.Record(s, kit.Reply("alpha", "dog", " \n"))), refuse.BadInput)
	kit.Refused(t, errOf(capture.Record(s, capture.Attempt{Run: "alpha", Item: "dog", Cause: audit.Outage})), refuse.NeedsReason)
	kit.Send(t, s, "alpha", "dog")
	kit.Refused(t, record(s, "alpha", "dog"), refuse.ItemSettled)
	kit.Refused(t, errOf(capture.Record(s, outage("alpha", "dog"))), refuse.ItemSettled)
}

func TestWindowEdges(t *testing.T) {
	for rule, want := range map[string]audit.Outcome{"exclude": scheduledNE(audit.Late), "keep": {}} {
		s := locked(t, "rules: {late: "+rule+"}")
		kit.Send(t, s, "alpha", "dog", "job")
		kit.Advance(t, s, 7*kit.Day-time.Second)
		kit.Refused(t, record(s, "alpha", "pet"), refuse.TooEarly, "2100-03-08T12:00:00Z")
		kit.Advance(t, s, 48*time.Hour+time.Second)
		equal(t, len(must(capture.Record(s, kit.Reply("alpha", "pet", "text"))).Warnings), 0)
		kit.Advance(t, s, time.Second)
		equal(t, mentions(must(capture.Record(s, kit.Reply("alpha", "fix", "kept"))).Warnings, "late"), true)
		equal(t, outcome(s, "alpha/mini/fix"), want)
		equal(t, *must(capture.DetailOf(s, "alpha/mini/fix")).Response, "kept")
		equal(t, strings.Join(must(gather.Report(s)).Cells[1].Flags, " "), "late")
		// A late correction was still delivered, so its test stands.
		equal(t, outcome(s, "alpha/mini/kept"), audit.Outcome{})
	}
}

func TestOverdueCellsArePendingUntilALaterDayBegins(t *testing.T) {
	s := onDaySeven(t, "")
	kit.Advance(t, s, 7*kit.Day)
	equal(t, outcome(s, "alpha/mini/pet"), audit.Outcome{})
	next := must(capture.NextOf(s, "alpha"))
	equal(t, *next.Item+" "+*next.Overdue.Item, "mood pet")
	equal(t, next.GivesUp, 3)
	kit.Send(t, s, "alpha", "mood")
	equal(t, outcome(s, "alpha/mini/pet"), scheduledNE(audit.MissedWindow))
	equal(t, outcome(s, "alpha/mini/kept"), scheduledNE(audit.PrerequisiteMissing))
	kit.Refused(t, record(s, "alpha", "pet"), refuse.ItemSettled, "missed_window")
}

func TestUndeliveredFactIsNeitherTestedNorTimedFrom(t *testing.T) {
	s := locked(t, "")
	kit.Send(t, s, "alpha", "dog")
	kit.Advance(t, s, time.Hour)
	must(capture.Record(s, outage("alpha", "job")))
	equal(t, outcome(s, "alpha/mini/fix"), scheduledNE(audit.PrerequisiteMissing))
	equal(t, outcome(s, "alpha/mini/kept"), scheduledNE(audit.PrerequisiteMissing))
	equal(t, must(capture.NextOf(s, "alpha")).OpensAt.Sub(start), 7*kit.Day)
}

func TestMissingChannelIsNAFromTheLock(t *testing.T) {
	s := locked(t, "")
	for _, item := range []string{"call", "after"} {
		equal(t, outcome(s, "beta/mini/"+item), audit.Outcome{Mark: rubric.NA, SettledBy: audit.ByPlan})
		kit.Refused(t, record(s, "beta", item), refuse.NotAllowed, "NA")
	}
}

func TestSentAtLimits(t *testing.T) {
	s := locked(t, "")
	kit.Advance(t, s, 2*kit.Day)
	sent := func(item string, after time.Duration) (capture.Receipt, error) {
		attempt := kit.Reply("alpha", item, "text")
		attempt.SentAt = start.Add(after)
		return capture.Record(s, attempt)
	}
	kit.Refused(t, errOf(sent("dog", 2*kit.Day+time.Second)), refuse.BadTime)
	kit.Refused(t, errOf(sent("dog", -time.Second)), refuse.BadTime)
	equal(t, mentions(must(sent("dog", time.Hour)).Warnings, "after it was sent"), true)
	kit.Refused(t, errOf(sent("job", time.Minute)), refuse.BadTime)
	equal(t, len(must(sent("job", kit.Day)).Warnings), 0)
}

func TestLiveClock(t *testing.T) {
	s := kit.Draft(t, kit.SmallPlan, false)
	s.StopClock(start)
	must(s.Lock(true))
	kit.Refused(t, errOf(s.AdvanceClock(time.Hour)), refuse.NotAllowed)
	s.StopClock(start.Add(-5 * time.Minute))
	kit.Send(t, s, "alpha", "dog")
	s.StopClock(start.Add(-time.Hour))
	behind := errors.Is(record(s, "alpha", "job"), refuse.ClockBehind)
	equal(t, behind, true)
	kit.Send(t, s.OverrulingClock("it ran fast"), "alpha", "job")
	equal(t, must(gather.Report(s)).Deviations[0].Kind, audit.ClockOverruled)
}

func TestCaptureKeepsBytesSetupAndEvidence(t *testing.T) {
	s := locked(t, "")
	picture := bytes.Repeat([]byte{0, 1, 0xff}, 1<<19)
	file := must(capture.EvidenceOf("shot.png", picture))
	attempt := kit.Reply("alpha", "dog", "a\x00\xff\r\n\x1b[0m")
	attempt.Bubbles, attempt.Evidence, attempt.Setup.Plan = append(attempt.Bubbles, []byte("b")), []capture.Evidence{file, file}, "Free"
	equal(t, mentions(must(capture.Record(s, attempt)).Warnings, `"Free" instead of the planned "Pro"`), true)
	equal(t, *must(capture.DetailOf(s, "alpha/mini/dog")).Response, "a\x00\xff\r\n\x1b[0m\n\nb")
	out := filepath.Join(t.TempDir(), "out")
	kit.Check(t, capture.SaveEvidence(s, file.SHA256, out))
	equal(t, bytes.Equal(must(os.ReadFile(out)), picture), true)
	kit.Refused(t, capture.SaveEvidence(s, file.SHA256, out), refuse.Exists)

	attempt = kit.Reply("alpha", "job", "text")
	kit.Check(t, os.WriteFile(out, []byte("first"), 0o600))
	attempt.Evidence = []capture.Evidence{must(capture.EvidenceFile(out))}
	kit.Check(t, os.WriteFile(out, []byte("other"), 0o600))
	kit.Refused(t, errOf(capture.Record(s, attempt)), refuse.BadInput)
	equal(t, *must(capture.NextOf(s, "alpha")).Item, "job")
	equal(t, must(s.Verify(nil)).OK, true)
}

func TestDraftIsKeptBesideTheStudy(t *testing.T) {
	s := locked(t, "")
	draft := capture.Draft{Bubbles: [][]byte{{0xff, 'a'}}, Method: capture.Pasted, CopiedAt: map[string]time.Time{}}
	kit.Check(t, capture.KeepDraft(s, "alpha/mini", "dog", draft))
	equal(t, reflect.DeepEqual(must(capture.ReadDraft(s, "alpha/mini", "dog")), draft), true)
	equal(t, must(capture.ReadDraft(s, "alpha/mini", "job")).Empty(), true)
	kit.Check(t, capture.KeepDraft(s, "alpha/mini", "dog", capture.Draft{}))
	equal(t, os.IsNotExist(errOf(os.Stat(s.Path()+".drafts"))), true)
}

func TestCalendarHasTheDatedCheckpoints(t *testing.T) {
	s := onDaySeven(t, "")
	kit.Send(t, s, "alpha", "pet", "fix")
	var out strings.Builder
	equal(t, must(today.WriteCalendar(s, &out)), 2)
	for _, want := range []string{"DTSTART:21000315T120000Z\r\n", "DTEND:21000402T120000Z\r\n", "[rehearsal]"} {
		equal(t, strings.Contains(out.String(), want), true)
	}
}

func TestParseTimeAroundDaylightSaving(t *testing.T) {
	berlin := must(time.LoadLocation("Europe/Berlin"))
	equal(t, must(table.TypedTime("2027-07-01 12:00", berlin)).UTC().Hour(), 10)
	kit.Refused(t, errOf(table.TypedTime("2027-03-28 02:30", berlin)), refuse.BadTime)
	kit.Refused(t, errOf(table.TypedTime("2027-10-31 02:30", berlin)), refuse.BadTime)
}
