// Package gather reads from a study what the audit's report is made of.
package gather

import (
	"cmp"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/witness"
)

// Report computes the audit's results as they stand.
func Report(s *study.Study) (*report.Report, error) {
	source, err := study.QueryChecked(s, storage.AuditRows, Source)
	if err != nil {
		return nil, err
	}
	return report.Build(source), nil
}

// Source gathers the rows that a report is made from.
func Source(v *study.View) (source report.Source, err error) {
	source.Identity = v.Study().Identity()
	source.Protocol, err = v.Protocol()
	if err != nil {
		return source, err
	}
	protocol := source.Protocol
	awaitReplies := study.Meanwhile(v, func(r *storage.Reader, filters []storage.Filter) (report.Replies, error) {
		return loadReplies(r, protocol, filters)
	})
	var errRuns, errWitnessing, errReplies, errDeviations error
	source.Deviations, errDeviations = v.Deviations()
	source.Runs, errRuns = v.Runs()
	source.Witnessing, errWitnessing = witness.OfLock(v)
	source.Replies, errReplies = awaitReplies()
	lock, errLock := v.EntryWith("op", protocol.Versions[0].Op)
	source.LockSubject, source.LayerCalls = lock.Subject, map[string][]storage.LayerCall{}
	errCalls := storage.Each(v.Reader, func(call *storage.LayerCall) error {
		call.Memories = ""
		source.LayerCalls[call.Run] = append(source.LayerCalls[call.Run], *call)
		return nil
	})
	return source, cmp.Or(
		errRuns, errWitnessing, errReplies, errLock, errCalls, errDeviations,
		loadAll(v, &source.Warnings), loadAll(v, &source.Attestations),
		loadAll(v, &source.KeyFlags), loadAll(v, &source.Amended), loadAll(v, &source.Corrections),
		loadAll(v, &source.Replacements), loadAll(v, &source.SampleKeys),
		loadAll(v, &source.HiddenRetries, storage.Is("retry", storage.RetryNotShown)),
	)
}

func loadReplies(r *storage.Reader, protocol *audit.Protocol, filters []storage.Filter) (report.Replies, error) {
	replies := report.NewReplies(protocol)
	return replies, study.EachResponse(r, func(response *storage.Response) error {
		replies.Note(response)
		return nil
	}, filters)
}

func loadAll[T any, P storage.RowPointer[T]](v *study.View, into *[]T, filters ...storage.Filter) (err error) {
	*into, err = storage.All[T, P](v.Reader, filters...)
	return err
}

// PlanHistory gives only a report's amendments and doubts about keys, which is quick.
func PlanHistory(s *study.Study) (*report.Report, error) {
	return study.Query(s, func(v *study.View) (_ *report.Report, err error) {
		var source report.Source
		source.Protocol, err = v.Protocol()
		if err != nil {
			return nil, err
		}
		err = cmp.Or(loadAll(v, &source.KeyFlags), loadAll(v, &source.Amended))
		return report.History(source), err
	})
}

// Search finds the cells and facts whose prompt and response together hold every word of the query, in any letter case.
// A replaced response is no longer searched.
func Search(s *study.Study, query string) (map[string]bool, error) {
	wanted := strings.Fields(strings.ToLower(query))
	found := map[string]bool{}
	try := func(cell, text string) {
		text = strings.ToLower(text)
		if slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) }) {
			delete(found, cell)
		} else {
			found[cell] = true
		}
	}
	return found, s.Read(func(v *study.View) error {
		runs, err := v.Runs()
		if err != nil {
			return err
		}
		for _, run := range runs {
			for i := range run.Steps {
				try(run.CellID(&run.Steps[i]), run.Steps[i].Say)
			}
		}
		return v.EachResponse(func(response *storage.Response) error {
			try(response.Run+"/"+response.Item, response.Prompt+"\n"+response.Text())
			return nil
		})
	})
}
