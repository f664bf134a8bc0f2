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
	run  func(env) effect
}

func (w *welcome) refresh(env) effect {
	type listing struct{ studies, gone []string }
	return holdKeys(func() (listing, error) {
		return listing{append(study.InFolder("."), packet.InFolder(".")...), study.GoneFrom(".")}, nil
	}, func(found listing) effect {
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
				func(env) effect { return w.offerRestore(path) }})
	}
	for _, path := range w.studies {
		choices = append(choices, opening{"Open " + safetext.Line(path), func(env) effect { return w.open(path) }})
	}
	return append(choices,
		opening{"New study        audit what products recall, step by step", func(env) effect { return w.create(guideAudit) }},
		opening{"Demo             look around a simulated study in mid-course", w.demo},
		opening{"New forecasts    a study that seals forecasts about real people", func(env) effect { return w.create(guideForecasting) }},
		opening{"Next study       run an earlier study again, with fresh personas", w.next},
		opening{"Compare          see what changed between two studies", compareTwo},
		opening{"Score forecasts  two files that you already have, with no study", scoreFiles},
		opening{"Check a bundle   results that someone has published", func(env) effect { return verifyBundle("") }},
		opening{"Open a file      a study, or a reviewer's packet, in another folder", func(env) effect {
			return askPath("Open", "File", "Type its path, or drop the file on this window.", "", w.open)
		}},
	)
}

func (w *welcome) open(path string) effect {
	return holdKeys(func() (effect, error) {
		s, err := openSession(path, w.as)
		if restore.Needed(path, err) {
			return w.offerRestore(path), nil
		}
		return enterStudy(s), err
	}, itself)
}

func (w *welcome) demo(env) effect {
	return freeKeysWithBar("Building the demo", func(study.Progress) (string, error) { return demo.DefaultPath, demo.Ensure() }, w.open)
}

func (w *welcome) create(writePlan func(env) effect) effect {
	var title, path, sponsor string
	var rehearsal bool
	fileName := func() string {
		name := cmp.Or(widget.CleanPath(path), plan.IDFrom(title), "audit")
		return strings.TrimSuffix(name, study.Extension) + study.Extension
	}
	return askFor("New study", func() effect {
		path := fileName()
		return holdKeys(func() (session, error) {
			options := study.Options{Plan: plan.NewDraft(strings.TrimSpace(title)), Actor: w.as, Rehearsal: rehearsal}
			options.Plan.Sponsor = strings.TrimSpace(sponsor)
			return w.createAndOpen(path, options)
		}, func(s session) effect {
			return all(enterStudy(s), succeed("Created %s.", path), withEnv(writePlan))
		})
	},
		needed("Title", "It heads the report.", &title),
		widget.Either("Kind", &rehearsal, "Live: the real thing, in real time", "Rehearsal: practice, with a clock that you can advance").
			Description("This cannot be changed later."),
		field("File name", "Leave it empty to name the file after the title, in this folder.", &path),
		field("Sponsor", "Who pays for the study. Write none if nobody does.", &sponsor),
		field("Your name", "The ledger and the report say who recorded what.", &w.as).Placeholder(study.LoginName()))
}

func (w *welcome) createAndOpen(path string, options study.Options) (session, error) {
	if err := study.Create(path, options); err != nil {
		return session{}, err
	}
	s, err := openSession(path, w.as)
	if err == nil {
		_ = s.study.RememberActor() // If it fails, the title bar still says who acts.
	}
	return s, err
}

// next starts a study from an earlier one.
func (w *welcome) next(env) effect {
	var earlier, name string
	var samePersonas, rehearsal bool
	return askFor("Next study", func() effect {
		path := strings.TrimSuffix(widget.CleanPath(name), study.Extension) + study.Extension
		return freeKeysWithBar("Verifying", func(progress study.Progress) (sequel.Draft, error) {
			return sequel.From(widget.CleanPath(earlier), samePersonas, progress)
		}, func(draft sequel.Draft) effect {
			options := study.Options{Plan: draft.Plan, Actor: w.as, Rehearsal: rehearsal}
			return holdKeys(func() (session, error) { return w.createAndOpen(path, options) }, func(s session) effect {
				return all(enterStudy(s), goTo(planScreen), withEnv(func(e env) effect {
					return display("Created "+path, draft.Document(), accountKeys(e)...)
				}))
			})
		})
	},
		pathField("The earlier study", studyOrBundle, &earlier),
		needed("The new study's file", "Such as summer.study.", &name),
		widget.Either("Personas", &samePersonas, "Fresh: nobody has seen their answers", "The same: compare answer by answer"),
		widget.Either("Kind", &rehearsal, "Live: the real thing, in real time", "Rehearsal: practice, with a clock that you can advance"))
}

func (w *welcome) actions(env) []action {
	choices := w.choices()
	return append([]action{on("enter", "go", widget.Chosen(w.cursor, choices).run)}, listKeys(&w.cursor, len(choices), nil)...)
}

func (w *welcome) view(e env) []string {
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
