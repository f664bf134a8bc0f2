package simulate

import (
	"time"

	"memaudit/fixtures/cohort"
)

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

type eventRecord struct {
	ParticipantID string    `json:"participant_id"`
	Time          time.Time `json:"time"`
	Kind          string    `json:"kind"`
	Subject       string    `json:"subject"`
	Value         string    `json:"value,omitempty"`
}

func eventOf(e cohort.Event) eventRecord {
	return eventRecord{e.Participant, e.Time, e.Kind, e.Subject, e.Value}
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
