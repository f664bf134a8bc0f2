package main

import (
	"cmp"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/input/table"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

type forecastCmd struct {
	Score       forecastScoreCmd       `cmd:"" help:"Score the study, a bundle, or two files." example:"forecast score --forecasts forecasts.csv --outcomes outcomes.csv"`
	Preview     forecastPreviewCmd     `cmd:"" help:"Show the tasks that the plan's sources would give, and who could be admitted." example:"forecast preview"`
	Enrol       forecastEnrolCmd       `cmd:"" aliases:"enroll" help:"Enrol participants, and load their earlier outcomes." example:"forecast enrol targets.csv --history history.csv"`
	Drive       forecastDriveCmd       `cmd:"" help:"Do the day's work from the plan's sources: resolve, issue, forecast and seal." example:"forecast drive"`
	Issue       forecastIssueCmd       `cmd:"" help:"Issue tasks." example:"forecast issue tasks.csv"`
	Seal        forecastSealCmd        `cmd:"" help:"Seal forecasts, write-once, before their outcome." example:"forecast seal forecasts.jsonl"`
	Resolve     forecastResolveCmd     `cmd:"" help:"Load events, and answer the tasks that are due." example:"forecast resolve events.csv --gaps gaps.csv"`
	Correct     forecastCorrectCmd     `cmd:"" help:"Change a task's outcome, with a published reason." example:"forecast correct t17 complete --why 'The export was late.'"`
	Evidence    forecastEvidenceCmd    `cmd:"" help:"Load the evidence that forecast run hands out." example:"forecast evidence evidence.jsonl"`
	Manifest    forecastManifestCmd    `cmd:"" help:"Load evidence manifests: coverage, missing periods and consent." example:"forecast manifest manifests.jsonl"`
	Run         forecastRunCmd         `cmd:"" help:"Have a program forecast the tasks in every arm, and seal its answers." example:"forecast run --system assistant -- python3 forecaster.py"`
	Example     forecastExampleCmd     `cmd:"" help:"Be a small forecaster, for forecast run." example:"forecast example --print"`
	Compare     forecastCompareCmd     `cmd:"" help:"Set one arm against another." example:"forecast compare with-memory without"`
	Experiments forecastExperimentsCmd `cmd:"" help:"Say which memory, tier or model earned the skill, and at what cost." example:"forecast experiments"`
	Power       forecastPowerCmd       `cmd:"" help:"Work out from a pilot how large a study must be." example:"forecast power with-memory --targets 40"`
	Status      forecastStatusCmd      `cmd:"" help:"Show what needs attention, and what is open, sealed and awaiting resolution." example:"forecast status"`
	Derive      forecastDeriveCmd      `cmd:"" help:"Make tasks and outcomes from one old calendar export." example:"forecast derive old.ics past --participant p01 --timezone Europe/Paris --from 2025-01-01 --to 2026-01-01"`
	Withdraw    forecastWithdrawCmd    `cmd:"" help:"Erase a participant." example:"forecast withdraw p017 --yes"`
	Simulate    forecastSimulateCmd    `cmd:"" help:"Make a synthetic cohort, with forecasters whose right verdict is known." example:"forecast simulate cohort --seed 7"`
}

// tableFlags settle what a table can leave ambiguous.
type tableFlags struct {
	DateOrder table.DateOrder `enum:",dmy,mdy,ymd" default:"" placeholder:"dmy|mdy|ymd" help:"Whether the day, month or year comes first in a date such as 03/04/27."`
}

// load runs an operation that reads tables, behind a progress bar, and reports what it stored.
func (f tableFlags) load(g *globals, work func(*study.Study, table.Options) (forecasting.Receipt, error)) error {
	return g.with(func(s *study.Study) error {
		progress, finish := progressBar("Reading")
		receipt, err := work(s, table.Options{DateOrder: f.DateOrder, Encoding: g.Encoding, Progress: progress})
		finish()
		return conclude(g, receipt, err, receipt.Warnings...)
	})
}

type forecastEnrolCmd struct {
	File    string `arg:"" optional:"" help:"Participants: participant_id, consent, timezone."`
	History string `placeholder:"FILE" help:"Outcomes from before the study, which train the baselines."`
	Yes     bool   `short:"y" help:"Do not ask before enrolling new people after a withdrawal."`
	tableFlags
}

func (c forecastEnrolCmd) Run(g *globals) error {
	if c.File == "" && c.History == "" {
		return usageError("name a file of participants, or give --history FILE")
	}
	return c.load(g, func(s *study.Study, o table.Options) (forecasting.Receipt, error) {
		proposal, err := forecasting.ProposeEnrol(s, c.File, c.History, o)
		if err != nil {
			return forecasting.Receipt{}, err
		}
		return carryOut(g, proposal, asking{yes: c.Yes})
	})
}

type forecastIssueCmd struct {
	File string `arg:"" help:"Tasks: task_id, participant_id, task_type, forecast_time, resolution_time."`
	Yes  bool   `help:"Do not ask before storing tasks whose horizons are too many to admit anyone."`
	tableFlags
}

func (c forecastIssueCmd) Run(g *globals) error {
	return c.load(g, func(s *study.Study, o table.Options) (forecasting.Receipt, error) {
		proposal, err := forecasting.ProposeIssue(s, c.File, o)
		if err != nil {
			return forecasting.Receipt{}, err
		}
		return carryOut(g, proposal, asking{yes: c.Yes, onlyAtTerminal: true})
	})
}

type forecastSealCmd struct {
	File          string `arg:"" help:"Forecasts: system_id, task_id and the probabilities."`
	Retrospective bool   `help:"Accept forecasts of past tasks, and label them retrospective."`
	tableFlags
}

func (c forecastSealCmd) Run(g *globals) error {
	return c.load(g, func(s *study.Study, o table.Options) (forecasting.Receipt, error) {
		return forecasting.SealFile(s, c.File, c.Retrospective, o)
	})
}

type forecastResolveCmd struct {
	File     string `arg:"" optional:"" help:"Events: participant_id, time, kind, subject, value, task_id."`
	Events   string `placeholder:"FILE" help:"The same as naming the file first."`
	Gaps     string `placeholder:"FILE" help:"Times in which a participant was not observed."`
	Outcomes string `placeholder:"FILE" help:"Outcomes that were resolved elsewhere."`
	Resolver string `placeholder:"NAME" help:"Who resolved those, where the file does not say."`
	Through  string `placeholder:"TIME" help:"When the events were exported, if not just now. Later tasks stay unresolved."`
	Complete bool   `help:"The events cover everyone: those who are not in the file get default answers too."`
	Yes      bool   `short:"y" help:"Do not ask at the terminal before tasks get their default answer."`
	DryRun   bool   `help:"Only say what would be stored."`
	tableFlags
}

func (c forecastResolveCmd) Run(g *globals) error {
	if c.File != "" && c.Events != "" {
		return usageError("name the events once")
	}
	return c.load(g, func(s *study.Study, o table.Options) (forecasting.Receipt, error) {
		through, err := optionalTime(s, c.Through)
		if err != nil {
			return forecasting.Receipt{}, err
		}
		r := forecasting.Resolution{
			Events:   cmp.Or(c.File, c.Events),
			Gaps:     c.Gaps,
			Outcomes: c.Outcomes,
			Resolver: c.Resolver,
			Through:  through,
			Complete: c.Complete,
		}
		proposal, err := forecasting.ProposeResolve(s, r, o)
		if err != nil {
			return forecasting.Receipt{}, err
		}
		return carryOut(g, proposal, asking{yes: c.Yes, dryRun: c.DryRun, onlyAtTerminal: true})
	})
}

// optionalTime reads a time in the study's zone; an empty text is the zero time.
func optionalTime(s *study.Study, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	zone, err := zoneOf(s)
	if err != nil {
		return time.Time{}, err
	}
	return table.TypedTime(text, zone)
}

type forecastStatusCmd struct {
	All bool `help:"List every unresolved task, every item that got no answer, and the latest outcomes."`
}

func (c forecastStatusCmd) Run(g *globals, s *study.Study) error {
	board, err := forecasting.BoardOf(s)
	if err != nil {
		return err
	}
	return show(g, board, func() document.Document {
		d := document.Document{document.Heading(s.Footing().Titled("Forecasts"))}
		if c.All {
			return append(d, board.Whole()...)
		}
		d.Add(board.Overview()...)
		d.Say(document.Faint, "--all lists every unresolved task, and the latest outcomes.")
		return d
	})
}

type forecastWithdrawCmd struct {
	Participant string `arg:"" optional:"" help:"Their participant_id."`
	Yes         bool   `short:"y" help:"Do not ask at the terminal, and delete any damaged copy that will not open."`
	Scrub       bool   `help:"Only finish the clean-up of a withdrawal that was interrupted."`
}

func (c forecastWithdrawCmd) Run(g *globals) error {
	if c.Scrub == (c.Participant != "") {
		return usageError("name one participant, or give --scrub alone")
	}
	return g.with(func(s *study.Study) error {
		if c.Scrub {
			err := s.Scrub()
			said := "Rebuilt the file, and purged the automatic backups."
			if copies, _ := s.DamagedCopies(); len(copies) > 0 {
				said += " Only a withdrawal by name reaches " + words.List(copies) + "."
			}
			return stored(g, err, "", "%s", said)
		}
		erased, err := carryOut(g, forecasting.ProposeWithdrawal(s, c.Participant, c.Yes), asking{yes: c.Yes, onlyAtTerminal: true})
		return conclude(g, erased, err)
	})
}

type forecastManifestCmd struct {
	File string `arg:"" help:"Manifests: participant_id, evidence_tier, evidence_start_time, evidence_end_time, modalities, synthetic."`
	tableFlags
}

func (c forecastManifestCmd) Run(g *globals) error {
	return c.load(g, func(s *study.Study, o table.Options) (forecasting.Receipt, error) {
		return forecasting.AddManifests(s, c.File, o)
	})
}

type forecastEvidenceCmd struct {
	File string `arg:"" help:"Evidence: evidence_id, participant_id, time, tier, text, memory, self_report."`
	tableFlags
}

func (c forecastEvidenceCmd) Run(g *globals) error {
	return c.load(g, func(s *study.Study, o table.Options) (forecasting.Receipt, error) {
		return forecasting.AddEvidence(s, c.File, o)
	})
}
