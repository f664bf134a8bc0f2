package publish

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Edition describes one export.
type Edition struct {
	Number int       `json:"number"`
	At     time.Time `json:"at"`
	// Entries and Head say how much of the ledger the figures rest on.
	Entries int64  `json:"ledger_entries"`
	Head    string `json:"ledger_head"`
	Publication
	Pseudonyms bool `json:"pseudonyms"`
	// Changes is what is new since the edition before.
	Changes  []string   `json:"changes"`
	Withheld []Withheld `json:"withheld_evidence"`
	// WithheldNotes counts the notes that looked private, and that the coordinator kept back for NotesWhy.
	WithheldNotes int    `json:"withheld_notes,omitempty"`
	NotesWhy      string `json:"withheld_notes_why,omitempty"`
	// Published holds the hashes of the private files that the coordinator chose to publish.
	Published []string `json:"published_evidence,omitempty"`
}

// WhyWithheld is empty for an evidence file that the edition has. A nil Edition withholds nothing.
func (e *Edition) WhyWithheld(sha256 string, private bool) string {
	if e == nil {
		return ""
	}
	for _, file := range e.Withheld {
		if file.SHA256 == sha256 {
			return file.Why
		}
	}
	if private && !slices.Contains(e.Published, sha256) {
		return "private unless the coordinator publishes it"
	}
	return ""
}

// Publication is what only the publisher knows. None of it is ever made up.
type Publication struct {
	Creator string `json:"creator,omitempty"`
	Licence string `json:"license,omitempty"`
	// URL is the public address of the bundle's folder.
	URL string `json:"url,omitempty"`
	// Summary is the coordinator's own account of the study, and is always marked as theirs.
	Summary string `json:"summary,omitempty"`
}

// Withheld is an evidence file that is accounted for and not published.
type Withheld struct {
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
	Why    string `json:"why"`
}

// Document says which edition this is, and what changed. A nil Edition has none.
func (e *Edition) Document() (d document.Document) {
	if e == nil {
		return nil
	}
	people := ""
	if e.Pseudonyms {
		people = "appear under pseudonyms"
	}
	d.Add(document.Heading(fmt.Sprintf("Edition %d", e.Number)), document.Fields{
		{Label: "Exported", Value: e.At.Format("2006-01-02 15:04 MST")},
		{Label: "Ledger", Value: fmt.Sprintf("%d entries, up to %s", e.Entries, e.Head)},
		{
			Label: "By",
			Value: e.Creator,
		},
		{Label: "Licence", Value: e.Licence},
		{Label: "Address", Value: e.URL},
		{Label: "People", Value: people},
		{Label: "The coordinator's own summary", Value: e.Summary},
	})
	if len(e.Changes) > 0 {
		d.Add(document.Subheading(fmt.Sprintf("Changes since edition %d", e.Number-1)), document.List(e.Changes))
	}
	withheld := document.NewTable("Evidence withheld (SHA-256)", "Why")
	for _, file := range e.Withheld {
		withheld.Row(file.SHA256, file.Why)
	}
	if len(e.Withheld) > 0 {
		d.Add(withheld)
	}
	if e.WithheldNotes > 0 {
		d.Say(document.Warning, "The coordinator withheld %s: %s", words.Count(e.WithheldNotes, "note"), e.NotesWhy)
	}
	d.Say(document.Faint, "To check this edition offline, run memaudit verify on its folder.")
	return d
}

// commonLicences are SPDX identifiers. A name without its version, such as CC-BY, could be several licences.
var commonLicences = strings.Fields(`CC0-1.0 CC-BY-4.0 CC-BY-SA-4.0 CC-BY-NC-4.0 CC-BY-ND-4.0 CC-BY-NC-SA-4.0 CC-BY-NC-ND-4.0
	ODbL-1.0 ODC-By-1.0 PDDL-1.0 MIT Apache-2.0`)

// LicenceAddress is the address that the publisher gave as the licence, or SPDX's page for a
// common licence named exactly. For any other wording it is empty.
func (p Publication) LicenceAddress() string {
	name := strings.Join(strings.Fields(p.Licence), "-")
	for _, id := range commonLicences {
		if strings.EqualFold(id, name) {
			return "https://spdx.org/licenses/" + id + ".html"
		}
	}
	address, err := url.Parse(name)
	if err != nil || name != strings.TrimSpace(p.Licence) || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return ""
	}
	return address.String()
}
