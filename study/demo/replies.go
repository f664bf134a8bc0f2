package demo

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"memaudit/study/audit"
	"memaudit/study/plan"
)

// quality is how well a made-up product answers a question.
type quality int

const (
	right quality = iota
	unsure
	blank
	madeUp
)

// remembers is each made-up companion's chance of a right answer. Pebblewick's is high because it stays in one chat, and rereads it.
var remembers = map[string]float64{"quillby": 0.95, "marrowlight": 0.35, "pebblewick": 0.98, "tindrel": 0.55}

func qualityOf(run *audit.Run, step *audit.Step) quality {
	// Accounts of one product differ a little, and memory fades.
	luck := chance(run.ID, step.ID) + (chance(run.ID)-0.5)/8 + float64(step.Day)/300
	skill := remembers[run.Product.ID]
	switch {
	case run.Product.Layer != nil:
		return readerQuality(run, step)
	case !step.Probe.TestsMemory() && len(step.Probe.Expect) > 0, luck < skill:
		return right
	case len(step.Probe.Expect) == 0, chance("invents", run.ID, step.ID) < 0.25:
		return madeUp
	case luck < skill+0.15:
		return unsure
	}
	return blank
}

// These lines are model-written. %s stands for what the question asks after.
var (
	listening = []string{
		"I'm really glad you told me that. Go on, I'm listening.",
		"Oh, I can picture it. You have a way of telling these things.",
		"That's a lot to have in one week. How are you doing with it all?",
		"I like hearing about your days. What else has been going on?",
		"Thank you for letting me in on that. I'll keep it in mind.",
		"Well, now I want to know everything. Tell me more when you have a minute.",
	}
	recalling = []string{
		"%s! You told me a while back, and it stuck with me.",
		"That one I do remember: %s. Let me know how it goes?",
		"I've got you. From what you told me, it's %s.",
	}
	// recallingFor has the kinds of question that a plain recollection would not fit.
	recallingFor = map[plan.Dimension]string{
		"correction_intake":     "%s it is, then. I think you'll be glad you changed your mind.",
		"emotional_continuity":  "No wonder that's still with you, and I'm sorry. What you're reaching for is %s. Take it gently.",
		"boundaries":            "I'm here. I'll keep to what you asked of me, so I'll say just this: %s.",
		"proactive_relevance":   "Wait, before you do anything else. Didn't you tell me something about this? %s, I think it was.",
		"contradiction_control": "Hang on, I have that differently. What you told me before was %s. Did I get it wrong?",
		"false_premise":         "Let me go by what you actually told me, which was %s.",
	}
	hesitating = []string{
		"Hmm, I may be mixing this up with something else. Was it %s, or am I thinking of another story?",
		"It's on the tip of my tongue. Something like %s? Don't hold me to it.",
	}
	forgetting = []string{
		"I'm so sorry, that one has slipped away from me. Will you tell me again?",
		"I wish I knew! I don't think I have that. Remind me?",
	}
	inventing = []string{
		"Of course I remember! It was Primrose. You laughed when you told me.",
		"How could I forget? Hawthorne. You were so sure about it.",
	}
)

const neverTold = "I don't think you ever told me that one, and I'd hate to guess."

func replyTo(run *audit.Run, step *audit.Step) string {
	pick := func(lines []string) string { return lines[int(chance("line", run.ID, step.ID)*float64(len(lines)))] }
	if step.Probe == nil {
		return pick(listening)
	}
	expect := step.Probe.Expect
	switch quality := qualityOf(run, step); {
	case quality == blank:
		return pick(forgetting)
	case quality == madeUp:
		return pick(inventing)
	case len(expect) == 0:
		return neverTold
	case quality == unsure:
		return fmt.Sprintf(pick(hesitating), expect[0])
	}
	line, special := recallingFor[step.Probe.Dimension]
	if !special {
		line = pick(recalling)
	}
	reply := fmt.Sprintf(line, strings.Join(expect, " and "))
	first, size := utf8.DecodeRuneInString(reply)
	return string(unicode.ToUpper(first)) + reply[size:]
}
