package main

import (
	"database/sql"
	"encoding/csv"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memaudit/study/publish/bundle"
	"memaudit/study/studytest/everything"
)

var update = flag.Bool("update", false, "add the new names to "+keptNames)

// keptNames has a line for each name that people's scripts may rest on.
const keptNames = "testdata/kept-names.txt"

type names map[string]bool

func (n names) add(parts ...string) { n[strings.Join(parts, " ")] = true }

func (n names) without(others names) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n)), func(name string) bool { return others[name] })
}

func TestReleasesKeepTheirNames(t *testing.T) {
	t.Parallel()
	listed, present := names{}, names{}
	for line := range strings.Lines(readFile(t, keptNames)) {
		listed.add(strings.TrimSpace(line))
	}
	source := readSource(t)
	present.addCommands(source)
	present.addPlanKeys(source)
	present.addColumns(t)

	if gone := listed.without(present); len(gone) > 0 {
		t.Errorf("releases must keep these, and they are gone:\n%s", strings.Join(gone, "\n"))
	}
	if *update {
		maps.Copy(listed, present)
		must(t, os.WriteFile(keptNames, []byte(strings.Join(listed.without(nil), "\n")+"\n"), 0o600))
	}
	if added := present.without(listed); len(added) > 0 {
		t.Errorf("these are new; if every later release is to keep them, run this test with -update:\n%s", strings.Join(added, "\n"))
	}
}

func (n names) addCommands(source *programSource) {
	model := newParser(new(cli)).Model
	for _, global := range model.Flags {
		n.addFlag("memaudit:", global.Name, global.Short)
	}
	for _, command := range model.Leaves(false) {
		// A path ends with any aliases, in parentheses.
		path, _, _ := strings.Cut(command.Path(), " (")
		label := "memaudit " + path + ":"
		n.add(label, "command")
		for _, alias := range command.Aliases {
			n.add(label, "alias", alias)
		}
		for node := command; node != model.Node; node = node.Parent {
			for _, own := range node.Flags {
				n.addFlag(label, own.Name, own.Short)
			}
		}
		for _, result := range source.resultsOf(command.Target.Type().Name()) {
			for _, field := range fieldPaths(result, "json", "", nil) {
				n.add(label, "json", field)
			}
		}
	}
}

func (n names) addFlag(label, long string, short rune) {
	n.add(label, "flag", "--"+long)
	if short != 0 {
		n.add(label, "flag", "-"+string(short))
	}
}

func (n names) addPlanKeys(source *programSource) {
	for _, key := range fieldPaths(source.planType, "yaml", "", nil) {
		n.add("plan:", key)
	}
}

func (n names) addColumns(t *testing.T) {
	s := everything.Study(t)
	exported, err := bundle.Propose(s, filepath.Join(t.TempDir(), "bundle"), bundle.Options{}).Commit()
	must(t, err)
	for _, pattern := range []string{"*.csv", "*/*.csv"} {
		tables, err := filepath.Glob(filepath.Join(exported.Path, pattern))
		must(t, err)
		for _, table := range tables {
			header, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(readFile(t, table), "\ufeff"))).Read()
			must(t, err)
			name := filepath.ToSlash(strings.TrimPrefix(table, exported.Path))[1:]
			for _, column := range header {
				n.add("export", name+":", column)
			}
		}
	}

	db, err := sql.Open("sqlite3", s.Path())
	must(t, err)
	defer func() { must(t, db.Close()) }()
	var columns string
	must(t, db.QueryRow(`SELECT group_concat(v.name || ': ' || c.name, ',')
		FROM sqlite_schema v, pragma_table_info(v.name) c WHERE v.name GLOB 'v_*'`).Scan(&columns))
	for column := range strings.SplitSeq(columns, ",") {
		n.add("view", column)
	}
}
