package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/publish"
	"memaudit/study/publish/render"
)

// These checks find what a forger who rebuilt the whole chain would still have to get right.

func (v *verifier) checkPlans(replica *study.View) error {
	protocol, err := replica.Protocol()
	if err != nil {
		return err
	}
	if v.about.Pseudonyms {
		v.note("people appear under pseudonyms, so plan.json is checked through the ledger and not against the lock hash")
		return nil
	}
	return storage.Each(replica.Reader, func(stored *storage.Plan) error {
		if stored.Version >= len(protocol.Versions) || plan.Hash([]byte(stored.JSON)) != protocol.Versions[stored.Version].Hash {
			v.report(storage.RowPlace(plansTable, stored.Stamp), "the plan does not have the hash that was locked")
		}
		return nil
	})
}

// checkResults settles every cell again from its marks.
func (v *verifier) checkResults(replica *study.View) error {
	runs, err := replica.Runs()
	if err != nil {
		return err
	}
	logged := map[string]storage.Result{}
	err = storage.Each(replica.Reader, func(result *storage.Result) error {
		logged[result.Run+"/"+result.Item] = *result
		return nil
	})
	for _, run := range runs {
		cells := run.Cells()
		for i := range cells {
			want, id := study.ResultRow(run.ID, cells[i].ID, cells[i].Outcome), run.CellID(&cells[i])
			if got, ok := logged[id]; ok && (got.Status != want.Status || !reflect.DeepEqual(got.Points, want.Points)) ||
				ok && !reflect.DeepEqual(got.Invented, want.Invented) || !ok && cells[i].Settled() {
				v.report("cell "+id, "its logged result does not follow from its marks, which make it %s", want.Status)
			}
		}
	}
	return err
}

func (v *verifier) checkSeals(replica *study.View) error {
	if p, err := replica.Plan(); err != nil || p == nil || p.Forecasting == nil {
		return err
	}
	state, err := forecasting.Load(replica)
	if err != nil {
		return err
	}
	return state.CheckSeals(func(row storage.Stamp, problem string) {
		v.report(storage.RowPlace(storage.TableOf[storage.Forecast](), row), "%s", problem)
	})
}

func (v *verifier) checkRendered(replica *study.View, all *publish.Results) error {
	if v.about.Rendering < firstWithHindsight && all.Experiments != nil {
		v.found.Notes = append(v.found.Notes, all.Experiments.ClimbWithoutHindsight()...)
	}
	files, err := renderedFiles(replica, all)
	if err != nil {
		return err
	}
	sameRelease := v.about.Rendering == rendering
	if !sameRelease {
		v.note("another release rendered this bundle, so only the figures in %s were recomputed", reportFile)
	}
	for _, file := range files {
		if !sameRelease && file.Name != reportFile {
			continue
		}
		if err := v.checkFile(file); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) checkFile(file render.File) error {
	// Only a file that differs is held in memory.
	if digest := sha256.New(); !isWorkbook(file.Name) {
		if err := file.Write(digest); err != nil || hex.EncodeToString(digest.Sum(nil)) == v.actual[file.Name] {
			return err
		}
	}
	var recomputed bytes.Buffer
	if err := file.Write(&recomputed); err != nil {
		return err
	}
	published, err := v.readFile(file.Name)
	if err != nil {
		v.report(file.Name, "it follows from the rows, and cannot be read")
		return nil
	}
	for _, d := range differences(file.Name, published, recomputed.Bytes(), v.about.Rendering == rendering) {
		v.report(fmt.Sprintf("%s, %s", file.Name, d.place), "it says %s, but the rows give %s", d.published, d.recomputed)
	}
	return nil
}
