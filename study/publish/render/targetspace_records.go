package render

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"time"

	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records/manifest"
)

type taskMetadata struct {
	Study    string `json:"study"`
	TaskType string `json:"memaudit_task_type"`
}

type outcomeRecord struct {
	ForecastID     string       `json:"forecast_id"`
	ParticipantID  string       `json:"participant_id"`
	TaskID         string       `json:"task_id"`
	TaskType       string       `json:"task_type"`
	ResolutionTime time.Time    `json:"resolution_time"`
	ObservedAnswer string       `json:"observed_answer"`
	AnswerSpace    []string     `json:"answer_space"`
	Resolver       string       `json:"resolver"`
	Method         string       `json:"resolution_method"`
	Metadata       taskMetadata `json:"metadata"`
}

func (t targetSpace) outcomes(w io.Writer, counts tally) error {
	out := newEncoder(w)
	return forecasting.EachTask(t.View, func(task *forecasting.Task) error {
		if task.Outcome == nil {
			return nil
		}
		name, why := taskName(task.Type)
		if task.Outcome.Answer == "" {
			why = unobserved
		}
		if !counts.keep(why) {
			return nil
		}
		return out.Encode(outcomeRecord{
			ForecastID:     task.PublicID,
			ParticipantID:  task.Target,
			TaskID:         task.PublicID,
			TaskType:       name,
			ResolutionTime: task.PublicResolutionTime().UTC(),
			ObservedAnswer: task.Outcome.Answer,
			AnswerSpace:    task.Answers,
			Resolver:       task.Outcome.Resolver,
			Method:         task.Outcome.Method,
			Metadata:       taskMetadata{t.all.Kind(), task.TaskType},
		})
	})
}

type manifestRecord struct {
	ParticipantID string           `json:"participant_id"`
	EvidenceTier  string           `json:"evidence_tier"`
	Start         time.Time        `json:"evidence_start_time"`
	End           time.Time        `json:"evidence_end_time"`
	Modalities    []string         `json:"modalities"`
	Synthetic     bool             `json:"synthetic"`
	Metadata      manifestMetadata `json:"metadata"`
}

type manifestMetadata struct {
	Study    string            `json:"study"`
	SystemID string            `json:"system_id,omitempty"`
	Coverage float64           `json:"coverage"`
	Missing  []manifest.Period `json:"missing_periods"`
	Consent  bool              `json:"consent"`
}

func (t targetSpace) manifests(w io.Writer, counts tally) error {
	set, err := forecasting.Manifests(t.View)
	if err != nil {
		return err
	}
	out := newEncoder(w)
	for _, m := range slices.SortedFunc(maps.Values(set), func(a, b *manifest.Manifest) int {
		return cmp.Or(cmp.Compare(a.Participant, b.Participant), cmp.Compare(a.System, b.System), cmp.Compare(a.Tier, b.Tier))
	}) {
		why := tierOmission(m.Tier.String())
		if len(m.Modalities) == 0 {
			why = noModality
		}
		if !counts.keep(why) {
			continue
		}
		if err := out.Encode(manifestRecord{
			ParticipantID: m.Participant,
			EvidenceTier:  m.Tier.String(),
			Start:         m.Start.UTC(),
			End:           m.End.UTC(),
			Modalities:    m.Modalities,
			Synthetic:     m.Synthetic,
			Metadata:      manifestMetadata{t.all.Kind(), m.System, m.Coverage, m.Missing, m.Consent},
		}); err != nil {
			return err
		}
	}
	return nil
}
