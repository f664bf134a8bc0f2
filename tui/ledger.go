package tui

import (
	"fmt"
	"strconv"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

const ledgerPage = 500

type ledger struct {
	filter
	entries []study.Entry
	// more is set while older entries may remain.
	more   bool
	cursor cursor
}

func (l *ledger) explain() string {
	return "The ledger has one entry for everything that anyone did. Each holds the hash of its data and of the entry before, " +
		"so Verify finds any row that was edited, added or removed. No entry shows a mark."
}

func (l *ledger) refresh(e env) effect {
	l.changed = l.refresh
	query, limit := l.query, max(ledgerPage, l.cursor.at+1)
	return peek(func() ([]study.Entry, error) { return e.study.Ledger(limit, 0, query) }, func(entries []study.Entry) effect {
		l.entries, l.more = entries, len(entries) == limit
		return nil
	})
}

func (l *ledger) loadOlder(e env) effect {
	if !l.more || l.cursor.at < len(l.entries)-l.cursor.height {
		return nil
	}
	query, before := l.query, l.entries[len(l.entries)-1].Seq
	return load(func() ([]study.Entry, error) { return e.study.Ledger(ledgerPage, before, query) }, func(older []study.Entry) effect {
		if n := len(l.entries); n > 0 && l.entries[n-1].Seq == before {
			l.entries, l.more = append(l.entries, older...), len(older) == ledgerPage
		}
		return nil
	})
}

func (l *ledger) actions(e env) []action {
	actions := []action{on("v", "verify", func() effect {
		return slowly("Verifying", e.study.Verify, func(v study.Verification) effect {
			if v.OK {
				return push(newReader("Verification", v.Document()))
			}
			return push(newReader("Verification", v.Document(), on("r", "restore from a backup", func() effect { return leaveToRestore })))
		})
	})}
	if e.status.Locked {
		actions = append(actions, on("t", "timestamps", func() effect { return showTimestamps(e) }))
	}
	actions = append(actions, on("b", "check a bundle", func() effect { return verifyBundle(lastExport(e)) }))
	if len(l.entries) > 0 {
		actions = append(
			actions,
			on("enter", "details", func() effect { return showEntry(e, l.entries[min(l.cursor.at, len(l.entries)-1)]) }),
		)
	}
	return l.filtering(e, append(actions, l.cursor.actions(len(l.entries), func() effect { return l.loadOlder(e) })...))
}

func showEntry(e env, entry study.Entry) effect {
	return push(newReader(fmt.Sprintf("Entry %d", entry.Seq), entryDocument(e, entry)))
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
	return fmt.Sprintf(
		"%*s  %-12s  %s  %s  %s",
		max(digits, 3),
		seq,
		at,
		document.Pad(actor, max(e.width/10, 12)),
		document.Pad(kind, 13),
		subject,
	)
}

func entryLine(e env, entry study.Entry) string {
	return ledgerLine(e, strconv.FormatInt(entry.Seq, 10), entry.At.In(e.status.Zone).Format("_2 Jan 15:04"),
		safetext.Line(entry.Actor), safetext.Line(entry.Kind), safetext.Line(entry.Subject))
}

func (l *ledger) view(e env) []string {
	var chosen document.Document
	if len(l.entries) > 0 {
		chosen = append(
			entryDocument(e, l.entries[min(l.cursor.at, len(l.entries)-1)]),
			document.Paragraph{Text: l.explain(), Tone: document.Faint},
		)
	}
	return e.withAside("The chosen entry", chosen, func(e env) []string {
		inside := e.inside()
		rows := l.cursor.rows(inside.sized(inside.width, inside.height-1), len(l.entries), func(i int) (string, document.Tone) {
			return entryLine(e, l.entries[i]), document.Plain
		})
		if len(rows) == 0 && l.query != "" {
			rows = []string{"  No entry matches. Esc clears the filter."}
		}
		header := e.theme.paint(document.Faint, "  "+ledgerLine(e, "No.", "When", "Who", "What", ""))
		return e.panel(l.titled("Ledger, newest first"), words.Count(int(e.status.Entries), "entry"), append([]string{header}, rows...))
	})
}
