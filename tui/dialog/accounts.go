// Package dialog holds the dialogs that more than one screen opens, and the lines that more than one draws.
package dialog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// accountsDialog opens one product at a time, to see its accounts and choose one.
type accountsDialog struct {
	product int
	cursor  widget.Cursor
	// choose gives what Enter does with a run; false if it does nothing.
	choose func(shell.Env, today.RunStatus) (shell.Action, bool)
}

// OpenAccounts starts at a run, or else at the first.
func OpenAccounts(e shell.Env, run string, choose func(shell.Env, today.RunStatus) (shell.Action, bool)) shell.Effect {
	dialog := &accountsDialog{choose: choose}
	for i, product := range today.ByProduct(e.Status.Runs) {
		at := slices.IndexFunc(product.Runs, func(r today.RunStatus) bool { return r.Run == run })
		if at >= 0 {
			dialog.product, dialog.cursor.At = i, at
		}
	}
	return shell.Push(dialog)
}

func (a *accountsDialog) Explain() string {
	return "Each line is one account of this product, with a persona and a clock of its own."
}

// shown allows for an amendment that has removed a product meanwhile.
func (a *accountsDialog) shown(e shell.Env) (product today.Product, products int) {
	every := today.ByProduct(e.Status.Runs)
	if len(every) == 0 {
		return today.Product{}, 0
	}
	a.product %= len(every)
	return every[a.product], len(every)
}

func (a *accountsDialog) Actions(e shell.Env) (actions []shell.Action) {
	product, products := a.shown(e)
	if products == 0 {
		return nil
	}
	if enter, ok := a.choose(e, widget.Chosen(a.cursor, product.Runs)); ok {
		actions = append(actions, enter)
	}
	actions = append(actions, shell.ListKeys(&a.cursor, len(product.Runs), nil)...)
	if products > 1 {
		actions = append(actions,
			shell.Does("tab right l", "next product", func() { a.product++ }),
			shell.Does("shift+tab left h", "previous product", func() { a.product += products - 1 }).InHelpOnly())
	}
	return actions
}

func (a *accountsDialog) View(e shell.Env) []string {
	product, products := a.shown(e)
	if products == 0 {
		return e.Empty("Accounts", "The plan has no product.", "Press Esc.")
	}
	const cursorWidth, aroundRows = 2, 5
	inside := e.Inside()
	var ids []string
	for _, other := range today.ByProduct(e.Status.Runs) {
		ids = append(ids, safetext.Line(other.ID))
	}
	timeline := TimelineLines(e.Within(inside.WithWidth(inside.Width-cursorWidth)), RunRows(product.Runs))
	rows := a.cursor.Rows(inside.WithHeight(inside.Height-aroundRows), len(product.Runs), func(i int) (string, document.Tone) {
		if i == a.cursor.At {
			return ansi.Strip(timeline[i+1]), document.Plain
		}
		return timeline[i+1], document.Plain
	})
	chosen := widget.Chosen(a.cursor, product.Runs)
	note := "nothing waits in this account now"
	if todo, waits := e.Status.TodoFor(chosen.Run); waits {
		note = todo.Text
	}
	// The tabs start late enough for the open one to be seen.
	first := max(a.product-3, 0)
	lines := slices.Concat([]string{e.Tabs(ids[first:], a.product-first), "", "  " + timeline[0]}, rows,
		[]string{"", e.Paint(document.Faint, safetext.Line("As "+chosen.Persona+". "+shell.Sentence(note)+"."))})
	return e.Panel("Accounts of "+product.Name, a.cursor.Place(len(product.Runs)), lines)
}

// TimelineRow is one run, or all the runs of a product.
type TimelineRow struct {
	Name string
	Runs []today.RunStatus
}

func RunRows(runs []today.RunStatus) (rows []TimelineRow) {
	for i, run := range runs {
		rows = append(rows, TimelineRow{run.Run, runs[i : i+1]})
	}
	return rows
}

func TimelineLines(e shell.Env, rows []TimelineRow) []string {
	var runs []today.RunStatus
	names := 0
	for _, row := range rows {
		names = max(names, ansi.StringWidth(row.Name))
		runs = append(runs, row.Runs...)
	}
	days := today.Days(runs)
	names = min(names, e.Width/3) + 2
	column := min((e.Width-names)/max(len(days), 1), 44)
	var header strings.Builder
	header.WriteString(document.Pad("", names))
	for _, day := range days {
		header.WriteString(document.Pad(shell.Sentence(audit.DayName(day)), column))
	}
	lines := []string{e.Paint(document.Faint, header.String())}
	for _, row := range rows {
		var line strings.Builder
		line.WriteString(document.Pad(row.Name, names-2) + "  ")
		for i, day := range days {
			text, tone := checkpointText(e, today.TallyOf(row.Runs, day), column)
			text = ansi.Truncate(text, column-1, "…")
			line.WriteString(e.Paint(tone, text))
			if rule := column - ansi.StringWidth(text) - 2; i < len(days)-1 && rule > 0 {
				line.WriteString(" " + e.Border.Render(strings.Repeat("─", rule)) + " ")
			} else if i < len(days)-1 {
				line.WriteString(document.Pad("", rule+2))
			}
		}
		lines = append(lines, line.String())
	}
	return lines
}

// checkpointText counts messages for one run, and accounts for several.
func checkpointText(e shell.Env, t today.Tally, room int) (string, document.Tone) {
	if t.Runs == 0 {
		return "", document.Faint
	}
	due, overdue, some := fmt.Sprintf("%d to send", t.Open), fmt.Sprintf("%d overdue", t.Open), ""
	if t.Runs > 1 {
		some = fmt.Sprintf("%d/%d ", t.InState, t.Runs)
		due, overdue = some+"due", some+"overdue"
	}
	switch t.State {
	case audit.Done:
		if t.NE > 0 {
			return fmt.Sprintf("✓ with %d NE", t.NE), document.Warning
		}
		return "✓ " + some + "done", document.Good
	case audit.Due:
		return "● " + due, document.Accent
	case audit.Overdue:
		return "! " + overdue, document.Warning
	case audit.Upcoming:
		if dated := "○ " + t.OpensAt.In(e.Status.Zone).Format("Mon 2 Jan 15:04"); len(dated) < room {
			return dated, document.Plain
		}
		return "○ in " + words.Span(t.OpensAt.Sub(e.Status.Now)), document.Plain
	}
	return "○ later", document.Faint
}

func Attest(e shell.Env, runs ...string) shell.Effect {
	which, question := runs[0], runs[0]+" is seeded. Can you vouch for this?"
	otherwise := "If not, press Esc."
	if len(runs) > 1 {
		which, question = words.Count(len(runs), "account"), strings.Join(runs, ", ")+" are seeded. Can you vouch for this in every one?"
		otherwise = "If not, press Esc, and o to attest them one by one."
	}
	d := document.Document{document.Paragraph{Text: question}, document.Quote(audit.CleanSeeding.Statement())}
	d.Say(document.Faint, "%s Nothing is blocked, and the report says that nobody attested.", otherwise)
	return shell.Confirm("Attest", d, "yes, I attest", shell.HoldKeys(func() (shell.Effect, error) {
		for _, run := range runs {
			if err := capture.Attest(e.Study, run, audit.CleanSeeding); err != nil {
				return nil, err
			}
		}
		return shell.All(shell.Pop, shell.Succeed("Attested for %s.", which), shell.Reload), nil
	}, shell.Itself))
}

func AdvanceClock(e shell.Env) shell.Effect {
	suggested, reaches := "1d", ""
	if by, day := e.Status.UntilNextOpening(); by > 0 {
		suggested, reaches = words.Span(by), ", to "+audit.DayName(day)
		if e.Status.Next.Item != nil {
			reaches += ", though messages are still due now"
		}
	}
	var typed string
	orSuggested := func(text string) string { return cmp.Or(strings.TrimSpace(text), suggested) }
	return shell.UnlessRacingClock(shell.AskFor("Advance the rehearsal's clock", func() shell.Effect {
		by, _ := span.Parse(orSuggested(typed)) // The field has checked it.
		return shell.HoldKeys(func() (time.Time, error) { return e.Study.AdvanceClock(by) }, func(now time.Time) shell.Effect {
			return shell.All(shell.Pop, shell.Succeed("It is now %s.", words.Time(now, e.Status.Zone)), shell.Reload)
		})
	}, shell.Field("By how much?", "Such as 7d, 36h or 90m. Enter alone takes "+suggested+reaches+".", &typed).
		Placeholder(suggested).Validate(func(text string) error { return shell.ValidSpan(orSuggested(text)) })))
}
