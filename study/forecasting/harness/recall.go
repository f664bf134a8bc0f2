package harness

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/layer"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
)

// recollection is one result of a search among a person's memories.
type recollection struct {
	layer.Memory
	owner string
}

// key knows a memory again: by its id, or else its text.
func (r recollection) key() string {
	key := digest(r.owner, cmp.Or(r.ID, r.Text))
	return hex.EncodeToString(key[:8])
}

func queryOf(task *forecasting.Task) string {
	return strings.TrimSpace(task.Detail.Subject + "\n" + cmp.Or(task.Detail.Question, task.Type.Question))
}

// entryOf shows a result as a memory. It has the task's time unless the layer gave an earlier one.
func (l *lens) entryOf(r recollection, t time.Time) entry {
	if at, err := time.Parse(time.RFC3339, r.Time); err == nil && at.Before(t) {
		t = at
	}
	id := "m-" + r.key()
	content := evidenceContent{Tier: string(l.Tier), Text: r.Text, Memory: id}
	return entry{t, `{"evidence_id":"` + id + `",`, stampOf("time", t), contentOf(content), id}
}

// recaller does all of one system's searches before its arms are asked. Each arm walks through the tasks by itself,
// and a store can be walked through time only once. It works in a goroutine of its own, with its own library.
type recaller struct {
	feeder
	parent plan.System
	conn   *endpoint.Connection
	budget layer.Budget
	// walks are the arms that are shown its results.
	walks   []*walk
	library library
	lenses  map[string]*lens
	hits    map[string][]storage.LayerHits

	// The run reads the rest once done is set.
	done    bool
	results map[recallKey]recalled
	stopped string
	// lackingRank is as in the library.
	lackingRank map[string]int
}

type recallKey struct {
	arm  string
	task int64
}

type recalled struct {
	memories []recollection
	part     scoreboard.LayerPart
	failed   bool
}

// searches reports whether an arm of a system with a layer is shown any results.
func searches(arm plan.System) bool { return arm.Memory == plan.On && arm.History != plan.ZeroHistory }

// connectLayers gives each arm of a system with a layer its recaller.
func (r *run) connectLayers(whole *plan.Plan) {
	for _, w := range r.walks {
		parent := r.plan.Parent(w.system)
		if parent.Layer == nil {
			continue
		}
		at := slices.IndexFunc(r.recallers, func(c *recaller) bool { return c.parent.ID == parent.ID })
		if at < 0 {
			c := &recaller{feeder: feeder{study: r.study, system: parent.ID}, parent: parent, budget: whole.Rules.Budget()}
			var err error
			if c.conn, err = whole.Connect(parent.Layer, "", r.study.Folder()); err != nil {
				c.stop(err)
			}
			at, r.recallers = len(r.recallers), append(r.recallers, c)
		}
		w.recaller = r.recallers[at]
		if searches(w.system) {
			w.recaller.walks = append(w.recaller.walks, w)
		}
	}
}

func (c *recaller) stop(why error) {
	c.stopped = fmt.Sprintf("the memory layer of %s was stopped: %v", c.parent.ID, why)
}

// recallAll takes the tasks in the order of their times. Its error is the study's; the layer's own failures are noted.
func (c *recaller) recallAll(ctx context.Context) error {
	c.results, c.lackingRank = map[recallKey]recalled{}, map[string]int{}
	if c.stopped != "" {
		return nil
	}
	c.store = layer.Open(c.conn)
	defer c.store.Close()
	tasks, askers, err := c.agenda()
	failures := 0
	for i := 0; i < len(tasks) && err == nil; i++ {
		err = c.patiently(ctx, func() error { return c.recall(ctx, tasks[i], askers[tasks[i].Number]) })
		failed, _ := errors.AsType[*endpoint.Error](err)
		switch {
		case ctx.Err() != nil:
			return nil
		case failed == nil:
			failures = 0
			continue
		case failed.Concern == endpoint.ForAWhile || failed.Concern == endpoint.UntilMended || failed.Fate == endpoint.Rejected || failures == patience:
			c.stop(failed)
			return nil
		}
		failures, err = failures+1, nil
		for _, w := range askers[tasks[i].Number] {
			c.results[recallKey{w.system.ID, tasks[i].Number}] = recalled{failed: true}
		}
	}
	return err
}

// agenda gives every task that some arm has yet to answer, and the arms that have.
func (c *recaller) agenda() (tasks []*forecasting.Task, askers map[int64][]*walk, _ error) {
	askers, c.hits = map[int64][]*walk{}, map[string][]storage.LayerHits{}
	err := c.study.Read(func(v *study.View) error {
		for _, w := range c.walks {
			todo, err := w.agenda(v)
			if err != nil {
				return err
			}
			for _, q := range todo.questions {
				if askers[q.Number] == nil {
					tasks = append(tasks, q.Task)
				}
				askers[q.Number] = append(askers[q.Number], w)
			}
		}
		return cmp.Or(c.load(v), storage.Each(v.Reader, func(row *storage.LayerHits) error {
			c.hits[row.Target] = append(c.hits[row.Target], *row)
			return nil
		}, storage.Is("system", c.system)))
	})
	slices.SortStableFunc(tasks, func(x, y *forecasting.Task) int { return x.ForecastTime.Compare(y.ForecastTime) })
	return tasks, askers, err
}

// patiently sits out a short refusal, tries once more after a fault that nothing explains, and starts again without anyone who has withdrawn.
func (c *recaller) patiently(ctx context.Context, work func() error) error {
	const mostWaits, longestWait = 3, 30 * time.Second
	for waits, faults := 0, 0; ; {
		err := work()
		failed, _ := errors.AsType[*endpoint.Error](err)
		switch {
		case errors.Is(err, forecasting.ErrWithdrawn):
		case failed == nil || ctx.Err() != nil:
			return err
		case failed.Concern == endpoint.Unexplained && faults == 0:
			faults++
		case failed.Concern == endpoint.ForAWhile && failed.Wait <= longestWait && waits < mostWaits:
			waits++
			select {
			case <-ctx.Done():
			case <-time.After(failed.Wait):
			}
		default:
			return err
		}
	}
}

// recall searches once for each user that a task's arms need.
func (c *recaller) recall(ctx context.Context, task *forecasting.Task, arms []*walk) error {
	// What has reached a layer is not ours to erase, so consent is read before every task.
	changed, err := study.Query(c.study, c.library.update)
	if changed {
		c.lenses = map[string]*lens{}
	}
	p := c.library.people[task.Target]
	if err != nil || p == nil {
		return err
	}
	type search struct {
		plan.Factors
		of *person
	}
	found := map[search][]recollection{}
	for _, w := range arms {
		l, sources := c.lensOf(w.system), []*person{p}
		if !c.library.permits(p.pseudonym, w.system) {
			sources = nil
		} else if w.system.IsStranger() {
			sources = l.strangersOf(p)
		}
		var lists [][]recollection
		for _, source := range sources {
			key := search{l.Factors, source}
			if found[key] == nil {
				if found[key], err = c.search(ctx, l, source, task); err != nil {
					return err
				}
			}
			lists = append(lists, found[key])
		}
		shown, err := c.shownTo(w.system, task, c.inTurn(lists))
		if err != nil {
			return err
		}
		c.results[recallKey{w.system.ID, task.Number}] = recalled{memories: shown, part: c.partIn(w.system, p, task, shown)}
	}
	return nil
}

// lensOf sees what an arm's layer may be told.
func (c *recaller) lensOf(arm plan.System) *lens {
	if c.lenses[arm.ID] == nil {
		arm.Factors = knowledge(arm.Factors)
		c.lenses[arm.ID] = newLens(&c.library, arm, true)
	}
	return c.lenses[arm.ID]
}

func (c *recaller) search(ctx context.Context, l *lens, p *person, task *forecasting.Task) ([]recollection, error) {
	found := []recollection{}
	user, err := c.feed(ctx, l, p, task.ForecastTime)
	if err != nil || len(c.told[user]) == 0 {
		return found, err
	}
	memories, err := c.store.Search(ctx, layer.Moment{User: user, Time: task.ForecastTime.UTC()}, queryOf(task), c.budget.Items)
	for _, memory := range memories {
		found = append(found, recollection{memory, p.pseudonym})
	}
	return found, err
}

// inTurn takes each list's best, then each one's second, up to the budget.
func (c *recaller) inTurn(lists [][]recollection) (taken []recollection) {
	var memories []layer.Memory
	for rank := range c.budget.Items {
		for _, list := range lists {
			if rank < len(list) {
				taken, memories = append(taken, list[rank]), append(memories, list[rank].Memory)
			}
		}
	}
	memories = c.budget.Cut(memories)
	for i, memory := range memories {
		// A memory that is cut short is known by what it was.
		taken[i].ID, taken[i].Text = cmp.Or(taken[i].ID, taken[i].Text), memory.Text
	}
	return taken[:len(memories)]
}

// shownTo takes away the memory that an arm withholds.
func (c *recaller) shownTo(arm plan.System, task *forecasting.Task, results []recollection) ([]recollection, error) {
	if arm.WithheldRank == 0 {
		return slices.DeleteFunc(results, func(r recollection) bool { return arm.Withheld != "" && r.ID == arm.Withheld }), nil
	}
	if !slices.ContainsFunc(c.hits[task.Target], func(row storage.LayerHits) bool { return row.Task == task.Number }) {
		row := storage.LayerHits{Target: task.Target, Task: task.Number, System: c.system, Time: task.ForecastTime}
		for _, r := range results {
			row.Memories += r.key() + " "
		}
		if err := forecasting.LogLayer(c.study, task.Target, &row); err != nil {
			return nil, err
		}
		c.hits[task.Target] = append(c.hits[task.Target], row)
	}
	ranking := mostRetrieved(c.hits[task.Target], task.ForecastTime)
	if len(ranking) < arm.WithheldRank {
		c.lackingRank[arm.ID]++
		return results, nil
	}
	return slices.DeleteFunc(results, func(r recollection) bool { return r.key() == ranking[arm.WithheldRank-1] }), nil
}

// mostRetrieved ranks a person's memories by the searches up to a time. Ties go to the one that was retrieved first.
func mostRetrieved(searches []storage.LayerHits, t time.Time) (keys []string) {
	counts := map[string]int{}
	for _, search := range searches {
		for key := range strings.FieldsSeq(search.Memories) {
			if search.Time.After(t) {
				break
			}
			if counts[key]++; counts[key] == 1 {
				keys = append(keys, key)
			}
		}
	}
	slices.SortStableFunc(keys, func(a, b string) int { return counts[b] - counts[a] })
	return keys
}
