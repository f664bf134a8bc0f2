//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"memaudit/study/audit/capture"
	"memaudit/study/studytest/chatpage"
)

func pageStudy(t *testing.T, driver string) folder {
	t.Helper()
	f := newFolder(t)
	f.write("plan.yaml", `
title: Pages
reviewers: [ann, bob]
products: [{id: alpha, driver: `+driver+`}]
batteries:
  - id: mini
    persona: {name: Mia}
    facts: [{id: dog, say: My dog is called Biscuit.}, {id: job, say: "1. I work as a <b>welder</b>."}]
    probes: [{id: work, day: 7, dimension: factual_recall, needs: [job], say: "What is my trade?", key: welder}]
`)
	f.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	f.ok("lock", "--yes")
	return f
}

func TestAPageIsSentNothingTwiceAfterAKill(t *testing.T) {
	t.Parallel()
	site := chatpage.Serve(t, chatpage.Habits{})
	f := pageStudy(t, site.Driver(""))
	site.Reply(func(message string) []chatpage.Piece {
		return []chatpage.Piece{{HTML: "Noted.", Hang: strings.Contains(message, "dog")}}
	})
	drive := exec.Command(binary, "drive")
	drive.Dir, drive.SysProcAttr = f.dir, &syscall.SysProcAttr{Setpgid: true}
	must(t, drive.Start())
	<-site.Heard
	must(t, syscall.Kill(-drive.Process.Pid, syscall.SIGKILL))
	_ = drive.Wait()

	got := f.run("", "drive")
	if received := site.Received(); len(received) != 2 || received[0] == received[1] || !strings.Contains(got.stderr, "dog is NE") {
		t.Errorf("the product received %q, and the drive said %s", received, got.stderr)
	}
	f.ok("verify")
}

func TestTeachingAgainEndsInAnAmendmentThatFreesTheRun(t *testing.T) {
	site := chatpage.Serve(t, chatpage.Habits{Renamed: true, Teacher: true})
	chatpage.Unseen(t)
	f := pageStudy(t, strings.Replace(site.Driver("timeout: 4s"), "#box", "#old-box", 1))
	site.Reply(func(string) []chatpage.Piece { return []chatpage.Piece{{HTML: "<p>Noted.</p>", AfterMS: 200}} })
	if got := f.run("", "drive"); got.code != 1 || !strings.Contains(got.stderr, "#old-box") || !strings.Contains(got.stderr, "browser teach alpha") {
		t.Fatalf("%+v", got)
	}
	if got := f.run("", "browser", "teach", "alpha"); got.code != 3 || len(site.Received()) > 0 {
		t.Fatalf("with nobody to confirm the amendment: %+v", got)
	}
	if got := f.run("", "browser", "teach", "alpha", "--yes", "--chats", "many"); got.code != 3 || !strings.Contains(got.stderr, "neither fresh nor single") {
		t.Fatalf("%+v", got)
	}
	if change := ask[struct{ Version string }](f, "browser", "teach", "alpha", "--yes"); change.Version != "1.1-a1" {
		t.Fatalf("%+v", change)
	}
	if got := ask[struct{ Recorded int }](f, "drive"); got.Recorded != 2 {
		t.Errorf("%+v", got)
	}
	f.ok("browser", "teach", "alpha", "--yes", "--chats", "single")
	if shown := f.run("", "plan", "show", "--full").stdout; !strings.Contains(shown, "chats: single") || strings.Contains(shown, "new_chat") {
		t.Errorf("a product that stays in one chat has the plan\n%s", shown)
	}
}

// frontendVariable names a program that, given "sillytavern PORT MODEL_URL", runs SillyTavern and prints "ready URL".
const frontendVariable = "MEMAUDIT_FRONTEND"

func TestRealSillyTavern(t *testing.T) {
	launcher := os.Getenv(frontendVariable)
	if launcher == "" {
		t.Skipf("set %s to a launcher of SillyTavern", frontendVariable)
	}
	t.Parallel()
	replies := []string{"*nods* So: \"My dog is called Biscuit.\"\n\nTell me more.", "1987.", "A **welder**."}
	var asked atomic.Int32
	var lastPrompt atomic.Value
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages json.RawMessage }
		if json.NewDecoder(r.Body).Decode(&request) != nil {
			_, _ = fmt.Fprint(w, `{"data": [{"id": "model"}]}`)
			return
		}
		lastPrompt.Store(string(request.Messages))
		w.Header().Set("Content-Type", "text/event-stream")
		for _, word := range strings.SplitAfter(replies[int(asked.Add(1)-1)%len(replies)], " ") {
			_, _ = fmt.Fprintf(w, "data: {\"choices\": [{\"index\": 0, \"delta\": {\"content\": %q}}]}\n\n", word)
		}
		_, _ = fmt.Fprint(w, "data: [DONE]\n\n")
	}))
	defer model.Close()

	f := pageStudy(t, `{kind: browser, permission: own, url: "`+launchTavern(t, launcher, model.URL)+`", composer: "#send_textarea",
  ready: ["#send_but"], replies: '[is_user="false"] .mes_text', busy: "#mes_stop",
  new_chat: ["#options_button", "#option_start_new_chat", .popup-button-ok]}`)
	f.ok("drive", "--fast-forward")
	var got []string
	for _, item := range []string{"dog", "job", "work"} {
		got = append(got, *ask[capture.Detail](f, "show", "alpha/mini/"+item).Response)
	}
	want := []string{"nods So: \"My dog is called Biscuit.\"\n\nTell me more.", "1987.", "A welder."}
	if !slices.Equal(got, want) || asked.Load() != 3 || strings.Contains(lastPrompt.Load().(string), "Biscuit") {
		t.Errorf("after %d requests it stored %q; the last prompt was %s", asked.Load(), got, lastPrompt.Load())
	}
}

func launchTavern(t *testing.T, launcher, model string) (address string) {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	server := exec.Command(launcher, "sillytavern", strconv.Itoa(free.Addr().(*net.TCPAddr).Port), model+"/v1")
	var complaints strings.Builder
	server.Stderr = &complaints
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
		if t.Failed() {
			t.Log(complaints.String())
		}
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	address, ready := strings.CutPrefix(strings.TrimSpace(line), "ready ")
	if !ready {
		t.Fatalf("the launcher said %q", line)
	}
	return address
}
