// Package bundle exports a study as one folder, from which a stranger can check
// what was locked and when, and recompute every figure.
//
// An export puts the rows that may leave into the folder and into a replica, and
// renders every report from that. So nothing private can reach a report, and
// verifying is filling a replica from the folder and rendering once more.
package bundle

import (
	"regexp"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/publish"
)

// The files that are not rendered from the rows.
const (
	checksumFile   = study.BundleChecksums
	ledgerFile     = study.BundleLedger
	peopleFile     = "ledger/people.json"
	editionFile    = "edition.json"
	evidenceFolder = "evidence/"
)

func rowsFile(table string) string { return "ledger/rows/" + table + ".jsonl" }

// rendering must grow with each release in which a rendered file changes for the same rows.
// Only a bundle of this rendering has its files rendered again and compared.
const rendering = 3

// description is the content of editionFile.
type description struct {
	// Version and Format are absent from the bundles of the first two formats.
	Version   string `json:"version"`
	Format    int    `json:"format"`
	Rendering int    `json:"rendering"`
	publish.Edition
	// Unsettled cells' marks are withheld, to keep their review blind. They
	// still count in the agreement figures, so these stand in for them.
	OpenPairs     []rubric.Pair `json:"open_pairs"`
	OpenRevisions int           `json:"open_revisions"`
	// ResolvedBy keeps a timestamp that came after a task's withheld resolution from witnessing its forecasts.
	ResolvedBy map[string]time.Time `json:"resolved_by,omitempty"`
	// Totals stand in for each request's counts, which follow how much a participant wrote.
	Totals forecasting.Totals `json:"system_totals,omitzero"`
}

// person is an entry of peopleFile. With a salt, the name can be checked
// against the token; without one it is a pseudonym.
type person struct {
	Token string `json:"token"`
	Name  string `json:"name"`
	Salt  []byte `json:"salt,omitempty"`
}

var role = regexp.MustCompile(`^Operator \d+$`)

func (p person) isRole() bool { return p.Salt == nil && role.MatchString(p.Name) }

// Marks are published once their cell has settled, and plans unless people go by pseudonyms.
var (
	marksTable    = storage.TableOf[storage.Mark]()
	machineTable  = storage.TableOf[storage.MachineMark]()
	plansTable    = storage.TableOf[storage.Plan]()
	editionsTable = storage.TableOf[storage.Edition]()
)
