package webpage

import (
	"html/template"
	"strings"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

func toneClass(tone document.Tone) string {
	return [...]string{"plain", "faint", "strong", "accent", "good", "warning", "bad"}[tone]
}

// markup writes the blocks of text. Every cell's record has a dozen, which a template would take most of an export to write.
type markup struct{ strings.Builder }

// escapes are those of html/template for text.
var escapes = strings.NewReplacer(`"`, "&#34;", "&", "&amp;", "'", "&#39;", "+", "&#43;", "<", "&lt;", ">", "&gt;")

func (m *markup) element(opening, text, closing string) {
	m.WriteString(opening)
	_, _ = escapes.WriteString(m, safetext.Visible(text)) // A builder never fails.
	m.WriteString(closing)
}

func (m *markup) block(block document.Block) {
	switch block := block.(type) {
	case document.Title:
		m.element("<h1>", string(block), "</h1>")
	case document.Subheading:
		m.element("<h3>", string(block), "</h3>")
	case document.Paragraph:
		m.element(`<p class="`+toneClass(block.Tone)+`">`, block.Text, "</p>")
	case document.Quote:
		m.element(`<blockquote dir="auto">`, string(block), "</blockquote>")
	case document.List:
		m.WriteString("<ul>")
		for _, item := range block {
			m.element("<li>", item, "</li>\n")
		}
		m.WriteString("</ul>")
	case document.Fields:
		m.WriteString("<dl>")
		for _, field := range block {
			if field.Value != "" {
				m.element("<dt>", field.Label, "</dt>")
				m.element(`<dd class="`+toneClass(field.Tone)+`">`, field.Value, "</dd>\n")
			}
		}
		m.WriteString("</dl>")
	}
}

func (m *markup) html() template.HTML { return template.HTML(m.String()) }

func prose(block document.Block) template.HTML {
	var m markup
	m.block(block)
	return m.html()
}

// record is for a document that has only text.
func record(blocks document.Document) template.HTML {
	var m markup
	for _, block := range blocks {
		m.block(block)
		m.WriteByte('\n')
	}
	return m.html()
}
