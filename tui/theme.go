package tui

import (
	"strings"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"memaudit/study/text/document"
)

// theme names styles for their meaning. Nothing depends on colour alone.
type theme struct {
	dark                     bool
	tones                    map[document.Tone]lipgloss.Style
	logo, badge, key, border lipgloss.Style
	selected, activeTab      lipgloss.Style
}

func newTheme(dark bool) *theme {
	pick := lipgloss.LightDark(dark)
	colour := func(light, dark string) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(pick(lipgloss.Color(light), lipgloss.Color(dark)))
	}
	accent, warning := colour("#5a3fc0", "#b4a0ff"), colour("#8a5a00", "#f2c062")
	onColour := colour("#ffffff", "#1a1a24").Bold(true)
	return &theme{
		dark: dark,
		tones: map[document.Tone]lipgloss.Style{
			document.Faint:   colour("#62667a", "#9094a8"),
			document.Strong:  lipgloss.NewStyle().Bold(true),
			document.Accent:  accent,
			document.Good:    colour("#136f3a", "#72d69a"),
			document.Warning: warning,
			document.Bad:     colour("#b3261e", "#ff8a80"),
		},
		logo:      onColour.Background(accent.GetForeground()),
		badge:     onColour.Background(warning.GetForeground()),
		key:       accent.Bold(true),
		border:    colour("#b4b7c6", "#4c5064"),
		selected:  accent.Bold(true),
		activeTab: accent.Bold(true),
	}
}

func (t *theme) paint(tone document.Tone, text string) string {
	if tone == document.Plain || text == "" {
		return text
	}
	return t.tones[tone].Render(text)
}

// tabs marks the active name with brackets, which survive NO_COLOR.
func (t *theme) tabs(names []string, active int) string {
	var line strings.Builder
	for i, name := range names {
		if i == active {
			line.WriteString(" " + t.activeTab.Render("["+name+"]"))
		} else {
			line.WriteString("  " + t.paint(document.Faint, name) + " ")
		}
	}
	return line.String()
}

func (t *theme) form() huh.Theme {
	return huh.ThemeFunc(func(bool) *huh.Styles {
		s := huh.ThemeBase(t.dark)
		accent, faint, bad := t.tones[document.Accent].GetForeground(), t.tones[document.Faint].GetForeground(), t.tones[document.Bad].GetForeground()
		f := &s.Focused
		f.Base = f.Base.BorderForeground(accent)
		f.Title, f.NoteTitle = t.selected, t.selected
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

// CommandPainter styles a command's output in the terminal's own sixteen
// colours, which suit its background without asking for it.
func CommandPainter(tone document.Tone, text string) string {
	style := lipgloss.NewStyle()
	switch tone {
	case document.Plain:
		return text
	case document.Faint:
		style = style.Faint(true)
	case document.Strong:
		style = style.Bold(true)
	case document.Accent:
		style = style.Foreground(lipgloss.Magenta)
	case document.Good:
		style = style.Foreground(lipgloss.Green)
	case document.Warning:
		style = style.Foreground(lipgloss.Yellow)
	case document.Bad:
		style = style.Foreground(lipgloss.Red)
	}
	return style.Render(text)
}
