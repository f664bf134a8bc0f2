package bundle

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/plan/yaml"
)

// longestLine allows for the largest plan, with every character escaped.
const longestLine = 8 * yaml.MaxFileSize

// reader checks a bundle's ledger against its rows while it loads them into a replica.
type reader struct {
	disclosed
	root  *os.Root
	chain *storage.ChainCheck

	// afterwards holds the operations that came after the edition's figures.
	afterwards map[int64]bool
	edition    *storage.Edition
	head       storage.Entry
	rows       int
	finished   []storage.Finding
	// veiled are the rows that withhold a guarded column, and hashOnly the places of the responses that are withheld whole.
	veiled   []storage.RawRow
	hashOnly []string
}

func newReader(root *os.Root) *reader {
	return &reader{root: root, chain: storage.NewChainCheck(storage.PublicHasher()), afterwards: map[int64]bool{}}
}

// eachLine parses on one core and visits on another. It reports a file that cannot be read as a finding; a missing one has no lines.
func eachLine[T any](r *reader, name string, parse func(line []byte) (T, error), visit func(T) error) {
	type parsed struct {
		value T
		err   error
	}
	number := 0
	err := relay(func(emit func(parsed)) error {
		file, err := openFile(r.root, name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		lines := bufio.NewScanner(file)
		lines.Buffer(make([]byte, 1<<16), longestLine)
		for lines.Scan() {
			value, err := parse(lines.Bytes())
			emit(parsed{value, err})
		}
		return lines.Err()
	}, func(line parsed) error {
		number++
		if line.err == nil {
			line.err = visit(line.value)
		}
		if line.err != nil {
			r.chain.Report(fmt.Sprintf("%s, line %d", name, number), "%v", line.err)
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.chain.Report(name, "it cannot be read: %v", err)
	}
}

func parseEntry(line []byte) (entry storage.Entry, err error) {
	if json.Unmarshal(line, &entry) != nil {
		return entry, errors.New("it is not a ledger entry")
	}
	return entry, nil
}

// withReplica loads the bundle, finishes the chain's check, and hands use a view of the replica.
func (r *reader) withReplica(progress study.Progress, use func(*study.View) error) error {
	return inReplica(func(replica *storage.Replica) error { return r.load(replica, progress) }, use)
}

type hashedRow struct {
	storage.RawRow
	matches bool
}

func (r *reader) load(replica *storage.Replica, progress study.Progress) error {
	eachLine(r, ledgerFile, parseEntry, func(entry storage.Entry) error {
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
	tables, hasher := storage.Tables(), storage.PublicHasher()
	for i, table := range tables {
		progress(float64(i) / float64(len(tables)))
		eachLine(r, rowsFile(table), func(line []byte) (hashedRow, error) {
			row, err := storage.ParseRow(table, line)
			return hashedRow{row, err == nil && row.Matches(hasher)}, err
		}, func(row hashedRow) error { return r.loadRow(replica, row) })
	}
	eachLine(r, ledgerFile, parseEntry, func(entry storage.Entry) error {
		r.chain.AddEntry(entry)
		r.head = entry
		return nil
	})
	r.finished, r.chain = r.chain.Finish(), nil // It had room for a hash of every row.
	return nil
}

var erasuresTable = storage.TableOf[storage.Erasure]()

func (r *reader) loadRow(replica *storage.Replica, row hashedRow) error {
	leaf, table := row.Leaf(), row.Layout.Table
	r.rows++
	r.chain.AddLeaf(leaf)
	switch {
	case row.IsWithheld() && (r.afterwards[leaf.Op] || r.mayLack(row.Layout)):
		return nil
	case row.IsWithheld() && table == responsesTable:
		r.hashOnly = append(r.hashOnly, row.Place())
		return nil
	case row.IsWithheld():
		return fmt.Errorf("%s was removed: only its hash is left, and this table is published in full", row.Place())
	case !row.matches:
		r.chain.Report(row.Place(), "the row was edited or added: it does not match its hash")
	}
	if r.afterwards[leaf.Op] {
		if table == editionsTable {
			r.edition = new(storage.Edition)
			return row.Decode(r.edition)
		}
		return nil
	}
	if table == erasuresTable {
		var erasure storage.Erasure
		if err := row.Decode(&erasure); err != nil {
			return err
		}
		r.chain.AddLeaf(erasure.Leaf())
	}
	isGuarded := func(column string) bool { return row.Layout.ClassOf(column) == storage.Guarded }
	// A replayed task shows its rule by itself, and there may be too many to keep.
	if !isReplayedTask(row.RawRow) && slices.ContainsFunc(row.Veiled(), isGuarded) {
		r.veiled = append(r.veiled, row.Clone())
	}
	return r.store(replica, row.RawRow)
}

// mayLack reports whether an honest bundle can have any row of a table as a hash alone.
func (r *reader) mayLack(layout *storage.Layout) bool {
	if layout.Table == plansTable {
		return r.about.Pseudonyms
	}
	return !layout.Leaves || slices.Contains([]string{marksTable, machineTable, sendsTable}, layout.Table)
}
