// Package ledger is the screen of the ledger, its check and its timestamps.
package ledger

import (
	"fmt"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

const ledgerPage = 500

type Screen struct {
	shell.Filter
	// Restore leaves a damaged study for the screen that restores it.
	Restore shell.Effect
	entries []study.Entry
	// more is set while older entries may remain.
	more   bool
	cursor widget.Cursor
}

func (l *Screen) Explain() string {
	return "The ledger has one entry for everything that anyone did. Each holds the hash of its data and of the entry before, " +
		"so Verify finds any row that was edited, added or removed. No entry shows a mark."
}

func (l *Screen) Begin(e shell.Env, todo today.Todo) shell.Effect {
	if todo.Task == today.GetTimestamp {
		return showTimestamps(e)
	}
	return l.verify(e)
}

func (l *Screen) Refresh(e shell.Env) shell.Effect {
	l.Changed = l.Refresh
	query, limit := l.Query, max(ledgerPage, l.cursor.At+1)
	read := func(*shell.Task) ([]study.Entry, error) { return e.Study.Ledger(limit, 0, query) }
	return shell.FreeKeys(shell.NoBar, read, func(entries []study.Entry) shell.Effect {
		l.entries, l.more = entries, len(entries) == limit
		return nil
	})
}

func (l *Screen) loadOlder(e shell.Env) shell.Effect {
	if !l.more || l.cursor.At < len(l.entries)-l.cursor.Height {
		return nil
	}
	query, before := l.Query, l.entries[len(l.entries)-1].Seq
	return shell.HoldKeys(func() ([]study.Entry, error) { return e.Study.Ledger(ledgerPage, before, query) }, func(older []study.Entry) shell.Effect {
		if n := len(l.entries); n > 0 && l.entries[n-1].Seq == before {
			l.entries, l.more = append(l.entries, older...), len(older) == ledgerPage
		}
		return nil
	})
}

func (l *Screen) Actions(e shell.Env) []shell.Action {
	actions := []shell.Action{shell.On("v", "verify", l.verify)}
	if e.Status.Locked {
		actions = append(actions, shell.On("t", "timestamps", showTimestamps))
	}
	actions = append(actions, shell.On("b", "check a bundle", func(shell.Env) shell.Effect { return dialog.VerifyBundle(dialog.LastExport(e)) }))
	if len(l.entries) > 0 {
		actions = append(actions, shell.On("enter", "details", func(shell.Env) shell.Effect {
			entry := widget.Chosen(l.cursor, l.entries)
			return shell.Display(fmt.Sprint("Entry ", entry.Seq), entryDocument(e, entry))
		}))
	}
	return l.Filtering(append(actions, shell.ListKeys(&l.cursor, len(l.entries), func() shell.Effect { return l.loadOlder(e) })...))
}

func entryDocument(e shell.Env, entry study.Entry) document.Document {
	return document.Document{document.Fields{
		{Label: "When", Value: words.Time(entry.At, e.Status.Zone)}, {Label: "Who", Value: entry.Actor},
		{Label: "What", Value: entry.Kind + ": " + entry.Subject},
		{Label: "Its hash", Value: entry.Hash}, {Label: "Entry before", Value: entry.Previous}, {Label: "Its rows", Value: entry.RowsRoot},
	}}
}

func (l *Screen) View(e shell.Env) []string {
	var chosen document.Document
	if len(l.entries) > 0 {
		chosen = append(entryDocument(e, widget.Chosen(l.cursor, l.entries)), document.Paragraph{Text: l.Explain(), Tone: document.Faint})
	}
	return e.WithAside("The chosen entry", chosen, func(area widget.Area) []string {
		e := e.Within(area)
		inside := e.Inside()
		rows := l.cursor.Rows(inside.WithHeight(inside.Height-1), len(l.entries), func(i int) (string, document.Tone) {
			return dialog.EntryLine(e, l.entries[i]), document.Plain
		})
		if len(rows) == 0 && l.Query != "" {
			rows = []string{"  No entry matches. Esc clears the filter."}
		}
		header := e.Paint(document.Faint, "  "+dialog.LedgerLine(e, "No.", "When", "Who", "What", ""))
		return e.Panel(l.Titled("Ledger, newest first"), words.Count(int(e.Status.Entries), "entry"), append([]string{header}, rows...))
	})
}

func (l *Screen) verify(e shell.Env) shell.Effect {
	verify := func(t *shell.Task) (study.Verification, error) { return e.Study.Verify(t.Progress) }
	return shell.FreeKeys("Verifying", verify, func(v study.Verification) shell.Effect {
		if v.OK {
			return shell.All(shell.Display("Verification", v.Document()), shell.Reload)
		}
		v.Remedy = "press r, which offers a restore from the newest backup that verifies"
		return shell.All(shell.Display("Verification", v.Document(), shell.On("r", "restore from a backup", shell.Always(l.Restore))), shell.Reload)
	})
}
