package widget

import (
	"image/color"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/progress"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/text/document"
)

// Theme names styles for their meaning. Nothing depends on colour alone.
type Theme struct {
	dark                          bool
	tones                         map[document.Tone]lipgloss.Style
	Logo, Badge, Border, Selected lipgloss.Style
}

func NewTheme(dark bool) *Theme {
	pick := lipgloss.LightDark(dark)
	colour := func(light, dark string) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(pick(lipgloss.Color(light), lipgloss.Color(dark)))
	}
	accent, warning := colour("#5a3fc0", "#b4a0ff"), colour("#8a5a00", "#f2c062")
	onColour := colour("#ffffff", "#1a1a24").Bold(true)
	return &Theme{
		dark: dark,
		tones: map[document.Tone]lipgloss.Style{
			document.Faint:   colour("#62667a", "#9094a8"),
			document.Strong:  lipgloss.NewStyle().Bold(true),
			document.Accent:  accent,
			document.Good:    colour("#136f3a", "#72d69a"),
			document.Warning: warning,
			document.Bad:     colour("#b3261e", "#ff8a80"),
		},
		Logo:  onColour.Background(accent.GetForeground()),
		Badge: onColour.Background(warning.GetForeground()),

		Border:   colour("#b4b7c6", "#4c5064"),
		Selected: accent.Bold(true),
	}
}

func (t *Theme) Paint(tone document.Tone, text string) string {
	if tone == document.Plain || text == "" {
		return text
	}
	return t.tones[tone].Render(text)
}

// Tabs marks the active name with brackets, which survive NO_COLOR.
func (t *Theme) Tabs(names []string, active int) string {
	var line strings.Builder
	for i, name := range names {
		if i == active {
			line.WriteString(" " + t.Selected.Render("["+name+"]"))
		} else {
			line.WriteString("  " + t.Paint(document.Faint, name) + " ")
		}
	}
	return line.String()
}

// Form is the theme as huh takes it.
func (t *Theme) Form() huh.Theme {
	return huh.ThemeFunc(func(bool) *huh.Styles {
		s := huh.ThemeBase(t.dark)
		colour := func(tone document.Tone) color.Color { return t.tones[tone].GetForeground() }
		accent, faint, bad := colour(document.Accent), colour(document.Faint), colour(document.Bad)
		f := &s.Focused
		f.Base = f.Base.BorderForeground(accent)
		f.Title, f.NoteTitle = t.Selected, t.Selected
		f.Description = f.Description.Foreground(faint)
		f.ErrorIndicator, f.ErrorMessage = f.ErrorIndicator.Foreground(bad), f.ErrorMessage.Foreground(bad)
		f.SelectSelector, f.MultiSelectSelector = f.SelectSelector.Foreground(accent), f.MultiSelectSelector.Foreground(accent)
		f.SelectedOption = f.SelectedOption.Foreground(accent)
		f.SelectedPrefix = f.SelectedPrefix.SetString("[x] ").Foreground(accent)
		f.TextInput.Prompt, f.TextInput.Placeholder = f.TextInput.Prompt.Foreground(accent), f.TextInput.Placeholder.Foreground(faint)
		s.Blurred = *f
		s.Blurred.Base = f.Base.BorderStyle(lipgloss.HiddenBorder())
		s.Blurred.Title = lipgloss.NewStyle().Bold(true)
		s.Blurred.MultiSelectSelector = lipgloss.NewStyle().SetString("  ")
		s.Blurred.TextInput.Prompt = f.TextInput.Prompt.Foreground(faint)
		s.Group.Title, s.Group.Description = s.Blurred.Title, f.Description
		return s
	})
}

// Bar draws progress.
func (t *Theme) Bar(share float64, width int) string {
	bar := progress.New(progress.WithFillCharacters('▆', '▁'), progress.WithoutPercentage(), progress.WithWidth(width))
	bar.FullColor, bar.EmptyColor = t.tones[document.Accent].GetForeground(), t.tones[document.Faint].GetForeground()
	return bar.ViewAs(share)
}

// Footer lists the pinned keys at the right, and as many of the others as fit.
func (t *Theme) Footer(keys, pinned []key.Binding, width int) string {
	line := help.Model{ShortSeparator: "  ", Styles: help.Styles{ShortKey: t.Selected, ShortDesc: t.tones[document.Faint]}}
	right := " " + line.ShortHelpView(pinned) + " "
	line.SetWidth(width - 1 - ansi.StringWidth(right))
	return Spread(" "+line.ShortHelpView(keys), right, width)
}

var commandStyles = map[document.Tone]lipgloss.Style{
	document.Faint:   lipgloss.NewStyle().Faint(true),
	document.Strong:  lipgloss.NewStyle().Bold(true),
	document.Accent:  lipgloss.NewStyle().Foreground(lipgloss.Magenta),
	document.Good:    lipgloss.NewStyle().Foreground(lipgloss.Green),
	document.Warning: lipgloss.NewStyle().Foreground(lipgloss.Yellow),
	document.Bad:     lipgloss.NewStyle().Foreground(lipgloss.Red),
}

// CommandPainter styles a command's output in the terminal's own sixteen
// colours, which suit its background without asking for it.
var CommandPainter document.Painter = (&Theme{tones: commandStyles}).Paint
