package main

import (
	"cmp"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// programSource is this package with its types. A command's result is known only to
// the compiler, and running the command would not show the fields that are left out when empty.
type programSource struct {
	main     *types.Package
	info     types.Info
	bodies   map[types.Object]*ast.FuncDecl
	planType types.Type
}

func goList(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-buildvcs=false"}, args...)...).Output()
	must(t, err)
	return string(out)
}

func readSource(t *testing.T) *programSource {
	t.Helper()
	compiled := map[string]string{}
	for line := range strings.Lines(goList(t, "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	positions := token.NewFileSet()
	imports := importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var files []*ast.File
	for name := range strings.FieldsSeq(goList(t, "-f", `{{join .GoFiles " "}}`)) {
		file, err := parser.ParseFile(positions, name, nil, 0)
		must(t, err)
		files = append(files, file)
	}

	plan, err := imports.Import("memaudit/study/plan")
	must(t, err)
	source := &programSource{bodies: map[types.Object]*ast.FuncDecl{}, planType: plan.Scope().Lookup("Plan").Type()}
	source.info = types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	source.main, err = (&types.Config{Importer: imports}).Check("main", positions, files, &source.info)
	must(t, err)
	for _, file := range files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				source.bodies[source.info.Defs[function.Name]] = function
			}
		}
	}
	return source
}

// printers are the generic functions that print a value of their type under --json.
var printers = []string{"show", "done", "conclude", "present", "carryOut"}

// resultsOf gives the types that a command's Run may print, itself or through other functions of this package.
func (s *programSource) resultsOf(commandType string) (results []types.Type) {
	command := s.main.Scope().Lookup(commandType)
	if command == nil { // Tab completion is a library's command, and has no JSON.
		return nil
	}
	run, _, _ := types.LookupFieldOrMethod(command.Type(), true, s.main, "Run")
	reached := []types.Object{run}
	for i := 0; i < len(reached); i++ {
		ast.Inspect(s.bodies[reached[i]], func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				if types.ExprString(node.Fun) == "safetext.WriteJSON" {
					results = append(results, s.info.TypeOf(node.Args[1]))
				}
			case *ast.Ident:
				if instance, generic := s.info.Instances[node]; generic && slices.Contains(printers, node.Name) {
					results = append(results, instance.TypeArgs.At(0))
				}
				if used := s.info.Uses[node]; s.bodies[used] != nil && !slices.Contains(reached, used) {
					reached = append(reached, used)
				}
			}
			return true
		})
	}
	return results
}

// fieldPaths lists the fields of a type as an encoder that reads the given tag names them.
// within holds the types around this one, so that a type that holds itself ends.
func fieldPaths(of types.Type, tag, prefix string, within []types.Type) (paths []string) {
	if slices.Contains(within, of) {
		return nil
	}
	within = append(slices.Clip(within), of)
	switch shape := of.Underlying().(type) {
	case *types.Pointer:
		return fieldPaths(shape.Elem(), tag, prefix, within)
	case *types.Map:
		return fieldPaths(shape.Elem(), tag, prefix+".*", within)
	case interface{ Elem() types.Type }:
		return fieldPaths(shape.Elem(), tag, prefix+"[]", within)
	case *types.Struct:
		for i := range shape.NumFields() {
			field := shape.Field(i)
			name, options, _ := strings.Cut(reflect.StructTag(shape.Tag(i)).Get(tag), ",")
			switch {
			case name == "" && (field.Embedded() || options == "inline"):
				paths = append(paths, fieldPaths(field.Type(), tag, prefix, within)...)
			case name != "-" && field.Exported():
				path := prefix + "." + cmp.Or(name, field.Name())
				paths = append(append(paths, path), fieldPaths(field.Type(), tag, path, within)...)
			}
		}
	}
	return paths
}
