package tui

import (
	"cmp"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit/review/packet"
	"memaudit/study/demo"
	"memaudit/study/plan"
	"memaudit/study/publish/sequel"
	"memaudit/study/restore"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/dialog"
	"memaudit/tui/forecasts"
	planscreen "memaudit/tui/plan"
	"memaudit/tui/results"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// welcome is the screen without a study.
type welcome struct {
	as string
	// gone are the studies of which only backups are left.
	studies, gone []string
	// damaged, if set, is a study to offer a restore for at once.
	damaged string
	cursor  widget.Cursor
}

type opening struct {
	text string
	run  func(shell.Env) shell.Effect
}

func (w *welcome) Refresh(shell.Env) shell.Effect {
	type listing struct{ studies, gone []string }
	return shell.HoldKeys(func() (listing, error) {
		return listing{append(study.InFolder("."), packet.InFolder(".")...), study.GoneFrom(".")}, nil
	}, func(found listing) shell.Effect {
		w.studies, w.gone = found.studies, found.gone
		if path := w.damaged; path != "" {
			w.damaged = ""
			return w.offerRestore(path)
		}
		return nil
	})
}

func (w *welcome) choices() (choices []opening) {
	for _, path := range w.gone {
		choices = append(choices,
			opening{"Restore " + safetext.Line(path) + ", which is gone, from its backups",
				func(shell.Env) shell.Effect { return w.offerRestore(path) }})
	}
	for _, path := range w.studies {
		choices = append(choices, opening{"Open " + safetext.Line(path), func(shell.Env) shell.Effect { return w.open(path) }})
	}
	return append(choices,
		opening{"New study        audit what products recall, step by step", func(shell.Env) shell.Effect { return w.create(planscreen.GuideAudit) }},
		opening{"Demo             look around a simulated study in mid-course", w.demo},
		opening{"New forecasts    a study that seals forecasts about real people",
			func(shell.Env) shell.Effect { return w.create(planscreen.GuideForecasting) }},
		opening{"Next study       run an earlier study again, with fresh personas", w.next},
		opening{"Compare          see what changed between two studies", results.CompareTwo},
		opening{"Board            several teams' published forecasts, side by side", forecasts.Board},
		opening{"Score forecasts  two files that you already have, with no study", forecasts.ScoreFiles},
		opening{"Check a bundle   results that someone has published", func(shell.Env) shell.Effect { return dialog.VerifyBundle("") }},
		opening{"Open a file      a study, or a reviewer's packet, in another folder", func(shell.Env) shell.Effect {
			return shell.AskPath("Open", "File", "Type its path, or drop the file on this window.", "", w.open)
		}},
	)
}

func (w *welcome) open(path string) shell.Effect {
	return shell.HoldKeys(func() (shell.Effect, error) {
		s, err := openSession(path, w.as)
		if restore.Needed(path, err) {
			return w.offerRestore(path), nil
		}
		return shell.EnterSession(s), err
	}, shell.Itself)
}

func (w *welcome) demo(shell.Env) shell.Effect {
	return shell.FreeKeys("Building the demo", func(*shell.Task) (string, error) { return demo.DefaultPath, demo.Ensure() }, w.open)
}

func (w *welcome) create(writePlan func(shell.Env) shell.Effect) shell.Effect {
	var title, path, sponsor string
	var rehearsal bool
	fileName := func() string {
		name := cmp.Or(widget.CleanPath(path), plan.IDFrom(title), "audit")
		return strings.TrimSuffix(name, study.Extension) + study.Extension
	}
	return shell.AskFor("New study", func() shell.Effect {
		path := fileName()
		return shell.HoldKeys(func() (shell.Session, error) {
			options := study.Options{Plan: plan.NewDraft(strings.TrimSpace(title)), Actor: w.as, Rehearsal: rehearsal}
			options.Plan.Sponsor = strings.TrimSpace(sponsor)
			return w.createAndOpen(path, options)
		}, func(s shell.Session) shell.Effect {
			return shell.All(shell.EnterSession(s), shell.Succeed("Created %s.", path), shell.WithEnv(writePlan))
		})
	},
		shell.Needed("Title", "It heads the report.", &title),
		widget.Either("Kind", &rehearsal, "Live: the real thing, in real time", "Rehearsal: practice, with a clock that you can advance").
			Description("This cannot be changed later."),
		shell.Field("File name", "Leave it empty to name the file after the title, in this folder.", &path),
		shell.Field("Sponsor", "Who pays for the study. Write none if nobody does.", &sponsor),
		shell.Field("Your name", "The ledger and the report say who recorded what.", &w.as).Placeholder(study.LoginName()))
}

func (w *welcome) createAndOpen(path string, options study.Options) (shell.Session, error) {
	if err := study.Create(path, options); err != nil {
		return shell.Session{}, err
	}
	s, err := openSession(path, w.as)
	if err == nil {
		_ = s.Study.RememberActor() // If it fails, the title bar still says who acts.
	}
	return s, err
}

// next starts a study from an earlier one.
func (w *welcome) next(shell.Env) shell.Effect {
	var earlier, name string
	var samePersonas, rehearsal bool
	return shell.AskFor("Next study", func() shell.Effect {
		path := strings.TrimSuffix(widget.CleanPath(name), study.Extension) + study.Extension
		return shell.FreeKeys("Verifying", func(t *shell.Task) (sequel.Draft, error) {
			return sequel.From(widget.CleanPath(earlier), samePersonas, t.Progress)
		}, func(draft sequel.Draft) shell.Effect {
			w.as = cmp.Or(strings.TrimSpace(w.as), draft.Actor)
			options := study.Options{Plan: draft.Plan, Actor: w.as, Rehearsal: rehearsal}
			return shell.HoldKeys(func() (shell.Session, error) { return w.createAndOpen(path, options) }, func(s shell.Session) shell.Effect {
				return shell.All(shell.EnterSession(s), shell.GoTo(shell.PlanScreen), shell.WithEnv(func(e shell.Env) shell.Effect {
					return shell.Display("Created "+path, draft.Document(), planscreen.AccountKeys(e)...)
				}))
			})
		})
	},
		shell.PathField("The earlier study", results.StudyOrBundle, &earlier),
		shell.Needed("The new study's file", "Such as summer.study.", &name),
		widget.Either("Personas", &samePersonas, "Fresh: nobody has seen their answers", "The same: compare answer by answer"),
		widget.Either("Kind", &rehearsal, "Live: the real thing, in real time", "Rehearsal: practice, with a clock that you can advance"),
		shell.Field("Your name", "The report says who recorded what. If empty: as last time, or "+study.LoginName()+".", &w.as))
}

func (w *welcome) Actions(shell.Env) []shell.Action {
	choices := w.choices()
	return append([]shell.Action{shell.On("enter", "go", widget.Chosen(w.cursor, choices).run)}, shell.ListKeys(&w.cursor, len(choices), nil)...)
}

func (w *welcome) View(e shell.Env) []string {
	inside, choices := e.Inside(), w.choices()
	intro := inside.Render(document.Document{
		document.Paragraph{Text: "Does that AI really remember you?", Tone: document.Strong},
		document.Paragraph{Text: "Tell each product the same made-up life, ask about it after 7, 14 and 30 days, and have two " +
			"reviewers mark the answers blind. Everything is kept in one file that anyone can verify."},
	})
	lines := slices.Concat([]string{""}, intro, []string{""})
	return e.Panel("Welcome", "", append(lines, w.cursor.Rows(inside.WithHeight(inside.Height-len(lines)), len(choices),
		func(i int) (string, document.Tone) { return choices[i].text, document.Plain })...))
}

// offerRestore finds the way back from a damaged or missing study, and takes it on a yes.
func (w *welcome) offerRestore(path string) shell.Effect {
	return shell.FreeKeys("Checking the backups", func(t *shell.Task) (restore.Restoration, error) {
		return restore.Find(path, t.Progress)
	}, func(found restore.Restoration) shell.Effect {
		return shell.All(shell.CloseForms, shell.Propose("Restore from a backup", "restore", found.Propose(w.as),
			func(done restore.Restoration) shell.Effect {
				return shell.HoldKeys(func() (shell.Session, error) { return openSession(path, w.as) }, func(s shell.Session) shell.Effect {
					return shell.All(shell.EnterSession(s), shell.Display("Restored", document.Text(document.Plain, done.Summary())))
				})
			}))
	})
}

// leaveToRestore closes the study, since its file is about to be moved.
func leaveToRestore(e shell.Env) shell.Effect {
	return shell.EnterSession(welcomeSession(e.Study.Actor(), e.Study.Path()))
}
