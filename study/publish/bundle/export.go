package bundle

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/endpoint"
	"memaudit/study/publish"
	"memaudit/study/publish/render"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

// Options are the publisher's choices.
type Options struct {
	publish.Publication
	Pseudonyms bool
	// Withhold names evidence to leave out: "all", a cell, a file's name or its hash; or PrivateNotes.
	Withhold []string
	Why      string
	// Publish names, in the same way, private evidence and text to put in; or LoginNames.
	Publish []string
}

// Exported says what an export wrote.
type Exported struct {
	Path     string   `json:"path"`
	Edition  int      `json:"edition"`
	Changes  []string `json:"changes"`
	Warnings []string `json:"warnings"`
	// Screening is set by a proposal's Try, which writes nothing and leaves the rest empty.
	*Screening
}

// Summary is the result in a sentence.
func (e Exported) Summary() string {
	return fmt.Sprintf("Exported edition %d to %s. Open report.html there.", e.Edition, e.Path)
}

// Propose screens what would be published. Its commit writes the next edition into a new folder, whole or not at all,
// and only of a study that verifies.
func Propose(s *study.Study, path string, options Options) study.Proposal[Exported] {
	var progress study.Progress
	options.Summary = strings.TrimSpace(strings.ReplaceAll(options.Summary, "\r\n", "\n"))
	w := &writer{options: options}
	try := func(v *study.View) (Exported, error) {
		if err := cmp.Or(options.check(), study.CheckNewFolder(path)); err != nil {
			return Exported{}, err
		}
		screening, err := screen(v, options)
		w.screened, w.screenedAt = &screening, v.Head.Seq
		return Exported{Screening: w.screened}, err
	}
	commit := func() (Exported, error) {
		if err := options.check(); err != nil {
			return Exported{}, err
		}
		w = &writer{options: options, screened: w.screened, screenedAt: w.screenedAt}
		err := study.WriteNewFolder(path, func(temp string) error {
			w.path, w.sums = temp, checksums{}
			return w.export(s, progress)
		})
		if err != nil {
			return Exported{}, err
		}
		return Exported{Path: filepath.Clean(path), Edition: w.about.Number, Changes: w.about.Changes, Warnings: w.warnings()}, nil
	}
	return study.Proposal[Exported]{
		Try: func() (Exported, error) { return study.Query(s, try) }, Commit: commit,
		Ask:   func(e Exported) (string, document.Document) { return e.Question(), e.Document() },
		Watch: func(to study.Progress) { progress = to },
		Slow:  true, Informs: true,
	}
}

// checkScreened refuses if others have added a find since the screening.
func (w *writer) checkScreened(v *study.View) error {
	if w.screened == nil || v.Head.Seq == w.screenedAt {
		return nil
	}
	now, err := screen(v, w.options)
	if err == nil && !slices.Equal(now.Finds, w.screened.Finds) {
		err = refuse.Because("text that looks private was added while you looked").Of(refuse.Private).Hint("export again")
	}
	return err
}

func (w *writer) export(s *study.Study, progress study.Progress) error {
	var figures string
	err := inReplica(func(replica *storage.Replica) error {
		return s.ReadVerified(func(v *study.View, check *storage.Check) error {
			w.check = check
			defer func() { w.check = nil }() // It holds a hash for every row.
			return w.writeRows(v, replica, progress.Part(0, 0.4))
		})
	}, func(replica *study.View) (err error) {
		figures, err = w.render(replica, progress.Part(0.4, 1))
		return err
	})
	if err != nil {
		return err
	}
	if err := w.logEdition(s, figures); err != nil {
		return err
	}
	if err := s.Read(w.writeTail); err != nil {
		return err
	}
	return w.write(checksumFile, func(out io.Writer) error {
		_, err := io.WriteString(out, w.sums.String())
		return err
	})
}

// longestSummary, in characters, keeps the study's own findings in sight.
const longestSummary = 2000

func (o Options) check() error {
	if !utf8.ValidString(o.Summary) {
		return refuse.Because("the summary is not UTF-8 text").Hint("save it as UTF-8, or type it again")
	}
	if length := utf8.RuneCountInString(o.Summary); length > longestSummary {
		return refuse.Because("the summary has %d characters", length).Hint("shorten it to %d", longestSummary)
	}
	if len(o.Withhold) > 0 && o.Why == "" {
		return refuse.Because("withheld evidence needs a reason").
			Of(refuse.NeedsReason).Hint("give it with --why TEXT; the report quotes it")
	}
	if o.URL != "" && !endpoint.IsWebAddress(o.URL) {
		return refuse.Because("that is no web address, or it has a password in it").
			Hint("give the address at which the folder will stand, such as https://example.org/audit")
	}
	return nil
}

func (w *writer) warnings() []string {
	warnings := []string{}
	if w.inReview > 0 {
		warnings = append(warnings,
			"the review is not finished: keep this bundle from the reviewers, since it names each response's product")
	}
	stillWithheld := func(hash string) bool {
		return slices.ContainsFunc(w.about.Withheld, func(file publish.Withheld) bool { return file.SHA256 == hash })
	}
	if w.before.Pseudonyms && !w.options.Pseudonyms || len(slices.DeleteFunc(w.before.Withhold, stillWithheld)) > 0 {
		warnings = append(warnings, "this edition shows names or evidence that the one before hid")
	}
	if named := w.namedInNotes(); len(named) > 0 {
		warnings = append(warnings,
			"pseudonyms do not reach what people typed, and the summary, notes or reasons name "+words.List(named)+
				"; see marks.csv and the logs in report.html, and ask them before you publish")
	}
	var lacks []string
	if w.options.Licence == "" {
		lacks = append(lacks, "a licence")
	}
	if w.options.URL == "" {
		lacks = append(lacks, "its public address")
	}
	if len(lacks) > 0 {
		warnings = append(warnings, "to publish it, give "+strings.Join(lacks, " and ")+", for readers and search engines")
	}
	return warnings
}

// render writes the reports. It must never be given the study itself.
func (w *writer) render(replica *study.View, progress study.Progress) (figures string, err error) {
	all, err := w.results(replica, nil, progress.Part(0, 0.3))
	if err != nil {
		return "", err
	}
	figures, all.Edition.Changes, err = changesSince(replica, all)
	if err != nil {
		return "", err
	}
	w.about.Edition = *all.Edition
	files, err := renderedFiles(replica, all)
	if err != nil {
		return "", err
	}
	for _, file := range files {
		w.rendered = append(w.rendered, file.Name)
	}
	return figures, cmp.Or(
		eachFile(files, func(_ int, file render.File) error { return w.write(file.Name, file.Write) }),
		w.write(editionFile, func(out io.Writer) error { return safetext.WriteJSON(out, w.about) }),
		w.write(peopleFile, func(out io.Writer) error { return safetext.WriteJSON(out, w.people) }))
}

func (w *writer) logEdition(s *study.Study, figures string) error {
	files := checksums{}
	for _, name := range append(w.rendered, editionFile, peopleFile) {
		files[name] = w.sums[name]
	}
	return s.Do(func(op *study.Op) error {
		editions, errEditions := storage.Count[storage.Edition](op.Reader)
		withdrawals, errWithdrawals := storage.Count[storage.Withdrawal](op.Reader, storage.After(w.lastOp))
		if err := cmp.Or(errEditions, errWithdrawals); err != nil {
			return err
		}
		if editions >= w.about.Number || withdrawals > 0 {
			return refuse.Because("another export or a withdrawal came between").Hint("export again")
		}
		op.BackUpAfter()
		op.Log("export", fmt.Sprintf("edition %d", w.about.Number))
		w.editionOp = op.Tx.Op()
		return op.Tx.Add(&storage.Edition{
			Number:     w.about.Number,
			ThroughSeq: w.about.Entries,
			ThroughOp:  w.lastOp,
			Figures:    figures,
			Files:      files.String(),
		})
	})
}
