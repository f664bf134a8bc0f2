package sources

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/plan"
)

// evidenceIn describes each item and doubt of some files, read in Paris.
func evidenceIn(t *testing.T, source plan.Source, contents ...string) (got []string) {
	t.Helper()
	var paths []string
	for i, content := range contents {
		paths = append(paths, filepath.Join(t.TempDir(), fmt.Sprint(i)))
		if err := os.WriteFile(paths[i], []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	zone, _ := plan.LoadZone("Europe/Paris")
	source.Tier = "L2"
	evidence, err := ReadEvidence(paths, source, zone)
	if err != nil {
		return []string{"refused"}
	}
	for _, item := range evidence.Items {
		kind := map[bool]string{true: "self-report"}[item.SelfReport]
		text := fmt.Sprintln(item.Time.UTC().Format(time.DateTime), item.Tier, item.Memory.Of("memory"), kind, item.Speaker, item.Text)
		got = append(got, strings.Join(strings.Fields(text), " "))
	}
	for _, doubt := range evidence.Doubts {
		field, _, _ := strings.Cut(doubt.Detail, ":")
		got = append(got, fmt.Sprintf("line %d, %s", doubt.Line, field))
		if strings.Contains(doubt.String(), "Bystander") {
			t.Errorf("a doubt keeps someone else's words: %s", doubt)
		}
	}
	return got
}

const (
	omiExport = `[{"id": "c1", "started_at": "2026-03-02T10:00:00Z", "finished_at": "2026-03-02T10:30:00Z", "created_at": "2026-03-02T10:00:00Z",
		"structured": {"overview": "A walk."}, "transcript_segments": [
		{"text": "I walk at six.", "speaker": "SPEAKER_00", "is_user": true, "start": 1.5, "end": 65},
		{"text": "Bystander one.", "speaker": "SPEAKER_01", "is_user": false, "start": 66, "end": 70},
		{"text": "Bystander two.", "end": "soon"},
		{"text": "Untimed.", "is_user": true}]}]`
	limitlessExport = `{"data": {"lifelogs": [{"id": "l1", "markdown": "Bystander", "startTime": "2026-03-02T10:00:00Z", "endTime": "2026-03-02T11:00:00Z",
		"contents": [{"type": "heading1", "content": "Bystander's plans", "children": [
			{"type": "blockquote", "content": "Nested.", "speakerName": "You", "speakerIdentifier": "user"}]},
		{"type": "blockquote", "content": "I swim.", "speakerIdentifier": "user", "startTime": "2026-03-02T10:01:00Z", "endTime": "2026-03-02T11:02:00+01:00"},
		{"type": "blockquote", "content": "Bystander.", "speakerName": "Kim", "speakerIdentifier": null, "endTime": "2026-03-02T10:03:00Z"}]}]},
		"meta": {"lifelogs": {"count": 1}}}`
	kindsTable = "time,text,tier,memory,self_report\n2026-03-02 09:00,Plain,,,\n2026-03-02 09:00,Own,0,no,yes\n2026-03-02 09:00,Named,l6,plans,no\n"
)

func TestEvidenceIsReadAsWhatItIs(t *testing.T) {
	for name, c := range map[string]struct {
		source plan.Source
		files  []string
		want   []string
	}{
		"a row's own kind": {plan.Source{}, []string{kindsTable}, []string{
			"2026-03-02 08:00:00 L2 memory Plain", "2026-03-02 08:00:00 L0 self-report Own", "2026-03-02 08:00:00 L6 plans Named",
		}},
		"the source's defaults": {plan.Source{Memory: plan.Off, SelfReport: true}, []string{kindsTable}, []string{
			"2026-03-02 08:00:00 L2 self-report Plain", "2026-03-02 08:00:00 L0 self-report Own", "2026-03-02 08:00:00 L6 plans Named",
		}},
		"a text called memory, repeated in two files, and a date alone": {
			plan.Source{Columns: plan.Columns{Time: "at", Text: "memory"}},
			[]string{`{"at":"2026-01-01T00:00:00Z","memory":"Runs"}`, "at,memory\n2026-01-02,Swims\n2026-01-01 01:00,Runs\n"},
			[]string{"2026-01-01 00:00:00 L2 memory Runs", "2026-01-02 22:59:59 L2 memory Swims"},
		},
		"Unix times, in an envelope": {
			plan.Source{}, []string{`{"data": {"rows": [{"time": 1772445600, "text": "Seconds"}, {"time": 1772445601000, "text": "Millis"}]}}`},
			[]string{"2026-03-02 10:00:00 L2 memory Seconds", "2026-03-02 10:00:01 L2 memory Millis"},
		},
		"bad rows": {
			plan.Source{},
			[]string{"id,time,text,tier,self_report,valid_until\n1,2026-03-02 09:00,Good,,,9999-12-31\n2,soon,A,,,\n3,2026-03-02,B,gold,,\n" +
				"4,2026-03-02,C,,perhaps,\n1,2026-03-02,D,,,\n5,2026-03-02,,,,\n"},
			[]string{"2026-03-02 08:00:00 L2 memory Good", "line 3, time", "line 4, tier", "line 5, self_report", "line 6, id", "line 7, text"},
		},
		"Omi": {plan.Source{}, []string{omiExport}, []string{
			"2026-03-02 10:01:05 L2 the wearer I walk at six.", "2026-03-02 10:30:00 L2 the wearer Untimed.", "line 5, end",
		}},
		"Omi's summaries, by name": {
			plan.Source{Columns: plan.Columns{Time: "finished_at", Text: "structured.overview"}}, []string{omiExport},
			[]string{"2026-03-02 10:30:00 L2 memory A walk."},
		},
		"Limitless, though the plan names its fields": {
			plan.Source{Columns: plan.Columns{Time: "endTime", Text: "content"}}, []string{limitlessExport},
			[]string{"2026-03-02 10:02:00 L2 the wearer I swim.", "2026-03-02 11:00:00 L2 the wearer Nested."},
		},
		"Limitless, with everyone": {plan.Source{Speakers: plan.Everyone}, []string{limitlessExport}, []string{
			"2026-03-02 10:02:00 L2 the wearer I swim.", "2026-03-02 10:03:00 L2 Kim Bystander.", "2026-03-02 11:00:00 L2 the wearer Nested.",
		}},
		"a transcript as a table": {
			plan.Source{}, []string{"time,text,is_user\n2026-03-02 09:00,Mine,true\n2026-03-02 09:01,Bystander,false\n2026-03-02 09:02,Bystander,\n"},
			[]string{"2026-03-02 08:00:00 L2 Mine"},
		},
		"a quiet day":    {plan.Source{}, []string{`{"data": {"lifelogs": []}, "meta": {}}`, `[{"id": "c", "transcript_segments": []}]`}, nil},
		"unknown fields": {plan.Source{}, []string{`[{"created": "2026-03-02", "content": "A"}]`}, []string{"refused"}},
		"two lists": {
			plan.Source{}, []string{`{"kept": [{"time": "2026-03-02", "text": "A"}], "erased": [{"time": "2026-03-02", "text": "B"}]}`}, []string{"refused"},
		},
	} {
		if got := evidenceIn(t, c.source, c.files...); !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}
