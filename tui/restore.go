package tui

import (
	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/restore"
	"memaudit/study/text/document"
	"memaudit/study/today"
)

// offerRestore finds the way back from a damaged or missing study, and takes it on a yes.
func (w *welcome) offerRestore(path string) effect {
	return freeKeysWithBar("Checking the backups", func(progress study.Progress) (restore.Restoration, error) {
		return restore.Find(path, progress)
	}, func(found restore.Restoration) effect {
		return all(closeForms, propose("Restore from a backup", "restore", found.Propose(w.as), func(done restore.Restoration) effect {
			return holdKeys(func() (session, error) { return openSession(path, w.as) }, func(s session) effect {
				return all(enterStudy(s), display("Restored", document.Text(document.Plain, done.Summary())))
			})
		}))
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
