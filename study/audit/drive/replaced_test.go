package drive_test

import (
	"strings"
	"testing"

	"memaudit/study/studytest"
)

func TestAHistoryHoldsTheTextInForce(t *testing.T) {
	v := serve(t, answer(200, `{"choices":[{"message":{"content":"Hi"}}]}`))
	s := v.study(t, "openai, history: all")
	studytest.Send(t, s, run, "dog")
	studytest.Replace(t, s, run, "dog", "What a name!")
	drives(t, s, plainly, 1, 0, "")
	sent := v.got()[0].body
	equal(t, strings.Contains(sent, "What a name!"), true)
	equal(t, strings.Contains(sent, "A reply to dog"), false)
}
