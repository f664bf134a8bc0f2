// Package records reads files of forecasts and outcomes. The scanner takes ordinary
// JSON Lines and CSV; anything else, and every fault, goes through the table reader.
package records

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/scan"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

type visitFunc = func(*scan.Record, faultFunc)

// read visits each sound record once, in file order. The scanner takes what it
// can; the table reader takes the rest, and makes every refusal.
func read(path string, k *scan.Kind, o table.Options, visit visitFunc) (warnings []string, err error) {
	file, err := input.OpenFile(path, o.Encoding)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The scanner checks UTF-8 as it goes, which saves the largest files a pass.
	if o.Encoding != "" && !file.Starts(input.ZIP) {
		if err := file.CheckText(); err != nil {
			return nil, err
		}
	}
	o.Progress = share(o.Progress, 0, 1)
	var faults refuse.Problems
	var line int
	fault := func(field, format string, args ...any) {
		faults.Add("%s, line %d, %s: %s", file.Name, line, field, fmt.Sprintf(format, args...))
	}
	lines, whole := scan.Lines(file.Text(o.Progress), scan.BlockSize, k, check, func(r *scan.Record) {
		line = r.Line
		visit(r, fault)
	})
	if whole && faults.Count() == 0 {
		o.Progress(1)
		return nil, nil
	}
	return readRows(file, k, o, lines, faults, visit)
}

// share maps a part's progress into the whole's, and never lets it go back.
func share(progress func(float64), from, to float64) func(float64) {
	reported := 0.0
	return func(done float64) {
		if progress != nil && (done >= reported+0.01 || done == 1 && reported < 1) {
			reported = done
			progress(from + (to-from)*done)
		}
	}
}

// readRows goes on after the lines that the scanner took, and adds to its faults.
func readRows(file *input.File, k *scan.Kind, o table.Options, taken int, faults refuse.Problems, visit visitFunc) ([]string, error) {
	var r scan.Record
	var exported error
	known := append(k.Uses.Names(), scan.ColumnPrefix)
	summary, err := table.ReadFile(file, table.Spec{Needed: k.Needs.Names(), Faults: faults}, o, func(row *table.Row) {
		if row.Line() <= taken || exported != nil {
			return
		}
		if k != &scan.ForecastsToSeal && isExported(row) {
			exported = refuseExported(row.Place())
			return
		}
		r = scan.Record{Line: row.Line(), Answers: r.Answers[:0], P: r.P[:0]}
		fill(&r, row, k)
		if row.Faulty() {
			return
		}
		check(&r, k, row.Fault)
		if row.Faulty() {
			return
		}
		if k.KeepsRest {
			r.Rest = restOf(row, known)
		}
		visit(&r, row.Fault)
	})
	return summary.Warnings, cmp.Or(exported, err)
}

func fill(r *scan.Record, row *table.Row, k *scan.Kind) {
	for f := range scan.AnswerSpace {
		switch name := scan.Names[f]; {
		case !k.Uses.Has(f) || !k.Needs.Has(f) && !row.Has(name):
		case f == scan.Series && row.Label(name) == table.NA:
			r.SetText(f, table.NA)
		case f < scan.TextFields:
			r.SetText(f, row.Need(name))
		case k.Needs.Has(f) || row.Optional(name) != "":
			r.SetTime(f, row.Time(name))
		}
	}
	r.Space = row.List(scan.Names[scan.AnswerSpace])
	if !k.Uses.Has(scan.Probabilities) {
		return
	}
	r.Abstain, _ = row.Bool(scan.Names[scan.Abstain])
	r.Columns = row.Optional(scan.Names[scan.Probabilities]) == ""
	for answer, p := range row.Numbers(scan.Names[scan.Probabilities], scan.ColumnPrefix) {
		r.Answers, r.P = append(r.Answers, answer), append(r.P, p)
	}
}

func restOf(row *table.Row, known []string) (rest []byte) {
	for name, value := range row.Others(known...) {
		quoted, _ := json.Marshal(name) // A string always encodes.
		rest = scan.AppendMember(rest, 0, string(quoted), string(value))
	}
	if rest == nil {
		return nil
	}
	return append(rest, '}')
}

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
