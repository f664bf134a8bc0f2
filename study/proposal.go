package study

import (
	"errors"

	"memaudit/study/text/document"
)

// Proposal is a write that can be shown, and asked about, before it is made. The console and the commands each
// have one way to take it through.
type Proposal[T any] struct {
	// Try gives what Commit would, and writes nothing.
	Try, Commit func() (T, error)
	// Ask gives what to show of Try's result. Its question is empty where nothing needs asking.
	Ask func(preview T) (question string, shown document.Document)
	// Slow is set where either step can take seconds.
	Slow bool
	// Informs is set where what Ask gives is shown even when nothing is asked.
	Informs bool
	// Watch, if set, takes where the steps that follow are to report.
	Watch func(Progress)
}

// Propose makes a proposal of an operation. Its Try runs the operation and takes it back, so it meets the very same rules.
func Propose[T any](s *Study, work func(*Op) (T, error), ask func(T) (string, document.Document)) Proposal[T] {
	tried := errors.New("only tried")
	try := func() (preview T, err error) {
		err = s.Do(func(op *Op) (err error) {
			if preview, err = work(op); err != nil {
				return err
			}
			return tried
		})
		if errors.Is(err, tried) {
			return preview, nil
		}
		return preview, err
	}
	return Proposal[T]{Try: try, Commit: func() (T, error) { return Perform(s, work) }, Ask: ask}
}
