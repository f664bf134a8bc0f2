package study

import (
	"cmp"
	"fmt"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// Place is an item within its run.
type Place struct {
	Run  *audit.Run
	Step *audit.Step
}

// Place finds a cell by product/battery/probe, or a fact named the same way.
func (v *View) Place(cell string) (Place, error) {
	runID, item := audit.SplitCell(cell)
	if runID == "" {
		return Place{}, refuse.Because("%q is not a cell", cell).Hint("name it as product/battery/probe")
	}
	run, err := v.Run(runID)
	if err != nil {
		return Place{}, err
	}
	if run.Step(item) == nil {
		return Place{}, refuse.Because("battery %s has no item %q", run.Script.Battery.ID, item).Of(refuse.NoItem).
			Hint("`memaudit report --format csv` lists every cell")
	}
	return Place{run, run.Step(item)}, nil
}

// Response gives the text in force for a delivered item.
func (v *View) Response(run, item string) (storage.Response, error) {
	replacement, err := storage.Last[storage.Replacement](v.Reader, storage.Is("run", run), storage.Is("item", item))
	if err != nil {
		return storage.Response{}, err
	}
	if replacement != nil {
		return *replacement.Response(), nil
	}
	response, err := storage.Last[storage.Response](v.Reader, storage.Is("run", run), storage.Is("item", item))
	if err != nil || response == nil {
		return storage.Response{}, cmp.Or(err, fmt.Errorf("%w: the response of %s/%s is missing", storage.ErrDamaged, run, item))
	}
	return *response, nil
}

// EachResponse visits every text that was ever kept. Of an item's texts, the last is in force.
func (v *View) EachResponse(visit func(*storage.Response) error, filters ...storage.Filter) error {
	return EachResponse(v.Reader, visit, filters)
}

// EachResponse is View.EachResponse on any reader.
func EachResponse(r *storage.Reader, visit func(*storage.Response) error, filters []storage.Filter) error {
	if err := storage.Each(r, visit, filters...); err != nil {
		return err
	}
	return storage.Each(r, func(replacement *storage.Replacement) error { return visit(replacement.Response()) }, filters...)
}
