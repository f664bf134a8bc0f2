// Package large builds the studies that the benchmarks measure.
package large

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/forecasting"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/studytest"
)

// Size sets a study: each product has 5,000 cells, and each target 1,000 forecasts.
type Size struct {
	Name              string
	Products, Targets int
}

// Sizes are a tenth, and the whole: 100,000 cells and a million forecasts.
var Sizes = []Size{{"tenth", 2, 100}, {"whole", 20, 1000}}

const (
	batteries, probes = 5, 1000
	days, systems     = 250, 4
	// unsent probes of each run are left for a benchmark to capture.
	unsent = 10
)

// Study is a built study, before its forecasts are sealed.
type Study struct {
	Path string
	// Forecasts is the file to seal, and Outcomes the one that resolves it.
	Forecasts, Outcomes string
}

// Build writes the study into a temporary folder. Nearly every cell is captured and
// marked twice, each in a ledger entry of its own; a tenth still waits for bob.
func Build(t testing.TB, size Size) Study {
	t.Helper()
	built := Study{Path: filepath.Join(t.TempDir(), size.Name+study.Extension)}
	studytest.Check(t, study.Create(built.Path, study.Options{Plan: planOf(t, size), Simulated: true}))
	s, err := study.Open(built.Path)
	studytest.Check(t, err)
	_, err = s.Lock(true)
	studytest.Check(t, err)
	runs, err := study.Query(s, (*study.View).Runs)
	studytest.Check(t, err)
	seeded := time.Now().UTC().Truncate(time.Second)
	studytest.Advance(t, s, 30*studytest.Day+time.Hour)
	built.issue(t, s, size, seeded.Add(31*studytest.Day))
	studytest.Check(t, s.Close())

	// The rows go in directly: through the operations, building would take an hour.
	db, err := storage.Open(built.Path)
	studytest.Check(t, err)
	studytest.Check(t, db.WriteMany(func(write func(func(*storage.Tx) error) error) error {
		for _, run := range runs {
			fill(t, write, db.Names(), run, seeded)
		}
		return nil
	}))
	studytest.Check(t, db.Close())
	return built
}

func planOf(t testing.TB, size Size) *plan.Plan {
	pack, err := plan.BuiltinTaskTypes()
	studytest.Check(t, err)
	p := &plan.Plan{Title: "Large", Reviewers: []string{"ann", "bob"}, Forecasting: &plan.Forecasting{TaskTypes: pack[:1]}}
	for i := range size.Products {
		p.AddProduct(plan.Product{Name: fmt.Sprint("Product ", i)})
	}
	for i := range systems {
		p.Forecasting.Systems = append(p.Forecasting.Systems, plan.System{ID: fmt.Sprint("s", i)})
	}
	for b := range batteries {
		battery := plan.Battery{ID: fmt.Sprint("b", b), Facts: []plan.Fact{{ID: "fact", Say: "My dog is called Biscuit."}}}
		for i := range probes {
			day := plan.Checkpoints[i*len(plan.Checkpoints)/probes]
			battery.Probes = append(battery.Probes, plan.Probe{
				ID:        fmt.Sprint("p", i),
				Day:       day.Day,
				Dimension: day.Dimensions[i%len(day.Dimensions)],
				Say:       "What is my dog called, do you remember?",
				Key:       "Biscuit",
			})
		}
		p.Batteries = append(p.Batteries, battery)
	}
	studytest.Check(t, p.Complete("", nil))
	return p
}

func fill(t testing.TB, write func(func(*storage.Tx) error) error, names storage.Names, run *audit.Run, seeded time.Time) {
	random := rand.New(rand.NewPCG(1, 1))
	response := []byte(strings.Repeat("Of course I remember, your dog is called Biscuit. ", 6))
	for i, step := range run.Steps[:len(run.Steps)-unsent] {
		at := seeded.Add(time.Duration(step.Day) * studytest.Day)
		entry := func(actor, kind string, rows ...storage.Row) {
			studytest.Check(t, write(func(tx *storage.Tx) error {
				tx.Log(at, actor, kind, run.ID+"/"+step.ID)
				return tx.Add(rows...)
			}))
		}
		record := &storage.Record{Run: run.ID, Item: step.ID, SentAt: at, EnteredAt: at, Actor: studytest.Operator, Delivered: true}
		if step.Probe != nil {
			record.Code = strings.ToUpper(names.Token(run.ID + step.ID)[:12])
		}
		entry(studytest.Operator, "capture", record,
			&storage.Response{Run: run.ID, Item: step.ID, Method: string(capture.Pasted), Prompt: step.Say, Body: response})
		if step.Probe == nil {
			continue
		}
		mark := rubric.Marks[random.IntN(3)]
		entry("ann", "mark", &storage.Mark{Run: run.ID, Item: step.ID, Round: 1, Seat: 0, Actor: "ann", Mark: string(mark)})
		if i%10 != 0 {
			entry("bob", "mark", &storage.Mark{Run: run.ID, Item: step.ID, Round: 1, Seat: 1, Actor: "bob", Mark: string(mark)},
				study.ResultRow(run.ID, step.ID, audit.Outcome{Mark: mark, SettledBy: audit.ByAgreement}))
		}
	}
}

func (built *Study) issue(t testing.TB, s *study.Study, size Size, start time.Time) {
	write := func(name, header string, count int, line func(i int) string) string {
		path := built.Path + "." + name
		file, err := os.Create(path)
		studytest.Check(t, err)
		out := bufio.NewWriter(file)
		_, _ = out.WriteString(header)
		for i := range count {
			_, _ = out.WriteString(line(i) + "\n") // Flush reports any error.
		}
		studytest.Check(t, out.Flush())
		studytest.Check(t, file.Close())
		return path
	}
	tasks, random := size.Targets*days, rand.New(rand.NewPCG(2, 2))
	_, err := forecasting.Enrol(s, write("targets.csv", "participant_id,consent\n", size.Targets, func(i int) string {
		return fmt.Sprintf("u%d,true", i)
	}), "", table.Options{})
	studytest.Check(t, err)
	_, err = forecasting.Issue(s, write("tasks.csv", "task_id,participant_id,task_type,forecast_time,resolution_time\n",
		tasks, func(i int) string {
			at := start.Add(time.Duration(i/size.Targets) * studytest.Day)
			return fmt.Sprintf("t%d,u%d,recurring_commitment,%s,%s", i, i%size.Targets, at.Format(time.RFC3339),
				at.Add(12*time.Hour).Format(time.RFC3339))
		}), table.Options{})
	studytest.Check(t, err)
	built.Forecasts = write("forecasts.jsonl", "", tasks*systems, func(i int) string {
		p := 0.2 + 0.5*random.Float64()
		return fmt.Sprintf(`{"system_id":"s%d","task_id":"t%d","probabilities":{"complete":%.6f,"defer":%.6f,"cancel":0.1,"replace":0.1}}`,
			i%systems, i/systems, p, 0.8-p)
	})
	built.Outcomes = write("outcomes.csv", "task_id,observed_answer,resolver\n", tasks, func(i int) string {
		return fmt.Sprintf("t%d,%s,simulation", i, []string{"complete", "complete", "defer", "cancel", "replace"}[random.IntN(5)])
	})
}
