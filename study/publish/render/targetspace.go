package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting/records/scan"
	"memaudit/study/plan"
	"memaudit/study/publish"
	"memaudit/study/text/words"
)

// protocolVersion names the protocol that the records were made under.
const protocolVersion = scan.OwnProtocol

// taskNames gives TargetSpace's name for each built-in task type.
var taskNames = map[string]string{
	"event_realization":    "T2_event_realization",
	"response_latency":     "T3_response_behavior",
	"task_continuation":    "T4_attention_allocation",
	"priority":             "T4_attention_allocation",
	"recurring_commitment": "T6_commitment_follow_through",
	"obligation":           "T6_commitment_follow_through",
}

// omission is why a record cannot be mapped; it is empty for one that can.
type omission string

const (
	canaryTask  omission = "a canary task, which is about nobody's behaviour"
	ownTaskType omission = "a task type of this study's own, which TargetSpace has no name for"
	foreignTier omission = "an evidence tier outside L0 to L5"
	abstention  omission = "an abstention, which has no probabilities"
	unobserved  omission = "an outcome that was not observed"
	noModality  omission = "no modality is declared"
	unscored    omission = "no forecast is scored yet"
)

// tally counts a file's records by why they were left out.
type tally map[omission]int

// keep counts a record, and reports whether it belongs in the file.
func (t tally) keep(why omission) bool {
	t[why]++
	return why == ""
}

func taskName(taskType *plan.TaskType) (string, omission) {
	name, known := taskNames[taskType.ID]
	switch {
	case taskType.ID == forecast.CanaryType:
		return "", canaryTask
	case !known || !taskType.Builtin:
		return "", ownTaskType
	}
	return name, ""
}

func tierOmission(tier string) omission {
	if slices.Contains([]string{"L0", "L1", "L2", "L3", "L4", "L5"}, tier) {
		return ""
	}
	return foreignTier
}

type targetSpace struct {
	*study.View
	all *publish.Results
}

// recordFile remembers its counts, so that the README seldom needs a pass of its own.
type recordFile struct {
	name   string
	encode func(targetSpace, io.Writer, tally) error

	writing sync.Mutex
	counts  tally
}

// write gives the file's counts; without w it gives only those.
func (f *recordFile) write(w io.Writer, s *study.Study, all *publish.Results) (tally, error) {
	f.writing.Lock()
	defer f.writing.Unlock()
	if w == nil && f.counts != nil {
		return f.counts, nil
	}
	out := bufio.NewWriter(cmp.Or(w, io.Discard))
	f.counts = tally{}
	err := s.Read(func(v *study.View) error { return f.encode(targetSpace{v, all}, out, f.counts) })
	return f.counts, cmp.Or(err, out.Flush())
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func targetSpaceFiles(s *study.Study, all *publish.Results) (files []File) {
	records := []*recordFile{
		{name: "forecasts.jsonl", encode: targetSpace.forecasts}, {name: "outcomes.jsonl", encode: targetSpace.outcomes},
		{name: "leaderboard.json", encode: targetSpace.leaderboard}, {name: "manifests.jsonl", encode: targetSpace.manifests},
	}
	for _, file := range records {
		files = append(files, File{"targetspace/" + file.name, func(w io.Writer) error {
			_, err := file.write(w, s, all)
			return err
		}})
	}
	return append(files, File{"targetspace/README.txt", func(w io.Writer) error { return writeRecordsReadMe(w, s, all, records) }})
}

const targetSpaceNotes = `
The names are the nearest that TargetSpace has; metadata keeps this study's own.
A forecast's metadata also has its seal, its sealing label and the frozen
baselines. The seal is the hash of the record in the ledger, not of the line here.

A resolution_time is the end of the UTC day on which the task resolved. A replayed
task's other times, and a manifest's, are the start of their day. A horizon such as
span-1 stands for a span that is withheld. Only what an earlier release stored is exact.

The leaderboard's log_score is in nats, and its skills are in bits. It covers
every scored forecast, including any that is left out of forecasts.jsonl. Its
permutation_status is pass where the skill collapses, fail where it survives,
and n/a where the test is inconclusive or cannot be made. An arm has no rank. A
stranger arm (ID.stranger) is a control: it has forecasts, and no row.

What is left out here is still in the ledger folder. These files lack the series
and the history that the baselines rest on, so scoring them alone gives other
verdicts. For the study's own, run this on the whole bundle:

    memaudit forecast score DIR
`

func writeRecordsReadMe(w io.Writer, s *study.Study, all *publish.Results, records []*recordFile) error {
	var text strings.Builder
	fmt.Fprintf(&text, "This study's forecasting records, in the TargetSpace formats.\n%s\n\n", standing(all))
	for _, file := range records {
		counts, err := file.write(nil, s, all)
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "%s: %s\n", file.name, words.Count(counts[""], "record"))
		for _, why := range slices.Sorted(maps.Keys(counts)) {
			if why != "" {
				fmt.Fprintf(&text, "    %s left out: %s\n", words.Number(counts[why]), why)
			}
		}
	}
	text.WriteString("\nBuilt-in task types are mapped like this:\n\n")
	for _, id := range slices.Sorted(maps.Keys(taskNames)) {
		fmt.Fprintf(&text, "    %-22s%s\n", id, taskNames[id])
	}
	_, err := io.WriteString(w, text.String()+targetSpaceNotes)
	return err
}
