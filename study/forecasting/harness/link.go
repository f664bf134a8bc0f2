package harness

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"memaudit/fixtures/example"
	"memaudit/study/endpoint"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// link is one way to reach forecasters, with the arms that share it.
type link struct {
	name string
	// driver is nil for the forecaster of Options.Start.
	driver *endpoint.Endpoint
	// A link has either start or chat.
	start   func(context.Context, plan.System) (Forecaster, error)
	chat    *chat
	keys    endpoint.Keys
	atOnce  int
	timeout time.Duration
	walks   []*walk

	busy     int
	readings []reading
	// The pause is by the machine's clock, since a server knows nothing of a rehearsal's.
	resumeAt, refusedSince time.Time
	// stopped says why a person is needed.
	stopped string
}

// connect gives each arm its link, and names the systems that have none.
func (r *run) connect(whole *plan.Plan, systems []plan.System) (undriven []string) {
	for _, system := range systems {
		name, driver := cmp.Or(system.ArmOf, system.ID), r.plan.DriverOf(system)
		switch {
		case r.options.Start != nil:
			name, driver = "", nil
		case driver == nil:
			undriven = append(undriven, name)
			continue
		}
		at := slices.IndexFunc(r.links, func(l *link) bool { return l.name == name })
		if at < 0 {
			at, r.links = len(r.links), append(r.links, r.newLink(whole, name, driver))
		}
		w := &walk{run: r, link: r.links[at], system: system, arm: Arm{System: system.ID}, inputs: map[string]forecasting.Input{}}
		r.walks, w.link.walks = append(r.walks, w), append(w.link.walks, w)
	}
	return slices.Compact(undriven)
}

func (r *run) newLink(whole *plan.Plan, name string, d *endpoint.Endpoint) *link {
	if d == nil {
		return &link{start: r.options.Start, atOnce: 1, timeout: cmp.Or(r.options.Timeout, DefaultTimeout)}
	}
	l := &link{name: name, driver: d, atOnce: d.AtOnce(), timeout: cmp.Or(r.options.Timeout, d.Patience())}
	conn, err := whole.Connect(d, "", r.study.Folder())
	if err != nil {
		l.stop("%v", err)
		return l
	}
	conn.Limit, l.keys = l.timeout, conn.Keys
	if d.Kind == endpoint.OpenAI {
		l.chat = &chat{conn, r.plan}
	} else {
		l.start = func(context.Context, plan.System) (Forecaster, error) { return started(conn.Start()) }
	}
	return l
}

// Command gives the Start that runs a program in the caller's folder, without a shell.
func Command(argv []string) func(context.Context, plan.System) (Forecaster, error) {
	return func(context.Context, plan.System) (Forecaster, error) {
		if len(argv) == 0 {
			return nil, refuse.Because("no forecaster was named").Hint("put its command after --")
		}
		return started(endpoint.Start("", argv))
	}
}

func started(process *endpoint.Process, err error) (Forecaster, error) {
	if err != nil {
		return nil, refuse.Because("the forecaster cannot be started: %v", err).
			Of(refuse.BadInput).Hint("check the command, or give the program's full path; it is run without a shell")
	}
	return process, nil
}

func (l *link) stop(format string, args ...any) {
	l.stopped = cmp.Or(l.stopped, "system "+l.name+" was stopped: "+fmt.Sprintf(format, args...))
}

// next gives the arm whose turn it is, or nil. A model's arms advance together, so that a stop leaves
// them the same tasks to compare. A program's go one after another, since each needs processes of its own.
func (l *link) next() (next *walk) {
	if l.busy >= l.atOnce || l.stopped == "" && time.Now().Before(l.resumeAt) {
		return nil
	}
	for _, w := range l.walks {
		if w.hasMore() && !w.awaitsLayer() && (next == nil || l.chat != nil && w.share() < next.share()) {
			next = w
		}
	}
	return next
}

// Example starts the built-in example forecaster, within this process.
func Example(context.Context, plan.System) (Forecaster, error) { return builtin{}, nil }

// ServeExample has the built-in example answer requests until the input ends.
func ServeExample(in io.Reader, out io.Writer) error { return example.Serve(in, out) }

// PythonExample is the source of a short forecaster to build on.
func PythonExample() string { return example.Python }

type builtin struct{}

func (builtin) Ask(_ context.Context, request []byte) ([]byte, error) { return example.Answer(request) }

func (builtin) Stop() string { return "" }
