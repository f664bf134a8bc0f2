package today

import (
	"cmp"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
)

// Outline is Status without the review or the counts of tasks, which take most of the reading. In a
// large study it lets the console show what is due at once.
func Outline(s *study.Study) (Status, error) {
	return study.Query(s, func(v *study.View) (Status, error) { return statusIn(v, true) })
}

// outlineRuns gives runs that are right about the schedule, and know no mark.
func outlineRuns(v *study.View, protocol *audit.Protocol) ([]*audit.Run, error) {
	recorded, errRecorded := v.RecordedItems()
	exact, errExact := storage.All[storage.Record](v.Reader, storage.Unreviewable())
	byRun := map[string][]*storage.Record{}
	for i := range exact {
		byRun[exact[i].Run] = append(byRun[exact[i].Run], &exact[i])
	}
	errReplaced := storage.Each(v.Reader, func(replacement *storage.Replacement) error {
		byRun[replacement.Run] = append(byRun[replacement.Run], replacement.Record())
		return nil
	})
	var runs []*audit.Run
	for _, slot := range protocol.Slots() {
		runs = append(runs, slot.Outline(recorded[slot.ID], byRun[slot.ID]))
	}
	return runs, cmp.Or(errRecorded, errExact, errReplaced)
}
