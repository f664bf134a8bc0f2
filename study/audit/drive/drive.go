// Package drive sends what is due to products, through an API, a chat page or a memory layer, and records
// their replies through the same operation as a response pasted by hand.
package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
	"memaudit/study/endpoint/layer"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Options say what to drive.
type Options struct {
	// Run is empty for every run that has a driver.
	Run string
	// Resume goes on with a run that was held for a person.
	Resume bool
	// FastForward takes a rehearsal through all its checkpoints, advancing its clock.
	FastForward bool
	// LongestWait is how long to sit out a rate limit, instead of leaving it to the next drive.
	LongestWait time.Duration
	// Browsers is how many chat pages are driven at once; 0 is DefaultBrowsers.
	Browsers int
	// Remedy, if set, words what to do about a held run. The drive's own words are for a command line.
	Remedy   func(run string, trouble browser.Trouble) string
	Progress study.Progress
}

// DefaultBrowsers suits a laptop: each takes about 300 MB.
const DefaultBrowsers = 4

// Outcome says what a drive did.
type Outcome struct {
	Recorded int `json:"recorded"`
	Failed   int `json:"ne"`
	// Problems need someone's attention; Notes do not.
	Problems []string `json:"problems"`
	Notes    []string `json:"notes"`
}

func (o Outcome) settled() int { return o.Recorded + o.Failed }

func (o *Outcome) problem(run, format string, args ...any) {
	o.Problems = sayOnce(o.Problems, run+": "+fmt.Sprintf(format, args...))
}

// sayOnce is for a fast-forward, which meets a stopped run again in every round.
func sayOnce(said []string, line string) []string {
	if slices.Contains(said, line) {
		return said
	}
	return append(said, line)
}

// Summary is the outcome in a sentence.
func (o Outcome) Summary() string {
	if o.settled() == 0 {
		return "Nothing was sent."
	}
	return fmt.Sprintf("Recorded %s, and logged %d as NE.", words.Count(o.Recorded, "response"), o.Failed)
}

// Run sends every due item. It never sends a message that may have arrived before.
func Run(ctx context.Context, s *study.Study, o Options) (Outcome, error) {
	outcome := Outcome{Problems: []string{}, Notes: []string{}}
	if o.FastForward && !s.Rehearsal() {
		return outcome, refuse.Because("this is a live study, and only a rehearsal can be fast-forwarded").
			Hint("drive it as each checkpoint opens, or create a study with `memaudit new FILE --rehearsal`")
	}
	runs, err := study.Query(s, func(v *study.View) ([]*audit.Run, error) { return driven(v, o.Run) })
	if err != nil {
		return outcome, err
	}
	path, err := filepath.EvalSymlinks(s.Path())
	if err != nil {
		return outcome, err
	}
	// The system frees this lock when its holder dies. So whoever has it knows
	// that an intent without a record belongs to a drive that is no more.
	lock := flock.New(path + ".drive-lock")
	if alone, err := lock.TryLock(); err != nil {
		return outcome, err
	} else if !alone && o.FastForward {
		return outcome, refuse.Because("another drive is at work on this study").Hint("fast-forward once it has ended")
	} else if !alone {
		outcome.Notes = append(outcome.Notes, "another drive is at work on this study")
		return outcome, nil
	}
	defer func() { _ = lock.Unlock() }()
	j := &job{study: s, options: o, outcome: &outcome, runs: runs, shared: map[string]*browser.Fault{}}
	j.stores, j.vouched, j.unlisted = map[*endpoint.Endpoint]layer.Store{}, map[string]int{}, map[*endpoint.Endpoint]error{}
	defer j.closeStores()
	if o.FastForward {
		err = j.fastForward(ctx)
		return outcome, err
	}
	shares := map[string]float64{}
	j.progress = func(run string, done float64) {
		shares[run] = done
		sum := 0.0
		for _, share := range shares {
			sum += share
		}
		o.Progress.Part(0, 1)(sum / float64(len(runs)))
	}
	err = j.round(ctx)
	return outcome, err
}

// job is one drive of some runs.
type job struct {
	study   *study.Study
	options Options
	runs    []*audit.Run
	// roundBegan is the study's time at the start of the latest round.
	roundBegan time.Time
	// stores are the memory layers that have been asked. One goroutine asks them all.
	stores map[*endpoint.Endpoint]layer.Store
	// vouched holds, by run, which process of its layer's program is known to have its memories.
	vouched map[string]int
	// unlisted holds the layers that have let a list time out.
	unlisted map[*endpoint.Endpoint]error
	// firstContact lets one run at a time meet its page, so that the next can see whether it is the same conversation.
	firstContact sync.Mutex

	// mu guards the rest, since chat pages are driven side by side.
	mu      sync.Mutex
	outcome *Outcome
	// progress is told how much of a run's checkpoint is done.
	progress func(run string, done float64)
	// shared holds the runs whose conversation has turned up on another's page.
	shared map[string]*browser.Fault
}

func (j *job) locked(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
}

// round sends what is due in each run: to APIs and programs one run after another, and to chat pages several at once.
func (j *job) round(ctx context.Context) (err error) {
	j.roundBegan, err = study.Query(j.study, func(v *study.View) (time.Time, error) { return v.Now, nil })
	if err != nil {
		return err
	}
	// An error ends no other run's message in mid-course, which would cost its item.
	var pages, others errgroup.Group
	pages.SetLimit(cmp.Or(j.options.Browsers, DefaultBrowsers))
	others.Go(func() error {
		for _, run := range j.runs {
			if run.Product.Sender().Kind == endpoint.Browser {
				continue
			}
			if err := j.drive(ctx, run.ID); err != nil {
				return err
			}
		}
		return nil
	})
	for _, run := range j.runs {
		if run.Product.Sender().Kind == endpoint.Browser {
			pages.Go(func() error { return j.drive(ctx, run.ID) })
		}
	}
	return cmp.Or(pages.Wait(), others.Wait(), j.holdShared())
}

func (j *job) drive(ctx context.Context, run string) error {
	d := &driver{job: j, run: run}
	err := ignoreStop(d.sendAll(ctx))
	return cmp.Or(err, d.leavePage(ctx))
}

func driven(v *study.View, id string) ([]*audit.Run, error) {
	runs, err := v.Runs()
	if id != "" && err == nil {
		runs = make([]*audit.Run, 1)
		runs[0], err = v.Run(id)
	}
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *audit.Run) bool { return run.Product.Sender() == nil })
	if len(runs) == 0 {
		return nil, refuse.Because("no such run has a driver").
			Of(refuse.Missing).Hint("give the product a driver or a layer in the plan, or record its responses by hand")
	}
	return runs, nil
}

// driver works through one run.
type driver struct {
	*job
	run string
	// refused is set once this drive has been turned away, which Resume does not overrule.
	refused bool
	// visit is nil unless the run's chat page is open.
	visit *visit
}

func (d *driver) problem(format string, args ...any) {
	d.locked(func() { d.outcome.problem(d.run, format, args...) })
}

func (d *driver) note(format string, args ...any) {
	d.locked(func() { d.outcome.Notes = sayOnce(d.outcome.Notes, d.run+": "+fmt.Sprintf(format, args...)) })
}

// errStop ends a run's drive, with its reason noted.
var errStop = errors.New("stop")

func (d *driver) sendAll(ctx context.Context) error {
	const mostWaits = 3
	for waits := 0; ctx.Err() == nil; {
		next, err := study.Perform(d.study, d.claim)
		switch {
		case err != nil || next.stop:
			return err
		case next.settled != "":
			if err := capture.KeepDraft(d.study, d.run, next.settled, capture.Draft{}); err != nil {
				return err
			}
		case next.wait > 0 && (next.wait > d.options.LongestWait || waits == mostWaits):
			d.leave(next)
			return nil
		case next.wait > 0:
			waits++
			select {
			case <-ctx.Done():
			case <-time.After(next.wait):
			}
		case next.toType != nil:
			if err := d.typeOnPage(ctx, next.toType); err != nil {
				return err
			}
		case next.message != nil:
			if delivered, err := d.send(ctx, next.message); err != nil {
				return err
			} else if delivered {
				waits = 0
			}
		}
	}
	return nil
}

// leave tells of a wait that is left to the next drive.
func (d *driver) leave(next turn) {
	said := fmt.Sprintf("%s; the next drive after %s tries again", next.why, words.Span(next.wait))
	if next.refusedFor > longestPassing {
		d.problem("turned away for %s now: %s", words.Span(next.refusedFor), said)
	} else {
		d.note("%s", said)
	}
}

func ignoreStop(err error) error {
	if errors.Is(err, errStop) {
		return nil
	}
	return err
}

func rowsOf[T any, P storage.RowPointer[T]](s *study.Study, filters ...storage.Filter) ([]T, error) {
	return study.Query(s, func(v *study.View) ([]T, error) { return storage.All[T, P](v.Reader, filters...) })
}
