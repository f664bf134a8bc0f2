// Package refuse is the error for bad input or a broken protocol rule. A refusal
// promises that nothing was written.
package refuse

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"memaudit/study/text/words"
)

// Error names a cause, any places behind it, and the remedy.
type Error struct {
	Cause   string
	Details []string
	// Remedy speaks to someone at a command line. The console words its own from the Kind.
	Remedy string
	Kind   Kind
}

func (e *Error) Error() string { return e.Cause }

// Is lets errors.Is tell a refusal by its kind.
func (e *Error) Is(kind error) bool { return kind == e.Kind }

// Of gives the refusal its kind.
func (e *Error) Of(kind Kind) *Error {
	e.Kind = kind
	return e
}

// Because starts a refusal; finish it with Hint.
func Because(format string, args ...any) *Error {
	return &Error{Cause: fmt.Sprintf(format, args...)}
}

// Listing adds the places that are at fault.
func (e *Error) Listing(details []string) *Error {
	e.Details = details
	return e
}

// Hint adds the remedy.
func (e *Error) Hint(format string, args ...any) error {
	e.Remedy = fmt.Sprintf(format, args...)
	return e
}

// As finds the refusal in err.
func As(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// Unreadable refuses a file that the user named and that cannot be read.
func Unreadable(path string, err error) error {
	if _, refused := As(err); refused {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Because("cannot read %s: %v", path, err).Hint("check the file's name, and that you may read it")
}

// shownProblems keeps a list of faults readable when a whole file is wrong.
const shownProblems = 20

// Problems gathers the first twenty faults of an input, and counts the rest.
type Problems struct {
	shown []string
	total int
	// first is the first fault whose kind has a remedy of its own.
	first *Error
}

// Add notes one fault, which should name its place. A refusal among args lends the whole its kind and remedy,
// unless that kind is a general one.
func (p *Problems) Add(format string, args ...any) {
	p.total++
	for _, arg := range args {
		err, _ := arg.(error)
		if fault, ok := As(err); ok && fault.Kind.hasOwnRemedy() {
			p.first = cmp.Or(p.first, fault)
		}
	}
	if p.total <= shownProblems {
		p.shown = append(p.shown, fmt.Sprintf(format, args...))
	}
}

// Merge appends the faults found in a later part of the input.
func (p *Problems) Merge(later Problems) {
	p.shown = append(p.shown, later.shown[:min(len(later.shown), shownProblems-len(p.shown))]...)
	p.total += later.total
	p.first = cmp.Or(p.first, later.first)
}

// Count is the number of faults so far.
func (p *Problems) Count() int { return p.total }

// Refusal is nil when there is no fault.
func (p *Problems) Refusal(what, remedy string) error {
	if p.total == 0 {
		return nil
	}
	details := p.shown
	if p.total > len(details) {
		details = append(slices.Clip(details), fmt.Sprintf("and %d more", p.total-len(details)))
	}
	refusal := Because("%s: %s", what, words.Count(p.total, "problem")).Listing(details)
	if p.first != nil {
		return refusal.Of(p.first.Kind).Hint("%s", p.first.Remedy)
	}
	return refusal.Of(BadInput).Hint("%s", remedy)
}
