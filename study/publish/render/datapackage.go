package render

import (
	"io"
	"strconv"

	"memaudit/study/publish"
	"memaudit/study/text/safetext"
	"memaudit/study/text/tidy"
)

const csvRules = "An empty value is a missing one. Text that starts with = + - or @, after any white space, has an apostrophe put before it, " +
	"so that no spreadsheet runs it as a formula. Bytes that are not UTF-8 appear as U+FFFD. The ledger folder has the exact text."

// dataPackage is a Frictionless tabular data package, version 1.
type dataPackage struct {
	Profile      string        `json:"profile"`
	Name         string        `json:"name"`
	Title        string        `json:"title"`
	Description  string        `json:"description"`
	Version      string        `json:"version,omitempty"`
	Contributors []contributor `json:"contributors,omitempty"`
	// Licence is the publisher's own wording, and the standard's list has it only if it has an address.
	Licence   string     `json:"license_statement,omitempty"`
	Licences  []licence  `json:"licenses,omitempty"`
	Study     string     `json:"study"`
	LockHash  string     `json:"lock_hash"`
	Resources []resource `json:"resources"`
}

type licence struct {
	Path  string `json:"path"`
	Title string `json:"title"`
}

type contributor struct {
	Title string `json:"title"`
}

type resource struct {
	Profile     string      `json:"profile"`
	Name        string      `json:"name"`
	Path        string      `json:"path"`
	Description string      `json:"description"`
	Format      string      `json:"format"`
	MediaType   string      `json:"mediatype"`
	Encoding    string      `json:"encoding"`
	Schema      tableSchema `json:"schema"`
}

type tableSchema struct {
	Fields        []tidy.Field `json:"fields"`
	MissingValues []string     `json:"missingValues"`
}

func csvName(table tidy.Table) string { return table.Name + ".csv" }

func writeDataPackage(w io.Writer, all *publish.Results, tables []tidy.Table) error {
	p := dataPackage{
		Profile: "tabular-data-package", Name: "memaudit-study", Title: all.Title,
		Description: "The tables of a memaudit study. " + standing(all) + " " + csvRules, Study: all.Kind(), LockHash: all.LockHash,
	}
	if e := all.Edition; e != nil {
		p.Version, p.Licence = strconv.Itoa(e.Number)+".0.0", e.Licence
		if address := e.LicenceAddress(); address != "" {
			p.Licences = []licence{{address, e.Licence}}
		}
		if e.Creator != "" {
			p.Contributors = []contributor{{e.Creator}}
		}
	}
	for _, table := range tables {
		p.Resources = append(p.Resources, resource{
			Profile: "tabular-data-resource", Name: table.Name, Path: csvName(table), Description: table.Description,
			Format: "csv", MediaType: "text/csv", Encoding: "utf-8", Schema: tableSchema{table.Fields, []string{""}},
		})
	}
	return safetext.WriteJSON(w, p)
}
