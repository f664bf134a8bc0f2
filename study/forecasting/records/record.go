// Package records reads files of forecasts and outcomes. Ordinary JSON Lines and CSV
// are decoded on every core; anything else, and every fault, goes through the table reader.
package records

import (
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/input/table"
)

// field is one that a record may have: texts, then times, then the rest.
type field uint8

const (
	systemID field = iota
	participantID
	taskID
	taskType
	horizon
	series
	caseLabel
	timezone
	evidenceTier
	observedAnswer
	forecastTime
	resolutionTime
	evidenceCutoff
	answerSpace
	probabilities
	abstain
	otherField

	textFields = forecastTime
	timeFields = answerSpace - forecastTime
)

var names = [otherField]string{
	"system_id", "participant_id", "task_id", "task_type", "horizon", "series", "case", "timezone", "evidence_tier", "observed_answer",
	"forecast_time", "resolution_time", "evidence_cutoff_time", "answer_space", "probabilities", "abstain",
}

func fieldNamed(name string) field {
	if at := slices.Index(names[:], name); at >= 0 {
		return field(at)
	}
	return otherField
}

type fieldSet uint32

func setOf(fields ...field) (set fieldSet) {
	for _, f := range fields {
		set |= 1 << f
	}
	return set
}

func (s fieldSet) has(f field) bool { return s&(1<<f) != 0 }

func (s fieldSet) names() (list []string) {
	for f := range otherField {
		if s.has(f) {
			list = append(list, names[f])
		}
	}
	return list
}

// kind is a sort of file: the fields that are read, and those that must be there.
type kind struct {
	uses, needs fieldSet
	keepsRest   bool
}

const allFields fieldSet = 1<<otherField - 1

var (
	forecastsToScore = kind{
		uses:  allFields &^ setOf(observedAnswer),
		needs: setOf(systemID, participantID, taskID, taskType, forecastTime, resolutionTime),
	}
	forecastsToSeal = kind{uses: allFields &^ setOf(observedAnswer, timezone), needs: setOf(systemID, taskID), keepsRest: true}
	outcomesToScore = kind{
		uses:  setOf(participantID, taskID, taskType, horizon, series, timezone, observedAnswer, resolutionTime, answerSpace),
		needs: setOf(taskID, observedAnswer),
	}
)

// record is a forecast or an outcome. Its strings and slices may point into a
// buffer that is about to be reused: whoever keeps one must clone it.
type record struct {
	line  int
	given fieldSet
	// columns is set where the answers are the headings of p_ columns.
	columns bool
	abstain bool
	tier    forecast.Tier
	label   forecast.Case
	text    [textFields]string
	times   [timeFields]time.Time
	answers []string
	p       []float64
	space   []string
	rest    []byte
}

func (r *record) time(f field) (time.Time, bool) { return r.times[f-textFields], r.given.has(f) }

func (r *record) instant(f field) forecast.Instant { return forecast.At(r.times[f-textFields]) }

// neverNA are the texts in which NA can only be R's empty cell.
var neverNA = setOf(horizon, caseLabel, timezone, evidenceTier)

func (r *record) setText(f field, text string) {
	if text == table.NA && neverNA.has(f) {
		text = ""
	}
	r.text[f] = text
	if text != "" {
		r.given |= 1 << f
	}
}

func (r *record) setTime(f field, t time.Time) {
	r.times[f-textFields] = t.UTC()
	r.given |= 1 << f
}
