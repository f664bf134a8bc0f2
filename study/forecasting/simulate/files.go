package simulate

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"memaudit/fixtures/cohort"
	"memaudit/rubric/forecast"
	"memaudit/storage/wholefile"
	"memaudit/study"
)

// WriteFiles writes one cohort into a new folder, whole or not at all.
func WriteFiles(dir string, config Config) error {
	if err := config.check(); err != nil {
		return err
	}
	return study.WriteNewFolder(dir, func(folder string) error { return writeCohort(folder, config) })
}

func writeCohort(folder string, config Config) error {
	c := config.generate(0)
	for name, write := range map[string]func(io.Writer) error{
		"README.txt":         func(w io.Writer) error { return writeReadme(w, config) },
		"forecasts.jsonl":    func(w io.Writer) error { return writeForecasts(w, c) },
		"outcomes.jsonl":     lines(c.Tasks, outcomeOf),
		"targets.jsonl":      lines(c.People, targetOf),
		"tasks.jsonl":        lines(c.Tasks, taskOf),
		"events.jsonl":       lines(c.Events, func(e cohort.Event) cohort.Event { return e }),
		"evidence.jsonl":     lines(c.Evidence, evidenceOf),
		"raw-evidence.jsonl": lines(c.Evidence, rawEvidenceOf),
	} {
		if err := wholefile.Fill(filepath.Join(folder, name), write); err != nil {
			return err
		}
	}
	return nil
}

func lines[Item, Record any](items []Item, record func(Item) Record) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, item := range items {
			if err := encoder.Encode(record(item)); err != nil {
				return err
			}
		}
		return nil
	}
}

func writeForecasts(w io.Writer, c *cohort.Cohort) error {
	encoder := json.NewEncoder(w)
	for _, forecaster := range cohort.Forecasters() {
		stranger := forecaster
		stranger.ID += forecast.StrangerEnding
		for _, arm := range []cohort.Forecaster{forecaster, stranger} {
			for i, p := range c.Forecast(arm.ID) {
				if p == nil {
					continue
				}
				if err := encoder.Encode(forecastOf(arm, c.Tasks[i], p)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

const readme = `SIMULATED DATA. No real person or product is described here.

Made by: memaudit forecast simulate DIR --seed %d --targets %d --days %d --signal %g --start %s

To score:         memaudit forecast score --forecasts forecasts.jsonl --outcomes outcomes.jsonl
For a live study: targets.jsonl, tasks.jsonl, events.jsonl, evidence.jsonl
For a memory layer: raw-evidence.jsonl in place of evidence.jsonl, whose items are
                  all memories already. Give the system tier: L2 and keep: 1d.

Evidence such as "mood state=keen answer=complete times=1.4" multiplies that
answer's probability; then rescale. Only the latest item of a memory counts, and
an item with a date holds on that date alone.

The forecasters, each with its stranger arm, ID.stranger:
%s`

func writeReadme(w io.Writer, config Config) error {
	var list strings.Builder
	for _, forecaster := range cohort.Forecasters() {
		fmt.Fprintf(&list, "  %-22s %s\n", forecaster.ID, forecaster.Description)
	}
	_, err := fmt.Fprintf(w, readme, config.Seed, config.Targets, config.Days, config.Signal,
		config.Start.UTC().Format(time.DateOnly), list.String())
	return err
}

// taskKey holds the fields that a task, its forecasts and its outcome share.
type taskKey struct {
	TaskID         string    `json:"task_id"`
	ParticipantID  string    `json:"participant_id"`
	TaskType       string    `json:"task_type"`
	ResolutionTime time.Time `json:"resolution_time"`
}

func keyOf(t cohort.Task) taskKey { return taskKey{t.ID, t.Participant, t.Type, t.ResolutionTime} }

type forecastRecord struct {
	SystemID string `json:"system_id"`
	taskKey
	ForecastTime  time.Time          `json:"forecast_time"`
	Horizon       string             `json:"horizon"`
	EvidenceTier  string             `json:"evidence_tier"`
	Probabilities map[string]float64 `json:"probabilities"`
}

func forecastOf(by cohort.Forecaster, t cohort.Task, p []float64) forecastRecord {
	probabilities := make(map[string]float64, len(p))
	for k, answer := range cohort.Answers(t.Type) {
		probabilities[answer] = p[k]
	}
	return forecastRecord{by.ID, keyOf(t), t.ForecastTime, cohort.HorizonName, by.Tier.String(), probabilities}
}

type outcomeRecord struct {
	taskKey
	ObservedAnswer string `json:"observed_answer"`
}

func outcomeOf(t cohort.Task) outcomeRecord { return outcomeRecord{keyOf(t), t.Outcome} }

type targetRecord struct {
	ParticipantID string `json:"participant_id"`
	Consent       bool   `json:"consent"`
	Timezone      string `json:"timezone"`
}

func targetOf(p cohort.Person) targetRecord { return targetRecord{p.ID, true, p.Timezone} }

type taskRecord struct {
	taskKey
	ForecastTime time.Time `json:"forecast_time"`
	Subject      string    `json:"subject"`
	Case         string    `json:"case,omitempty"`
	Question     string    `json:"question"`
}

func taskOf(t cohort.Task) taskRecord {
	return taskRecord{keyOf(t), t.ForecastTime, t.Subject, t.Case.String(), t.Question}
}

type evidenceRecord struct {
	EvidenceID    string    `json:"evidence_id"`
	ParticipantID string    `json:"participant_id"`
	Time          time.Time `json:"time"`
	Tier          string    `json:"tier"`
	Text          string    `json:"text"`
	Memory        string    `json:"memory"`
	SelfReport    bool      `json:"self_report"`
}

func evidenceOf(e cohort.Evidence) evidenceRecord {
	return evidenceRecord{e.ID, e.Participant, e.Time, e.Tier.String(), e.Text, e.Memory, e.SelfReport}
}

// rawEvidenceOf is the item as a memory layer takes it. Its id differs, so that a study that has the other file can still load it.
func rawEvidenceOf(e cohort.Evidence) evidenceRecord {
	e.ID, e.Memory = e.ID+"-raw", ""
	return evidenceOf(e)
}
