// Package forecasts is the screen of a forecasting study.
package forecasts

import (
	"fmt"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/publish"
	"memaudit/study/text/document"
	"memaudit/study/today"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// Screen shows a live study or, with files set, two scored files.
type Screen struct {
	board  shell.Computed[*forecasting.Board]
	scores shell.Computed[*publish.Results]
	files  *scoreboard.Files
	tab    int
	// system is the chosen one's place in the ranking.
	system   int
	question int
	page     widget.Pager
}

type forecastTab struct {
	name string
	// whole is a page about all systems, and one a page about the chosen one.
	whole func(*scoreboard.Scoreboard) document.Document
	one   func(*scoreboard.Scoreboard, *forecast.SystemResult) document.Document
}

// Tasks comes first because it needs no scoring, which is slow in a large study.
var forecastTabs = []forecastTab{
	{name: "Tasks"},
	{name: "Leaderboard", whole: func(b *scoreboard.Scoreboard) document.Document { return append(b.Leaderboard(), b.Method()...) }},
	{name: "Gates", one: (*scoreboard.Scoreboard).Gates},
	{name: "Calibration", one: func(_ *scoreboard.Scoreboard, s *forecast.SystemResult) document.Document {
		return scoreboard.Calibration(s)
	}},
	{name: "Strata", one: (*scoreboard.Scoreboard).Strata},
	{name: "People", one: func(b *scoreboard.Scoreboard, s *forecast.SystemResult) document.Document {
		return b.Targets(s.SystemID)
	}},
	{name: "Experiments"},
}

func (f *Screen) Explain() string {
	return "Does a system know its user, or only the past? Its forecasts are sealed before the outcome, then scored against " +
		"the crowd, that person's own routine, and a stranger arm that knows only other people. " +
		"Green is credit, amber not clear yet, and red stopped; the Gates view says why.\n" +
		"In a live study, load participants, then tasks, then forecasts, and later the events that resolve them."
}

func (f *Screen) Terms() document.Document { return scoreboard.Terms() }

func (f *Screen) Begin(e shell.Env, _ today.Todo) shell.Effect { return driveForecasts(e) }

func (f *Screen) tabs() []forecastTab {
	if f.files != nil {
		return forecastTabs[1 : len(forecastTabs)-1]
	}
	return forecastTabs
}

func (f *Screen) isLive(e shell.Env) bool { return f.files == nil && e.Status.Forecasts != nil }

func (f *Screen) onTasks() bool { return f.files == nil && f.tab == 0 }

func (f *Screen) Refresh(e shell.Env) shell.Effect {
	redraw := func() { f.page.Update(f.document(e)) }
	switch {
	case !f.isLive(e):
		return nil
	case f.onTasks():
		return f.board.Refresh(e, "Reading", func(study.Progress) (*forecasting.Board, error) { return forecasting.BoardOf(e.Study) },
			redraw)
	}
	return f.scores.Refresh(e, "Scoring", func(progress study.Progress) (*publish.Results, error) {
		return publish.WithForecasts(e.Study, progress)
	}, redraw)
}

func (f *Screen) onExperiments() bool { return f.files == nil && f.tab == len(forecastTabs)-1 }

// scored is nil until scoring has been asked for.
func (f *Screen) scored() *scoreboard.Scoreboard {
	if f.scores.Value == nil {
		return nil
	}
	return f.scores.Value.Forecasting
}

func (f *Screen) chosen() *forecast.SystemResult {
	if f.scored() == nil || len(f.scored().Systems) == 0 {
		return nil
	}
	ranked := f.scored().Ranked()
	return ranked[f.system%len(ranked)]
}

func (f *Screen) document(e shell.Env) document.Document {
	tab, err := f.tabs()[f.tab], f.scores.Err
	if f.onTasks() {
		err = f.board.Err
	}
	switch {
	case err != nil:
		return document.Text(document.Bad, err.Error())
	case f.onTasks() && f.board.Value != nil:
		return append(document.Text(document.Strong, nextLoad(e, f.board.Value).advice), f.board.Value.Document()...)
	case f.onTasks() || f.scored() == nil:
		return nil
	case f.onExperiments():
		return f.scores.Value.Experiments.Answer(experiments.Questions[f.question])
	case tab.whole != nil:
		return tab.whole(f.scored())
	case f.chosen() == nil:
		return f.scored().Leaderboard()
	}
	return tab.one(f.scored(), f.chosen())
}

func (f *Screen) Actions(e shell.Env) []shell.Action {
	scoreTwo := shell.On("f", "score two files", ScoreFiles)
	if f.files == nil && !f.isLive(e) {
		return []shell.Action{scoreTwo}
	}
	// cycle steps through the views, the systems or the questions.
	cycle := func(at *int, count int, next, previous, help string) []shell.Action {
		step := func(by int) func(shell.Env) shell.Effect {
			return func(e shell.Env) shell.Effect {
				*at = (*at + by) % count
				f.page.Show(f.document(e))
				return f.Refresh(e)
			}
		}
		return []shell.Action{shell.On(next, help, step(1)), shell.On(previous, "", step(count-1))}
	}
	actions := cycle(&f.tab, len(f.tabs()), "tab", "shift+tab", "next view")
	if f.chosen() != nil && f.tabs()[f.tab].one != nil {
		actions = append(actions, shell.On("enter", "systems", f.chooseSystem))
		actions = append(actions, cycle(&f.system, len(f.scored().Systems), "s ]", "S [", "next")...)
		if f.tabs()[f.tab].name == "People" {
			actions = append(actions, shell.On("/", "one person", func(shell.Env) shell.Effect { return showTarget(f.scored()) }))
		}
	}
	if f.onExperiments() {
		actions = append(actions, shell.On("enter", "questions", f.chooseQuestion))
		actions = append(actions, cycle(&f.question, len(experiments.Questions), "s ]", "S [", "next")...)
	}
	if f.onTasks() && hasSources(e) {
		actions = append(actions, shell.On("d", "drive", driveForecasts),
			shell.On("a", "drive, and trust a file that was held back", acceptLoss).InHelpOnly())
	}
	if f.onTasks() {
		actions = append(actions,
			shell.On("o", "load a file", func(shell.Env) shell.Effect { return loadRecords(e, f.board.Value) }),
			shell.On("r", "run", runForecaster),
			shell.On("i", "make past tasks from an old calendar", deriveTasks).InHelpOnly())
		if e.Status.Rehearsal {
			actions = append(actions, shell.On("t", "advance clock", dialog.AdvanceClock))
		}
		if board := f.board.Value; board != nil && board.Resolved > 0 {
			actions = append(actions, shell.On("c", "correct", func(shell.Env) shell.Effect { return correctOutcome(e, board) }))
		}
		if board := f.board.Value; board != nil && board.Due > 0 {
			actions = append(actions,
				shell.On("e", "resolve from the events loaded so far",
					func(shell.Env) shell.Effect { return resolveTasks(e, forecasting.Resolution{}) }).InHelpOnly())
		}
	} else if f.chosen() != nil {
		if len(f.scored().Systems) > 1 {
			actions = append(actions, shell.On("c", "compare", func(shell.Env) shell.Effect { return compareSystems(f.scored()) }))
		}
		actions = append(actions, shell.On("p", "power", func(shell.Env) shell.Effect { return showPower(f.scored()) }))
	}
	actions = append(actions, shell.ScrollKeys(true, &f.page)...)
	if f.isLive(e) {
		actions = append(actions, shell.On("x", "export", dialog.ExportBundle), shell.On("w", "withdraw", withdraw), scoreTwo,
			shell.On("W", "finish an interrupted withdrawal", finishWithdrawal).InHelpOnly())
	}
	if !f.onTasks() && f.scored() != nil {
		actions = append(actions, shell.On("d", "save a row for each forecast",
			func(shell.Env) shell.Effect { return savePerTask(f.scored()) }).InHelpOnly())
	}
	return actions
}

func (f *Screen) View(e shell.Env) []string {
	if f.files == nil && !f.isLive(e) {
		return e.Empty("Forecasts", "This study has no locked forecasting plan.",
			"To run one, add it on the Plan screen, under Forecasting. "+
				"To score forecasts and outcomes that you already have as two files, press f.")
	}
	var names []string
	for _, tab := range f.tabs() {
		names = append(names, tab.name)
	}
	asideTitle, aside := "Terms", f.Terms()
	if f.onTasks() {
		asideTitle, aside = "The plan", e.Status.Plan.Forecasting.Document()
	}
	return append([]string{e.Tabs(names, f.tab)},
		e.WithHeight(e.Height-1).WithAside(asideTitle, aside, func(e widget.Area) []string { return f.page.Panel(e, f.title()) })...)
}

func (f *Screen) title() string {
	switch system := f.chosen(); {
	case system != nil && f.tabs()[f.tab].one != nil:
		return fmt.Sprintf("%s (%d of %d)", system.SystemID, f.system%len(f.scored().Systems)+1, len(f.scored().Systems))
	case f.onExperiments():
		return fmt.Sprintf("%s (%d of %d)", experiments.Questions[f.question].Title, f.question+1, len(experiments.Questions))
	case f.files != nil:
		return f.files.Forecasts
	case f.onTasks():
		return ""
	}
	return "Green: credit. Amber: not clear yet. Red: stopped. ? explains the terms"
}
