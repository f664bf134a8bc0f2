package drive

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
	"memaudit/study/text/words"
)

// isTelltale is true of a message that is too long to be on a page by chance.
func isTelltale(message string) bool {
	const shortest = 12
	return len(words.Squeezed(message)) >= shortest
}

// telltales are a few of a run's first and latest messages.
func telltales(run *audit.Run) (messages []string) {
	const each = 3
	for _, record := range run.Rows.Records {
		if step := run.Step(record.Item); step != nil && isTelltale(step.Say) {
			messages = append(messages, step.Say)
		}
	}
	if len(messages) > 2*each {
		return slices.Delete(messages, each, len(messages)-each)
	}
	return messages
}

func onPage(run *audit.Run) bool {
	return run.Product.Driver != nil && run.Product.Driver.Kind == endpoint.Browser
}

func siteOf(run *audit.Run) string {
	address, err := url.Parse(run.Product.Driver.PageOf(run.Script.Battery.ID))
	if err != nil {
		return ""
	}
	return address.Host
}

// refuseStrangers holds a run whose page shows a message that it has not sent: another run's, or its own next one,
// which a person has sent by hand or a restored backup has forgotten.
func (d *driver) refuseStrangers(ctx context.Context, m *message) error {
	own := m.run
	runs, err := study.Query(d.study, (*study.View).Runs)
	if err != nil {
		return err
	}
	sentHere := map[string]bool{}
	for _, record := range own.Rows.Records {
		if step := own.Step(record.Item); step != nil {
			sentHere[step.Say] = true
		}
	}
	var messages []string
	var senders []*audit.Run
	for _, run := range runs {
		for _, message := range telltales(run) {
			if run.ID != own.ID && onPage(run) && !sentHere[message] {
				messages, senders = append(messages, message), append(senders, run)
			}
		}
	}
	if isTelltale(m.text) && !sentHere[m.text] {
		messages = append(messages, m.text)
	}
	shown, err := d.visit.Shows(ctx, messages)
	if err != nil || shown.Last() < 0 {
		return err
	}
	other := likeliest(own, senders, shown.Found)
	if other == nil || siteOf(other) != siteOf(own) && shown.Last() == len(senders) {
		return &browser.Fault{Trouble: browser.AlreadySent, Why: "the page already shows " + m.item + ", which the study has not sent"}
	}
	shares := func(with string) *browser.Fault {
		return &browser.Fault{Trouble: browser.ChatShared, Why: "it and " + with + " show one conversation, and each needs an account of its own"}
	}
	d.locked(func() { d.shared[other.ID] = shares(own.ID) })
	return shares(other.ID)
}

// likeliest picks the run whose conversation a page shows. Every product is sent the same messages, so the site counts first.
func likeliest(own *audit.Run, senders []*audit.Run, found []bool) (best *audit.Run) {
	weights := map[*audit.Run]int{}
	for i, run := range senders {
		if !found[i] {
			continue
		}
		weights[run]++
		if run.Product.ID == own.Product.ID {
			weights[run] += 10
		}
		if siteOf(run) == siteOf(own) {
			weights[run] += 100
		}
		if weights[run] > weights[best] {
			best = run
		}
	}
	return best
}

func (d *driver) isShared() (shared bool) {
	d.locked(func() { shared = d.shared[d.run] != nil })
	return shared
}

// holdShared holds the runs whose conversation turned up elsewhere. It waits for the end of a round, since a hold
// written beside a message under way would pass for the proof that the message did not arrive.
func (j *job) holdShared() error {
	for _, id := range slices.Sorted(maps.Keys(j.shared)) {
		d, fault := &driver{job: j, run: id}, j.shared[id]
		delete(j.shared, id)
		err := j.study.Do(func(op *study.Op) error {
			run, err := op.Run(id)
			if err != nil {
				return err
			}
			last, err := storage.Last[storage.Send](op.Reader, storage.Is("run", id))
			if err == nil && unsettled(run, last) {
				err = d.recover(op, last, run)
			}
			if err != nil {
				return err
			}
			d.problem("held, since %s; %s", fault.Why, d.remedy(run, fault.Trouble))
			op.Log("held", id)
			return op.Tx.Add(&storage.Send{
				Run: id, At: op.Now, NotBefore: op.Now, Note: fault.Why, Hold: storage.HoldRefused, Trouble: string(fault.Trouble),
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
