package tui

import (
	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/today"
)

// offerRestore finds the way back from a damaged or missing study, and takes it on a yes.
func (w *welcome) offerRestore(path string) effect {
	return freeKeysWithBar("Checking the backups", func(progress study.Progress) (study.Restoration, error) {
		return study.FindRestoration(path, progress)
	}, func(found study.Restoration) effect {
		restore := func() (effect, error) {
			done, err := found.Apply(w.as)
			if err != nil {
				return nil, err
			}
			s, err := openSession(path, w.as)
			return all(enterStudy(s), display("Restored", document.Text(document.Plain, done.Summary()))), err
		}
		return all(closeForms, confirm("Restore from a backup", found.Document(), "restore", holdKeys(restore, itself)))
	})
}

// leaveToRestore closes the study, since its file is about to be moved.
func leaveToRestore(m *model) tea.Cmd {
	pane := &welcome{as: m.study.Actor(), damaged: m.study.Path()}
	err := m.close()
	m.study, m.status, m.screens = nil, today.Status{}, []screen{{welcomeScreen, pane}}
	if err != nil {
		return tea.Batch(m.show(0), m.apply(complain(err)))
	}
	return m.show(0)
}
