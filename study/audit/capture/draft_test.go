package capture_test

import (
	"sync"
	"testing"

	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
)

func TestCopiesNotedAtOnceAreAllKept(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	items := []string{"dog", "job", "pet", "fix", "kept", "mood"}
	var consoles sync.WaitGroup
	for _, item := range items {
		consoles.Go(func() {
			if _, err := capture.NoteCopy(s, "alpha/mini", item); err != nil {
				t.Error(err)
			}
		})
	}
	consoles.Wait()
	draft, err := capture.ReadDraft(s, "alpha/mini", "dog")
	if err != nil || len(draft.CopiedAt) != len(items) {
		t.Errorf("kept %v, %v", draft.CopiedAt, err)
	}
}
