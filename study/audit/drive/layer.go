package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/layer"
)

// These stand as the response where a memory layer has no words of its own.
const (
	wasAdded     = "(added to the memory layer)"
	foundNothing = "(nothing was retrieved)"
)

// storeOf keeps a layer open for the whole job, so that a program loads its models once.
func (j *job) storeOf(m *message) layer.Store {
	if j.stores[m.conn.Endpoint] == nil {
		j.stores[m.conn.Endpoint] = layer.Open(m.conn)
	}
	return j.stores[m.conn.Endpoint]
}

func (j *job) closeStores() {
	for _, store := range j.stores {
		store.Close()
	}
}

// isAdded holds for a fact, and for a probe that a later one needs. Any other would only tell the store what is asked of it.
func isAdded(step *audit.Step) bool { return step.Probe == nil || step.Needed() }

func (m *message) moment() layer.Moment { return layer.Moment{User: m.user, Time: m.at} }

// call starts the row of a request that began at some time, and has just been answered.
func (m *message) call(call storage.Call, began time.Time, memories []layer.Memory) storage.LayerCall {
	row := storage.LayerCall{
		Run: m.run.ID, Item: m.item, Day: m.day, Version: m.run.Protocol.Current().Version,
		Call: call, Microseconds: time.Since(began).Microseconds(),
	}
	if len(memories) > 0 {
		encoded, _ := json.Marshal(memories) // They hold only strings.
		row.Memories = string(encoded)
	}
	return row
}

func addCalls(op *study.Op, calls []storage.LayerCall) error {
	for _, call := range calls {
		if err := op.Tx.Add(&call); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) askLayer(ctx context.Context, m *message) (r reply, err error) {
	if err := d.requireMemories(ctx, m); err != nil {
		return r, err
	}
	step := m.run.Step(m.item)
	r.bubbles = []string{wasAdded}
	if step.Probe != nil {
		m.repeatable = true
		if r, err = d.recall(ctx, m, step); err != nil || !isAdded(step) {
			return r, err
		}
	}
	m.repeatable = false
	began := time.Now()
	if err := d.storeOf(m).Add(ctx, m.moment(), m.text); err != nil {
		if step.Probe != nil {
			r.unfinished = strings.Join(r.bubbles, "\n\n")
		}
		return r, fmt.Errorf("the layer's add failed: %w", err)
	}
	r.calls = append(r.calls, m.call(storage.CallAdd, began, nil))
	return r, nil
}

// recall searches with a probe's words, and has the reader answer from what fits the budget.
func (d *driver) recall(ctx context.Context, m *message, step *audit.Step) (r reply, err error) {
	if !m.run.Begun(step.Item) {
		// A list that fails ends a program.
		if err := cmp.Or(d.list(ctx, m), d.requireMemories(ctx, m)); err != nil {
			return r, err
		}
	}
	budget, began := m.run.Protocol.Rules.Budget(), time.Now()
	results, err := d.storeOf(m).Search(ctx, m.moment(), m.text, budget.Items)
	if err != nil {
		return r, fmt.Errorf("the layer's search failed: %w", err)
	}
	search, given := m.call(storage.CallSearch, began, results), budget.Cut(results)
	search.Found, search.AsResponse = audit.FoundIn(layer.Texts(given), *step.Probe), m.reader == nil
	search.Leak = slices.ContainsFunc(results, func(memory layer.Memory) bool {
		return m.run.Protocol.OwnNames.Leaks(m.run.Script.Battery.ID, memory.Text)
	})
	switch {
	case m.reader != nil:
		if r, err = askReader(ctx, m, given); err != nil {
			err = fmt.Errorf("the reader failed: %w", err)
		}
	case len(given) == 0:
		r.bubbles = []string{foundNothing}
	default:
		r.bubbles = layer.Texts(given)
	}
	search.Repeated = search.AsResponse || audit.RepeatsUntold(strings.Join(r.bubbles, "\n"), layer.Texts(given), m.run.Protocol.Plan)
	r.calls = []storage.LayerCall{search}
	return r, err
}

// list keeps what the store holds. No score rests on it, so a store that cannot be listed costs only the stages.
func (d *driver) list(ctx context.Context, m *message) error {
	began := time.Now()
	listing, err := d.tryList(ctx, m, m.moment())
	if err != nil {
		return nil
	}
	row := m.call(storage.CallList, began, listing.Memories)
	row.Item, row.Complete = "", listing.Complete
	row.Found = audit.FoundIn(layer.Texts(listing.Memories), m.run.Script.Battery.Probes...)
	return d.study.Do(func(op *study.Op) error {
		op.Log("layer listed", m.run.ID+", "+audit.DayName(m.day))
		return op.Tx.Add(&row)
	})
}

// tryList tells of a failure once for each product, and does not sit out the same timeout for every account.
func (d *driver) tryList(ctx context.Context, m *message, at layer.Moment) (layer.Listing, error) {
	if err := d.unlisted[m.conn.Endpoint]; err != nil {
		return layer.Listing{}, err
	}
	listing, err := d.storeOf(m).List(ctx, at)
	if failed, ok := errors.AsType[*endpoint.Error](err); ok {
		if failed.Symptom == endpoint.TimedOut {
			d.unlisted[m.conn.Endpoint] = err
		}
		said := fmt.Sprintf("%s: the layer could not be listed, so some stages may be unknown: %v", m.run.Product.ID, err)
		d.locked(func() { d.outcome.Notes = sayOnce(d.outcome.Notes, said) })
	}
	return listing, err
}

// reading is all that a reader is shown. It names no product, so every layer is read alike.
type reading struct {
	Memories []layer.Memory `json:"memories"`
	Time     time.Time      `json:"time"`
	Message  string         `json:"message"`
}

func askReader(ctx context.Context, m *message, given []layer.Memory) (reply, error) {
	request := reading{slices.Clone(given), m.at, m.text}
	for i := range request.Memories {
		request.Memories[i].ID = ""
	}
	if m.reader.Kind == endpoint.Command {
		return runCommand(ctx, m.reader, request)
	}
	// As JSON, no memory can end its own field and pose as the message.
	encoded, err := json.Marshal(request)
	if err != nil {
		return reply{}, err
	}
	answer, err := m.reader.Complete(ctx, endpoint.Chat{Model: m.reader.Model, Messages: []endpoint.Message{
		{Speaker: endpoint.System, Content: m.reader.Prompt}, {Speaker: endpoint.User, Content: string(encoded)},
	}})
	r := reply{bubbles: []string{answer.Text}, reasoning: answer.Reasoning}
	if cut := answer.Cut(); cut != "" {
		r.doubts = []string{cut}
	}
	return r, err
}
