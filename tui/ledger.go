package tui

import (
	"fmt"
	"strconv"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/tui/widget"
)

const ledgerPage = 500

type ledger struct {
	filter
	entries []study.Entry
	// more is set while older entries may remain.
	more   bool
	cursor widget.Cursor
}

func (l *ledger) explain() string {
	return "The ledger has one entry for everything that anyone did. Each holds the hash of its data and of the entry before, " +
		"so Verify finds any row that was edited, added or removed. No entry shows a mark."
}

func (l *ledger) refresh(e env) effect {
	l.changed = l.refresh
	query, limit := l.Query, max(ledgerPage, l.cursor.At+1)
	return freeKeys(func() ([]study.Entry, error) { return e.study.Ledger(limit, 0, query) }, func(entries []study.Entry) effect {
		l.entries, l.more = entries, len(entries) == limit
		return nil
	})
}

func (l *ledger) loadOlder(e env) effect {
	if !l.more || l.cursor.At < len(l.entries)-l.cursor.Height {
		return nil
	}
	query, before := l.Query, l.entries[len(l.entries)-1].Seq
	return holdKeys(func() ([]study.Entry, error) { return e.study.Ledger(ledgerPage, before, query) }, func(older []study.Entry) effect {
		if n := len(l.entries); n > 0 && l.entries[n-1].Seq == before {
			l.entries, l.more = append(l.entries, older...), len(older) == ledgerPage
		}
		return nil
	})
}

func (l *ledger) actions(e env) []action {
	actions := []action{on("v", "verify", verifyStudy)}
	if e.status.Locked {
		actions = append(actions, on("t", "timestamps", showTimestamps))
	}
	actions = append(actions, on("b", "check a bundle", func(env) effect { return verifyBundle(lastExport(e)) }))
	if len(l.entries) > 0 {
		actions = append(actions, on("enter", "details", func(env) effect {
			entry := widget.Chosen(l.cursor, l.entries)
			return display(fmt.Sprint("Entry ", entry.Seq), entryDocument(e, entry))
		}))
	}
	return l.filtering(append(actions, listKeys(&l.cursor, len(l.entries), func() effect { return l.loadOlder(e) })...))
}

func entryDocument(e env, entry study.Entry) document.Document {
	return document.Document{document.Fields{
		{Label: "When", Value: words.Time(entry.At, e.status.Zone)}, {Label: "Who", Value: entry.Actor},
		{Label: "What", Value: entry.Kind + ": " + entry.Subject},
		{Label: "Its hash", Value: entry.Hash}, {Label: "Entry before", Value: entry.Previous}, {Label: "Its rows", Value: entry.RowsRoot},
	}}
}

func ledgerLine(e env, seq, at, actor, kind, subject string) string {
	digits := len(strconv.FormatInt(e.status.Entries, 10))
	return fmt.Sprintf("%*s  %-12s  %s  %s  %s", max(digits, 3), seq, at, document.Pad(actor, max(e.Width/10, 12)),
		document.Pad(kind, 13), subject)
}

func entryLine(e env, entry study.Entry) string {
	return ledgerLine(e, strconv.FormatInt(entry.Seq, 10), entry.At.In(e.status.Zone).Format("_2 Jan 15:04"),
		safetext.Line(entry.Actor), safetext.Line(entry.Kind), safetext.Line(entry.Subject))
}

func (l *ledger) view(e env) []string {
	var chosen document.Document
	if len(l.entries) > 0 {
		chosen = append(entryDocument(e, widget.Chosen(l.cursor, l.entries)), document.Paragraph{Text: l.explain(), Tone: document.Faint})
	}
	return e.WithAside("The chosen entry", chosen, func(area widget.Area) []string {
		e := e.within(area)
		inside := e.Inside()
		rows := l.cursor.Rows(inside.WithHeight(inside.Height-1), len(l.entries), func(i int) (string, document.Tone) {
			return entryLine(e, l.entries[i]), document.Plain
		})
		if len(rows) == 0 && l.Query != "" {
			rows = []string{"  No entry matches. Esc clears the filter."}
		}
		header := e.Paint(document.Faint, "  "+ledgerLine(e, "No.", "When", "Who", "What", ""))
		return e.Panel(l.Titled("Ledger, newest first"), words.Count(int(e.status.Entries), "entry"), append([]string{header}, rows...))
	})
}

func verifyStudy(e env) effect {
	return freeKeysWithBar("Verifying", e.study.Verify, func(v study.Verification) effect {
		if v.OK {
			return all(display("Verification", v.Document()), reload)
		}
		return all(display("Verification", v.Document(), on("r", "restore from a backup", always(leaveToRestore))), reload)
	})
}
