package harness

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"memaudit/study/endpoint"
	"memaudit/study/plan"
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

	busy int
	// The pause is by the machine's clock, since a server knows nothing of a rehearsal's.
	resumeAt, refusedSince time.Time
	// stopped says why a person is needed.
	stopped string
}

// connect gives each arm its link, and names the systems that have none.
func (r *run) connect(systems []plan.System) (undriven []string) {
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
			at, r.links = len(r.links), append(r.links, r.newLink(name, driver))
		}
		w := &walk{run: r, link: r.links[at], system: system, arm: Arm{System: system.ID}}
		r.walks, w.link.walks = append(r.walks, w), append(w.link.walks, w)
	}
	return slices.Compact(undriven)
}

func (r *run) newLink(name string, d *endpoint.Endpoint) *link {
	if d == nil {
		return &link{start: r.options.Start, atOnce: 1, timeout: cmp.Or(r.options.Timeout, DefaultTimeout)}
	}
	key, ok := endpoint.KeyIn(d.KeyEnv)
	l := &link{name: name, driver: d, keys: endpoint.Keys{key}, atOnce: d.AtOnce(), timeout: cmp.Or(r.options.Timeout, d.Patience())}
	if !ok {
		l.stop("the environment variable %s holds no key", d.KeyEnv)
	}
	if d.Kind == endpoint.OpenAI {
		l.chat = &chat{endpoint.Server{URL: d.URL, Key: key}, d.Prompt, r.plan}
	} else {
		// Cron starts in another folder than a person does.
		l.start = commandIn(filepath.Dir(r.study.Path()), d.Command)
	}
	return l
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
		if w.hasMore() && (next == nil || l.chat != nil && w.share() < next.share()) {
			next = w
		}
	}
	return next
}
