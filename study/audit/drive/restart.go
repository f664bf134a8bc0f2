package drive

import (
	"context"
	"fmt"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
	"memaudit/study/endpoint/layer"
)

// LayerEmptied is the trouble of a layer's program that we started again, and that has nothing of what it was told.
const LayerEmptied browser.Trouble = "layer_emptied"

var errEmptied = &endpoint.Error{
	Fate: endpoint.NeedsPerson, Why: "the layer's program was started again, and has nothing of what this account told it",
}

// requireMemories keeps our own ending of a program from being scored as its forgetting. It asks once for each process and run.
func (d *driver) requireMemories(ctx context.Context, m *message) error {
	program, ok := d.storeOf(m).(interface{ Ended() int })
	if !ok {
		return nil
	}
	if ended, asked := d.vouched[m.run.ID]; asked && ended == program.Ended() {
		return nil
	}
	told, err := study.Query(d.study, func(v *study.View) (string, error) { return lastKept(v, m) })
	if err == nil && told != "" {
		err = d.findAny(ctx, m, told)
	}
	if err == nil {
		d.vouched[m.run.ID] = program.Ended()
	}
	return err
}

// lastKept gives a message that the layer was told. It is empty if there is none, if the layer was last seen to keep
// nothing anyway, or if a person has accepted the loss.
func lastKept(v *study.View, m *message) (string, error) {
	ofRun := storage.Is("run", m.run.ID)
	add, err := storage.Last[storage.LayerCall](v.Reader, ofRun, storage.Is("call", storage.CallAdd))
	if err != nil || add == nil || m.run.Step(add.Item) == nil {
		return "", err
	}
	if empty, err := seenEmpty(v, ofRun); err != nil || empty {
		return "", err
	}
	if accepted, err := lossAccepted(v, m.run, LayerEmptied, storage.OneOf("run", m.run.ID, "")); err != nil || accepted {
		return "", err
	}
	return m.run.Step(add.Item).Say, nil
}

// seenEmpty goes by the last list or, where that is not whole, by all the searches of the last checkpoint: one alone may just have missed.
func seenEmpty(v *study.View, ofRun storage.Filter) (bool, error) {
	list, err := storage.Last[storage.LayerCall](v.Reader, ofRun, storage.Is("call", storage.CallList))
	if err != nil || list != nil && list.Complete {
		return err == nil && list.Memories == "", err
	}
	searches, err := storage.All[storage.LayerCall](v.Reader, ofRun, storage.Is("call", storage.CallSearch))
	foundLately := func(call storage.LayerCall) bool {
		return call.Day == searches[len(searches)-1].Day && call.Memories != ""
	}
	return len(searches) > 0 && !slices.ContainsFunc(searches, foundLately), err
}

// findAny asks as of the run's last message, so that memories which have only aged since are still there.
func (d *driver) findAny(ctx context.Context, m *message, told string) error {
	records := m.run.Rows.Records
	then := layer.Moment{User: m.user, Time: records[len(records)-1].SentAt}
	held, err := d.tryList(ctx, m, then)
	if err != nil || !held.Complete {
		if held.Memories, err = d.storeOf(m).Search(ctx, then, told, 1); err != nil {
			return fmt.Errorf("the layer's search failed: %w", endpoint.BeforeSending(err))
		}
	}
	if len(held.Memories) == 0 {
		return errEmptied
	}
	return nil
}
