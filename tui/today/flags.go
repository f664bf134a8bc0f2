package today

import (
	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// flagChoice lists the automatic flags, to withdraw a false one.
type flagChoice struct{ shell.Picker[study.Flag] }

func chooseFlag(e shell.Env) shell.Effect {
	return shell.HoldKeys(e.Study.Flags, func(flags []study.Flag) shell.Effect {
		if len(flags) == 0 {
			return shell.Warn("There is no automatic flag to withdraw.")
		}
		list := &flagChoice{shell.Picker[study.Flag]{Items: flags, Verb: "withdraw it", Pick: askToWithdraw}}
		list.Text = func(f study.Flag) string { return f.Place() + "  " + f.Note }
		return shell.Push(list)
	})
}

func flagPanel(area widget.Area, flag study.Flag) []string {
	note := document.Text(document.Plain, safetext.Line(flag.Note))
	return area.WithHeight(min(area.Height, len(area.Inside().Render(note))+widget.PanelHeight)).Page(safetext.Line(flag.Place()), note)
}

func (f *flagChoice) View(e shell.Env) []string {
	shown := f.Shown()
	var detail []string
	if len(shown) > 0 {
		detail = flagPanel(e.WithHeight(e.Height/2), widget.Chosen(f.Cursor, shown))
	}
	above := e.WithHeight(e.Height - len(detail))
	rows := f.Cursor.Rows(above.Inside(), len(shown), func(i int) (string, document.Tone) { return safetext.Line(f.Text(shown[i])), document.Plain })
	return append(above.Panel(f.Titled("Which flag is false? The newest is first"), f.Cursor.Place(len(shown)), rows), detail...)
}

func askToWithdraw(e shell.Env, flag study.Flag) shell.Effect {
	var why string
	above := func(area widget.Area) []string { return widget.Fit(flagPanel(area, flag), area.Width, area.Height) }
	return shell.AskBelow(above, "Withdraw this flag", func() shell.Effect {
		return shell.Write(func() error {
			_, err := e.Study.WithdrawFlag(flag.Number, why)
			return err
		}, shell.Finished("Withdrawn. The report lists the flag with your reason."))
	}, shell.Needed("Why is it false?", "This is published, and cannot be taken back.", &why))
}
