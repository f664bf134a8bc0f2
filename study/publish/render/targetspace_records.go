package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/witness"
)

type forecastRecord struct {
	ForecastID         string             `json:"forecast_id"`
	ParticipantID      string             `json:"participant_id"`
	TaskID             string             `json:"task_id"`
	TaskType           string             `json:"task_type"`
	ForecastTime       time.Time          `json:"forecast_time"`
	Horizon            string             `json:"horizon"`
	ResolutionTime     time.Time          `json:"resolution_time"`
	EvidenceCutoffTime time.Time          `json:"evidence_cutoff_time"`
	EvidenceTier       string             `json:"evidence_tier"`
	ProtocolVersion    string             `json:"protocol_version"`
	SystemID           string             `json:"system_id"`
	AnswerSpace        []string           `json:"answer_space"`
	Probabilities      map[string]float64 `json:"probabilities"`
	Metadata           forecastMetadata   `json:"metadata"`
}

type taskMetadata struct {
	Study    string `json:"study"`
	TaskType string `json:"memaudit_task_type"`
}

type forecastMetadata struct {
	taskMetadata
	Seal    string `json:"seal"`
	Sealing string `json:"sealing"`
	// Baselines is nil until they are frozen.
	Baselines *baselines `json:"baselines,omitempty"`
}

// baselines are in the order of the answer space.
type baselines struct {
	R1       json.RawMessage `json:"r1"`
	R2       json.RawMessage `json:"r2"`
	Admitted bool            `json:"r2_admitted"`
}

func (t targetSpace) forecasts(out *json.Encoder, counts tally) error {
	witnessed, err := witness.Covered(t.state.View)
	if err != nil {
		return err
	}
	frozen := map[int64]*baselines{}
	if err := storage.Each(t.state.Reader, func(row *storage.Baseline) error {
		frozen[row.Task] = &baselines{json.RawMessage(row.R1), json.RawMessage(row.R2), row.Admitted}
		return nil
	}); err != nil {
		return err
	}
	return storage.Each(t.state.Reader, func(row *storage.Forecast) error {
		at, found := slices.BinarySearchFunc(t.state.Tasks, row.Task, func(task *forecasting.Task, number int64) int {
			return cmp.Compare(task.Number, number)
		})
		var r forecasting.Record
		if !found || json.Unmarshal([]byte(row.Record), &r) != nil {
			return fmt.Errorf("%w: the forecast sealed as %s cannot be read", storage.ErrDamaged, row.Seal)
		}
		task := t.state.Tasks[at]
		name, why := taskName(task)
		if r.Abstain {
			why = abstention
		}
		if !counts.keep(cmp.Or(why, tierOmission(r.EvidenceTier))) {
			return nil
		}
		return out.Encode(forecastRecord{
			ForecastID:         r.SystemID + ":" + r.TaskID,
			ParticipantID:      r.ParticipantID,
			TaskID:             r.TaskID,
			TaskType:           name,
			ForecastTime:       r.ForecastTime,
			Horizon:            r.Horizon,
			ResolutionTime:     r.ResolutionTime,
			EvidenceCutoffTime: r.EvidenceCutoffTime,
			EvidenceTier:       r.EvidenceTier,
			ProtocolVersion:    protocolVersion,
			SystemID:           r.SystemID,
			AnswerSpace:        r.AnswerSpace,
			Probabilities:      r.Probabilities,
			Metadata: forecastMetadata{
				taskMetadata{t.all.Kind(), task.TaskType},
				row.Seal,
				t.state.Sealing(row, task, witnessed).String(),
				frozen[row.Task],
			},
		})
	})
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

func (t targetSpace) outcomes(out *json.Encoder, counts tally) error {
	for _, task := range t.state.Tasks {
		if task.Outcome == nil {
			continue
		}
		name, why := taskName(task)
		if task.Outcome.Answer == "" {
			why = unobserved
		}
		if !counts.keep(why) {
			continue
		}
		if err := out.Encode(outcomeRecord{
			ForecastID:     task.PublicID,
			ParticipantID:  task.Target,
			TaskID:         task.PublicID,
			TaskType:       name,
			ResolutionTime: task.ResolutionTime.UTC(),
			ObservedAnswer: task.Outcome.Answer,
			AnswerSpace:    task.Answers,
			Resolver:       task.Outcome.Resolver,
			Method:         task.Outcome.Method,
			Metadata:       taskMetadata{t.all.Kind(), task.TaskType},
		}); err != nil {
			return err
		}
	}
	return nil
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

func (t targetSpace) manifests(out *json.Encoder, counts tally) error {
	set, err := t.state.Manifests()
	if err != nil {
		return err
	}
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
