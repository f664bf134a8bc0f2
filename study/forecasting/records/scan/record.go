// Package scan decodes ordinary JSON Lines and CSV of forecasts and outcomes on every core, without allocating.
// It stops at the first line that is faulty or unusual, and refuses nothing.
package scan

import (
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/input/table"
)

// Field is one that a record may have: texts, then times, then the rest.
type Field uint8

// The fields. Those below TextFields are texts.
const (
	SystemID Field = iota
	ParticipantID
	TaskID
	TaskType
	Horizon
	Series
	CaseLabel
	Timezone
	EvidenceTier
	ObservedAnswer
	ForecastTime
	ResolutionTime
	EvidenceCutoff
	AnswerSpace
	Probabilities
	Abstain
	OtherField

	TextFields = ForecastTime
	timeFields = AnswerSpace - ForecastTime
)

// Names are the fields as files spell them.
var Names = [OtherField]string{
	"system_id", "participant_id", "task_id", "task_type", "horizon", "series", "case", "timezone", "evidence_tier", "observed_answer",
	"forecast_time", "resolution_time", "evidence_cutoff_time", "answer_space", "probabilities", "abstain",
}

// ColumnPrefix starts the heading of an answer's column.
const ColumnPrefix = "p_"

func fieldNamed(name string) Field {
	if at := slices.Index(Names[:], name); at >= 0 {
		return Field(at)
	}
	return OtherField
}

// FieldSet has a bit for each field.
type FieldSet uint32

func setOf(fields ...Field) (set FieldSet) {
	for _, f := range fields {
		set |= 1 << f
	}
	return set
}

// Has reports whether the field is in the set.
func (s FieldSet) Has(f Field) bool { return s&(1<<f) != 0 }

// Names spells the fields in the set.
func (s FieldSet) Names() (list []string) {
	for f := range OtherField {
		if s.Has(f) {
			list = append(list, Names[f])
		}
	}
	return list
}

// Kind is a sort of file: the fields that are read, and those that must be there.
type Kind struct {
	Uses, Needs FieldSet
	KeepsRest   bool
}

const allFields FieldSet = 1<<OtherField - 1

// The kinds of file.
var (
	ForecastsToScore = Kind{
		Uses:  allFields &^ setOf(ObservedAnswer),
		Needs: setOf(SystemID, ParticipantID, TaskID, TaskType, ForecastTime, ResolutionTime),
	}
	ForecastsToSeal = Kind{Uses: allFields &^ setOf(ObservedAnswer, Timezone), Needs: setOf(SystemID, TaskID), KeepsRest: true}
	OutcomesToScore = Kind{
		Uses:  setOf(ParticipantID, TaskID, TaskType, Horizon, Series, Timezone, ObservedAnswer, ResolutionTime, AnswerSpace),
		Needs: setOf(TaskID, ObservedAnswer),
	}
)

// Record is a forecast or an outcome. Its strings and slices may point into a
// buffer that is about to be reused: whoever keeps one must clone it.
type Record struct {
	Line  int
	Given FieldSet
	// Columns is set where the answers are the headings of p_ columns.
	Columns bool
	Abstain bool
	Tier    forecast.Tier
	Label   forecast.Case
	Text    [TextFields]string
	Times   [timeFields]time.Time
	Answers []string
	P       []float64
	Space   []string
	Rest    []byte
}

// Time gives a time field, and whether the record has it.
func (r *Record) Time(f Field) (time.Time, bool) { return r.Times[f-TextFields], r.Given.Has(f) }

// Instant is a time field as the scorer holds it.
func (r *Record) Instant(f Field) forecast.Instant { return forecast.At(r.Times[f-TextFields]) }

// neverNA are the texts in which NA can only be R's empty cell.
var neverNA = setOf(Horizon, CaseLabel, Timezone, EvidenceTier)

// SetText gives a field its text, unless that is empty.
func (r *Record) SetText(f Field, text string) {
	if text == table.NA && neverNA.Has(f) {
		text = ""
	}
	r.Text[f] = text
	if text != "" {
		r.Given |= 1 << f
	}
}

// SetTime gives a field its time.
func (r *Record) SetTime(f Field, t time.Time) {
	r.Times[f-TextFields] = t.UTC()
	r.Given |= 1 << f
}

// FaultFunc notes what is wrong with a field of the current record.
type FaultFunc = func(field, format string, args ...any)

// CheckFunc applies the rules that need no other record. It is called on every core.
type CheckFunc func(*Record, *Kind, FaultFunc)
