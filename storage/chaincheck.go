package storage

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Finding is one thing that does not verify.
type Finding struct {
	Place   string `json:"place"`
	Problem string `json:"problem"`
}

// Leaf is a row's hash and where the row belongs.
type Leaf struct {
	Stamp
	Table string
	Hash  Hash
}

// RowPlace names a row in a finding.
func RowPlace(table string, stamp Stamp) string {
	return fmt.Sprintf("table %s, row %d.%d", table, stamp.Op, stamp.N)
}

// ChainCheck holds a ledger against its rows, wherever they are read from: a
// study file or a bundle. Add every leaf first, then every entry in order.
type ChainCheck struct {
	hasher   *Hasher
	tables   []string
	byOp     map[int64][]placedLeaf
	previous Entry
	findings []Finding
}

// placedLeaf holds no pointer, so the collector need not walk millions of them.
type placedLeaf struct {
	n     int64
	table int32
	hash  Hash
}

// NewChainCheck starts a check whose entries the hasher can hash.
func NewChainCheck(hasher *Hasher) *ChainCheck {
	return &ChainCheck{hasher: hasher, byOp: map[int64][]placedLeaf{}}
}

// Report adds a finding.
func (c *ChainCheck) Report(place, format string, args ...any) {
	c.findings = append(c.findings, Finding{place, fmt.Sprintf(format, args...)})
}

// AddLeaf notes a row.
func (c *ChainCheck) AddLeaf(leaf Leaf) {
	table := len(c.tables) - 1
	if table < 0 || c.tables[table] != leaf.Table {
		table = slices.Index(c.tables, leaf.Table)
		if table < 0 {
			table, c.tables = len(c.tables), append(c.tables, leaf.Table)
		}
	}
	c.byOp[leaf.Op] = append(c.byOp[leaf.Op], placedLeaf{leaf.N, int32(table), leaf.Hash})
}

func (e Entry) place() string {
	return fmt.Sprintf("ledger entry %d (%s %s)", e.Seq, e.Kind, e.Subject)
}

func (c *ChainCheck) addLink(entry Entry) {
	if c.hasher.EntryHash(entry) != entry.Hash {
		c.Report(entry.place(), "the entry was edited or added: it does not match its hash")
	}
	if entry.Seq != c.previous.Seq+1 {
		c.Report(entry.place(), "it follows entry %d: an entry was removed or added", c.previous.Seq)
	} else if entry.Previous != c.previous.Hash {
		c.Report(entry.place(), "it is not chained to the entry before it")
	}
	c.previous = entry
}

// AddEntry checks the next entry's hash, its link and its rows.
func (c *ChainCheck) AddEntry(entry Entry) {
	c.addLink(entry)
	leaves := c.byOp[entry.Op]
	delete(c.byOp, entry.Op)
	slices.SortFunc(leaves, func(a, b placedLeaf) int { return int(a.n - b.n) })
	if !c.countsHold(entry.RowCounts, leaves) {
		c.reportCounts(entry, leaves)
	} else if rootOf(leaves, func(leaf *placedLeaf) Hash { return leaf.hash }) != entry.RowsRoot {
		c.Report(entry.place(), "its rows (%s) do not give its hash: one was edited or replaced", entry.RowCounts)
	} else if last := len(leaves) - 1; last >= 0 && (leaves[0].n != 0 || leaves[last].n != int64(last)) {
		c.Report(entry.place(), "its rows (%s) are misnumbered: one was edited", entry.RowCounts)
	}
}

// countsOf reads an entry's RowCounts.
func countsOf(logged string) iter.Seq2[string, int] {
	return func(yield func(table string, rows int) bool) {
		for part := range strings.FieldsSeq(logged) {
			table, count, _ := strings.Cut(part, ":")
			rows, _ := strconv.Atoi(count)
			if !yield(table, rows) {
				return
			}
		}
	}
}

func (c *ChainCheck) countsHold(logged string, leaves []placedLeaf) bool {
	total, previous := 0, ""
	for table, rows := range countsOf(logged) {
		total += rows
		at := int32(slices.Index(c.tables, table))
		for _, leaf := range leaves {
			if leaf.table == at {
				rows--
			}
		}
		if rows != 0 || table <= previous {
			return false
		}
		previous = table
	}
	return total == len(leaves)
}

func (c *ChainCheck) reportCounts(entry Entry, leaves []placedLeaf) {
	before, surplus := len(c.findings), map[string]int{}
	for _, leaf := range leaves {
		surplus[c.tables[leaf.table]]++
	}
	for table, rows := range countsOf(entry.RowCounts) {
		surplus[table] -= rows
	}
	for _, table := range slices.Sorted(maps.Keys(surplus)) {
		if rows := surplus[table]; rows > 0 {
			c.Report(entry.place(), "table %s has %d row(s) that the entry did not write: added", table, rows)
		} else if rows < 0 {
			c.Report(entry.place(), "table %s lacks %d row(s) that the entry wrote: removed", table, -rows)
		}
	}
	if len(c.findings) == before {
		c.Report(entry.place(), "its list of rows (%s) was edited", entry.RowCounts)
	}
}

// Finish reports the rows that no entry wrote, and gives all findings.
func (c *ChainCheck) Finish() []Finding {
	if c.previous.Seq == 0 {
		c.Report("ledger", "it has no entries")
	}
	return c.strays()
}

func (c *ChainCheck) strays() []Finding {
	for _, op := range slices.Sorted(maps.Keys(c.byOp)) {
		first := c.byOp[op][0]
		c.Report(RowPlace(c.tables[first.table], Stamp{op, first.n}),
			"no ledger entry wrote operation %d (%d row(s)): rows were added, or their entry was removed", op, len(c.byOp[op]))
	}
	return c.findings
}
