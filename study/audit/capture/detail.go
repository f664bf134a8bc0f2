package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Detail is one item of one run with its evidence and history.
type Detail struct {
	Cell      string           `json:"cell"`
	Kind      audit.Kind       `json:"kind"`
	Day       int              `json:"day"`
	Dimension plan.Dimension   `json:"dimension,omitempty"`
	Status    rubric.Status    `json:"status,omitempty"`
	Mark      rubric.Mark      `json:"mark,omitempty"`
	Cause     audit.Cause      `json:"cause,omitempty"`
	SettledBy audit.Settlement `json:"settled_by,omitempty"`
	Prompt    string           `json:"prompt"`
	Key       string           `json:"key,omitempty"`
	Facts     []string         `json:"facts"`
	// Untold are the messages that it needs, and that never reached the product.
	Untold []string `json:"untold,omitempty"`
	// Response holds the stored bytes, and is nil where none were kept.
	Response *string `json:"response"`
	// Shown is the reply as its user saw it, where the stored bytes hold a vendor's markup.
	Shown string `json:"shown,omitempty"`
	// Earlier are the texts that have been replaced, the first first.
	Earlier  []string   `json:"earlier_responses,omitempty"`
	Setup    plan.Setup `json:"setup,omitzero"`
	Evidence []Evidence `json:"evidence"`
	History  []Event    `json:"history"`
	// Recall is nil except for a memory layer's cell that has settled.
	Recall *Recall `json:"recall,omitempty"`

	zone *time.Location
	// leftToMachine and undrawn say what a captured cell waits for, where that is not review.
	leftToMachine, undrawn bool
	// machine is the grader's mark and reason, where they may be shown.
	machine string
}

// Event is one line of a cell's history.
type Event struct {
	At   time.Time `json:"at"`
	By   string    `json:"by"`
	What string    `json:"what"`
	op   int64
}

// DetailOf gives a cell, or a fact named the same way. Marks appear only once the cell is settled.
func DetailOf(s *study.Study, cell string) (*Detail, error) {
	details, err := DetailsOf(s, []string{cell})
	if err != nil {
		return nil, err
	}
	return details[0], nil
}

// DetailsOf is DetailOf for several cells, as they stand at one moment.
func DetailsOf(s *study.Study, cells []string) ([]*Detail, error) {
	return study.Query(s, func(v *study.View) ([]*Detail, error) {
		details := make([]*Detail, len(cells))
		for i, cell := range cells {
			at, err := v.Place(cell)
			if err != nil {
				return nil, err
			}
			details[i], err = DetailIn(v, at.Run, at.Step)
			if err != nil {
				return nil, err
			}
		}
		return details, nil
	})
}

// DetailIn is DetailOf within a view.
func DetailIn(v *study.View, run *audit.Run, step *audit.Step) (*Detail, error) {
	annex, err := ReadAnnex(v, storage.Is("run", run.ID), storage.Is("item", step.ID))
	if err != nil {
		return nil, err
	}
	return annex.Detail(run, step)
}

// Annex holds items' evidence files and deviations, which have no index, so that many details need only one reading.
type Annex struct {
	view       *study.View
	files      map[[2]string][]Evidence
	deviations map[[2]string][]Event
	// times are the ledger's, by operation, since a mark's row has none.
	times map[int64]time.Time
	// calls holds the searches and lists of the runs that have been asked for.
	calls map[string][]storage.LayerCall
	// marks holds those runs' marks, sorted by item.
	marks map[string][]*audit.Mark
}

// ReadAnnex reads for the items that the filters let through.
func ReadAnnex(v *study.View, only ...storage.Filter) (*Annex, error) {
	a := &Annex{
		view: v, files: map[[2]string][]Evidence{}, deviations: map[[2]string][]Event{}, times: map[int64]time.Time{},
		calls: map[string][]storage.LayerCall{}, marks: map[string][]*audit.Mark{},
	}
	deviations, err := v.Deviations(only...)
	for _, d := range deviations {
		item := [2]string{d.Run, d.Item}
		a.deviations[item] = append(a.deviations[item], Event{d.At, d.Actor, "deviation: " + d.Note, d.Op})
		if w := d.Withdrawn; w != nil {
			a.deviations[item] = append(a.deviations[item], Event{w.At, w.Actor, "withdrew the flag “" + d.Note + "”: " + w.Why, w.Op})
		}
	}
	return a, cmp.Or(
		storage.Each(v.Reader, func(file *storage.Attachment) error {
			item := [2]string{file.Run, file.Item}
			a.files[item] = append(a.files[item], Evidence{Name: file.Name, SHA256: file.SHA256, Size: file.Size, Private: audit.IsPrivate(*file)})
			return nil
		}, only...),
		err,
	)
}

// Detail gives one of its items.
func (a *Annex) Detail(run *audit.Run, step *audit.Step) (*Detail, error) {
	d := &Detail{
		Cell: run.CellID(step), Kind: step.Kind(), Day: step.Day, Mark: step.Mark, Cause: step.Cause, SettledBy: step.SettledBy,
		Prompt: step.Say, Facts: run.Script.Behind(step.Item), Evidence: []Evidence{}, History: []Event{}, zone: run.Protocol.Zone,
	}
	for _, item := range run.Untold(step) {
		d.Facts, d.Untold = slices.DeleteFunc(d.Facts, func(say string) bool { return say == item.Say }),
			append(d.Untold, item.ID+": "+item.Say)
	}
	if step.Probe != nil {
		d.leftToMachine, d.undrawn = run.LeftToMachine(step), run.Protocol.Sampled() && step.Draw == rubric.NoDraw
		d.Dimension, d.Key, d.Status = step.Probe.Dimension, step.Probe.Key, step.Mark.Status()
	}
	item := [2]string{run.ID, step.ID}
	errRecords := d.addRecords(a.view, run, step)
	d.Evidence, d.History = append(d.Evidence, a.files[item]...), append(d.History, a.deviations[item]...)
	if err := cmp.Or(errRecords, d.addChanges(a, run, step), d.addRecall(a, run, step)); err != nil {
		return nil, err
	}
	slices.SortStableFunc(d.History, func(a, b Event) int { return cmp.Compare(a.op, b.op) })
	return d, nil
}

// addRecords tells of the first record and of each replacement, and leaves the last text in force.
func (d *Detail) addRecords(v *study.View, run *audit.Run, step *audit.Step) error {
	first := step.Record
	if at := slices.IndexFunc(run.Rows.Replaced, func(r *storage.Record) bool { return r.Item == step.ID }); at >= 0 {
		first = run.Rows.Replaced[at]
	}
	if first == nil {
		return nil
	}
	what := fmt.Sprintf("logged as NE (%s)", first.Cause)
	response, err := storage.Last[storage.Response](v.Reader, storage.Is("run", run.ID), storage.Is("item", step.ID))
	if err != nil {
		return err
	}
	switch {
	case response != nil:
		d.takeResponse(response)
		what = fmt.Sprintf("recorded by %s under plan %s; sent %s", response.Method, run.Protocol.VersionOf(first).Label,
			words.Time(first.SentAt, d.zone))
	case first.Delivered && first != step.Record:
		what = "recorded; a bundle withholds the text"
	case first.Delivered:
		return fmt.Errorf("%w: the response of %s is missing", storage.ErrDamaged, d.Cell)
	}
	d.History = append(d.History, Event{first.EnteredAt, first.Actor, words.WithNote(what, first.Note), first.Op})
	for _, replacement := range run.Rows.Replacements {
		if replacement.Item != step.ID {
			continue
		}
		d.takeResponse(replacement.Response())
		what := fmt.Sprintf("replaced by %s (%s), vouched to be no retry", replacement.Method, words.Spaced(replacement.Cause))
		d.History = append(d.History, Event{replacement.At, replacement.Actor, words.WithNote(what, replacement.Why), replacement.Op})
	}
	return nil
}

func (d *Detail) takeResponse(response *storage.Response) {
	if d.Response != nil {
		d.Earlier = append(d.Earlier, d.Text())
	}
	d.Prompt, d.Response = response.Prompt, new(string(response.Body))
	d.Shown = ""
	if response.Shown != nil {
		d.Shown = response.Text()
	}
	d.Setup = plan.Setup{Plan: response.ProductPlan, Model: response.Model, Memory: response.Memory}
}

// Text is the response as people read it, or empty where none was kept.
func (d *Detail) Text() string {
	if d.Response == nil {
		return ""
	}
	return cmp.Or(d.Shown, *d.Response)
}

// Replaceable is DetailOf for an item whose record may be replaced, and refuses any other.
func Replaceable(s *study.Study, cell string) (*Detail, error) {
	return study.Query(s, func(v *study.View) (*Detail, error) {
		at, err := v.Place(cell)
		if err != nil {
			return nil, err
		}
		if err := at.Run.CheckReplaceable(at.Step); err != nil {
			return nil, err
		}
		return DetailIn(v, at.Run, at.Step)
	})
}

func (d *Detail) addChanges(a *Annex, run *audit.Run, step *audit.Step) (err error) {
	for _, amended := range run.Rows.Amended {
		if amended.Item == step.ID && amended.Version < len(run.Protocol.Versions) {
			version := run.Protocol.Versions[amended.Version]
			d.History = append(d.History, Event{
				version.At, version.Actor, words.WithNote("amendment "+version.Label+", "+amended.Change, version.Why), amended.Op,
			})
		}
	}
	if !step.Settled() {
		return nil
	}
	standing := func(what string, op int64) string {
		if run.SetAside(step.ID, op) {
			return "set aside by a replacement: " + what
		}
		return what
	}
	for _, c := range run.Rows.Corrections {
		if c.Item == step.ID {
			d.History = append(d.History, Event{
				c.At, c.Actor, words.WithNote(standing(fmt.Sprintf("corrected from %s to %s", c.From, c.To), c.Op), c.Why), c.Op,
			})
		}
	}
	if mark := step.ShownMachineMark(); mark != nil {
		d.machine = words.WithNote(mark.Mark, mark.Reason)
		err = d.addMark(a, mark.Op, "the grader", words.WithNote("machine mark "+mark.Mark, mark.Reason))
	}
	for _, mark := range a.marksOn(run, step) {
		what := standing(fmt.Sprintf("marked %s in round %d", mark.Mark, mark.Round), mark.Op)
		err = cmp.Or(err, d.addMark(a, mark.Op, mark.Actor, words.WithNote(what, mark.Note)))
	}
	return err
}

// marksOn gives every mark that an item has had, in the order given.
func (a *Annex) marksOn(run *audit.Run, step *audit.Step) []*audit.Mark {
	byItem := func(mark *audit.Mark, item string) int { return strings.Compare(mark.Item, item) }
	if a.marks[run.ID] == nil {
		a.marks[run.ID] = slices.SortedStableFunc(slices.Values(run.Rows.Marks), func(x, y *audit.Mark) int { return byItem(x, y.Item) })
	}
	first, _ := slices.BinarySearchFunc(a.marks[run.ID], step.ID, byItem)
	end, _ := slices.BinarySearchFunc(a.marks[run.ID], step.ID+"\x00", byItem)
	return a.marks[run.ID][first:end]
}

// addMark reads the times of many operations at once, since a run's marks lie close together.
func (d *Detail) addMark(a *Annex, op int64, by, what string) (err error) {
	const span = 256
	if _, known := a.times[op]; !known {
		err = a.view.EachEntry(func(entry storage.Entry) error {
			a.times[entry.Op] = entry.At
			return nil
		}, storage.After(op-op%span-1), storage.Through(op-op%span+span-1))
	}
	d.History = append(d.History, Event{a.times[op], by, what, op})
	return err
}

// Standing is the cell's mark and how it got it.
func (d *Detail) Standing() string {
	switch {
	case d.SettledBy != "":
		return report.Standing(audit.Outcome{Mark: d.Mark, Cause: d.Cause}) + ", " + report.SettlementText(d.SettledBy)
	case d.Response == nil:
		return "pending, not sent yet"
	case d.Kind == audit.Fact:
		return "delivered; replies to facts are not scored"
	case d.leftToMachine:
		return "pending, not graded yet"
	case d.undrawn:
		return "pending; whether reviewers mark it is known once more of its account is captured"
	}
	return "pending, in review; marks stay hidden until it settles"
}

// Document lays the detail out for reading.
func (d *Detail) Document() document.Document {
	doc := document.Document{document.Fields{
		{Label: "Standing", Value: d.Standing(), Tone: document.Strong},
		{Label: "Machine", Value: d.machine},
		{Label: "Checkpoint", Value: audit.DayName(d.Day)},
		{Label: "Dimension", Value: words.Spaced(d.Dimension)},
		{Label: "Key", Value: d.Key},
		{Label: "Subscription", Value: d.Setup.Plan}, {Label: "Model", Value: d.Setup.Model}, {Label: "Memory", Value: d.Setup.Memory},
	}, document.Subheading("Prompt"), document.Quote(d.Prompt)}
	if d.Response != nil {
		doc.Add(document.Subheading("Response"), document.Quote(d.Text()))
	}
	for _, earlier := range d.Earlier {
		doc.Add(document.Subheading("Earlier text, since replaced"), document.Quote(earlier))
	}
	doc.Add(d.Recall.document()...)
	var files, history document.List
	for _, file := range d.Evidence {
		files = append(files, fmt.Sprintf("%s, %s, SHA-256 %s", file.Name, words.Size(file.Size), file.SHA256))
	}
	for _, event := range d.History {
		history = append(history, fmt.Sprintf("%s, %s: %s", words.Time(event.At, d.zone), event.By, event.What))
	}
	section := func(title document.Subheading, list document.List) {
		if len(list) > 0 {
			doc.Add(title, list)
		}
	}
	section("What the product was told", d.Facts)
	section("What it needs, and the product was never told", d.Untold)
	section("Evidence files", files)
	section("History", history)
	return doc
}
