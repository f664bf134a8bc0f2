package study

import (
	"cmp"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
)

// Report computes the audit's results as they stand.
func (s *Study) Report() (*report.Report, error) { return Query(s, (*View).Report) }

// Report is Study.Report within a view.
func (v *View) Report() (*report.Report, error) {
	source, err := v.ReportSource()
	if err != nil {
		return nil, err
	}
	return report.Build(source), nil
}

// ReportSource gathers the rows that a report is made from.
func (v *View) ReportSource() (source report.Source, err error) {
	source.Identity = v.study.identity
	source.Protocol, err = v.Protocol()
	if err != nil {
		return source, err
	}
	protocol := source.Protocol
	awaitReplies := meanwhile(v, func(r *storage.Reader, filters []storage.Filter) (report.Replies, error) {
		return loadReplies(r, protocol, filters)
	})
	var errRuns, errWitnessing, errReplies error
	source.Runs, errRuns = v.Runs()
	source.Witnessing, errWitnessing = v.Witnessing()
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
	return replies, eachResponse(r, func(response *storage.Response) error {
		replies.Note(response)
		return nil
	}, filters)
}

func loadAll[T any, P storage.RowPointer[T]](v *View, into *[]T, filters ...storage.Filter) (err error) {
	*into, err = storage.All[T, P](v.Reader, filters...)
	return err
}

// PlanHistory gives only a report's amendments and doubts about keys, which is quick.
func (s *Study) PlanHistory() (*report.Report, error) {
	return Query(s, func(v *View) (_ *report.Report, err error) {
		var source report.Source
		source.Protocol, err = v.Protocol()
		if err != nil {
			return nil, err
		}
		err = cmp.Or(loadAll(v, &source.KeyFlags), loadAll(v, &source.Amended))
		return report.History(source), err
	})
}
