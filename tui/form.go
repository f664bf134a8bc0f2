package tui

import (
	"os"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

const (
	widestForm = 90
	// noteHeight is for a form of one field, under what it is about.
	noteHeight = 7
)

// formDialog hosts a huh form. Its fields write to variables that outlive it,
// so when submitting fails the form comes back with all that was typed.
type formDialog struct {
	title  string
	groups func() []*huh.Group
	// submit closes the dialog, once its work has succeeded.
	submit func() effect
	// above, if set, keeps what the form is about in view.
	above func(widget.Area) []string
	// earlier, if set, opens the step before this one.
	earlier effect

	form  *huh.Form
	first huh.Field
	// leaving is the field that a key has just asked to leave. huh moves on by a
	// later message, and keys must wait for that or they land in the old field.
	leaving   huh.Field
	submitted bool
	size      [2]int
}

func ask(title string, submit func() effect, groups func() []*huh.Group) effect {
	return push(&formDialog{title: title, groups: groups, submit: submit})
}

// leadBackTo lets Shift-Tab leave the top form for an earlier step.
func leadBackTo(earlier effect) effect {
	return func(m *model) tea.Cmd {
		if form, ok := m.top().(*formDialog); ok {
			form.earlier = earlier
		}
		return nil
	}
}

// askFor is ask for a form of one page.
func askFor(title string, submit func() effect, fields ...huh.Field) effect {
	return askBelow(nil, title, submit, fields...)
}

// askBelow is askFor with what the form is about kept in view.
func askBelow(above func(widget.Area) []string, title string, submit func() effect, fields ...huh.Field) effect {
	groups := func() []*huh.Group { return []*huh.Group{huh.NewGroup(fields...)} }
	return push(&formDialog{title: title, above: above, submit: submit, groups: groups})
}

// askText asks for one line that may not be empty.
func askText(title, question, description string, submit func(string) effect) effect {
	var answer string
	return askFor(title, func() effect { return submit(strings.TrimSpace(answer)) }, needed(question, description, &answer))
}

// askPath asks for a file's name, which people may type, or drop on the terminal.
func askPath(title, question, description, initial string, submit func(string) effect) effect {
	return askFor(title, func() effect { return submit(widget.CleanPath(initial)) }, pathField(question, description, &initial))
}

func (f *formDialog) start(e env) effect {
	if f.form != nil {
		f.form.GetFocusedField().Blur() // The new attempt may use the same fields.
	}
	keys := huh.NewDefaultKeyMap()
	keys.Input.Next.SetKeys("enter", "tab", "down")
	keys.Input.Prev.SetKeys("shift+tab", "up")
	keys.Select.Filter.Unbind()
	keys.MultiSelect.Filter.Unbind()
	f.form = huh.NewForm(f.groups()...).WithTheme(e.Form()).WithKeyMap(keys).WithShowHelp(false).WithShowErrors(false)
	f.first, f.leaving, f.submitted, f.size = f.form.GetFocusedField(), nil, false, [2]int{}
	f.resize(e.Inside())
	return command(f.form.Init())
}

func (f *formDialog) resize(e widget.Area) {
	if f.above != nil {
		e.Height = noteHeight - widget.PanelHeight
	}
	if size := [2]int{min(e.Width, widestForm), e.Height}; size != f.size {
		f.size = size
		f.form = f.form.WithWidth(size[0]).WithHeight(size[1])
	}
}

func (f *formDialog) failed(e env) effect { return f.start(e) }

func (f *formDialog) typing(env) bool { return true }

func (f *formDialog) input(e env, msg tea.Msg) effect {
	key, _ := msg.(tea.KeyPressMsg)
	if f.submitted {
		return nil
	}
	leaving := f.form.GetFocusedField()
	if key.String() == "shift+tab" && leaving == f.first && f.earlier != nil {
		return all(pop, f.earlier)
	}
	input, text := leaving.(*huh.Input)
	if text && input.GetKey() == pathKey && key.String() == "tab" {
		typed, _ := input.GetValue().(string)
		if rest := widget.Completion(typed); rest != "" {
			return all(f.update(e, tea.KeyPressMsg{Code: tea.KeyEnd}), f.update(e, tea.PasteMsg{Content: rest}))
		}
		// Half a name must not be taken for the whole.
		if _, err := os.Lstat(widget.CleanPath(typed)); err != nil && typed != "" {
			return notify(document.Faint, "Tab has nothing to add. Enter goes on.")
		}
	}
	arrowsOut := text && (key.Code == tea.KeyDown || key.Code == tea.KeyUp)
	if key.Code != tea.KeyEnter && key.Code != tea.KeyTab && !arrowsOut {
		return f.update(e, msg)
	}
	f.leaving = leaving
	// Some presses move nowhere, such as Shift-Tab in the first field.
	giveUp := after(300*time.Millisecond, func(*model) tea.Cmd {
		if f.leaving == leaving {
			f.leaving = nil
		}
		return nil
	})
	return all(f.update(e, msg), giveUp)
}

func (f *formDialog) update(e env, msg tea.Msg) effect {
	if f.submitted {
		return nil
	}
	if _, resized := msg.(tea.WindowSizeMsg); resized {
		f.resize(e.Inside())
		return nil
	}
	_, cmd := f.form.Update(msg)
	if f.form.GetFocusedField() != f.leaving || len(f.form.Errors()) > 0 {
		f.leaving = nil
	}
	if problems := f.form.Errors(); len(problems) > 0 {
		if refusal, ok := refuse.As(problems[0]); ok && len(refusal.Details) == 0 {
			return all(command(cmd), complain(refusal))
		}
		return all(command(cmd), notify(document.Bad, "%s.", sentence(problems[0].Error())))
	}
	if f.form.State != huh.StateCompleted {
		return command(cmd)
	}
	f.leaving, f.submitted = nil, true
	return f.submit()
}

func (f *formDialog) actions(env) []action {
	// These only fill the footer; the form handles the keys.
	const noKey = "(none)"
	hint := func(label, help string) action { return on(noKey, help, nil).shownAs(label) }
	hints := []action{hint("enter", "go on")}
	switch focused := f.form.GetFocusedField().(type) {
	case *huh.Input:
		if focused.GetKey() == pathKey {
			hints = append(hints, hint("tab", "complete"))
		}
	case *huh.MultiSelect[string], *huh.MultiSelect[plan.Experiment], *huh.MultiSelect[plan.Channel]:
		hints = append(hints, hint("↑↓", "choose"), hint("space", "tick"))
	case *huh.Select[plan.Tier]:
		hints = append(hints, hint("←→", "choose"))
	default:
		hints = append(hints, hint("↑↓", "choose"))
	}
	if f.form.GetFocusedField() != f.first || f.earlier != nil {
		hints = append(hints, hint("shift+tab", "previous"))
	}
	return hints
}

func (f *formDialog) view(e env) []string {
	lines := strings.Split(strings.TrimRight(f.form.View(), " \n"), "\n")
	if f.submitted {
		lines = []string{e.Paint(document.Faint, "Under way…")}
	}
	if f.above == nil {
		return e.Panel(f.title, "", lines)
	}
	return append(f.above(e.WithHeight(e.Height-noteHeight)), e.WithHeight(noteHeight).Panel(f.title, "", lines)...)
}
