package shell

import (
	"cmp"
	"errors"
	"strings"

	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

// remedies say with the console's keys what a refusal's own hint says with a flag or a command.
var remedies = map[refuse.Kind]string{
	refuse.Damaged:         "press v on Ledger, which offers a restore from the newest backup that verifies",
	refuse.Unverified:      "press v on Ledger, which offers a restore from the newest backup that verifies",
	refuse.NoStudy:         "check the name, or press Esc and choose New study",
	refuse.NotAStudy:       "name a study or a reviewer's packet; this file was left untouched",
	refuse.UnknownEncoding: "save the file as UTF-8, or load it again and name another encoding",
	refuse.Locked:          "only an amendment changes it: choose a part on Plan, and press Enter",
	refuse.NotLocked:       "lock it first: press L on Plan",
	refuse.BenchmarkSample: "name another sample, or keep fewer probes",
	refuse.ItemSettled:     "do not retry or regenerate; Ctrl-U takes the paste back, and the next message then appears",
	refuse.NotInQueue:      "go on with the response that is shown next; u changes your last mark, and m lists them all",
	refuse.ChatContradicts: "check that this is the right account, or tick \"Go on past replies that differ\" on the form's second page",
	refuse.ChatUnrelated:   "check that this is the export of that run's account, and that you chose the right run",
	refuse.ChatElsewhere:   "choose the run whose chat this is; if two products really said the same, paste each reply by itself",
	refuse.ChatOptions:     "check the file, and its format and time zone on the form",
	refuse.ChatUndated:     "use another export, or paste the reply on Capture, where Ctrl-T gives its sending time",
	refuse.BadBaseline:     "name a system that forecast every task, or leave both baselines empty to have them fitted",
	refuse.Exported:        "choose Board on the welcome screen, and name the whole bundle",
	refuse.StudyForBundle:  "export it first, with x on Forecasts, and name that folder",
	refuse.NoTimestamp:     "check the address, which starts with https:// or http://, or press Esc and then r to save a request",
	refuse.UnaskedReply:    "press Esc and then r to save a request, send the authority that file, and attach its reply",
	refuse.NoSeal:          "check both ids; on a view of the scores in Forecasts, d saves a list of the forecasts",
	refuse.OtherUnverified: "use a copy that verifies: restore the study from its backups, or ask the bundle's publisher for the original",
	refuse.NotABundle:      "name a folder that x on Results wrote, or a proof from Ledger's timestamps",
	refuse.Sound:           "to look at an earlier state, press Esc, choose Open a file, and name a backup",
	refuse.ClockBehind:     "press Esc and set the clock",
	refuse.AmbiguousDate:   "write the year first, as in 2027-03-04",
	refuse.NotATable:       "give JSON Lines, JSON, CSV, TSV or xlsx, uncompressed, and save text as UTF-8",
	refuse.NoPlan:          "on Plan, Enter writes one step by step, and o loads one from a file",
	refuse.NeedsReason:     "try again, and say why in a few words",
	refuse.NoItem:          "an amendment may have withdrawn it; press Esc, and choose again",
	refuse.NoPage:          "give its chat page: choose the product on Plan, and press t",
	refuse.NotAReviewer:    "press Esc to hand the console back; Plan names the reviewers, under People and rules",
	refuse.PageInDoubt:     "the study has changed since the page was read; press Esc, and paste it again",
	refuse.PageUnmatched:   "copy the whole page again, or paste each reply by itself; Ctrl-E logs a message that had no reply",
	refuse.NoForecasting:   "add one: choose Forecasting on Plan, and press Enter",
	refuse.NobodyEnrolled:  "press o on Forecasts, and load the participants",
	refuse.NothingToDrive:  "add them on Plan, or press o on Forecasts to load tasks and forecasts from files",
	refuse.EmptyPeriod:     "give a day after the last that is later than the first day",
}

// keysFor are the console's words for the commands and flags that warnings, notes and hints of a general kind name.
var keysFor = []string{
	"`memaudit backup`", "b on Today",
	"drive with --accept-loss and the person's id", "press a on Forecasts",
	"drive with --accept-loss", "press a on Forecasts",
	"run `memaudit forecast withdraw --scrub`", "press W on Forecasts",
	"`memaudit forecast correct`", "c on Forecasts",
	"`memaudit forecast drive`", "d on Forecasts",
	"`memaudit forecast evidence FILE`", "o on Forecasts",
	"`memaudit forecast run`", "r on Forecasts",
	"`memaudit forecast score DIR`", "Board on the welcome screen",
	"`memaudit forecast seal`", "o on Forecasts",
	"`memaudit plan template`", "E on Plan",
	"`memaudit plan show --full` prints", "E on Plan opens",
	"with `memaudit new FILE --rehearsal`", "of the kind Rehearsal, by New study",
	"with --yes", "with y",
	"say who you are with --as NAME", "press Esc, and hand the console to one of these",
	"`memaudit forecast status --all`", "Forecasts",
	"give --complete", `load it as "All events"`,
	"--replay", `"The past ones"`,
	"--missing-as-ne", `"Log items that the chat passes over as NE" ticked`,
	"--date-order (dmy, mdy or ymd) and --timezone", "the order of its dates, and the time zone on the form",
	", or give --resolver NAME", "",
	"; consider --all-turns", "",
	"--to must", "the period's end must",
}

// InKeys words a warning for the console.
var InKeys = strings.NewReplacer(keysFor...).Replace

// Complain shows an error with its remedy.
func Complain(err error) Effect {
	refusal, ok := refuse.As(err)
	if !ok {
		return Notify(document.Bad, "Failed: %s", InKeys(err.Error()))
	}
	if errors.Is(err, refuse.ClockBehind) {
		return overruleClock(refusal.Cause)
	}
	cause, remedy := Sentence(refusal.Cause), Sentence(cmp.Or(remedies[refusal.Kind], InKeys(refusal.Remedy)))
	if len(refusal.Details) == 0 {
		return Notify(document.Bad, "%s. %s.", cause, remedy)
	}
	var details document.List
	for _, detail := range refusal.Details {
		details = append(details, InKeys(detail))
	}
	d := append(document.Text(document.Bad, cause+"."), details)
	d.Say(document.Plain, "%s.", remedy)
	if errors.Is(err, refuse.Unverified) {
		return All(Display("Nothing was saved", d), Reload)
	}
	return Display("Nothing was saved", d)
}

func overruleClock(cause string) Effect {
	return AskText("The clock has been set back", "If the clock is right now, say why it was wrong",
		Sentence(cause)+". Your reason is logged as a deviation. Otherwise "+remedies[refuse.ClockBehind]+".",
		func(reason string) Effect {
			return All(Pop, WithEnv(func(e Env) Effect { return UseStudy(e.Study.OverrulingClock(reason)) }),
				Warn("Overruled. Now repeat what you were doing."))
		})
}
