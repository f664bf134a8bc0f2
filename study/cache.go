package study

import (
	"cmp"
	"fmt"
	"sync"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// cache holds the evaluated runs. Rows are only ever appended, so bringing it
// up to date means reading the rows of later operations.
type cache struct {
	protocolLock sync.Mutex
	protocol     *audit.Protocol

	runsLock sync.Mutex
	runs     []*audit.Run
	lastOp   int64
}

// Locked reports whether the plan is locked.
func (v *View) Locked() (bool, error) {
	versions, err := storage.Count[storage.PlanVersion](v.Reader, storage.Through(v.lastOp))
	return versions > 0, err
}

// Protocol gives the locked plan, and refuses before the lock.
func (v *View) Protocol() (*audit.Protocol, error) {
	committed := storage.Through(v.lastOp)
	count, err := storage.Count[storage.PlanVersion](v.Reader, committed)
	if err != nil {
		return nil, err
	}
	if count == 0 {
		return nil, refuse.Because("the plan is not locked yet").Of(refuse.NotLocked).
			Hint("lock it first, on the Plan screen or with `memaudit lock`")
	}
	c := &v.study.cache
	c.protocolLock.Lock()
	defer c.protocolLock.Unlock()
	if c.protocol != nil && len(c.protocol.Versions) == count {
		return c.protocol, nil
	}
	var versions []audit.Version
	err = storage.Each(v.Reader, func(row *storage.PlanVersion) error {
		version := audit.Version{PlanVersion: *row}
		version.MaskedJSON = ""
		stored, err := storage.Last[storage.Plan](v.Reader, storage.Is("version", row.Version))
		if err != nil || stored == nil {
			return cmp.Or(err, fmt.Errorf("%w: plan %s is missing", storage.ErrDamaged, row.Label))
		}
		version.Plan, err = plan.FromJSON(stored.JSON)
		if err != nil {
			return fmt.Errorf("%w: plan %s cannot be read", storage.ErrDamaged, row.Label)
		}
		versions = append(versions, version)
		return nil
	}, committed)
	if err != nil {
		return nil, err
	}
	c.protocol = audit.NewProtocol(versions)
	return c.protocol, nil
}

// Runs gives every run as it stood before this view or operation began.
func (v *View) Runs() ([]*audit.Run, error) {
	if v.runs != nil {
		return v.runs, nil
	}
	protocol, err := v.Protocol()
	if err != nil {
		return nil, err
	}
	c := &v.study.cache
	c.runsLock.Lock()
	defer c.runsLock.Unlock()
	known, since := c.runs, c.lastOp
	var added rowsByRun
	if len(known) == 0 || known[0].Protocol != protocol || since > v.lastOp {
		known = nil
		added, err = v.loadAllRows()
	} else {
		added, err = loadRows(v.Reader, storage.After(since), storage.Through(v.lastOp))
	}
	if err != nil {
		return nil, err
	}
	slots := protocol.Slots()
	v.runs = make([]*audit.Run, len(slots))
	for i, slot := range slots {
		switch {
		case known == nil:
			v.runs[i] = slot.Evaluate(*added.of(slot.ID))
		case added[slot.ID] != nil:
			v.runs[i] = known[i].With(*added[slot.ID])
		default:
			v.runs[i] = known[i]
		}
	}
	if v.lastOp >= c.lastOp {
		c.runs, c.lastOp = v.runs, v.lastOp
	}
	return v.runs, nil
}

// Run finds a run by product/battery, or by its product if that has only one.
func (v *View) Run(id string) (*audit.Run, error) {
	if run, ok := v.found[id]; ok {
		return run, nil
	}
	run, err := v.findRun(id)
	if err == nil {
		v.found[id] = run
	}
	return run, err
}

func (v *View) findRun(id string) (*audit.Run, error) {
	protocol, err := v.Protocol()
	if err != nil {
		return nil, err
	}
	var ids []string
	for i, slot := range protocol.Slots() {
		if slot.ID == id || slot.Product.ID == id && len(protocol.Batteries) == 1 {
			return v.runAt(i, slot)
		}
		ids = append(ids, slot.ID)
	}
	if len(ids) == 0 {
		return nil, refuse.Because("this study has no audit").Hint("add products by an amendment, or use the forecast commands")
	}
	return nil, refuse.Because("there is no run %q", id).Hint("choose from %s", words.List(ids))
}

// runAt reads only the one run while the cache is cold, as it is for a command.
func (v *View) runAt(position int, slot audit.Slot) (*audit.Run, error) {
	c := &v.study.cache
	c.runsLock.Lock()
	warm := len(c.runs) > 0
	c.runsLock.Unlock()
	if warm {
		runs, err := v.Runs()
		if err != nil {
			return nil, err
		}
		return runs[position], nil
	}
	rows, err := v.RowsOf(slot.ID)
	return slot.Evaluate(rows), err
}

// RowsOf reads the rows that decide one run, planned or not.
func (v *View) RowsOf(run string) (audit.Rows, error) {
	rows, err := loadRows(v.Reader, storage.Is("run", run), storage.Through(v.lastOp))
	return *rows.of(run), err
}
