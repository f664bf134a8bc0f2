package records

import (
	"slices"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/scan"
	"memaudit/study/input/table"
	"memaudit/study/text/words"
)

// Forecast is one record of a forecast file. Absent fields are zero, but for
// Tier, which is then forecast.NoTier.
type Forecast struct {
	Line                                      int
	SystemID, ParticipantID, TaskID, TaskType string
	// Horizon is in the spelling of the function Horizon.
	Horizon, Series                              string
	Case                                         forecast.Case
	ForecastTime, ResolutionTime, EvidenceCutoff time.Time
	Tier                                         forecast.Tier
	// Answers are in byte order, and P has the probability of each.
	Answers []string
	P       []float64
	Abstain bool
	columns bool
	// Rest is a JSON object of the other fields, or nil.
	Rest []byte
}

// Align puts the probabilities under a task's answers, whatever the letter case
// of a column's heading, or says which answer is at fault.
func (f *Forecast) Align(answers []string) (problem string) {
	if slices.Equal(f.Answers, answers) {
		return ""
	}
	problem = differ(f.Answers, answers, f.columns)
	if problem == "" && len(f.Answers) != len(answers) {
		problem = "an answer is given twice for"
	}
	if problem != "" {
		return problem + " the task, which has " + words.List(answers)
	}
	p := make([]float64, len(answers))
	for i, answer := range f.Answers {
		p[find(answers, answer, true)] = f.P[i]
	}
	f.Answers, f.P = answers, p
	return ""
}

// EachForecast visits the sound records of a file in order, for sealing: only
// system_id, task_id and the probabilities (or abstain) are needed. f and its
// slices are reused, but its strings may be kept. What visit passes to fault
// joins the refusal.
func EachForecast(path string, o table.Options, visit func(f *Forecast, fault faultFunc)) (warnings []string, err error) {
	var f Forecast
	var answers []string
	kept, spellings := interned{}, horizons{}
	return read(path, &scan.ForecastsToSeal, o, func(r *scan.Record, fault faultFunc) {
		answers = answers[:0]
		for _, answer := range r.Answers {
			answers = append(answers, kept.keep(answer))
		}
		f = Forecast{
			Line: r.Line, SystemID: kept.keep(r.Text[scan.SystemID]), ParticipantID: kept.keep(r.Text[scan.ParticipantID]),
			TaskID: strings.Clone(r.Text[scan.TaskID]), TaskType: kept.keep(r.Text[scan.TaskType]),
			Horizon: spellings.canonical(r.Text[scan.Horizon]), Series: kept.keep(r.Text[scan.Series]),
			Case: r.Label, Tier: r.Tier, Abstain: r.Abstain, columns: r.Columns, Rest: r.Rest,
		}
		if !r.Abstain {
			f.Answers, f.P = answers, r.P
		}
		f.ForecastTime, _ = r.Time(scan.ForecastTime)
		f.ResolutionTime, _ = r.Time(scan.ResolutionTime)
		f.EvidenceCutoff, _ = r.Time(scan.EvidenceCutoff)
		visit(&f, fault)
	})
}

// interned holds one lasting copy of each string.
type interned map[string]string

func (in interned) keep(text string) string {
	kept, ok := in[text]
	if !ok {
		kept = strings.Clone(text)
		in[kept] = kept
	}
	return kept
}
