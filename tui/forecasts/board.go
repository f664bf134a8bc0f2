package forecasts

import (
	"slices"

	"memaudit/study/publish/board"
	"memaudit/study/publish/bundle"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
)

// Board sets several teams' bundles side by side.
func Board(shell.Env) shell.Effect { return addToBoard(nil, nil) }

// addToBoard asks for more bundles. leave closes the board that the new one replaces.
func addToBoard(paths []string, leave shell.Effect) shell.Effect {
	const about = "One team's bundle, or a folder that holds several. You can add more afterwards."
	return shell.AskPath("A board across teams", "Folder", about, "", func(folder string) shell.Effect {
		return shell.FreeKeys("Verifying", func(t *shell.Task) (shell.Effect, error) {
			found, others := bundle.Within(folder)
			paths := slices.Concat(paths, found)
			b, err := board.Of(paths, t.Progress)
			if err != nil {
				return nil, err
			}
			d := b.Document()
			if len(others) > 0 {
				d = append(document.Text(document.Warning, "Passed over, as no bundle: "+words.List(others)+"."), d...)
			}
			add := shell.On("a", "add a bundle", shell.Always(addToBoard(paths, shell.CloseDialogs)))
			return shell.All(shell.CloseForms, leave, shell.Display("Board", d, saveBoard(b), add)), nil
		}, shell.Itself)
	})
}

func saveBoard(b *board.Board) shell.Action {
	return shell.On("x", "save as a page", func(shell.Env) shell.Effect {
		return shell.AskPath("Save the board", "File", "A page for any browser.", "board.html", func(path string) shell.Effect {
			return shell.Write(func() error { return b.SavePage(path) }, shell.CloseForms, shell.Succeed("Wrote %s.", path))
		})
	})
}
