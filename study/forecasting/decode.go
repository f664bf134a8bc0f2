package forecasting

import (
	"time"

	"github.com/tidwall/gjson"
)

// Record is the public part of a forecast: all that may leave the study.
type Record struct {
	SystemID, TaskID, ParticipantID, TaskType, Horizon, EvidenceTier string
	ForecastTime, ResolutionTime, EvidenceCutoffTime                 time.Time

	Abstain       bool
	AnswerSpace   []string
	Probabilities map[string]float64
	// ProbabilitiesJSON is Probabilities as it was sealed.
	ProbabilitiesJSON string
}

// Decode reads a sealed record over the last, and reports whether it is one. Its syntax is left to CheckSeals.
func (r *Record) Decode(sealed string) bool {
	if r.Probabilities == nil {
		r.Probabilities = map[string]float64{}
	}
	clear(r.Probabilities)
	*r = Record{AnswerSpace: r.AnswerSpace[:0], Probabilities: r.Probabilities, ProbabilitiesJSON: "null"}
	object := gjson.Parse(sealed)
	for key, value := range object.ForEach {
		if !r.set(key.Str, value) {
			return false
		}
	}
	return object.IsObject() && r.TaskType != ""
}

func (r *Record) set(key string, value gjson.Result) bool {
	var err error
	switch key {
	case "abstain":
		r.Abstain = value.Type == gjson.True
		return value.IsBool()
	case "answer_space":
		for _, answer := range value.ForEach {
			if answer.Type != gjson.String {
				return false
			}
			r.AnswerSpace = append(r.AnswerSpace, answer.Str)
		}
		return value.IsArray()
	case "probabilities":
		for answer, p := range value.ForEach {
			if p.Type != gjson.Number {
				return false
			}
			r.Probabilities[answer.Str] = p.Num
		}
		r.ProbabilitiesJSON = value.Raw
		return value.IsObject()
	case "evidence_cutoff_time":
		r.EvidenceCutoffTime, err = time.Parse(time.RFC3339, value.Str)
	case "forecast_time":
		r.ForecastTime, err = time.Parse(time.RFC3339, value.Str)
	case "resolution_time":
		r.ResolutionTime, err = time.Parse(time.RFC3339, value.Str)
	case "evidence_tier":
		r.EvidenceTier = value.Str
	case "horizon":
		r.Horizon = value.Str
	case "participant_id":
		r.ParticipantID = value.Str
	case "system_id":
		r.SystemID = value.Str
	case "task_id":
		r.TaskID = value.Str
	case "task_type":
		r.TaskType = value.Str
	}
	return err == nil && value.Type == gjson.String
}
