package shell

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

const (
	WidestForm = 90
	// noteHeight is for a form of one field, under what it is about.
	noteHeight = 7
)

// formDialog hosts a huh form. Its fields write to variables that outlive it,
// so when submitting fails the form comes back with all that was typed.
type formDialog struct {
	title  string
	groups func() []*huh.Group
	// submit closes the dialog, once its work has succeeded.
	submit func() Effect
	// above, if set, keeps what the form is about in view.
	above func(widget.Area) []string
	// earlier, if set, opens the step before this one.
	earlier Effect

	form  *huh.Form
	first huh.Field
	// turned holds the field at which each page before this one was left.
	turned []huh.Field
	// leaving is the field that a key has just asked to leave. huh moves on by a
	// later message, and keys must wait for that or they land in the old field.
	leaving   huh.Field
	submitted bool
	size      [2]int
}

func Ask(title string, submit func() Effect, groups func() []*huh.Group) Effect {
	return Push(&formDialog{title: title, groups: groups, submit: submit})
}

// LeadBackTo lets Esc and Shift-Tab leave the top form for an earlier step.
func LeadBackTo(earlier Effect) Effect {
	return func(m *Model) tea.Cmd {
		if form, ok := m.top().(*formDialog); ok {
			form.earlier = earlier
		}
		return nil
	}
}

// AskFor is ask for a form of one page.
func AskFor(title string, submit func() Effect, fields ...huh.Field) Effect {
	return AskBelow(nil, title, submit, fields...)
}

// AskBelow is AskFor with what the form is about kept in view.
func AskBelow(above func(widget.Area) []string, title string, submit func() Effect, fields ...huh.Field) Effect {
	groups := func() []*huh.Group { return []*huh.Group{huh.NewGroup(fields...)} }
	return Push(&formDialog{title: title, above: above, submit: submit, groups: groups})
}

// AskText asks for one line that may not be empty.
func AskText(title, question, description string, submit func(string) Effect) Effect {
	var answer string
	return AskFor(title, func() Effect { return submit(strings.TrimSpace(answer)) }, Needed(question, description, &answer))
}

// AskPath asks for a file's name, which people may type, or drop on the terminal.
func AskPath(title, question, description, initial string, submit func(string) Effect) Effect {
	return AskFor(title, func() Effect { return submit(widget.CleanPath(initial)) }, PathField(question, description, &initial))
}

func (f *formDialog) start(e Env) Effect {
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
	f.turned = nil
	f.resize(e.Inside())
	return Command(f.form.Init())
}

// escape goes to the page or the step before, with all that was typed. Only where there is none does it cancel.
func (f *formDialog) escape() Action {
	switch {
	case f.submitted || len(f.turned) == 0 && f.earlier == nil:
		return On("esc", "cancel", Always(Pop))
	case len(f.turned) == 0:
		return On("esc", "back", Always(All(Pop, f.earlier)))
	}
	return On("esc", "back", func(e Env) Effect {
		// huh will not leave a page that has an error, so the form starts again and turns one page fewer.
		pages := len(f.turned) - 1
		effects := []Effect{f.start(e)}
		for range pages {
			f.turned = append(f.turned, f.form.GetFocusedField())
			effects = append(effects, Command(f.form.NextGroup()))
		}
		return All(effects...)
	})
}

// followPages keeps count of the pages, which huh does not tell. Only two messages move within a page.
func (f *formDialog) followPages(left huh.Field, msg tea.Msg) {
	switch focused, last := f.form.GetFocusedField(), len(f.turned)-1; {
	case focused == left || msg == huh.NextField() || msg == huh.PrevField():
	case last >= 0 && focused == f.turned[last]:
		f.turned = f.turned[:last]
	default:
		f.turned = append(f.turned, left)
	}
}

func (f *formDialog) resize(e widget.Area) {
	if f.above != nil {
		e.Height = noteHeight - widget.PanelHeight
	}
	if size := [2]int{min(e.Width, WidestForm), e.Height}; size != f.size {
		f.size = size
		f.form = f.form.WithWidth(size[0]).WithHeight(size[1])
	}
}

func (f *formDialog) Failed(e Env) Effect { return f.start(e) }

func (f *formDialog) Typing(Env) bool { return true }

func (f *formDialog) Input(e Env, msg tea.Msg) Effect {
	key, _ := msg.(tea.KeyPressMsg)
	if f.submitted {
		return nil
	}
	leaving := f.form.GetFocusedField()
	if key.String() == "shift+tab" && leaving == f.first && f.earlier != nil {
		return All(Pop, f.earlier)
	}
	input, text := leaving.(*huh.Input)
	if text && input.GetKey() == PathKey && key.String() == "tab" {
		typed, _ := input.GetValue().(string)
		if rest := widget.Completion(typed); rest != "" {
			return All(f.update(e, tea.KeyPressMsg{Code: tea.KeyEnd}), f.update(e, tea.PasteMsg{Content: rest}))
		}
		// Half a name must not be taken for the whole.
		if _, err := os.Lstat(widget.CleanPath(typed)); err != nil && typed != "" {
			return Notify(document.Faint, "Tab has nothing to add. Enter goes on.")
		}
	}
	arrowsOut := text && (key.Code == tea.KeyDown || key.Code == tea.KeyUp)
	if key.Code != tea.KeyEnter && key.Code != tea.KeyTab && !arrowsOut {
		return f.update(e, msg)
	}
	f.leaving = leaving
	// Some presses move nowhere, such as Shift-Tab in the first field.
	giveUp := after(300*time.Millisecond, Do(func() {
		if f.leaving == leaving {
			f.leaving = nil
		}
	}))
	return All(f.update(e, msg), giveUp)
}

func (f *formDialog) update(e Env, msg tea.Msg) Effect {
	if f.submitted {
		return nil
	}
	if _, resized := msg.(tea.WindowSizeMsg); resized {
		f.resize(e.Inside())
		return nil
	}
	left := f.form.GetFocusedField()
	_, cmd := f.form.Update(msg)
	f.followPages(left, msg)
	if f.form.GetFocusedField() != f.leaving || len(f.form.Errors()) > 0 {
		f.leaving = nil
	}
	if problems := f.form.Errors(); len(problems) > 0 {
		if refusal, ok := refuse.As(problems[0]); ok && len(refusal.Details) == 0 {
			return All(Command(cmd), Complain(refusal))
		}
		return All(Command(cmd), Notify(document.Bad, "%s.", Sentence(problems[0].Error())))
	}
	if f.form.State != huh.StateCompleted {
		return Command(cmd)
	}
	f.leaving, f.submitted = nil, true
	return f.submit()
}

func (f *formDialog) Actions(Env) []Action {
	// These only fill the footer; the form handles the keys.
	const noKey = "(none)"
	hint := func(label, help string) Action { return On(noKey, help, nil).ShownAs(label) }
	hints := []Action{hint("enter", "go on")}
	switch focused := f.form.GetFocusedField().(type) {
	case *huh.Input:
		if focused.GetKey() == PathKey {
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

func (f *formDialog) View(e Env) []string {
	lines := strings.Split(strings.TrimRight(f.form.View(), " \n"), "\n")
	if f.submitted {
		lines = []string{e.Paint(document.Faint, "Under way…")}
	}
	if f.above == nil {
		return e.Panel(f.title, "", lines)
	}
	return append(f.above(e.WithHeight(e.Height-noteHeight)), e.WithHeight(noteHeight).Panel(f.title, "", lines)...)
}

// ReadFile tries again, once it has asked for the encoding or the order of dates, if a user's file leaves either open.
func ReadFile[T any](label string, work func(table.Options) (T, error), then func(T) Effect) Effect {
	var options table.Options
	var attempt Effect
	// Made only when it is needed, since making a Select sets its value to the first option.
	askOrder := func(Env) Effect {
		return AskFor("Day or month first?", func() Effect { return All(Pop, attempt) },
			widget.Select("In this file, 03/04 could be either. Which is it?", &options.DateOrder,
				huh.NewOption("3 April: the day comes first", table.DayFirst),
				huh.NewOption("March 4: the month comes first", table.MonthFirst),
				huh.NewOption("Neither: the year comes first, as in 27-03-04", table.YearFirst)))
	}
	attempt = FreeKeys(label, func(t *Task) (Effect, error) {
		o := options
		o.Progress = t.Progress
		result, err := work(o)
		switch {
		case errors.Is(err, refuse.UnknownEncoding) && o.Encoding == "":
			return All(RecoverTop, WithEnv(func(Env) Effect { return askEncoding(&options.Encoding, attempt) })), nil
		case errors.Is(err, refuse.AmbiguousDate):
			return All(RecoverTop, WithEnv(askOrder)), nil
		}
		return finish(result, err, then), nil
	}, Itself)
	return attempt
}

// askEncoding offers the usual encodings by language, and takes any other by name.
func askEncoding(encoding *input.Encoding, retry Effect) Effect {
	const title = "This file is not UTF-8"
	name := "windows-1252"
	settle := func() Effect {
		*encoding = input.Encoding(strings.TrimSpace(name))
		return All(Pop, retry)
	}
	known := func(name string) error {
		return cmp.Or(Required(name), input.Encoding(strings.TrimSpace(name)).Validate())
	}
	choice := func(languages, name string) huh.Option[string] { return huh.NewOption(languages+" ("+name+")", name) }
	return AskFor(title, func() Effect {
		if name != "" {
			return settle()
		}
		return All(Pop, AskFor(title, settle, Field("Its encoding", "Such as koi8-r or iso-8859-2.", &name).Validate(known)))
	}, huh.NewSelect[string]().Title("Its encoding usually follows the language of the computer that saved it.").Options(
		choice("English, Western European", "windows-1252"), choice("The same, on an old Mac", "macintosh"),
		choice("Central European", "windows-1250"), choice("Cyrillic", "windows-1251"),
		choice("Greek", "windows-1253"), choice("Turkish", "windows-1254"),
		choice("Hebrew", "windows-1255"), choice("Arabic", "windows-1256"),
		choice("Japanese", "shift_jis"), choice("Korean", "euc-kr"),
		choice("Simplified Chinese", "gb18030"), choice("Traditional Chinese", "big5"),
		choice("It is UTF-8, but damaged", "utf-8"),
		huh.NewOption("Another: type its name", ""),
	).Value(&name))
}
