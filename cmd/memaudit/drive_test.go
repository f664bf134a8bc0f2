package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"memaudit/study/audit/capture"
	"memaudit/study/audit/drive"
	"memaudit/study/studytest"
	"memaudit/study/today"
)

// drivenAudit is a locked rehearsal whose one product is a server on loopback.
type drivenAudit struct {
	folder
	mu      sync.Mutex
	arrived map[string]int
	// The first message is announced on reached, and answered once release is closed.
	reached, release chan struct{}
}

func newDrivenAudit(t *testing.T) *drivenAudit {
	t.Helper()
	t.Setenv("ALPHA_KEY", "sk-for-a-test")
	a := &drivenAudit{folder: newFolder(t), arrived: map[string]int{}, reached: make(chan struct{}), release: make(chan struct{})}
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	driver := fmt.Sprintf("driver: {kind: kindroid, url: %q, id: c1, key_env: ALPHA_KEY}", server.URL)
	a.write("plan.yaml", strings.NewReplacer("channels: [text, voice]", driver, "  - {id: beta, name: Beta Buddy}\n", "").
		Replace(studytest.SmallPlan))
	a.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	a.ok("lock", "--yes")
	return a
}

func (a *drivenAudit) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Message string }
	if body, err := io.ReadAll(r.Body); err != nil || json.Unmarshal(body, &request) != nil {
		http.Error(w, "Bad request", http.StatusBadRequest)
		return
	}
	a.mu.Lock()
	first := len(a.arrived) == 0
	a.arrived[request.Message]++
	a.mu.Unlock()
	if first {
		close(a.reached)
		select {
		case <-a.release:
		case <-r.Context().Done():
		}
	}
	_, _ = io.WriteString(w, "I remember.")
}

// startDrive returns when the drive is in the middle of its first request.
func (a *drivenAudit) startDrive() (command *exec.Cmd, ended <-chan error) {
	a.t.Helper()
	command = exec.CommandContext(a.t.Context(), binary, "drive")
	command.Dir = a.dir
	must(a.t, command.Start())
	end := make(chan error, 1)
	go func() { end <- command.Wait() }()
	select {
	case <-a.reached:
	case err := <-end:
		a.t.Fatalf("drive ended before it sent anything: %v", err)
	}
	return command, end
}

func (a *drivenAudit) arrivedOnce(messages int) {
	a.t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	total := 0
	for times := range maps.Values(a.arrived) {
		total += times
	}
	if len(a.arrived) != messages || total != messages {
		a.t.Fatalf("want %d messages once each, got %v", messages, a.arrived)
	}
}

func TestDriveKilledInMidRequestSendsNothingTwice(t *testing.T) {
	a := newDrivenAudit(t)
	command, ended := a.startDrive()
	must(t, command.Process.Kill())
	if <-ended == nil {
		t.Fatal("drive finished before it was killed")
	}
	if got := a.run("", "drive"); got.code == 0 || !strings.Contains(got.stderr, "dog is NE") ||
		!strings.Contains(got.stdout+got.stderr, "Recorded 1 response") {
		t.Fatalf("got %+v", got)
	}
	a.ok("drive")
	a.arrivedOnce(2)
	a.ok("verify")
}

func TestDriveStartedTwiceSendsNothingTwice(t *testing.T) {
	a := newDrivenAudit(t)
	_, ended := a.startDrive()
	if got := ask[drive.Outcome](a.folder, "drive"); got.Recorded+got.Failed != 0 || len(got.Notes) != 1 {
		t.Fatalf("the second drive gave %+v", got)
	}
	close(a.release)
	must(t, <-ended)
	a.arrivedOnce(2)
}

func TestAnAuditFromDriveAndPacketsAlone(t *testing.T) {
	a := newDrivenAudit(t)
	close(a.release)
	for range 3 {
		if got := ask[drive.Outcome](a.folder, "drive"); got.Recorded != 2 {
			t.Fatalf("got %+v", got)
		}
		a.ok("clock", "advance", "7d")
	}
	a.arrivedOnce(6)
	a.ok("attest", "alpha/mini")
	for _, name := range []string{"ann", "bob"} {
		file := name + ".packet"
		a.ok("--as", name, "review", "pack", file)
		for range 4 {
			turn := ask[struct{ Code string }](a.folder, "-s", file, "review", "next")
			a.ok("-s", file, "review", "score", turn.Code, "2")
		}
		a.ok("review", "merge", file)
	}
	status := ask[struct {
		Next   capture.Next
		Review today.ReviewLoad
	}](a.folder, "status")
	if status.Review.Captured != 4 || status.Review.Settled != 4 || status.Next.Day != nil {
		t.Fatalf("got %+v", status)
	}
	a.ok("export", "results")
	a.ok("verify", "results")
	a.ok("verify")
}
