package main

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3"
	"github.com/rogpeppe/go-internal/testscript"
)

// Each script starts with the files of testdata/small, and the binary on its path.
func TestJourneys(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/small"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   scriptCommand(2, exits),
			"refused": scriptCommand(1, refused),
			"take":    scriptCommand(1, take),
			"fill":    scriptCommand(2, fill),
			"sql":     scriptCommand(2, runSQL),
		},
	})
}

func scriptCommand(fewestArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < fewestArgs {
			ts.Fatalf("this command takes no ! and at least %d arguments", fewestArgs)
		}
		run(ts, args)
	}
}

// exits CODE PROGRAM ARG… wants exactly that exit code.
func exits(ts *testscript.TestScript, args []string) {
	code, err := statusOf(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

var causeAndRemedy = regexp.MustCompile(`(?ms)^memaudit: error: \S.*^memaudit: hint: \S`)

// refused PROGRAM ARG… wants exit code 3, a cause and a remedy, no result, and
// every file as it was.
func refused(ts *testscript.TestScript, args []string) {
	before := fingerprints(ts)
	exits(ts, append([]string{"3"}, args...))
	switch {
	case !causeAndRemedy.MatchString(ts.ReadFile("stderr")):
		ts.Fatalf("the refusal lacks its cause or its remedy")
	case ts.ReadFile("stdout") != "":
		ts.Fatalf("the refusal printed a result")
	case !maps.Equal(before, fingerprints(ts)):
		ts.Fatalf("the refusal added, changed or removed a file")
	}
}

func fingerprints(ts *testscript.TestScript) map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(path)
		}
		sums[path] = sha256.Sum256(content)
		return err
	}))
	return sums
}

// take REVIEWER puts the code of their next cell in $CODE.
func take(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("memaudit", "--as", args[0], "--json", "review", "next"))
	var turn reviewJSON
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &turn))
	if turn.Code == nil {
		ts.Fatalf("nothing waits for %s", args[0])
	}
	ts.Setenv("CODE", *turn.Code)
}

// fill FILE SIZE writes that many letters.
func fill(ts *testscript.TestScript, args []string) {
	size, err := strconv.Atoi(args[1])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat("x", size)), 0o600))
}

// sql FILE STATEMENTS changes a database behind the program's back.
func runSQL(ts *testscript.TestScript, args []string) {
	db, err := sql.Open("sqlite3", ts.MkAbs(args[0]))
	ts.Check(err)
	defer func() { ts.Check(db.Close()) }()
	_, err = db.Exec(args[1])
	ts.Check(err)
}
