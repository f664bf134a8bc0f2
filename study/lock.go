package study

import (
	"encoding/json"
	"fmt"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/input"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Plan gives the plan in force or, before the lock, the draft. It is nil in a
// study that has no draft yet. Callers must not change it.
func (v *View) Plan() (*plan.Plan, error) {
	locked, err := v.Locked()
	if err != nil {
		return nil, err
	}
	if locked {
		protocol, err := v.Protocol()
		if err != nil {
			return nil, err
		}
		return protocol.Plan, nil
	}
	draft, err := storage.Last[storage.PlanDraft](v.Reader)
	if err != nil || draft == nil {
		return nil, err
	}
	return plan.FromJSON(draft.JSON)
}

// Plan is View.Plan, but refuses when there is none.
func (s *Study) Plan() (*plan.Plan, error) { return Query(s, (*View).requirePlan) }

func (v *View) requirePlan() (*plan.Plan, error) {
	p, err := v.Plan()
	if err == nil && p == nil {
		err = refuse.Because("this study has no plan yet, so there is nothing to study").Of(refuse.NoPlan).
			Hint("fill in the form on the Plan screen, or load a file with `memaudit plan edit --plan FILE`")
	}
	return p, err
}

// LoadPlan reads a plan file that is to replace this study's plan.
func (s *Study) LoadPlan(path string, e input.Encoding) (*plan.Plan, error) {
	earlier, err := Query(s, (*View).Plan)
	if err != nil {
		return nil, err
	}
	return plan.Load(path, e, earlier)
}

// RequireDraft refuses once the plan is locked.
func (v *View) RequireDraft() error {
	locked, err := v.Locked()
	if err == nil && locked {
		err = refuse.Because("the plan is already locked").Of(refuse.Locked).
			Hint("only an amendment changes it: `memaudit amend --plan FILE --why TEXT`")
	}
	return err
}

// SaveDraft replaces the draft. It need not pass the checks yet.
func (s *Study) SaveDraft(draft *plan.Plan) error {
	return s.Do(func(op *Op) error {
		if err := op.RequireDraft(); err != nil {
			return err
		}
		op.Log("draft", "plan saved")
		return addDraft(op.Tx, draft)
	})
}

func addDraft(tx *storage.Tx, draft *plan.Plan) error {
	encoded, err := json.Marshal(draft)
	if err != nil {
		return err
	}
	return tx.Add(&storage.PlanDraft{JSON: string(encoded), Inherited: draft.Inherited()})
}

// Lock is the result of locking.
type Lock struct {
	Hash     string   `json:"lock_hash"`
	Runs     int      `json:"runs"`
	Cells    int      `json:"cells"`
	Accepted []string `json:"warnings"`
	// SampleHash is that of the secret which orders the cells for a sampled review.
	SampleHash string `json:"sample_hash,omitempty"`
}

// Summary says in a sentence what was locked.
func (l Lock) Summary() string {
	if l.Runs == 0 {
		return "Locked."
	}
	return fmt.Sprintf("Locked: %s, %s.", words.Count(l.Runs, "run"), words.Count(l.Cells, "cell"))
}

// Lock freezes the draft. Warnings stop it unless they are accepted.
func (s *Study) Lock(acceptWarnings bool) (lock Lock, err error) {
	err = s.Do(func(op *Op) error {
		if err := op.RequireDraft(); err != nil {
			return err
		}
		draft, err := op.requirePlan()
		if err != nil {
			return err
		}
		inherited, err := op.inherited()
		if err != nil {
			return err
		}
		findings := draft.CheckInheriting(inherited)
		if err := findings.Refusal(); err != nil {
			return err
		}
		if len(findings.Warnings) > 0 && !acceptWarnings {
			return refuse.Because("the plan has %s", words.Count(len(findings.Warnings), "warning")).Listing(findings.Warnings).
				Of(refuse.NotAllowed).Hint("mend the plan, or accept them with --yes; the report will list them as limitations")
		}
		version, err := op.AddVersion(storage.PlanVersion{Label: draft.Protocol}, draft, findings.Warnings)
		if err != nil {
			return err
		}
		lock = Lock{Hash: version.Hash, Accepted: findings.Warnings}
		subject := audit.LockSubject(version.Hash, draft)
		if key, err := storage.Last[storage.SampleKey](op.Reader); err != nil {
			return err
		} else if key != nil {
			lock.SampleHash, subject = key.Hash, subject+"; sample "+key.Hash
		}
		op.Log("lock", subject)
		op.milestone = "lock"
		for _, slot := range audit.NewProtocol([]audit.Version{version}).Slots() {
			run := slot.Evaluate(audit.Rows{})
			op.Replace(nil, run)
			lock.Runs++
			for _, cell := range run.Cells() {
				lock.Cells++
				if err := op.Tx.Add(CellRow(run, cell.Probe, true)); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return lock, err
}

// AddVersion stores a plan as the lock or an amendment.
func (op *Op) AddVersion(row storage.PlanVersion, p *plan.Plan, warnings []string) (audit.Version, error) {
	canonical, err := p.Canonical()
	if err != nil {
		return audit.Version{}, fmt.Errorf("making the plan's canonical form: %w", err)
	}
	masked, err := json.Marshal(p.Renamed(op.study.db.Names().Token))
	if err != nil {
		return audit.Version{}, err
	}
	row.Hash, row.At, row.Actor, row.MaskedJSON = plan.Hash(canonical), op.Now, op.Actor, string(masked)
	rows := []storage.Row{&row, &storage.Plan{Version: row.Version, JSON: string(canonical)}}
	for _, warning := range warnings {
		rows = append(rows, &storage.PlanWarning{Version: row.Version, Warning: warning})
	}
	if p.Sampled() {
		rows = append(rows, audit.NewSampleKey(row.Version))
	}
	err = op.Tx.Add(rows...)
	return audit.Version{PlanVersion: row, Plan: p}, err
}

// CellRow declares a probe of a run, or withdraws it.
func CellRow(run *audit.Run, probe *plan.Probe, planned bool) *storage.Cell {
	return &storage.Cell{
		Run: run.ID, Item: probe.ID, Product: run.Product.ID, Battery: run.Script.Battery.ID,
		Day: probe.Day, Dimension: string(probe.Dimension), Channel: string(probe.Channel), Planned: planned,
	}
}
