package importer

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// lineMarks open a line, or are all of it: bullets, quotations, headings, rules and the line under a table's head.
	lineMarks = regexp.MustCompile(`(?m)^[ \t]*(?:[-=:| \t]{3,}\r?$|(?:(?:[-+•◦]|#{1,6})[ \t]+|>[ \t]*)+)`)
	// unseen is what a page uses and does not print: a list's numbers, a picture, a link's address and a tag.
	unseen = regexp.MustCompile(`(?m)^[ \t>]*\d{1,3}[.)][ \t]+|!\[[^\]\n]*\]\([^)\n]*\)|\]\((?:[^()\n]|\([^()\n]*\))*\)|</?[a-z][a-z0-9]*(?: [^<>\n]*)?/?>`)
	// codeLanguage follows the fence that opens a block of code. Some pages print it.
	codeLanguage = regexp.MustCompile("(?m)^[ \t]*(?:```|~~~)[\\w+#-]+")
)

// unstyled drops spacing and Markdown's signs. Letters, their case, digits, punctuation and emoji stay.
func unstyled(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("*_~`|\\[]", r) {
			return -1
		}
		return r
	}, plain(lineMarks.ReplaceAllString(text, "")))
}

// sameReply reports whether two texts differ only as Markdown does from the page that shows it.
func sameReply(a, b string) bool {
	shows := func(markdown, page string) bool {
		printed := html.UnescapeString(unseen.ReplaceAllString(markdown, ""))
		forms := []string{unstyled(markdown), unstyled(printed), unstyled(codeLanguage.ReplaceAllString(printed, ""))}
		return unstyled(page) != "" && slices.Contains(forms, unstyled(page))
	}
	return plain(a) == plain(b) || shows(a, b) || shows(b, a)
}
