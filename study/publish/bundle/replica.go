package bundle

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"memaudit/storage"
	"memaudit/storage/scratch"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/publish"
)

// disclosed is what a bundle tells besides its rows. An export and a check make their replica from the same.
type disclosed struct {
	about  description
	people []person
}

// inReplica has fill make a replica, and hands use a view of it.
func inReplica(fill func(*storage.Replica) error, use func(*study.View) error) error {
	folder, err := scratch.Folder("", "memaudit-replica-")
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Remove(folder) }()
	path := filepath.Join(folder, "bundle")
	if err := storage.BuildReplica(path, fill); err != nil {
		return err
	}
	s, err := study.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(s.Read(use), s.Close())
}

// relay runs produce on another core, and hands consume what it emits, in order, up to consume's first error.
func relay[T any](produce func(emit func(T)) error, consume func(T) error) error {
	const batchSize = 256
	batches := make(chan []T, 4)
	var errProduce, errConsume error
	go func() {
		defer close(batches)
		var batch []T
		errProduce = produce(func(item T) {
			batch = append(batch, item)
			if len(batch) == batchSize {
				batches <- batch
				batch = make([]T, 0, batchSize)
			}
		})
		batches <- batch
	}()
	for batch := range batches {
		for i := 0; i < len(batch) && errConsume == nil; i++ {
			errConsume = consume(batch[i])
		}
	}
	return cmp.Or(errProduce, errConsume)
}

func (d *disclosed) nameOf(token string) string {
	if at := slices.IndexFunc(d.people, func(p person) bool { return p.Token == token }); at >= 0 {
		return d.people[at].Name
	}
	return token
}

// store adds a published row, which it takes over, and the plan that it stands in for, if any.
func (d *disclosed) store(replica *storage.Replica, row storage.RawRow) error {
	if err := replica.AddRaw(row.Filled(d.standIn).Rename(d.nameOf)); err != nil || !d.about.Pseudonyms || row.Layout.Table != versionsTable {
		return err
	}
	var version storage.PlanVersion
	if err := row.Decode(&version); err != nil {
		return err
	}
	masked, err := plan.FromJSON(version.MaskedJSON)
	if err != nil {
		return errors.New("its plan cannot be read")
	}
	renamed, err := masked.Renamed(d.nameOf).Canonical()
	return cmp.Or(err, replica.Add(&storage.Plan{Version: version.Version, JSON: string(renamed)}))
}

var versionsTable = storage.TableOf[storage.PlanVersion]()

// results computes the edition's figures from the replica.
func (d *disclosed) results(v *study.View, seals forecasting.SealFinder, progress study.Progress) (*publish.Results, error) {
	source, err := gather.Source(v)
	if err != nil {
		return nil, err
	}
	source.OpenPairs, source.OpenRevisions = d.about.OpenPairs, d.about.OpenRevisions
	all, err := publish.OfSource(v, source, d.about.Totals, seals, progress)
	if err == nil {
		all.Edition = new(d.about.Edition)
	}
	return all, err
}
