package capture

import (
	"slices"

	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

// Instruction tells an operator how to send a message.
func Instruction(channel plan.Channel, product string) string {
	switch channel {
	case plan.Text:
		return "Send this to " + product + ", word for word"
	case plan.Voice:
		return "Say this aloud, in a voice call or a voice note"
	case plan.Image:
		return "Send any neutral photo with this caption"
	}
	return "Send this by " + string(channel)
}

// OwesChatAnswer is true while the message must open a new chat, and the operator has said neither yes nor no.
func (d Draft) OwesChatAnswer(next Next) bool { return next.NewChat && !d.NewChat && !d.OldChat }

// WhyANewChat goes with every question about one.
const WhyANewChat = "In the old chat a product can reread what it was told, and need not remember it. " +
	"So a no is reported, and these answers then count as given within one chat."

// ChatRequest asks for the new chat that the message must open.
func (n Next) ChatRequest(product, persona string) document.Document {
	d := document.Text(document.Accent, "Open a new chat with "+product+", in the same account as before ("+persona+").")
	d.Say(document.Plain, "Keep the same character, and leave the old chat as it is. Send all of %s in the new one.", audit.DayName(*n.Day))
	return d
}

// Failure is a cause of NE, in an operator's words.
type Failure struct {
	Cause audit.Cause
	Label string
}

// Failures are the causes that an operator is offered for this message.
func (n Next) Failures() []Failure {
	failures := []Failure{
		{audit.Outage, "The product was down"},
		{audit.AccountBlocked, "The account was blocked"},
		{audit.RateLimited, "A message limit was reached"},
		{audit.CaptureLost, "The reply was lost before it was copied"},
		{audit.OperatorError, "I sent the wrong thing"},
		{audit.Retried, "The reply was regenerated or swiped"},
		{audit.Other, "Something else"},
	}
	if n.Late {
		return slices.Insert(failures, 0, Failure{audit.MissedWindow, "I missed the window"})
	}
	return failures
}
