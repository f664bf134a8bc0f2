//go:build unix

package main

import (
	"bufio"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestServePrintsItsLinksHeedsARevocationAndStopsCleanly(t *testing.T) {
	t.Parallel()
	type printed struct {
		Links []struct{ Who, Role, URL string }
	}
	f := smallAudit(t)
	command := exec.CommandContext(t.Context(), binary, "--json", "--as", "olga", "serve", "--listen", "127.0.0.1:0")
	command.Dir = f.dir
	out, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	links := decode[printed](t, line).Links
	if links[0].Who != "olga" || links[0].Role != "operator" || links[1].Role != "reviewer" {
		t.Fatalf("it printed %s", line)
	}
	status := func(address string) int {
		response, err := http.Get(address)
		must(t, err)
		must(t, response.Body.Close())
		return response.StatusCode
	}
	before := status(links[1].URL)
	text := f.ok("serve", "--revoke", links[1].Who)
	if after, fresh := status(links[1].URL), status(strings.Split(text, "\n")[1]); before != 200 || after != 404 || fresh != 200 {
		t.Errorf("the link gave %d and then %d, and the new one %d", before, after, fresh)
	}
	if !strings.Contains(text, "█▀") {
		t.Errorf("no QR code in %s", text)
	}
	must(t, command.Process.Signal(syscall.SIGTERM))
	must(t, command.Wait())
}
