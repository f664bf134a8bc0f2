package shell

import (
	"cmp"
	"errors"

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
	refuse.BenchmarkSample: "choose another sample with `memaudit battery`, and name the file that it makes",
	refuse.ItemSettled:     "do not retry or regenerate; Ctrl-U takes the paste back, and the next message then appears",
	refuse.NotInQueue:      "go on with the response that is shown next; u changes your last mark, and m lists them all",
	refuse.ChatContradicts: "check that this is the right account, or tick \"Go on past replies that differ\" on the form's second page",
	refuse.ChatUnrelated:   "check that this is the export of that run's account, and that you chose the right run",
	refuse.ChatOptions:     "check the file, and its format and time zone on the form",
	refuse.ChatUndated:     "use another export, or paste the reply on Capture, where Ctrl-T gives its sending time",
	refuse.BadBaseline:     "name a system that forecast every task, or leave both baselines empty to have them fitted",
	refuse.NoTimestamp:     "check the address, which starts with https:// or http://, or press Esc and then r to save a request",
	refuse.UnaskedReply:    "press Esc and then r to save a request, send the authority that file, and attach its reply",
	refuse.NoSeal:          "check both ids; on a view of the scores in Forecasts, d saves a list of the forecasts",
	refuse.OtherUnverified: "use a copy that verifies: restore the study from its backups, or ask the bundle's publisher for the original",
	refuse.NotABundle:      "name a folder that x on Results wrote, or a proof from Ledger's timestamps",
}

// Complain shows an error with its remedy.
func Complain(err error) Effect {
	refusal, ok := refuse.As(err)
	if !ok {
		return Notify(document.Bad, "Failed: %v", err)
	}
	if errors.Is(err, refuse.ClockBehind) {
		return overruleClock(refusal.Cause)
	}
	cause, remedy := Sentence(refusal.Cause), Sentence(cmp.Or(remedies[refusal.Kind], refusal.Remedy))
	if len(refusal.Details) == 0 {
		return Notify(document.Bad, "%s. %s.", cause, remedy)
	}
	d := append(document.Text(document.Bad, cause+"."), document.List(refusal.Details))
	d.Say(document.Plain, "%s.", remedy)
	if errors.Is(err, refuse.Unverified) {
		return All(Display("Nothing was saved", d), Reload)
	}
	return Display("Nothing was saved", d)
}

func overruleClock(cause string) Effect {
	return AskText("The clock has been set back", "If the clock is right now, say why it was wrong",
		Sentence(cause)+". Your reason is logged as a deviation. Otherwise press Esc and set the clock.",
		func(reason string) Effect {
			return All(Pop, WithEnv(func(e Env) Effect { return UseStudy(e.Study.OverrulingClock(reason)) }),
				Warn("Overruled. Now repeat what you were doing."))
		})
}
