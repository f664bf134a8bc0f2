package remote

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
)

var (
	//go:embed pages/*.html
	pageFiles embed.FS
	//go:embed pages/page.css
	style string
	//go:embed pages/page.js
	script string
)

// contentPolicy lets a page use its own style and script, and talk to this server. The image is its empty icon.
var contentPolicy = "default-src 'none'; style-src " + hashSource(style) + "; script-src " + hashSource(script) +
	"; img-src data:; connect-src 'self'; form-action 'self'; base-uri 'self'; frame-ancestors 'none'"

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"style":    func() template.CSS { return template.CSS(style) },
	"script":   func() template.JS { return template.JS(script) },
	"sentence": shell.Sentence,
	"count":    words.Count,
	"visible":  func(text any) string { return safetext.Visible(fmt.Sprint(text)) },
	"tone":     func(tone document.Tone) string { return toneClasses[tone] },
	"kind":     kindOf,
}).ParseFS(pageFiles, "pages/*.html"))

var toneClasses = map[document.Tone]string{
	document.Faint: "faint", document.Strong: "strong", document.Accent: "accent",
	document.Good: "good", document.Warning: "warning", document.Bad: "bad",
}

// kindOf fails for a block that the pages cannot draw, since a reviewer would otherwise mark without it.
func kindOf(block document.Block) (string, error) {
	switch block.(type) {
	case document.Heading, document.Subheading:
		return "heading", nil
	case document.Paragraph:
		return "paragraph", nil
	case document.Quote:
		return "quote", nil
	case document.List:
		return "list", nil
	case document.Fields:
		return "fields", nil
	}
	return "", fmt.Errorf("a page cannot show a %T", block)
}
