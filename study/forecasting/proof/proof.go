// Package proof shows that one forecast was sealed, and by when, without
// showing any other.
package proof

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"time"

	merkle "github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/rfc3161"
	"memaudit/study/text/safetext"
)

const maxSize = 256 << 20

var forecastsTable = storage.TableOf[storage.Forecast]()

// file is a proof as it is handed over.
type file struct {
	Version   int             `json:"memaudit_proof"`
	Rehearsal bool            `json:"rehearsal"`
	Row       json.RawMessage `json:"row"`
	// Path is the RFC 6962 inclusion path of the row among its entry's Leaves rows.
	Leaves int      `json:"leaves"`
	Path   [][]byte `json:"path"`
	// Chain runs from the forecast's entry to the one that Reply covers, if there is one.
	Chain []storage.Entry `json:"chain"`
	Reply []byte          `json:"timestamp_reply,omitempty"`
	Roots string          `json:"roots,omitempty"`
}

// Write proves a system's forecast of a task, into a new file.
func Write(s *study.Study, taskID, system, path string) error {
	proof, err := study.Query(s, func(v *study.View) (*file, error) { return prove(v, taskID, system) })
	if err != nil {
		return err
	}
	return study.WriteNewFile(path, func(w io.Writer) error { return safetext.WriteJSON(w, proof) })
}

func prove(v *study.View, taskID, system string) (*file, error) {
	task, err := storage.Last[storage.TaskDetail](v.Reader, storage.Is("task_id", taskID))
	if err != nil || task == nil {
		return nil, cmp.Or(err, refuse.Because("no task %q has been issued", taskID).
			Of(refuse.Missing).Hint("give the task_id of your task file"))
	}
	proof, token := &file{Version: 1, Rehearsal: v.Study().Rehearsal()}, v.Study().Names().Token
	var stamp storage.Stamp
	err = v.EachRaw(forecastsTable, func(row storage.RawRow) error {
		proof.Row, stamp = row.AppendJSON(nil, token), row.Leaf().Stamp
		return nil
	}, storage.Is("task", task.Task), storage.Is("system", system))
	if err != nil || proof.Row == nil {
		return nil, cmp.Or(err, refuse.Because("%s sealed no forecast of task %s", system, taskID).Of(refuse.NoSeal).
			Hint("`memaudit forecast score --per-task` lists the forecasts"))
	}
	leaves, err := v.Leaves(stamp.Op)
	if err != nil {
		return nil, err
	}
	proof.Leaves, proof.Path = len(leaves), inclusionPath(leaves, int(stamp.N))
	return proof, proof.addChain(v, stamp.Op, token)
}

// inclusionPath is PATH of RFC 6962, section 2.1.1.
func inclusionPath(leaves []storage.Hash, index int) [][]byte {
	if len(leaves) <= 1 {
		return [][]byte{}
	}
	split := 1 << (bits.Len(uint(len(leaves)-1)) - 1) // the largest power of two under their number
	own, other := leaves[:split], leaves[split:]
	if index >= split {
		own, other, index = other, own, index-split
	}
	sibling, _ := hex.DecodeString(storage.MerkleRoot(other)) // It is hexadecimal.
	return append(inclusionPath(own, index), sibling)
}

func (f *file) addChain(v *study.View, op int64, token func(string) string) error {
	var first storage.Entry
	err := v.EachEntry(func(entry storage.Entry) error {
		first = entry
		return nil
	}, storage.Is("op", op))
	stamps, errStamps := storage.All[storage.Timestamp](v.Reader)
	if err := cmp.Or(err, errStamps); err != nil {
		return err
	}
	last := first.Seq
	stamps = slices.DeleteFunc(stamps, func(t storage.Timestamp) bool { return t.Seq < first.Seq })
	if len(stamps) > 0 {
		earliest := slices.MinFunc(stamps, func(a, b storage.Timestamp) int { return a.At.Compare(b.At) })
		last, f.Reply, f.Roots = earliest.Seq, earliest.Reply, earliest.Roots
	}
	return v.EachEntry(func(entry storage.Entry) error {
		entry.Actor = token(entry.Actor)
		if entry.Seq <= last {
			f.Chain = append(f.Chain, entry)
		}
		return nil
	}, storage.EntriesAfter(first.Seq-1))
}

// Verify checks a proof with no study. With no roots it uses the proof's own, and says so.
func Verify(path string, roots []byte) (study.Verification, error) {
	data, err := input.ReadBytes(path, "a proof", maxSize)
	if err != nil {
		return study.Verification{}, err
	}
	var f file
	if json.Unmarshal(data, &f) != nil || f.Version != 1 || len(f.Chain) == 0 {
		return study.Verification{}, refuse.Because("%s is no study, bundle or proof", path).Of(refuse.NotABundle).
			Hint("name a folder from `memaudit export`, or a file from `memaudit witness prove`")
	}
	v := study.Verification{Entries: int64(len(f.Chain)), Rows: 1, Head: f.Chain[len(f.Chain)-1].Hash}
	check := func(place string, err error) {
		if err != nil {
			v.Findings = append(v.Findings, study.Finding{Place: place, Problem: err.Error()})
		}
	}
	check("the forecast", f.checkRow(&v))
	hasher := storage.PublicHasher()
	for i, entry := range f.Chain {
		if hasher.EntryHash(entry) != entry.Hash || i > 0 && entry.Previous != f.Chain[i-1].Hash {
			check(fmt.Sprintf("ledger entry %d", entry.Seq), errors.New("it was edited, or is not chained to the one before"))
		}
	}
	check("the timestamp", f.checkTimestamp(&v, roots))
	return v.Conclude("do not rely on this proof; ask for the original"), nil
}

func (f *file) checkRow(v *study.Verification) error {
	var line bytes.Buffer
	_ = json.Compact(&line, f.Row) // A proof without a row leaves it empty.
	row, err := storage.ParseRow(forecastsTable, line.Bytes())
	if err != nil {
		return err
	}
	var sealed storage.Forecast
	if row.Decode(&sealed) != nil || !row.Matches(storage.PublicHasher()) || forecasting.SealOf(sealed.Record) != sealed.Seal {
		return errors.New("it was edited: it does not match its seal or its hash")
	}
	leaf := row.Leaf()
	root, _ := hex.DecodeString(f.Chain[0].RowsRoot) // Anything else matches no path.
	if merkle.VerifyInclusion(rfc6962.DefaultHasher, uint64(leaf.N), uint64(f.Leaves), leaf.Hash[:], f.Path, root) != nil {
		return errors.New("its path does not lead to its ledger entry")
	}
	v.Notes = append(v.Notes, "the sealed forecast is "+sealed.Record)
	return nil
}

func (f *file) checkTimestamp(v *study.Verification, roots []byte) error {
	if f.Reply == nil {
		v.Notes = append(v.Notes, "no outside timestamp covers it, so its time is the study's own word")
		return nil
	}
	if len(roots) == 0 {
		roots, v.Notes = []byte(f.Roots), append(v.Notes, study.StoredRootsNote)
	}
	trusted, err := rfc3161.ParseRoots(roots)
	if err != nil {
		return err
	}
	token, err := rfc3161.Check(f.Reply, trusted)
	if err != nil {
		return err
	}
	if token.Imprint != v.Head {
		return errors.New("the authority signed another hash than the chain ends in")
	}
	v.Notes = append(v.Notes, fmt.Sprintf("%s attests that it existed by %s", token.Authority, token.At.Format(time.RFC3339)))
	return nil
}
