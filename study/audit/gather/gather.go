// Package gather reads from a study what the audit's report is made of.
package gather

import (
	"cmp"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/witness"
)

// Report computes the audit's results as they stand.
func Report(s *study.Study) (*report.Report, error) { return study.Query(s, ReportIn) }

// ReportIn is Report within a view.
func ReportIn(v *study.View) (*report.Report, error) {
	source, err := Source(v)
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
	var errRuns, errWitnessing, errReplies error
	source.Runs, errRuns = v.Runs()
	source.Witnessing, errWitnessing = witness.OfLock(v)
	source.Replies, errReplies = awaitReplies()
	noteLock := func(lock storage.Entry) error {
		source.LockSubject = lock.Subject
		return nil
	}
	return source, cmp.Or(
		errRuns, errWitnessing, errReplies, v.EachEntry(noteLock, storage.Is("op", source.Protocol.Versions[0].Op)),
		loadAll(v, &source.Warnings), loadAll(v, &source.Deviations), loadAll(v, &source.Attestations),
		loadAll(v, &source.KeyFlags), loadAll(v, &source.Amended), loadAll(v, &source.Corrections),
		loadAll(v, &source.Replacements),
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
