package tui

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

// accountsDialog opens one product at a time, to see its accounts and choose one.
type accountsDialog struct {
	product int
	cursor  widget.Cursor
	// choose gives what Enter does with a run; false if it does nothing.
	choose func(env, today.RunStatus) (action, bool)
}

// openAccounts starts at a run, or else at the first.
func openAccounts(e env, run string, choose func(env, today.RunStatus) (action, bool)) effect {
	dialog := &accountsDialog{choose: choose}
	for i, product := range today.ByProduct(e.status.Runs) {
		at := slices.IndexFunc(product.Runs, func(r today.RunStatus) bool { return r.Run == run })
		if at >= 0 {
			dialog.product, dialog.cursor.At = i, at
		}
	}
	return push(dialog)
}

// doItsTask starts the most pressing thing that waits in a run.
func doItsTask(e env, run today.RunStatus) (action, bool) {
	todo, waits := e.status.TodoFor(run.Run)
	return on("enter", "do it", func(e env) effect {
		if todo.Task == today.AttestRun {
			return start(e, todo) // The list stays, for the next account.
		}
		return all(pop, start(e, todo))
	}), waits
}

func (a *accountsDialog) explain() string {
	return "Each line is one account of this product, with a persona and a clock of its own."
}

// shown allows for an amendment that has removed a product meanwhile.
func (a *accountsDialog) shown(e env) (product today.Product, products int) {
	every := today.ByProduct(e.status.Runs)
	if len(every) == 0 {
		return today.Product{}, 0
	}
	a.product %= len(every)
	return every[a.product], len(every)
}

func (a *accountsDialog) actions(e env) (actions []action) {
	product, products := a.shown(e)
	if products == 0 {
		return nil
	}
	if enter, ok := a.choose(e, widget.Chosen(a.cursor, product.Runs)); ok {
		actions = append(actions, enter)
	}
	actions = append(actions, listKeys(&a.cursor, len(product.Runs), nil)...)
	if products > 1 {
		actions = append(actions,
			does("tab right l", "next product", func() { a.product++ }),
			does("shift+tab left h", "previous product", func() { a.product += products - 1 }).inHelpOnly())
	}
	return actions
}

func (a *accountsDialog) view(e env) []string {
	product, products := a.shown(e)
	if products == 0 {
		return e.Empty("Accounts", "The plan has no product.", "Press Esc.")
	}
	const cursorWidth, aroundRows = 2, 5
	inside := e.Inside()
	var ids []string
	for _, other := range today.ByProduct(e.status.Runs) {
		ids = append(ids, safetext.Line(other.ID))
	}
	timeline := timelineLines(e.within(inside.WithWidth(inside.Width-cursorWidth)), runRows(product.Runs))
	rows := a.cursor.Rows(inside.WithHeight(inside.Height-aroundRows), len(product.Runs), func(i int) (string, document.Tone) {
		if i == a.cursor.At {
			return ansi.Strip(timeline[i+1]), document.Plain
		}
		return timeline[i+1], document.Plain
	})
	chosen := widget.Chosen(a.cursor, product.Runs)
	note := "nothing waits in this account now"
	if todo, waits := e.status.TodoFor(chosen.Run); waits {
		note = todo.Text
	}
	// The tabs start late enough for the open one to be seen.
	first := max(a.product-3, 0)
	lines := slices.Concat([]string{e.Tabs(ids[first:], a.product-first), "", "  " + timeline[0]}, rows,
		[]string{"", e.Paint(document.Faint, safetext.Line("As "+chosen.Persona+". "+sentence(note)+"."))})
	return e.Panel("Accounts of "+product.Name, a.cursor.Place(len(product.Runs)), lines)
}
