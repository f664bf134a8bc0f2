package harness_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/study/forecasting/harness"
	"memaudit/study/studytest"
)

const childFlag = "-as-forecaster"

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == childFlag {
		forecaster(os.Args[2], os.Args[3] == "faulty")
		return
	}
	os.Exit(m.Run())
}

type request struct {
	Task struct {
		ID string    `json:"task_id"`
		T  time.Time `json:"forecast_time"`
	}
	Evidence []struct {
		ID                 string `json:"evidence_id"`
		Time               time.Time
		Tier, Text, Memory string
	}
	History []struct {
		Time   time.Time `json:"resolution_time"`
		Series string
	}
	raw string
}

// forecaster records all that it is sent, in a file for each process. A faulty one does what the task's id says.
func forecaster(dir string, faulty bool) {
	log, err := os.CreateTemp(dir, "process")
	if err != nil {
		panic(err)
	}
	lines := bufio.NewScanner(io.TeeReader(os.Stdin, log))
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		var r request
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			panic(err)
		}
		switch act, _, _ := strings.Cut(r.Task.ID, "-"); {
		case act == "abstain":
			fmt.Printf(`{"task_id":%q,"abstain":true}`+"\n", r.Task.ID)
		case !faulty || act == "fine":
			if err := harness.ServeExample(strings.NewReader(lines.Text()), os.Stdout); err != nil {
				panic(err)
			}
		case act == "crash":
			fmt.Fprintln(os.Stderr, strings.Repeat("noise ", 5000), "out of cheese")
			os.Exit(3)
		case act == "huge":
			fmt.Println(strings.Repeat("x", 2<<20))
		case act == "prose":
			fmt.Println("Loading the model")
		case act == "other":
			fmt.Println(`{"task_id":"another","abstain":true}`)
		case act == "sum":
			fmt.Printf(`{"task_id":%q,"probabilities":{"cancel":1,"complete":1,"defer":0,"replace":0}}`+"\n", r.Task.ID)
		}
	}
}

// child gives options that run this binary as a forecaster, and a way to read what each process was sent.
func child(t *testing.T, mode string, systems ...string) (harness.Options, func() [][]request) {
	t.Helper()
	// The race detector otherwise holds each process for a second as it exits.
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	dir := t.TempDir()
	self, err := os.Executable()
	studytest.Check(t, err)
	return harness.Options{Systems: systems, Start: harness.Command([]string{self, childFlag, dir, mode})}, func() (processes [][]request) {
		files, err := os.ReadDir(dir)
		studytest.Check(t, err)
		for _, file := range files {
			data, err := os.ReadFile(filepath.Join(dir, file.Name()))
			studytest.Check(t, err)
			var requests []request
			for line := range strings.Lines(string(data)) {
				r := request{raw: line}
				studytest.Check(t, json.Unmarshal([]byte(line), &r))
				requests = append(requests, r)
			}
			processes = append(processes, requests)
		}
		return processes
	}
}
