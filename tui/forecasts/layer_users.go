package forecasts

import (
	"io"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// leftInLayers lists the users that a withdrawal leaves for someone to delete.
type leftInLayers struct {
	page widget.Pager
	// list has a line for each user: the system, a tab, and the name.
	list string
}

func newLeftInLayers(erased forecasting.Erased) *leftInLayers {
	var list strings.Builder
	users := document.NewTable("User", "In the memory layer of")
	for _, held := range erased.LayerUsers {
		users.Row(held.User, held.System)
		list.WriteString(held.System + "\t" + held.User + "\n")
	}
	var d document.Document
	d.Say(document.Warning, "Their evidence is still in a memory layer: delete %s there yourself. "+
		"Tasks goes on listing them. Press s to save them.", words.Count(len(erased.LayerUsers), "user"))
	erased.LayerUsers = nil // The table has them.
	d.Add(users, document.Paragraph{Text: erased.Summary()})
	return &leftInLayers{page: widget.Pager{Document: d}, list: list.String()}
}

func (l *leftInLayers) Actions(shell.Env) []shell.Action {
	return slices.Concat([]shell.Action{
		shell.On("s", "save the list", l.save),
		shell.On("c", "copy it", shell.Always(shell.CopyText("the list", l.list))),
	}, shell.ScrollKeys(true, &l.page))
}

func (l *leftInLayers) save(shell.Env) shell.Effect {
	name := dialog.UnusedName("users-to-delete", ".txt")
	return shell.AskPath("Save the list", "File", "Delete it once those users are gone.", name, func(path string) shell.Effect {
		return shell.Write(func() error {
			return study.WriteNewFile(path, func(w io.Writer) error {
				_, err := io.WriteString(w, l.list)
				return err
			})
		}, shell.Pop, shell.Succeed("Saved %s.", path))
	})
}

func (l *leftInLayers) View(e shell.Env) []string {
	return l.page.Panel(e.Area, "The withdrawal is not finished")
}
