package bundle

import (
	"cmp"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/text/secrets"
)

// privacy holds the rules by which a guarded column stays behind. They rest on public columns alone, so a check
// can apply them to the replica, and find a publisher who withheld more.
type privacy struct {
	view *study.View
	// wrongUntil holds, by run and item, the operation that last replaced a text as the wrong one.
	wrongUntil map[[2]string]int64
	// retrieved holds the items whose response is what a memory layer returned, or repeats a part of it that no persona told.
	retrieved map[[2]string]bool
	// hidesNotes is the one choice among the rules. The edition counts what it withheld.
	hidesNotes bool
	err        error
}

func newPrivacy(v *study.View) *privacy {
	p := &privacy{view: v, wrongUntil: map[[2]string]int64{}, retrieved: map[[2]string]bool{}}
	p.err = storage.Each(v.Reader, func(r *storage.Replacement) error {
		p.wrongUntil[[2]string{r.Run, r.Item}] = r.Op
		return nil
	}, storage.Is("cause", audit.WrongText))
	p.err = cmp.Or(p.err, storage.Each(v.Reader, func(call *storage.LayerCall) error {
		p.retrieved[[2]string{call.Run, call.Item}] = true
		return nil
	}, storage.Is("repeated", true)))
	return p
}

// secrecy is why something stays behind, in words for a coordinator.
type secrecy string

const (
	wrongText    secrecy = "text that was replaced as wrong, or a note on it"
	failureText  secrecy = "what a program or server said of a request"
	outsideText  secrecy = "a note that may quote an unscripted message or a server"
	privateFile  secrecy = "a pasted page, a screenshot or unscripted messages"
	exactTimes   secrecy = "the exact times of a participant's task or manifest"
	layerText    secrecy = "what a memory layer holds or returned, and answers that repeat more than it was told"
	doubtText    secrecy = "what an item of a participant's records says, that gave no answer"
	sampleOrder  secrecy = "the order of the review's sample, while cells can still be captured"
	privateNote  secrecy = "a note that looks private"
	privateValue secrecy = "a private value"
)

var (
	recordsTable     = storage.TableOf[storage.Record]()
	responsesTable   = storage.TableOf[storage.Response]()
	deviationsTable  = storage.TableOf[storage.Deviation]()
	attachmentsTable = storage.TableOf[storage.Attachment]()
	sendsTable       = storage.TableOf[storage.Send]()
	doubtsTable      = storage.TableOf[storage.Doubt]()
	sampleKeysTable  = storage.TableOf[storage.SampleKey]()
	callsTable       = storage.TableOf[storage.LayerCall]()
)

func textOf(row storage.RawRow, column string) string {
	text, _ := row.Value(column).(string)
	return text
}

// rule says why a row's guarded columns stay behind, and is empty if they leave.
func (p *privacy) rule(row storage.RawRow) secrecy {
	run, item := textOf(row, "run"), textOf(row, "item")
	switch table := row.Layout.Table; {
	case isReplayedTask(row):
		return exactTimes
	case table == sampleKeysTable:
		runs, err := p.view.Runs()
		if p.err = cmp.Or(p.err, err); audit.CanStillCapture(runs) {
			return sampleOrder
		}
	case table == attachmentsTable:
		if audit.IsPrivate(storage.Attachment{Name: textOf(row, "name"), Private: row.Value("private") != nil}) {
			return privateFile
		}
	case table == deviationsTable:
		if !audit.DeviationKind(textOf(row, "kind")).QuotesNothing() {
			return outsideText
		}
	case (table == responsesTable || table == machineTable) && p.retrieved[[2]string{run, item}]:
		return layerText
	case row.Leaf().Op < p.wrongUntil[[2]string{run, item}]:
		return wrongText
	case table == recordsTable && row.Value("delivered") == int64(0):
		sends, err := storage.Count[storage.Send](p.view.Reader, storage.Is("run", run), storage.Is("item", item))
		p.err = cmp.Or(p.err, err)
		if sends > 0 {
			return failureText
		}
	}
	return ""
}

// withheld names the columns of a row that hold something and stay behind.
func (p *privacy) withheld(row storage.RawRow) (columns []string, why secrecy) {
	for i, class := range row.Layout.Classes {
		if class == storage.Public || class == storage.Text || storage.IsEmpty(row.Values[i]) {
			continue
		}
		reason := cmp.Or(alwaysPrivate[row.Layout.Table], privateValue)
		if class == storage.Guarded {
			reason = p.rule(row)
		}
		if column := row.Layout.Columns[i]; reason == "" && p.hidesNotes && isNote(column) && secrets.In([]byte(textOf(row, column))) != nil {
			reason = privateNote
		}
		if reason != "" {
			columns, why = append(columns, row.Layout.Columns[i]), reason
		}
	}
	return columns, why
}

// isNote is true of a guarded column that holds a remark, and so nothing that was marked.
func isNote(column string) bool { return column == "note" || column == "why" || column == "reason" }

// alwaysPrivate words the private columns of the public tables.
var alwaysPrivate = map[string]secrecy{sendsTable: failureText, callsTable: layerText, doubtsTable: doubtText, tasksTable: exactTimes, manifestsTable: exactTimes}

// dispensable tables can lose a whole row of an earlier release, whose columns cannot be withheld one by one.
// No figure rests on a send, nor on a response that was replaced.
var dispensable = []string{sendsTable, responsesTable}

// disclosure is how a stored row leaves.
type disclosure struct {
	storage.RawRow
	// why is set where something of the row is private, and exposed where that leaves even so.
	why     secrecy
	exposed bool
}

// disclose gives a row of a public table as it may leave, unless the coordinator has chosen to publish all of it.
func (p *privacy) disclose(row storage.RawRow, chosen func(storage.RawRow) bool) disclosure {
	columns, why := p.withheld(row)
	switch {
	case why == "" || chosen(row):
		return disclosure{RawRow: row.Without(nil)}
	case row.HasVeils():
		return disclosure{RawRow: row.Without(columns), why: why}
	case slices.Contains(dispensable, row.Layout.Table):
		return disclosure{RawRow: row.Withheld(), why: why}
	}
	// An attachment's row holds only the hash of its file, and the file stays behind.
	return disclosure{RawRow: row, why: why, exposed: why != privateFile}
}

// standIn is what the reports have in place of a withheld value: a cause in our own words.
func (d *disclosed) standIn(row storage.RawRow, column string) storage.Value {
	const wrong = "(withheld: it concerns a text that was replaced as the wrong one)"
	switch table := row.Layout.Table; {
	case table == tasksTable, table == manifestsTable:
		return d.coarseTime(row, column)
	case column == "response":
		return []byte("(withheld: replaced as the wrong text, or it repeats what a memory layer returned)")
	case d.about.NotesWhy != "" && isNote(column) && table != deviationsTable && table != sendsTable:
		return "(withheld)"
	case table == machineTable:
		return "(withheld, as the response is)"
	case table == deviationsTable:
		return audit.DeviationKind(textOf(row, "kind")).InGeneral()
	case table == recordsTable && row.Value("delivered") == int64(0):
		return "No reply was recorded. What was said of the failure stays in the study."
	case table == attachmentsTable, table == callsTable, table == doubtsTable, table == sampleKeysTable,
		table == sendsTable && column == "note":
		return ""
	case column == "note", column == "why":
		return wrong
	}
	return nil
}
