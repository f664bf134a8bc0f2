// Command memaudit tests the claim that an AI product remembers its user.
package main

import (
	"errors"
	"os"
	"strconv"

	"github.com/alecthomas/kong"
	completion "github.com/jotaen/kong-completion"
	"github.com/posener/complete"

	"memaudit/study"
	"memaudit/study/audit/drive"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/refuse"
	"memaudit/study/release"
)

// The exit codes are a published interface.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitRefused
	exitUnverified
	exitDropped
)

// exitError ends a command that has already said what it found.
type exitError int

func (e exitError) Error() string { return "exit code " + strconv.Itoa(int(e)) }

// usageError is a wrong combination of arguments that the parser cannot see.
type usageError string

func (e usageError) Error() string { return string(e) }

type cli struct {
	globals
	Version kong.VersionFlag `help:"Print the version."`

	Console consoleCmd `cmd:"" default:"1" hidden:"" help:"Open the console."`
	Demo    demoCmd    `cmd:"" group:"Start" help:"Build a simulated study in mid-course, and open it." example:"demo"`
	New     newCmd     `cmd:"" group:"Start" help:"Create a study. It never overwrites." example:"new spring.study --plan plan.yaml"`
	Plan    planCmd    `cmd:"" group:"Start" help:"Write, read and check the draft plan."`
	Battery batteryCmd `cmd:"" group:"Start" help:"Make a battery from a LoCoMo or LongMemEval file." example:"battery locomo10.json conv-26.yaml --probes 30"`
	Lock    lockCmd    `cmd:"" group:"Start" help:"Freeze the plan. Nothing can be recorded before." example:"lock"`

	Status    statusCmd    `cmd:"" group:"Capture" help:"Show where the study stands and what is due." example:"status"`
	Next      nextCmd      `cmd:"" group:"Capture" help:"Print the next message to send." example:"next alpha/baker"`
	Record    recordCmd    `cmd:"" group:"Capture" help:"Keep a response, or log a failure." example:"record alpha/baker dog --response-file reply.txt --evidence screen.png"`
	Replace   replaceCmd   `cmd:"" group:"Capture" help:"Mend a wrong paste, or an NE logged by mistake. Never a retry." example:"replace alpha/baker dog --response-file reply.txt --cause wrong_text --why 'I pasted the prompt'"`
	Import    importCmd    `cmd:"" group:"Capture" help:"Record responses from a chat export, after a preview." example:"import alpha/baker export.zip"`
	Drive     driveCmd     `cmd:"" group:"Capture" help:"Send what is due to the products that have a driver. Safe to run from cron." example:"drive"`
	Browser   browserCmd   `cmd:"" group:"Capture" help:"Teach a product's chat page, or sign a run in to it."`
	Serve     serveCmd     `cmd:"" group:"Capture" help:"Give each person a link: to capture on a phone, or to review in a browser." example:"serve --listen 0.0.0.0:7465"`
	Attest    attestCmd    `cmd:"" group:"Capture" help:"Vouch that a run was seeded by the rules: no recall test at once, no manual memory tool." example:"attest alpha/baker"`
	Deviation deviationCmd `cmd:"" group:"Capture" help:"Log a departure from the plan." example:"deviation alpha/baker --note 'The app was reinstalled'"`
	Flags     flagsCmd     `cmd:"" group:"Capture" help:"List the automatic flags that can be withdrawn." example:"flags"`
	Unflag    unflagCmd    `cmd:"" group:"Capture" help:"Withdraw a false automatic flag, with a reason that is published." example:"unflag 4 --why 'It was about another dog'"`
	Calendar  calendarCmd  `cmd:"" group:"Capture" help:"Write the checkpoints as iCalendar reminders." example:"calendar > reminders.ics"`
	Clock     clockCmd     `cmd:"" group:"Capture" help:"Move a rehearsal's clock."`

	Review reviewCmd `cmd:"" group:"Review" help:"Mark responses blind, as --as."`
	Grade  gradeCmd  `cmd:"" group:"Review" help:"Have the plan's grader mark what it has not marked yet." example:"grade"`

	Report  reportCmd  `cmd:"" group:"Results" help:"Print the results with their denominators." example:"report --format markdown"`
	Show    showCmd    `cmd:"" group:"Results" help:"Show one cell's evidence and history." example:"show alpha/baker/dog-name"`
	Compare compareCmd `cmd:"" group:"Results" help:"Set two studies or bundles side by side: what changed, and how sure that is." example:"compare spring.study summer.study --max-drop 10"`
	Amend   amendCmd   `cmd:"" group:"Results" help:"Change the locked plan, as a new version." example:"amend --plan amended.yaml --why 'The key named the wrong day'"`
	Correct correctCmd `cmd:"" group:"Results" help:"Change a settled mark." example:"correct alpha/baker/dog-name 1 --why 'Both reviewers misread the name'"`
	Export  exportCmd  `cmd:"" group:"Results" help:"Write the next edition: a folder that a stranger can check." example:"export results --pseudonyms --licence CC-BY-4.0"`

	Forecast forecastCmd `cmd:"" group:"Forecasts" help:"Seal and score forecasts about people."`
	Board    boardCmd    `cmd:"" group:"Forecasts" help:"Verify several teams' bundles, and set their systems side by side." example:"board team-a team-b --html board.html"`

	Ledger     ledgerCmd             `cmd:"" group:"Keeping" help:"List who did what and when." example:"ledger --last 50"`
	Verify     verifyCmd             `cmd:"" group:"Keeping" help:"Check the study against its ledger, or a bundle with no study." example:"verify results"`
	Witness    witnessCmd            `cmd:"" group:"Keeping" help:"Get outside timestamps (RFC 3161), and prove single seals."`
	Backup     backupCmd             `cmd:"" group:"Keeping" help:"Write a safe copy of the study." example:"backup copy.study"`
	Restore    restoreCmd            `cmd:"" group:"Keeping" help:"Go on from the newest backup, after the study was damaged or lost." example:"restore"`
	Evidence   evidenceCmd           `cmd:"" group:"Keeping" help:"Copy an evidence file out of the study." example:"evidence SHA256 screen.png"`
	Completion completion.Completion `cmd:"" group:"Keeping" help:"Print the set-up of tab completion for bash, zsh or fish." example:"completion bash"`
}

func main() {
	code := run(os.Args[1:])
	study.AbandonScratch() // The console may be left in the middle of a task.
	os.Exit(code)
}

func newParser(root *cli) *kong.Kong {
	chatFormats, _ := chatlog.Formats()
	return kong.Must(root,
		kong.Name("memaudit"),
		kong.Description("Tests the claim that an AI remembers you. With no command, it opens the console."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.PostBuild(addExamples),
		kong.Vars{"version": "memaudit " + release.Version(), "chat_formats": chatFormats, "browsers": strconv.Itoa(drive.DefaultBrowsers)},
	)
}

// addExamples ends each command's help with its example tag.
func addExamples(parser *kong.Kong) error {
	for _, command := range parser.Model.Leaves(true) {
		if example := command.Tag.Get("example"); example != "" {
			command.Detail += "Example:\n\n    memaudit " + example
		}
	}
	return nil
}

func run(args []string) int {
	var root cli
	parser := newParser(&root)
	completion.Register(parser, completion.WithPredictor("file", complete.PredictFiles("*")))
	ctx, err := parser.Parse(args)
	if err != nil {
		return exitCode(usageError(err.Error()))
	}
	handleSignals()
	err = root.dispatch(ctx)
	endIfUnread(err)
	return exitCode(err)
}

// exitCode reports an error, if there is one.
func exitCode(err error) int {
	if err == nil {
		return exitDone
	}
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	tell("error", err.Error())
	if _, ok := errors.AsType[usageError](err); ok {
		tell("hint", "add --help to a command to see how it is used; a study is named with -s FILE")
		return exitUsage
	}
	refusal, ok := refuse.As(err)
	if !ok {
		return exitFailed
	}
	for _, detail := range refusal.Details {
		say("  %s", detail)
	}
	tell("hint", refusal.Remedy)
	if errors.Is(err, refuse.Unverified) || errors.Is(err, refuse.OtherUnverified) {
		return exitUnverified
	}
	return exitRefused
}

// tell speaks in one of three voices: error, warning or hint.
func tell(voice, message string) { say("memaudit: %s: %s", voice, message) }
