package bundle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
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

// checkWithheld finds text that was kept back with no rule for it.
func (v *verifier) checkWithheld(replica *study.View) error {
	const removed = "its text was removed: only its hash is left, and no rule withholds it"
	private := newPrivacy(replica)
	declared := v.about.WithheldNotes
	for _, row := range v.veiled {
		switch {
		case private.rule(row) != "":
		case declared > 0 && slices.ContainsFunc(row.Veiled(), isNote):
			declared--
		default:
			v.report(row.Place(), removed)
		}
	}
	replaced := 0
	for cell := range private.wrongUntil {
		filters := []storage.Filter{storage.Is("run", cell[0]), storage.Is("item", cell[1])}
		responses, errResponses := storage.Count[storage.Response](replica.Reader, filters...)
		delivered, errRecords := storage.Count[storage.Record](replica.Reader, append(filters, storage.Is("delivered", true))...)
		if err := cmp.Or(errResponses, errRecords); err != nil {
			return err
		}
		replaced += delivered - responses
	}
	if len(v.hashOnly) > replaced {
		for _, place := range v.hashOnly {
			v.report(place, removed)
		}
	}
	return private.err
}

// checkDraws draws the sample again, once its order is public.
func (v *verifier) checkDraws(replica *study.View) error {
	runs, errRuns := replica.Runs()
	keys, errKeys := storage.All[storage.SampleKey](replica.Reader)
	if err := cmp.Or(errRuns, errKeys); err != nil || len(runs) == 0 || !runs[0].Protocol.Sampled() {
		return err
	}
	for _, version := range runs[0].Protocol.Versions {
		own := slices.DeleteFunc(slices.Clone(keys), func(key storage.SampleKey) bool { return key.Version != version.Version })
		if version.Plan.Sampled() && (len(own) != 1 || own[0].Op != version.Op) {
			v.report("plan "+version.Label, "it does not have the one order for its sample that is drawn with it")
		}
	}
	if audit.CanStillCapture(runs) {
		v.note("the order of the review's sample is secret until every cell is captured, so the draw was not checked")
		return nil
	}
	for _, key := range keys {
		if plan.Hash([]byte(key.Secret)) != key.Hash {
			v.report(storage.RowPlace(sampleKeysTable, key.Stamp), "the sample's order does not have the hash that was published")
		}
	}
	for _, run := range runs {
		for _, draw := range run.DrawsDue(keys) {
			v.report("cell "+draw.Run+"/"+draw.Item, "its place in the sample does not follow from the order that was drawn")
		}
	}
	return nil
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

func (v *verifier) reportSeal(row storage.Stamp, problem string) {
	v.report(storage.RowPlace(storage.TableOf[storage.Forecast](), row), "%s", problem)
}

// checkKept is all that can be asked of a report that another release's methods made.
func (v *verifier) checkKept() error {
	recomputed, err := json.Marshal(v.all)
	if err != nil {
		return err
	}
	published, err := v.readFile(reportFile)
	if err != nil {
		v.report(reportFile, "it cannot be read")
		return nil
	}
	v.reportDifferences(reportFile, keptDifferences(published, recomputed))
	return nil
}

// checkRendered holds every file of the edition against the one that its rows give.
func (v *verifier) checkRendered(replica *study.View) (err error) {
	if _, v.all.Edition.Changes, err = changesSince(replica, v.all); err != nil {
		return err
	}
	files, err := renderedFiles(replica, v.all)
	if err != nil {
		return err
	}
	if v.edition != nil {
		for _, name := range slices.Sorted(maps.Keys(parseChecksums(v.edition.Files))) {
			rendered := slices.ContainsFunc(files, func(file render.File) bool { return file.Name == name })
			if !rendered && name != editionFile && name != peopleFile {
				v.report(name, "the file was added: nothing in the rows gives it")
			}
		}
	}
	found := make([][]difference, len(files))
	err = eachFile(files, func(at int, file render.File) (err error) {
		found[at], err = v.compareFile(file)
		return err
	})
	for at, file := range files {
		v.reportDifferences(file.Name, found[at])
	}
	return err
}

func (v *verifier) compareFile(file render.File) ([]difference, error) {
	if digest := sha256.New(); !isWorkbook(file.Name) {
		if err := file.Write(digest); err != nil || hex.EncodeToString(digest.Sum(nil)) == v.actual[file.Name] {
			return nil, err
		}
	}
	published, err := openFile(v.root, file.Name)
	if err != nil {
		return []difference{{"as a whole", "nothing that can be read", "a file"}}, nil
	}
	defer func() { _ = published.Close() }()
	// On another processor the largest tables differ in their last digits, so neither copy is held in memory.
	recomputed, pipe := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := file.Write(pipe)
		written <- errors.Join(err, pipe.CloseWithError(err))
	}()
	found := differences(file.Name, published, recomputed)
	_, _ = io.Copy(io.Discard, recomputed) // Its error is the writer's.
	return found, <-written
}

func (v *verifier) reportDifferences(name string, found []difference) {
	for _, d := range found[:min(len(found), mostDifferences)] {
		v.report(fmt.Sprintf("%s, %s", name, d.place), "it says %s, but the rows give %s", d.published, d.recomputed)
	}
}
