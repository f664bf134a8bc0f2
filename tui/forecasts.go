package tui

import (
	"fmt"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/publish"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// forecasts shows a live study or, with files set, two scored files.
type forecasts struct {
	board  computed[*forecasting.Board]
	scores computed[*publish.Results]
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

func (f *forecasts) explain() string {
	return "Does a system know its user, or only the past? Its forecasts are sealed before the outcome, then scored against " +
		"the crowd and against that person's own routine. " +
		"Green is credit, amber not clear yet, and red stopped; the Gates view says why.\n" +
		"In a live study, load participants, then tasks, then forecasts, and later the events that resolve them."
}

func (f *forecasts) terms() document.Document { return scoreboard.Terms() }

func (f *forecasts) tabs() []forecastTab {
	if f.files != nil {
		return forecastTabs[1 : len(forecastTabs)-1]
	}
	return forecastTabs
}

func (f *forecasts) isLive(e env) bool { return f.files == nil && e.status.Forecasts != nil }

func (f *forecasts) onTasks() bool { return f.files == nil && f.tab == 0 }

func (f *forecasts) refresh(e env) effect {
	redraw := func() { f.page.Update(f.document(e)) }
	switch {
	case !f.isLive(e):
		return nil
	case f.onTasks():
		return f.board.refresh(e, "Reading", func(study.Progress) (*forecasting.Board, error) { return forecasting.BoardOf(e.study) },
			redraw)
	}
	return f.scores.refresh(e, "Scoring", withRoom(func(progress study.Progress) (*publish.Results, error) {
		return publish.WithForecasts(e.study, progress)
	}), redraw)
}

func (f *forecasts) onExperiments() bool { return f.files == nil && f.tab == len(forecastTabs)-1 }

// scored is nil until scoring has been asked for.
func (f *forecasts) scored() *scoreboard.Scoreboard {
	if f.scores.value == nil {
		return nil
	}
	return f.scores.value.Forecasting
}

func (f *forecasts) chosen() *forecast.SystemResult {
	if f.scored() == nil || len(f.scored().Systems) == 0 {
		return nil
	}
	ranked := f.scored().Ranked()
	return ranked[f.system%len(ranked)]
}

func (f *forecasts) document(e env) document.Document {
	tab, err := f.tabs()[f.tab], f.scores.err
	if f.onTasks() {
		err = f.board.err
	}
	switch {
	case err != nil:
		return document.Text(document.Bad, err.Error())
	case f.onTasks() && f.board.value != nil:
		return append(document.Text(document.Strong, nextLoad(e, f.board.value).advice), f.board.value.Document()...)
	case f.onTasks() || f.scored() == nil:
		return nil
	case f.onExperiments():
		return f.scores.value.Experiments.Answer(experiments.Questions[f.question])
	case tab.whole != nil:
		return tab.whole(f.scored())
	case f.chosen() == nil:
		return f.scored().Leaderboard()
	}
	return tab.one(f.scored(), f.chosen())
}

func (f *forecasts) actions(e env) []action {
	scoreTwo := on("f", "score two files", scoreFiles)
	if f.files == nil && !f.isLive(e) {
		return []action{scoreTwo}
	}
	// cycle steps through the views, the systems or the questions.
	cycle := func(at *int, count int, next, previous, help string) []action {
		step := func(by int) func(env) effect {
			return func(e env) effect {
				*at = (*at + by) % count
				f.page.Show(f.document(e))
				return f.refresh(e)
			}
		}
		return []action{on(next, help, step(1)), on(previous, "", step(count-1))}
	}
	actions := cycle(&f.tab, len(f.tabs()), "tab", "shift+tab", "next view")
	if f.chosen() != nil && f.tabs()[f.tab].one != nil {
		actions = append(actions, on("enter", "systems", f.chooseSystem))
		actions = append(actions, cycle(&f.system, len(f.scored().Systems), "s ]", "S [", "next")...)
		if f.tabs()[f.tab].name == "People" {
			actions = append(actions, on("/", "one person", func(env) effect { return showTarget(f.scored()) }))
		}
	}
	if f.onExperiments() {
		actions = append(actions, on("enter", "questions", f.chooseQuestion))
		actions = append(actions, cycle(&f.question, len(experiments.Questions), "s ]", "S [", "next")...)
	}
	if f.onTasks() && hasSources(e) {
		actions = append(actions, on("d", "drive", driveForecasts))
	}
	if f.onTasks() {
		actions = append(actions,
			on("o", "load a file", func(env) effect { return loadRecords(e, f.board.value) }),
			on("r", "run", runForecaster),
			on("i", "make past tasks from an old calendar", deriveTasks).inHelpOnly())
		if e.status.Rehearsal {
			actions = append(actions, on("t", "advance clock", advanceClock))
		}
		if board := f.board.value; board != nil && board.Resolved > 0 {
			actions = append(actions, on("c", "correct", func(env) effect { return correctOutcome(e, board) }))
		}
		if board := f.board.value; board != nil && board.Due > 0 {
			actions = append(actions,
				on("e", "resolve from the events loaded so far",
					func(env) effect { return resolveTasks(e, forecasting.Resolution{}) }).inHelpOnly())
		}
	} else if f.chosen() != nil {
		if len(f.scored().Systems) > 1 {
			actions = append(actions, on("c", "compare", func(env) effect { return compareSystems(f.scored()) }))
		}
		actions = append(actions, on("p", "power", func(env) effect { return showPower(f.scored()) }))
	}
	actions = append(actions, scrollKeys(&f.page, true)...)
	if f.isLive(e) {
		actions = append(actions, on("x", "export", exportBundle), on("w", "withdraw", withdraw), scoreTwo)
	}
	if !f.onTasks() && f.scored() != nil {
		actions = append(actions, on("d", "save a row for each forecast", func(env) effect { return savePerTask(f.scored()) }).inHelpOnly())
	}
	return actions
}

func (f *forecasts) view(e env) []string {
	if f.files == nil && !f.isLive(e) {
		return e.Empty("Forecasts", "This study has no locked forecasting plan.",
			"To run one, add it on the Plan screen, under Forecasting. "+
				"To score forecasts and outcomes that you already have as two files, press f.")
	}
	var names []string
	for _, tab := range f.tabs() {
		names = append(names, tab.name)
	}
	asideTitle, aside := "Terms", f.terms()
	if f.onTasks() {
		asideTitle, aside = "The plan", e.status.Plan.Forecasting.Document()
	}
	return append([]string{e.Tabs(names, f.tab)},
		e.WithHeight(e.Height-1).WithAside(asideTitle, aside, func(e widget.Area) []string { return f.page.Panel(e, f.title()) })...)
}

func (f *forecasts) title() string {
	switch system := f.chosen(); {
	case system != nil && f.tabs()[f.tab].one != nil:
		return fmt.Sprintf("%s (%d of %d)", system.SystemID, f.system%len(f.scored().Systems)+1, len(f.scored().Systems))
	case f.onExperiments():
		return questionTitle(f.question)
	case f.files != nil:
		return f.files.Forecasts
	case f.onTasks():
		return ""
	}
	return "Green: credit. Amber: not clear yet. Red: stopped. ? explains the terms"
}
