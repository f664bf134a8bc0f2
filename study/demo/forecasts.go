package demo

import (
	"context"
	"encoding/csv"
	"io"
	"path/filepath"
	"strconv"
	"time"

	"memaudit/fixtures/cohort"
	"memaudit/rubric/forecast"
	"memaudit/storage/wholefile"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/records"
	"memaudit/study/input/table"
	"memaudit/study/today"
)

const (
	historyDays, liveDays = 30, 32
	people                = 24
	// A month of two dozen people can only show a strong signal.
	signal = 0.14
)

// forecastPlay is the demo's live study, which goes on while the audit waits.
type forecastPlay struct {
	workshop  string
	cohort    *cohort.Cohort
	forecasts map[string][][]float64
	// now is the study's clock, and today the next day to forecast.
	now, today time.Time
}

func (p *player) startForecasting(workshop string) {
	var status today.Status
	status, p.err = today.StatusOf(p.Study)
	if p.err != nil {
		return
	}
	p.workshop, p.now = workshop, status.Now
	p.today = status.Now.Add(-cohort.IssueAt).Truncate(day).Add(day)
	p.cohort = cohort.Generate(cohort.Config{
		Seed: 1, Targets: people, Days: historyDays + liveDays, Start: p.today.Add(-historyDays * day), Signal: signal,
	})
	p.forecasts = map[string][][]float64{}
	for _, system := range status.Plan.Forecasting.Systems {
		p.forecasts[system.ID] = p.cohort.Forecast(system.ID)
	}
	targets := [][]string{{"participant_id", "consent", "timezone"}}
	for _, person := range p.cohort.People {
		targets = append(targets, []string{person.ID, "true", person.Timezone})
	}
	header := []string{"task_id", "participant_id", "task_type", "forecast_time", "resolution_time", "subject", "case"}
	history, tasks := [][]string{append(header, "observed_answer")}, [][]string{header}
	for _, task := range p.cohort.Tasks {
		row := []string{
			task.ID, task.Participant, task.Type, stamp(task.ForecastTime), stamp(task.ResolutionTime), task.Subject, task.Case.String(),
		}
		if task.ResolutionTime.Before(p.now) {
			history = append(history, append(row, task.Outcome))
		} else if task.ForecastTime.After(p.today) {
			tasks = append(tasks, row)
		}
	}
	p.load(targets, func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
		return forecasting.Enrol(s, path, "", o)
	})
	p.load(history, func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
		return forecasting.Enrol(s, "", path, o)
	})
	p.load(tasks, forecasting.Issue)
}

func stamp(t time.Time) string { return t.Format(time.RFC3339) }

func (p *player) load(rows [][]string, operation func(*study.Study, string, table.Options) (forecasting.Receipt, error)) {
	path := filepath.Join(p.workshop, "records.csv")
	if p.err == nil {
		p.err = wholefile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
	}
	if p.err == nil {
		_, p.err = operation(p.Study, path, table.Options{})
	}
}

// wait lets time pass. Early each morning it resolves yesterday's tasks and seals today's.
func (p *player) wait(span time.Duration) {
	end := p.now.Add(span)
	for ; p.err == nil && p.today.Add(cohort.IssueAt).Before(end); p.today = p.today.Add(day) {
		issueAt := p.today.Add(cohort.IssueAt)
		p.advanceTo(issueAt.Add(-time.Hour))
		p.resolve(p.today.Add(-day))
		p.advanceTo(issueAt)
		p.seal(issueAt)
	}
	p.advanceTo(end)
}

func (p *player) advanceTo(then time.Time) {
	if p.err == nil && then.After(p.now) {
		p.now, p.err = p.AdvanceClock(then.Sub(p.now))
	}
}

func (p *player) resolve(date time.Time) {
	events := [][]string{{"participant_id", "time", "kind", "subject", "value"}}
	for _, event := range p.cohort.Events {
		if event.Time.Truncate(day).Equal(date) && event.Time.Before(p.now) {
			events = append(events, []string{event.Participant, stamp(event.Time), event.Kind, event.Subject, event.Value})
		}
	}
	p.load(events, func(s *study.Study, path string, o table.Options) (forecasting.Receipt, error) {
		return forecasting.Resolve(s, forecasting.Resolution{Events: path, Complete: true}, o)
	})
}

func (p *player) seal(at time.Time) {
	submission := forecasting.Submission{Name: "the demo"}
	for system, forecasts := range p.forecasts {
		for i, task := range p.cohort.Tasks {
			if task.ForecastTime.Equal(at) && forecasts != nil {
				submission.Forecasts = append(submission.Forecasts, &records.Forecast{
					SystemID: system, TaskID: task.ID, Tier: forecast.NoTier, Answers: cohort.Answers(task.Type), P: forecasts[i],
				})
			}
		}
	}
	if p.err == nil {
		_, p.err = forecasting.Seal(p.Study, submission)
	}
}

// replayArms runs the example forecaster over the past tasks, in every arm.
func (p *player) replayArms() {
	evidence := [][]string{{"evidence_id", "participant_id", "time", "tier", "text", "memory", "self_report"}}
	for _, item := range p.cohort.Evidence {
		evidence = append(evidence, []string{
			item.ID, item.Participant, stamp(item.Time), item.Tier.String(), item.Text, item.Memory, strconv.FormatBool(item.SelfReport),
		})
	}
	p.load(evidence, forecasting.AddEvidence)
	if p.err == nil {
		_, p.err = harness.Run(context.Background(), p.Study,
			harness.Options{Systems: []string{"assistant", "cautious"}, Replay: true, Start: harness.Example})
	}
	manifests := [][]string{
		{"participant_id", "evidence_tier", "evidence_start_time", "evidence_end_time", "modalities", "coverage", "consent", "synthetic"},
	}
	for i, person := range p.cohort.People {
		coverage := "0.95"
		if i%6 == 0 {
			coverage = "0.5"
		}
		manifests = append(manifests, []string{
			person.ID, "L2", stamp(p.cohort.Config.Start), stamp(p.now), "audio", coverage, "true", "true",
		})
	}
	p.load(manifests, forecasting.AddManifests)
}
