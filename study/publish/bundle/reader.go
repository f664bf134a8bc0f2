package bundle

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/plan"
	"memaudit/study/publish"
	"memaudit/study/refuse"
)

// longestLine allows for the largest plan, with every character escaped.
const longestLine = 8 * plan.MaxFileSize

// reader checks a bundle's ledger against its rows while it loads them into a replica.
type reader struct {
	root   *os.Root
	about  description
	people []person
	chain  *storage.ChainCheck
	hasher *storage.Hasher

	// afterwards holds the operations that came after the edition's figures.
	afterwards map[int64]bool
	edition    *storage.Edition
	head       storage.Entry
	rows       int
	finished   []storage.Finding
}

func newReader(root *os.Root) *reader {
	hasher := storage.PublicHasher()
	return &reader{root: root, hasher: hasher, chain: storage.NewChainCheck(hasher), afterwards: map[int64]bool{}}
}

// refusal stops an export of a study that does not verify.
func (r *reader) refusal() error {
	var problems refuse.Problems
	for _, finding := range r.finished {
		problems.Add("%s: %s", finding.Place, finding.Problem)
	}
	return problems.Refusal("the study does not verify, so it was not exported",
		"verify it, with v on Ledger or `memaudit verify`, which gives the way back")
}

func (r *reader) nameOf(token string) string {
	if at := slices.IndexFunc(r.people, func(p person) bool { return p.Token == token }); at >= 0 {
		return r.people[at].Name
	}
	return token
}

// eachLine reports a file that cannot be read as a finding; a missing one has no lines.
func (r *reader) eachLine(name string, visit func(line []byte) error) {
	file, err := openFile(r.root, name)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			r.chain.Report(name, "it cannot be read: %v", err)
		}
		return
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<16), longestLine)
	for number := 1; lines.Scan(); number++ {
		if err := visit(lines.Bytes()); err != nil {
			r.chain.Report(fmt.Sprintf("%s, line %d", name, number), "%v", err)
		}
	}
	if err := lines.Err(); err != nil {
		r.chain.Report(name, "it cannot be read: %v", err)
	}
}

func (r *reader) eachEntry(visit func(storage.Entry) error) {
	r.eachLine(ledgerFile, func(line []byte) error {
		var entry storage.Entry
		if err := json.Unmarshal(line, &entry); err != nil {
			return errors.New("it is not a ledger entry")
		}
		return visit(entry)
	})
}

// withReplica loads the bundle, finishes the chain's check, and hands use a view of the replica.
func (r *reader) withReplica(progress study.Progress, use func(*study.View) error) (err error) {
	scratch, err := os.MkdirTemp("", "memaudit-replica-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, "bundle")
	if err := storage.BuildReplica(path, func(replica *storage.Replica) error { return r.load(replica, progress) }); err != nil {
		return err
	}
	s, err := study.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(s.Read(use), s.Close())
}

func (r *reader) load(replica *storage.Replica, progress study.Progress) error {
	r.eachEntry(func(entry storage.Entry) error {
		if entry.Seq > r.about.Entries {
			r.afterwards[entry.Op] = true
			return nil
		}
		if entry.Seq == r.about.Entries && entry.Hash != r.about.Head {
			r.chain.Report(editionFile, "its ledger_head is not the hash of entry %d", entry.Seq)
		}
		entry.Actor = r.nameOf(entry.Actor)
		return replica.AddEntry(entry)
	})
	tables := storage.Tables()
	for i, table := range tables {
		progress(float64(i) / float64(len(tables)))
		r.eachLine(rowsFile(table), func(line []byte) error { return r.loadRow(replica, table, line) })
	}
	r.eachEntry(func(entry storage.Entry) error {
		r.chain.AddEntry(entry)
		r.head = entry
		return nil
	})
	r.finished = r.chain.Finish()
	return nil
}

func (r *reader) loadRow(replica *storage.Replica, table string, line []byte) error {
	row, err := storage.ParseRow(table, line)
	if err != nil {
		return err
	}
	leaf := row.Leaf()
	r.rows++
	r.chain.AddLeaf(leaf)
	switch {
	case row.IsWithheld() && !r.afterwards[leaf.Op] && (isPublic(table) || table == plansTable && !r.about.Pseudonyms):
		return fmt.Errorf("%s was removed: only its hash is left, and this table is published in full", row.Place())
	case row.IsWithheld():
		return nil
	case !row.Matches(r.hasher):
		r.chain.Report(row.Place(), "the row was edited or added: it does not match its hash")
	}
	if r.afterwards[leaf.Op] {
		if table == editionsTable {
			r.edition = new(storage.Edition)
			return row.Decode(r.edition)
		}
		return nil
	}
	return cmp.Or(r.derive(replica, row), replica.AddRaw(row, r.nameOf))
}

// derive adds what a published row stands in for.
func (r *reader) derive(replica *storage.Replica, row storage.RawRow) error {
	switch table := row.Layout.Table; {
	case table == storage.TableOf[storage.Erasure]():
		var erasure storage.Erasure
		err := row.Decode(&erasure)
		r.chain.AddLeaf(erasure.Leaf())
		return err
	case table == storage.TableOf[storage.PlanVersion]() && r.about.Pseudonyms:
		var version storage.PlanVersion
		if err := row.Decode(&version); err != nil {
			return err
		}
		masked, err := plan.FromJSON(version.MaskedJSON)
		if err != nil {
			return errors.New("its plan cannot be read")
		}
		renamed, err := masked.Renamed(r.nameOf).Canonical()
		return cmp.Or(err, replica.Add(&storage.Plan{Version: version.Version, JSON: string(renamed)}))
	}
	return nil
}

// results computes the edition's figures from the replica.
func (r *reader) results(v *study.View, progress study.Progress) (*publish.Results, error) {
	source, err := gather.Source(v)
	if err != nil {
		return nil, err
	}
	source.OpenPairs, source.OpenRevisions = r.about.OpenPairs, r.about.OpenRevisions
	all, err := publish.OfSource(v, source, progress)
	if err == nil {
		all.Edition = new(r.about.Edition)
	}
	return all, err
}
