package bundle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/publish"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// verifier gathers every finding about one bundle.
type verifier struct {
	*reader
	found Checked
	// all are the results that the rows give, once those are known.
	all *publish.Results
	// actual holds the hash of every file in the folder.
	actual checksums
}

func (v *verifier) report(place, format string, args ...any) {
	v.found.Findings = append(v.found.Findings, study.Finding{Place: place, Problem: fmt.Sprintf(format, args...)})
}

func (v *verifier) note(format string, args ...any) {
	v.found.Notes = append(v.found.Notes, fmt.Sprintf(format, args...))
}

// Verify checks a bundle with no study file. roots, in PEM, are the timestamp
// authorities to trust; with none, the bundle's own are used, and a note says so.
func Verify(path string, roots []byte, progress study.Progress) (Checked, error) {
	return verifyThen(path, roots, progress, func(Opened) error { return nil })
}

// verifyThen hands use the replica, if the bundle has no finding.
func verifyThen(path string, roots []byte, progress study.Progress, use func(Opened) error) (Checked, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return Checked{}, refuse.Unreadable(path, err)
	}
	defer func() { _ = root.Close() }()
	if err := CheckFolder(path); err != nil {
		return Checked{}, err
	}
	v := &verifier{reader: newReader(root), actual: checksums{}}
	described := v.readJSON(editionFile, &v.about)
	if v.about.Format > storage.Format() || v.about.Rendering > rendering {
		return Checked{}, refuse.Because("%s was written by a newer memaudit, and cannot be checked by this one", path).Of(refuse.NewerBundle).
			Hint("get version %s or later", cmp.Or(v.about.Version, "(not named)"))
	}
	described = described && v.readJSON(peopleFile, &v.people)
	if described {
		v.checkDescription()
	}
	// The files are hashed while the rows load, and nothing else is reported meanwhile.
	awaitFiles := sync.OnceFunc(v.checkFiles)
	go awaitFiles()
	if described {
		err = v.withReplica(progress.Part(0.1, 0.7), func(replica *study.View) error {
			awaitFiles()
			v.found.Findings = append(v.found.Findings, v.finished...)
			v.checkEdition()
			if err := v.checkContent(replica, roots, progress.Part(0.7, 1)); err != nil {
				v.report("ledger/rows", "the figures cannot be recomputed from them: %v", err)
			}
			if len(v.found.Findings) > 0 {
				return nil
			}
			return use(Opened{View: replica, Bundle: true, Pseudonyms: v.about.Pseudonyms, Results: v.all, Earlier: v.about.Rendering != rendering})
		})
	}
	awaitFiles()
	if errors.Is(err, refuse.Damaged) {
		v.found.Findings = append(v.found.Findings, v.finished...)
		v.report("ledger/rows", "they cannot be read as a study")
	} else if err != nil {
		return Checked{}, err
	}
	v.found.Entries, v.found.Rows, v.found.Head, v.found.Bundle = v.head.Seq, v.rows, v.head.Hash, path
	v.found.Verification = v.found.Conclude("do not rely on this copy; ask its publisher for the original, and show them these findings")
	v.found.PagesChecked = new(v.all != nil && v.about.Rendering == rendering)
	if v.found.OK && !*v.found.PagesChecked {
		v.found.Today = conclusionsOf(v.all)
	}
	return v.found, nil
}

func (v *verifier) readFile(name string) ([]byte, error) {
	file, err := openFile(v.root, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, 16*longestLine))
}

func (v *verifier) readJSON(name string, into any) bool {
	data, err := v.readFile(name)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		v.report(name, "it cannot be read: %v", err)
	}
	return err == nil
}

// litter is what file managers leave in any folder that they show.
var litter = []string{".DS_Store", "Thumbs.db", "desktop.ini"}

func (v *verifier) checkFiles() {
	err := fs.WalkDir(v.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name == ".git" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && name != checksumFile && !slices.Contains(litter, entry.Name()) {
			v.actual[name], err = hashFile(v.root, name)
		}
		if err != nil {
			v.report(name, "it cannot be read: %v", err)
		}
		return nil
	})
	list, errList := v.readFile(checksumFile)
	err = errors.Join(err, errList)
	if err != nil {
		v.report(checksumFile, "it cannot be read: %v", err)
		return
	}
	listed := parseChecksums(string(list))
	v.compareSums(listed, checksumFile)
	for _, name := range slices.Sorted(maps.Keys(v.actual)) {
		if _, ok := listed[name]; !ok {
			v.report(name, "the file was added: %s does not list it", checksumFile)
		}
	}
}

func (v *verifier) compareSums(listed checksums, source string) {
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		if sum, ok := v.actual[name]; !ok {
			v.report(name, "the file was removed: %s lists it", source)
		} else if sum != listed[name] {
			v.report(name, "the file was changed: its hash is not the one in %s", source)
		}
	}
}

func (v *verifier) checkDescription() {
	if v.about.Rendering < 1 {
		v.report(editionFile, "it names no rendering")
	}
	v.about.OpenPairs = slices.DeleteFunc(v.about.OpenPairs, func(pair rubric.Pair) bool {
		return !slices.Contains(rubric.Marks[:], pair[0]) || !slices.Contains(rubric.Marks[:], pair[1])
	})
	for _, p := range v.people {
		if !v.about.Pseudonyms && !p.isRole() && storage.TokenOf(p.Salt, p.Name) != p.Token {
			v.report(peopleFile, "%q is not the person behind token %s", p.Name, p.Token)
		}
	}
}

// checkEdition holds the files against the ledger's own record of the export,
// which redoing the checksums does not reach.
func (v *verifier) checkEdition() {
	if v.edition == nil || v.edition.Op != v.head.Op || v.edition.Number != v.about.Number || v.edition.ThroughSeq != v.about.Entries {
		v.report(ledgerFile, "it does not end with the entry of edition %d: entries were removed or added", v.about.Number)
		return
	}
	published := parseChecksums(v.edition.Files)
	v.compareSums(published, "the edition's ledger entry")
	expected := map[string]bool{ledgerFile: true}
	for _, table := range storage.Tables() {
		expected[rowsFile(table)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(v.actual)) {
		if published[name] == "" && !expected[name] && !strings.HasPrefix(name, evidenceFolder) {
			v.report(name, "the file was added: it is no part of the edition")
		}
	}
}

func (v *verifier) checkContent(replica *study.View, roots []byte, progress study.Progress) error {
	if err := v.checkEvidence(replica); err != nil {
		return err
	}
	findings, notes, err := replica.CheckTimestamps(roots)
	v.found.Findings, v.found.Notes = append(v.found.Findings, findings...), append(v.found.Notes, notes...)
	if err != nil {
		return err
	}
	if err := errors.Join(v.checkPlans(replica), v.checkWithheld(replica), v.checkDraws(replica), v.checkResults(replica)); err != nil {
		return err
	}
	v.all, err = v.results(replica, v.reportSeal, progress)
	if err != nil {
		return err
	}
	if n := len(v.about.OpenPairs); n > 0 {
		v.note("the marks of cells still in review are withheld, so %s in the agreement figures are the publisher's word",
			words.Count(n, "pair"))
	}
	if !v.about.Totals.IsZero() {
		v.note("each request's tokens, time and bytes are withheld, so the systems' totals are the publisher's word")
	}
	if len(v.about.Totals.SameInput) > 0 {
		v.note("what each arm was sent is withheld, so which comparisons were not tested is the publisher's word")
	}
	if v.about.Rendering != rendering {
		return v.checkKept()
	}
	return v.checkRendered(replica)
}

func (v *verifier) checkEvidence(replica *study.View) error {
	attached := map[string]bool{}
	err := storage.Each(replica.Reader, func(file *storage.Attachment) error {
		name, cell := evidenceFolder+file.SHA256, file.Run+"/"+file.Item
		attached[name] = true
		switch sum, present := v.actual[name]; {
		case present && sum != file.SHA256:
			v.report(name, "the evidence of %s was changed: it does not match the hash in the ledger", cell)
		case !present && v.about.WhyWithheld(file.SHA256, audit.IsPrivate(*file)) == "":
			v.report(name, "the evidence of %s is missing, and no reason is given", cell)
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(v.actual)) {
		if strings.HasPrefix(name, evidenceFolder) && !attached[name] {
			v.report(name, "the file was added: no capture has it")
		}
	}
	if n := len(v.about.Withheld); n > 0 {
		v.note("%s withheld, with the reason in the report", words.Count(n, "evidence file"))
	}
	return err
}
