// Package harness walks a forecaster forward through a study's tasks, showing
// each arm only what it may know at the time, and seals what comes back.
package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// DefaultTimeout is how long a forecaster from Options.Start has for one task.
const DefaultTimeout = 30 * time.Second

// Forecaster is one running instance, which serves one arm.
type Forecaster interface {
	// Ask sends a request line and gives the reply. It must return once ctx
	// ends, and keep no hold on the request.
	Ask(ctx context.Context, request []byte) (reply []byte, err error)
	// Stop ends it, and gives the end of its standard error.
	Stop() string
}

// Options say what to run.
type Options struct {
	// Systems names declared systems, each with its arms, or single arms. Empty means all.
	Systems []string
	// Replay asks the tasks that can no longer be sealed live, and labels the forecasts retrospective.
	Replay bool
	// Timeout, if set, overrides each driver's own.
	Timeout time.Duration
	// Start is called for each arm that has tasks to answer, and after each failure.
	// If it is nil, each system is asked through its own driver, and one without is skipped.
	Start    func(context.Context, plan.System) (Forecaster, error)
	Progress study.Progress
	// Waiting, if set, is told why a system pauses, and for how long.
	Waiting func(notice string)
}

// Run asks each arm for the forecasts that it has not sealed. If it gives up on an arm, or a system
// needs a person, it goes on with the others, then refuses. The outcome counts what was stored, even beside an error.
func Run(ctx context.Context, s *study.Study, o Options) (Outcome, error) {
	outcome := Outcome{Replay: o.Replay, Arms: []Arm{}, Warnings: []string{}}
	locked, err := study.Query(s, forecasting.PlanOf)
	if err != nil {
		return outcome, err
	}
	systems, err := choose(locked.Systems, o.Systems)
	if err != nil {
		return outcome, err
	}
	whole, err := s.Plan()
	if err != nil {
		return outcome, err
	}
	r := &run{study: s, options: o, plan: locked, library: new(library), answered: make(chan *call)}
	outcome.Undriven = r.connect(whole, systems)
	r.connectLayers(whole)
	for _, c := range r.recallers {
		if !o.Replay {
			break
		}
		if err := c.refuseIdleReplay(); err != nil {
			return outcome, err
		}
	}
	err = r.askAll(ctx)
	for _, c := range r.recallers {
		outcome.addLayer(c)
	}
	for _, w := range r.walks {
		if w.begun {
			outcome.add(w)
		}
	}
	for _, l := range r.links {
		if cut := cutAmong(l.readings); cut > 0 {
			outcome.warn("the server of %s counted too few tokens for %s, so it may have cut the evidence; raise its context length",
				l.name, words.Count(cut, "prompt"))
		}
	}
	return outcome, cmp.Or(err, outcome.refusal())
}

func choose(all []plan.System, names []string) ([]plan.System, error) {
	var ids []string
	for _, system := range all {
		ids = append(ids, system.ID)
	}
	for _, name := range names {
		if !slices.Contains(ids, name) {
			return nil, refuse.Because("%q is not a system of the locked plan", name).
				Of(refuse.Missing).Hint("choose from %s", words.List(ids))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s plan.System) bool {
		return len(names) > 0 && !slices.Contains(names, s.ID) && !slices.Contains(names, s.ArmOf)
	}), nil
}

// Outcome is what a run did.
type Outcome struct {
	Replay   bool     `json:"replay"`
	Arms     []Arm    `json:"arms"`
	Warnings []string `json:"warnings"`
	// Undriven names the systems that were skipped for want of a driver.
	Undriven []string `json:"without_driver,omitempty"`
}

// Arm counts the tasks of one system or arm.
type Arm struct {
	System    string `json:"system_id"`
	Asked     int    `json:"asked"`
	Sealed    int    `json:"sealed"`
	Abstained int    `json:"abstained"`
	Missing   int    `json:"missing"`
	// Already counts the tasks that were sealed before this run.
	Already int  `json:"already_sealed"`
	GaveUp  bool `json:"gave_up"`
	// Failure describes the last failure, with the end of the forecaster's standard error.
	Failure string `json:"last_failure,omitempty"`
	// Stopped says why its system needs a person, if that left tasks unasked. It may quote the server, so it is not for storing.
	Stopped string `json:"stopped,omitempty"`

	// dispensable is set for a stranger arm that failed by itself. That costs its system a verdict, and is no error.
	dispensable bool
}

// Total adds up the arms' counts.
func (o Outcome) Total() (total Arm) {
	for _, arm := range o.Arms {
		total.Asked += arm.Asked
		total.Sealed += arm.Sealed
		total.Abstained += arm.Abstained
		total.Missing += arm.Missing
		total.Already += arm.Already
	}
	return total
}

// Summary is the outcome in a sentence.
func (o Outcome) Summary() string {
	total, noun := o.Total(), "forecast"
	if total.Asked+total.Abstained+total.Missing == 0 {
		if o.refusal() != nil {
			return "No forecast was sealed."
		}
		return "No task was waiting for a forecast."
	}
	if o.Replay {
		noun = "retrospective forecast"
	}
	text := "Sealed " + words.Count(total.Sealed, noun)
	if total.Abstained > 0 {
		text += " and " + words.Count(total.Abstained, "abstention")
	}
	text += " for " + words.Count(len(o.Arms), "arm")
	if total.Missing > 0 {
		text += "; " + words.Number(total.Missing) + " missing"
	}
	return text + "."
}

func (o *Outcome) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(o.Warnings, warning) {
		o.Warnings = append(o.Warnings, warning)
	}
}

func (o *Outcome) add(w *walk) {
	w.arm.dispensable = w.system.IsStranger() && w.link.stopped == ""
	o.Arms = append(o.Arms, w.arm)
	if w.arm.dispensable && (w.arm.GaveUp || w.arm.Stopped != "") {
		o.warn("%s was given up, so its system can at best be shown to beat routine: %s", w.arm.System, cmp.Or(w.arm.Stopped, w.arm.Failure))
	}
	if w.arm.Missing > 0 && !w.arm.GaveUp {
		o.warn("%s has %s; the last: %s", w.arm.System, words.Count(w.arm.Missing, "missing forecast"), w.arm.Failure)
	}
	if w.barred > 0 {
		o.warn("%s was not shown %s, and abstains: a manifest denies it the evidence", w.arm.System, words.Count(w.barred, "task"))
	}
	if name := w.system.Withheld; name != "" && w.arm.Asked > 0 && w.recaller == nil && !w.library.memories[name] {
		o.warn("%s withholds the memory %q, but no evidence has that name", w.arm.System, name)
	}
	lacking := w.library.lackingRank
	if w.recaller != nil {
		lacking = w.recaller.lackingRank
	}
	if lacking[w.system.ID] > 0 {
		o.warn("%s withheld nothing in %s: the person had too few memories", w.arm.System, words.Count(lacking[w.system.ID], "task"))
	}
	if w.arm.Asked > 0 && len(w.library.memories) == 0 && w.system.History != plan.ZeroHistory {
		o.warn("the study has no evidence, so forecasters saw at most the outcomes stored so far; " +
			"name a source of it in the plan, or load it with `memaudit forecast evidence FILE`")
	}
	switch {
	case w.otherMode == 0 || w.arm.Asked > 0:
	case o.Replay:
		o.warn("tasks that can still be sealed live were left alone; run without --replay for those")
	default:
		o.warn("some unsealed tasks are past their deadline; --replay asks them, as retrospective")
	}
}

func (o *Outcome) addLayer(c *recaller) {
	if c.doubtful > 0 {
		o.warn("the memory layer of %s may lack %s of evidence: the add failed, and what may have arrived is not sent again",
			c.parent.ID, words.Count(c.doubtful, "item"))
	}
	if len(c.results) > 0 && len(c.told) == 0 && len(c.library.memories) > 0 {
		cause, remedy := c.library.whyUntold(c.parent)
		o.warn("the memory layer of %s has been told nothing: %s; %s", c.parent.ID, cause, remedy)
	}
	var most scoreboard.LayerPart
	for key, result := range c.results {
		if key.arm == c.parent.ID {
			most = most.Greater(result.part)
		}
	}
	if most == scoreboard.FoundNothing {
		o.warn("every search in the memory layer of %s returned nothing, so these forecasts do not test it", c.parent.ID)
	}
}

func (o Outcome) refusal() error {
	var causes, abandoned []string
	var failure string
	for _, arm := range o.Arms {
		if arm.dispensable {
			continue
		}
		if arm.GaveUp {
			abandoned, failure = append(abandoned, arm.System), arm.Failure
		}
		if arm.Stopped != "" && !slices.Contains(causes, arm.Stopped) {
			causes = append(causes, arm.Stopped)
		}
	}
	if len(abandoned) > 0 {
		causes = append(causes, fmt.Sprintf("gave up on %s after %d failures in a row; the last: %s",
			words.List(abandoned), patience, failure))
	}
	if len(causes) == 0 {
		return nil
	}
	return refuse.Because("%s", strings.Join(causes, "; and ")).
		Of(refuse.Stopped).Hint("mend the forecaster and run again: what is sealed stays, and only the rest is asked")
}

// describe puts a failure on one line.
func describe(taskID, detail, stderr string) string {
	text := "task " + taskID + ": " + detail
	stderr = strings.Join(strings.Fields(stderr), " ")
	if stderr != "" {
		text += "; its standard error ends: " + stderr
	}
	return text
}
