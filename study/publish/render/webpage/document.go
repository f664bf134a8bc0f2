package webpage

import (
	"fmt"
	"io"

	"memaudit/study/text/document"
)

type section struct {
	ID, Heading string
	Blocks      document.Document
}

// outline is a document cut at its headings.
type outline struct {
	Title    string
	Opening  document.Document
	Sections []section
}

// outlineOf numbers the sections after a prefix, so that several outlines can share a page.
func outlineOf(prefix string, d document.Document) (o outline) {
	for _, block := range d {
		switch block := block.(type) {
		case document.Title:
			o.Title = string(block)
		case document.Heading:
			o.Sections = append(o.Sections, section{ID: fmt.Sprint(prefix, len(o.Sections)+1), Heading: string(block)})
		default:
			if len(o.Sections) == 0 {
				o.Opening.Add(block)
			} else {
				o.Sections[len(o.Sections)-1].Blocks.Add(block)
			}
		}
	}
	return o
}

// IDOf gives the anchor of the section under a heading.
func (o outline) IDOf(heading string) string {
	for _, s := range o.Sections {
		if s.Heading == heading {
			return s.ID
		}
	}
	return ""
}

// WriteDocument writes any document as a page in the report's style. Its Title block names the page.
func WriteDocument(w io.Writer, d document.Document) error {
	return templates.ExecuteTemplate(w, "document", outlineOf("s", d))
}
