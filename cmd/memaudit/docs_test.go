package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/document"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// A call starts a line or follows a pipe, && or $(, and runs to the next unquoted operator or comment.
	programCall = regexp.MustCompile(`(?m)(?:^|\||&&|\$\()[ \t]*memaudit((?:[ \t]+(?:'[^']*'|"[^"]*"|[^\s|&;<>#)]+))*)`)
	quotedWord  = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingLine = regexp.MustCompile(`(?m)^#+ (.*)$`)
	twoCellRow  = regexp.MustCompile(`(?m)^\| (.+) \| (.+) \|$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

var (
	readme     = filepath.Join("..", "..", "README.md")
	docsFolder = filepath.Join("..", "..", "docs")
)

func manualPages(t *testing.T) []string {
	t.Helper()
	pages := []string{readme}
	for _, pattern := range []string{"*.md", "*/*.md"} {
		found, err := filepath.Glob(filepath.Join(docsFolder, pattern))
		must(t, err)
		pages = append(pages, found...)
	}
	return pages
}

func shellBlocks(t *testing.T, page string) (blocks []string) {
	t.Helper()
	for _, block := range fencedBlock.FindAllStringSubmatch(readFile(t, page), -1) {
		if block[1] == "sh" {
			blocks = append(blocks, block[2])
		}
	}
	return blocks
}

func proseOf(t *testing.T, page string) string {
	t.Helper()
	return fencedBlock.ReplaceAllString(readFile(t, page), "")
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	for _, heading := range headingLine.FindAllStringSubmatch(proseOf(t, page), -1) {
		text := notInAnchor.ReplaceAllString(linkTarget.ReplaceAllString(heading[1], ""), "")
		anchors = append(anchors, strings.ReplaceAll(strings.ToLower(text), " ", "-"))
	}
	return anchors
}

func TestEveryCommandInTheManualParses(t *testing.T) {
	t.Parallel()
	calls := 0
	for _, page := range manualPages(t) {
		script := strings.ReplaceAll(strings.Join(shellBlocks(t, page), ""), "\\\n", " ")
		for _, call := range programCall.FindAllStringSubmatch(script, -1) {
			calls++
			args := quotedWord.FindAllString(call[1], -1)
			for i, arg := range args {
				args[i] = strings.Trim(arg, `'"`)
			}
			parser := newParser(new(cli))
			// --help and --version would end the test process.
			parser.Exit = func(int) {}
			if _, err := parser.Parse(args); err != nil {
				t.Errorf("%s: memaudit%s: %v", page, call[1], err)
			}
		}
	}
	if calls == 0 {
		t.Error("found no command in the manual")
	}
}

func TestEveryLinkInTheManualResolves(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages(t) {
		for _, link := range linkTarget.FindAllStringSubmatch(proseOf(t, page), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: %s names no heading", page, link[1])
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	t.Parallel()
	_, contents, _ := strings.Cut(readFile(t, readme), "\n## Docs\n")
	for _, page := range manualPages(t) {
		link, err := filepath.Rel(filepath.Dir(readme), page)
		must(t, err)
		if page != readme && !strings.Contains(contents, "]("+filepath.ToSlash(link)+")") {
			t.Errorf("the README's table of pages lacks %s", link)
		}
	}
}

// glossaryTable gives the meaning of each term under one of the glossary's headings.
func glossaryTable(t *testing.T, heading string) map[string]string {
	t.Helper()
	_, section, _ := strings.Cut(readFile(t, docsFolder, "glossary.md"), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	rows := twoCellRow.FindAllStringSubmatch(section, -1)
	if len(rows) < 2 {
		t.Fatalf("the glossary has no table under %q", heading)
	}
	meanings := map[string]string{}
	for _, row := range rows[1:] {
		meanings[strings.Trim(row[1], "`")] = row[2]
	}
	return meanings
}

func TestTheGlossaryAgreesWithTheScoreboard(t *testing.T) {
	t.Parallel()
	glossary := glossaryTable(t, "Forecast scores")
	for _, block := range scoreboard.Terms() {
		terms, _ := block.(document.Fields)
		for _, term := range terms {
			if glossary[term.Label] != term.Value {
				t.Errorf("%s: the glossary says %q, and the scoreboard %q", term.Label, glossary[term.Label], term.Value)
			}
			delete(glossary, term.Label)
		}
	}
	for term := range glossary {
		t.Errorf("the scoreboard lacks the glossary's term %s", term)
	}
	for verdict, meaning := range glossaryTable(t, "Verdicts") {
		shown := scoreboard.VerdictMeaning(forecast.Verdict(verdict))
		if meaning != shown {
			t.Errorf("%s: the glossary says %q, and the scoreboard %q", verdict, meaning, shown)
		}
	}
}

// shell runs a script that can call the binary, and stops at its first failure.
func (f folder) shell(script string) (output string, code int) {
	f.t.Helper()
	shell, err := exec.LookPath("sh")
	if err != nil {
		f.t.Skip("the guides need a POSIX shell")
	}
	command := exec.CommandContext(f.t.Context(), shell, "-euc", script)
	command.Dir = f.dir
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := command.CombinedOutput()
	code, err = statusOf(err)
	must(f.t, err)
	return string(out), code
}

// followPage runs a page's sh blocks in order, in one shell, as a reader would.
func followPage(t *testing.T, name string) folder {
	t.Helper()
	var script strings.Builder
	for i, block := range shellBlocks(t, filepath.Join(docsFolder, name)) {
		fmt.Fprintf(&script, "echo '--- block %d'\n%s", i+1, block)
	}
	f := newFolder(t)
	if out, code := f.shell(script.String()); code != 0 {
		t.Fatalf("%s: exit %d in the last block of:\n%s", name, code, out)
	}
	return f
}

func TestTheAuditWalkThroughEndsAsItSays(t *testing.T) {
	t.Parallel()
	f := followPage(t, "audit/walkthrough.md")
	type product struct{ Planned, Valid, NE, Points int }
	got := decode[struct{ Products []product }](t, readFile(t, f.dir, "results", "report.json")).Products
	if want := []product{{Planned: 2, Valid: 1, NE: 1, Points: 2}}; !slices.Equal(got, want) {
		t.Errorf("the bundle reports %+v, want %+v", got, want)
	}
}

func TestTheForecastingWalkThroughScoresItsForecast(t *testing.T) {
	t.Parallel()
	f := followPage(t, "forecasting/getting-started.md")
	type system struct {
		ID        string `json:"system_id"`
		Forecasts int    `json:"n_forecasts"`
	}
	got := ask[struct{ Systems []system }](f, "forecast", "score").Systems
	if want := []system{{"mine", 1}}; !slices.Equal(got, want) {
		t.Errorf("the study scores %+v, want %+v", got, want)
	}
}
