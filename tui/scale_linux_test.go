package tui

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
	"memaudit/study/studytest/large"
	"memaudit/study/today"
	"memaudit/tui/shell"
)

// BenchmarkScale takes one study of each size through its life, and reports each figure once.
func BenchmarkScale(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "memaudit")
	if out, err := exec.Command("go", "build", "-o", binary, "memaudit/cmd/memaudit").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, size := range large.Sizes {
		b.Run(size.Name, func(b *testing.B) {
			s := scale{b, binary, large.Build(b, size)}
			s.sealWhileCapturing()
			s.run("clock", "advance", "260d")
			s.run("forecast", "resolve", "--outcomes", s.Outcomes)
			s.measure()
		})
	}
}

type scale struct {
	*testing.B
	binary string
	large.Study
}

func (s scale) measure() {
	s.evict()
	for _, metric := range []string{"cold-report-s", "warm-report-s"} {
		s.ReportMetric(s.run("report", "--recall", "--json").Seconds(), metric)
	}
	s.evict()
	s.console()
	s.keys()
	s.ReportMetric(s.run("verify").Seconds(), "verify-s")
	s.ReportMetric(s.run("forecast", "score", "--json").Seconds(), "score-s")
}

// evict takes the study out of the system's cache, as a week between checkpoints does.
func (s scale) evict() {
	file, err := os.Open(s.Path)
	studytest.Check(s, err)
	studytest.Check(s, errors.Join(file.Sync(), unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED), file.Close()))
}

func (s scale) command(args ...string) *exec.Cmd {
	return exec.Command(s.binary, append([]string{"-s", s.Path}, args...)...)
}

func (s scale) run(args ...string) time.Duration {
	var complaints bytes.Buffer
	command, start := s.command(args...), time.Now()
	command.Stderr = &complaints
	if err := command.Run(); err != nil {
		s.Errorf("%v: %v\n%s", args, err, complaints.String())
	}
	return time.Since(start)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// sealWhileCapturing records a response from this process twice a second while another seals.
func (s scale) sealWhileCapturing() {
	open, err := study.Open(s.Path)
	studytest.Check(s, err)
	status, err := today.StatusOf(open)
	studytest.Check(s, err)
	sealed := make(chan time.Duration)
	go func() { sealed <- s.run("forecast", "seal", s.Forecasts) }()
	var slowest time.Duration
	for i, pace := 0, time.Tick(500*time.Millisecond); ; i++ {
		select {
		case took := <-sealed:
			s.ReportMetric(took.Seconds(), "seal-s")
			s.ReportMetric(milliseconds(slowest), "capture-while-sealing-ms")
			studytest.Check(s, open.Close())
			return
		case <-pace:
			next, err := capture.NextOf(open, status.Runs[i%len(status.Runs)].Run)
			studytest.Check(s, err)
			start := time.Now()
			studytest.Send(s, open, *next.Run, *next.Item)
			slowest = max(slowest, time.Since(start))
		}
	}
}

// console runs the binary on a terminal, and visits every screen without scoring.
func (s scale) console() {
	command, start := s.command(), time.Now()
	command.Env = append(os.Environ(), "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24})
	studytest.Check(s, err)
	stuck := time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() })
	defer stuck.Stop()
	await := func(keys, text string) {
		_, err := terminal.WriteString(keys)
		for seen, chunk := []byte{}, make([]byte, 1<<16); err == nil && !bytes.Contains(seen, []byte(text)); {
			var n int
			n, err = terminal.Read(chunk)
			seen = append(seen, chunk[:n]...)
		}
		if err != nil {
			s.Fatalf("waiting for %q: %v", text, err)
		}
	}
	const right = "\x1b[C"
	await("", "Seeding")
	s.ReportMetric(milliseconds(time.Since(start)), "first-screen-ms")
	await(right, "Overview")
	await(right, "Paste")
	await(right+"j\r", "Prompt")
	await("\x1b", "keyboard")
	await("y", "reviewing?")
	await(right, "Memory")
	await(right, "Enrolled")
	await(right, "newest")
	usage, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
	studytest.Check(s, err)
	peak, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(usage)[1]), 64)
	s.ReportMetric(peak/1000, "console-MB")
	studytest.Check(s, command.Process.Kill())
	_ = command.Wait()
	studytest.Check(s, terminal.Close())
}

// keys times the model itself: from a key to its frame, and from a mark to the next response.
func (s scale) keys() {
	m, err := newConsole(Options{Path: s.Path}, nil)
	studytest.Check(s, err)
	messages := make(chan tea.Msg, 1000)
	settle := func(cmd tea.Cmd) {
		for dispatch(cmd, messages); m.Busy(); dispatch(cmd, messages) {
			_, cmd = m.Update(<-messages)
		}
	}
	_, cmd := m.Update(shell.Effect(shell.Reload))
	settle(cmd)
	var slowest time.Duration
	press := func(keys ...rune) (total time.Duration) {
		start := time.Now()
		for _, key := range keys {
			pressed, message := time.Now(), tea.KeyPressMsg{Code: key}
			if key > ' ' && key < 0x7f {
				message.Text = string(key)
			}
			_, cmd := m.Update(message)
			m.View()
			if took := time.Since(pressed); took > 16*time.Millisecond {
				s.Logf("%s took %v", message, took)
			}
			slowest = max(slowest, time.Since(pressed))
			settle(cmd)
			m.View()
		}
		return time.Since(start)
	}
	const right, up, down, enter, tab, escape = tea.KeyRight, tea.KeyUp, tea.KeyDown, tea.KeyEnter, tea.KeyTab, tea.KeyEscape
	press(down, down, right, down, down, 'G', up, up, up, right, right, down, enter)
	var marks []time.Duration
	for range 20 {
		marks = append(marks, press('2'))
	}
	press(escape, 'y', right, tab, tab, tab, tab, down, up, enter, down, '/', 'p', '9', escape, escape, tab, tab,
		tab, tab, right, down, right, down, 'G', '?', escape)
	s.ReportMetric(milliseconds(slowest), "slowest-key-ms")
	s.ReportMetric(milliseconds(slices.Max(marks)), "slowest-mark-ms")
	studytest.Check(s, m.Close())
}

// dispatch runs a command in the background, as the program would.
func dispatch(cmd tea.Cmd, messages chan<- tea.Msg) {
	if cmd == nil {
		return
	}
	go func() {
		switch message := cmd().(type) {
		case tea.BatchMsg:
			for _, part := range message {
				dispatch(part, messages)
			}
		default:
			messages <- message
		}
	}()
}
