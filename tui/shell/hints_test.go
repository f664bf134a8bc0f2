package shell

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/refuse"
	"memaudit/study/studytest"
	"memaudit/study/text/document"
)

var namesAFlagOrCommand = regexp.MustCompile("`memaudit|--[a-z]| -s ")

// inspectStudy visits every node of study's own code.
func inspectStudy(t *testing.T, visit func(token.Position, ast.Node)) {
	t.Helper()
	files := token.NewFileSet()
	studytest.Check(t, filepath.WalkDir("../../study", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			visit(files.Position(node.Pos()), node)
		}
		return nil
	}))
}

// textsIn joins the string literals under the nodes.
func textsIn(nodes ...ast.Expr) (texts string) {
	for _, root := range nodes {
		for node := range ast.Preorder(root) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value)
				texts += text
			}
		}
	}
	return texts
}

// methodCall parts a.name(...) into a and the arguments.
func methodCall(node ast.Node, name string) (receiver ast.Expr, args []ast.Expr) {
	if call, ok := node.(*ast.CallExpr); ok {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == name {
			return method.X, call.Args
		}
	}
	return nil, nil
}

// kindIn gives the name of the kind that a chain of calls sets, if any.
func kindIn(chain ast.Expr) string {
	for node := range ast.Preorder(chain) {
		if _, args := methodCall(node, "Of"); len(args) == 1 {
			if kind, ok := args[0].(*ast.SelectorExpr); ok {
				return kind.Sel.Name
			}
		}
	}
	return ""
}

func TestEveryHintThatNamesAFlagHasARemedyInKeys(t *testing.T) {
	onlyForCommands := map[refuse.Kind]bool{refuse.CommandLine: true}
	kinds, hints := map[string]refuse.Kind{}, map[token.Position]string{}
	inspectStudy(t, func(at token.Position, node ast.Node) {
		if constant, ok := node.(*ast.ValueSpec); ok && filepath.Base(filepath.Dir(at.Filename)) == "refuse" {
			kinds[constant.Names[0].Name] = refuse.Kind(textsIn(constant.Values...))
		}
		if refusal, args := methodCall(node, "Hint"); namesAFlagOrCommand.MatchString(InKeys(textsIn(args...))) {
			hints[at] = kindIn(refusal)
		}
	})
	if len(hints) == 0 {
		t.Fatal("no hint was found")
	}
	for at, name := range hints {
		if kind := kinds[name]; remedies[kind] == "" && !onlyForCommands[kind] {
			t.Errorf("%s: this hint names a flag or a command; give it a kind that has a remedy, or refuse.CommandLine", at)
		}
	}
}

func TestEveryCommandThatHasAKeyIsStillNamed(t *testing.T) {
	var texts strings.Builder
	inspectStudy(t, func(_ token.Position, node ast.Node) {
		if literal, ok := node.(*ast.BasicLit); ok {
			texts.WriteString(textsIn(literal))
		}
	})
	for i := 0; i < len(keysFor); i += 2 {
		if !strings.Contains(texts.String(), keysFor[i]) {
			t.Errorf("nothing in study says %q any longer", keysFor[i])
		}
	}
}

func TestAWarningNamesAKey(t *testing.T) {
	const warning = "only `memaudit forecast correct` changes an outcome"
	for _, show := range []Effect{ReceiptNotice("Stored.", []string{warning}), Display("Preview", document.Text(document.Warning, warning))} {
		m := consoleOf(&chair{})
		m.apply(show)
		if shown := ansi.Strip(strings.Join(m.draw(), "\n")); !strings.Contains(shown, "nly c on Forecasts changes") {
			t.Errorf("the console says:\n%s", shown)
		}
	}
}
