package bundle

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/publish"
	"memaudit/study/refuse"
)

// The choices that name no one run, cell or file.
const (
	// Everything is all evidence and, to publish, all the audit's private text too.
	Everything = "all"
	// LoginNames publishes every operator under the name that the study has.
	LoginNames = "names"
	// PrivateNotes withholds each note that holds what looks like a key, a password or an e-mail address.
	PrivateNotes = "notes"
)

// evidence is the study's files, each once, as the publisher's choices sort them.
type evidence struct{ leaving, withheld []storage.Attachment }

func sortEvidence(v *study.View, o Options) (sorted evidence, err error) {
	files, err := storage.All[storage.Attachment](v.Reader)
	if err := cmp.Or(err, o.checkChoices(v, files)); err != nil {
		return sorted, err
	}
	withheld, done := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		withheld[file.SHA256] = withheld[file.SHA256] || anyNames(o.Withhold, file)
	}
	for _, file := range files {
		if done[file.SHA256] || audit.IsPrivate(file) && !anyNames(o.Publish, file) {
			continue
		}
		done[file.SHA256] = true
		if withheld[file.SHA256] {
			sorted.withheld = append(sorted.withheld, file)
		} else {
			sorted.leaving = append(sorted.leaving, file)
		}
	}
	return sorted, nil
}

func (o Options) checkChoices(v *study.View, files []storage.Attachment) error {
	for i, wanted := range slices.Concat(o.Withhold, o.Publish) {
		if wanted == Everything || slices.ContainsFunc(files, func(file storage.Attachment) bool { return names(wanted, file) }) {
			continue
		}
		if i < len(o.Withhold) && wanted == PrivateNotes || i >= len(o.Withhold) && (wanted == LoginNames || isRunOrCell(v, wanted)) {
			continue
		}
		return refuse.Because("no evidence file matches %q", wanted).Of(refuse.CommandLine).
			Hint("give all, a run, a cell, a file's name or its SHA-256; `memaudit show CELL` lists a cell's files")
	}
	return nil
}

func isRunOrCell(v *study.View, id string) bool {
	if run, err := v.Run(id); err == nil {
		return run.ID == id
	}
	place, err := v.Place(id)
	return err == nil && place.Run.CellID(place.Step) == id
}

func anyNames(choices []string, file storage.Attachment) bool {
	return slices.ContainsFunc(choices, func(wanted string) bool { return names(wanted, file) })
}

func names(wanted string, file storage.Attachment) bool {
	const shortestPrefix = 8
	return wanted == Everything || wanted == file.Run || wanted == file.Run+"/"+file.Item || wanted == file.Name ||
		len(wanted) >= shortestPrefix && strings.HasPrefix(file.SHA256, strings.ToLower(wanted))
}

// publishes reports whether the coordinator chose to publish what is private in a row. Only the audit's rows can be
// chosen: a participant's are not the coordinator's to give.
func (o Options) publishes(row storage.RawRow) bool {
	return row.Value("run") != nil && anyNames(o.Publish, storage.Attachment{
		Run: textOf(row, "run"), Item: textOf(row, "item"), Name: textOf(row, "name"), SHA256: textOf(row, "sha256"),
	})
}

func (w *writer) writeEvidence(v *study.View) error {
	files, err := sortEvidence(v, w.options)
	for _, file := range files.withheld {
		w.about.Withheld = append(w.about.Withheld, publish.Withheld{SHA256: file.SHA256, Size: file.Size, Why: w.options.Why})
	}
	for _, file := range files.leaving {
		if audit.IsPrivate(file) {
			w.about.Published = append(w.about.Published, file.SHA256)
		}
		err = cmp.Or(err, w.write(evidenceFolder+file.SHA256, func(out io.Writer) error { return v.CopyEvidence(out, file.SHA256) }))
	}
	return err
}
