package tui_test

import (
	"slices"
	"testing"

	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
)

func TestASlipIsQuestionedAndThenMended(t *testing.T) {
	t.Parallel()
	const ctrlK, ctrlP = "\x0b", "\x10"
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openCapture(t, s)
	c.paste(firstFact)
	c.see("1 bubble")
	c.do(ctrlS, "The reply is the prompt itself")
	c.do(ctrlK, secondFact)

	c.do(ctrlP, "Which was copied wrongly?")
	c.do(enter, "Recorded now")
	c.paste("What a name!")
	c.see("The true reply")
	c.do(ctrlS, "What was wrong?")
	c.do(enter+"I pasted the prompt"+enter+enter, "You vouch")
	c.do("y", "Replaced alpha/mini/dog", secondFact)

	detail, err := capture.DetailOf(s, "alpha/mini/dog")
	studytest.Check(t, err)
	if *detail.Response != "What a name!" || !slices.Equal(detail.Earlier, []string{firstFact}) {
		t.Fatalf("the response is %q, after %q", *detail.Response, detail.Earlier)
	}
}

func TestAReplacementReadsNewlinesAsCaptureDoes(t *testing.T) {
	t.Parallel()
	const ctrlP, spelledNewline = "\x10", "\x1b[27;5;106~"
	for name, send := range map[string]func(*terminal){
		"pasted": func(c *terminal) { c.paste("One" + spelledNewline + "two\nthree") },
		"typed":  func(c *terminal) { c.press("One" + spelledNewline + "two\r\nthree") },
	} {
		t.Run(name, func(t *testing.T) {
			s := studytest.Rehearsal(t, studytest.SmallPlan)
			studytest.Send(t, s, "alpha", "dog")
			c := openOn(t, s)
			c.goTo("Capture")
			c.do(ctrlP, "Which was copied wrongly?")
			c.do(enter, "Recorded now")
			send(c)
			c.see("three")
			vouchForReplacement(c, "alpha/mini/dog")
			wantResponse(t, s, "alpha/mini/dog", "One\ntwo\nthree")
		})
	}
}

func vouchForReplacement(c *terminal, cell string) {
	c.t.Helper()
	c.do(ctrlS, "What was wrong?")
	c.do(enter+"A slip."+enter+enter, "I vouch for it")
	c.do("y", "Replaced "+cell)
}
