package tui

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/studytest"
	"memaudit/tui/shell"
)

var update = flag.Bool("update", false, "rewrite the .golden files")

// scenes are the pinned screens. To add one, add a row and run `go test ./tui -run Golden -update`.
// Scenes share their study, so none may write to it.
var scenes = []struct {
	name, study string
	screen      shell.ScreenName
	// keys are separated by spaces. A word that starts with + is pasted.
	keys string
}{
	{"welcome", "", shell.WelcomeScreen, ""},
	{"welcome-new-study", "", shell.WelcomeScreen, "down down enter"},
	{"welcome-score-files", "", shell.WelcomeScreen, "end up up enter"},

	{"draft-today", draftStudy, shell.TodayScreen, ""},
	{"draft-plan", draftStudy, shell.PlanScreen, ""},
	{"draft-basics", draftStudy, shell.PlanScreen, "enter"},
	{"draft-rules", draftStudy, shell.PlanScreen, "down enter enter enter enter"},
	{"draft-product", draftStudy, shell.PlanScreen, "a"},
	{"draft-product-channels", draftStudy, shell.PlanScreen, "a +Gamma enter enter enter enter"},
	{"draft-product-chats", draftStudy, shell.PlanScreen, "a +Gamma enter enter enter enter enter enter enter"},
	{"draft-layer", draftStudy, shell.PlanScreen, "down down down p end enter"},
	{"draft-reader", draftStudy, shell.PlanScreen, "down down down p end enter down enter +http://127.0.0.1:8888 enter enter"},
	{"draft-driver", draftStudy, shell.PlanScreen, "down down down p"},
	{"draft-personas", draftStudy, shell.PlanScreen, "end up enter"},
	{"draft-forecasting", draftStudy, shell.PlanScreen, "end enter"},
	{"draft-lock", draftStudy, shell.PlanScreen, "L"},
	{"draft-capture", draftStudy, shell.CaptureScreen, ""},

	{"pilot-timing", pilotDraft, shell.PlanScreen, "end up up up up up"},
	{"pilot-timing-form", pilotDraft, shell.PlanScreen, "end up up up up up enter"},
	{"pilot-sources", pilotDraft, shell.PlanScreen, "end up up up up"},
	{"pilot-preview", pilotDraft, shell.PlanScreen, "end up up up up v"},
	{"pilot-calendar-form", pilotDraft, shell.PlanScreen, "end up up up enter"},
	{"pilot-todo", pilotDraft, shell.PlanScreen, "end up up"},
	{"pilot-todo-columns", pilotDraft, shell.PlanScreen, "end up up enter enter enter enter enter enter enter enter enter"},
	{"pilot-todo-gone", pilotDraft, shell.PlanScreen, "end up up enter enter enter enter enter"},
	{"pilot-evidence-columns", pilotDraft, shell.PlanScreen, "end up enter enter enter enter enter enter"},
	{"pilot-system", pilotDraft, shell.PlanScreen, "end"},
	{"pilot-chat-model", pilotDraft, shell.PlanScreen, "end p enter"},
	{"pilot-arms", pilotDraft, shell.PlanScreen, "end enter enter enter enter down enter enter enter enter"},

	{"forty-power", fortyDraft, shell.PlanScreen, "down down"},
	{"forty-accounts-form", fortyDraft, shell.PlanScreen, "down down enter enter"},
	{"forty-lock", fortyDraft, shell.PlanScreen, "L"},
	{"forty-today", fortyStudy, shell.TodayScreen, ""},
	{"forty-accounts", fortyStudy, shell.TodayScreen, "o tab down"},
	{"forty-workload", fortyStudy, shell.TodayScreen, "w"},
	{"forty-attest", fortyStudy, shell.TodayScreen, "end up enter"},
	{"forty-choose-run", fortyStudy, shell.CaptureScreen, "ctrl+r"},
	{"forty-chosen-run", fortyStudy, shell.CaptureScreen, "ctrl+r tab end enter"},

	{"capture-new-chat", freshStudy, shell.CaptureScreen, ""},

	{"today", runningStudy, shell.TodayScreen, ""},
	{"today-help", runningStudy, shell.TodayScreen, "?"},
	{"today-import", runningStudy, shell.TodayScreen, "i"},
	{"today-advance-clock", runningStudy, shell.TodayScreen, "t"},
	{"today-deviation", runningStudy, shell.TodayScreen, "n"},
	{"plan", runningStudy, shell.PlanScreen, ""},
	{"plan-system", runningStudy, shell.PlanScreen, "end up enter"},
	{"plan-amendment", runningStudy, shell.PlanScreen, "down down down down y enter +s enter enter enter enter"},
	{"capture", runningStudy, shell.CaptureScreen, ""},
	{"capture-help", runningStudy, shell.CaptureScreen, "ctrl+g"},
	{"capture-no-reply", runningStudy, shell.CaptureScreen, "ctrl+e"},
	{"capture-details", runningStudy, shell.CaptureScreen, "ctrl+t"},
	{"capture-choose-reply", runningStudy, shell.CaptureScreen, "ctrl+p / p e t"},
	{"capture-refusal", runningStudy, shell.CaptureScreen, "ctrl+o +missing.png enter"},
	{"review-who", runningStudy, shell.ReviewScreen, ""},
	{"review-packet", runningStudy, shell.ReviewScreen, "x"},
	{"review", runningStudy, shell.ReviewScreen, "enter"},
	{"review-hand-back", runningStudy, shell.ReviewScreen, "enter esc"},
	{"review-note", runningStudy, shell.ReviewScreen, "enter e"},
	{"review-practice", runningStudy, shell.ReviewScreen, "p 2"},
	{"results-grid", runningStudy, shell.ResultsScreen, "shift+tab"},
	{"results-cells", runningStudy, shell.ResultsScreen, "shift+tab enter"},
	{"results-correct", runningStudy, shell.ResultsScreen, "shift+tab enter c"},
	{"results-scores", runningStudy, shell.ResultsScreen, ""},
	{"results-retention", runningStudy, shell.ResultsScreen, "tab"},
	{"results-agreement", runningStudy, shell.ResultsScreen, "tab tab"},
	{"results-log", runningStudy, shell.ResultsScreen, "tab tab tab"},
	{"results-answers", runningStudy, shell.ResultsScreen, "a"},
	{"results-search", runningStudy, shell.ResultsScreen, "/ +dog enter"},
	{"results-export", runningStudy, shell.ResultsScreen, "x"},
	{"forecasts-tasks", runningStudy, shell.ForecastScreen, ""},
	{"forecasts-load", runningStudy, shell.ForecastScreen, "o"},
	{"forecasts-derive", runningStudy, shell.ForecastScreen, "i"},
	{"forecasts-run", runningStudy, shell.ForecastScreen, "r"},
	{"forecasts-leaderboard", runningStudy, shell.ForecastScreen, "tab"},
	{"forecasts-gates", runningStudy, shell.ForecastScreen, "tab tab"},
	{"forecasts-calibration", runningStudy, shell.ForecastScreen, "tab tab tab"},
	{"forecasts-strata", runningStudy, shell.ForecastScreen, "tab tab tab tab"},
	{"forecasts-people", runningStudy, shell.ForecastScreen, "shift+tab shift+tab"},
	{"forecasts-experiments", runningStudy, shell.ForecastScreen, "shift+tab"},
	{"forecasts-power", runningStudy, shell.ForecastScreen, "tab p"},
	{"ledger", runningStudy, shell.LedgerScreen, ""},
	{"ledger-filter", runningStudy, shell.LedgerScreen, "/ c l o c k"},
	{"ledger-verify", runningStudy, shell.LedgerScreen, "v"},
	{"ledger-timestamps", runningStudy, shell.LedgerScreen, "t"},
	// Last, since the paste stays as a draft.
	{"capture-pasted", runningStudy, shell.CaptureScreen, "+Biscuit!"},
}

var goldenSizes = []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 160, Height: 44}}

func TestGoldenScreens(t *testing.T) {
	folder, err := filepath.Abs("testdata")
	studytest.Check(t, err)
	t.Chdir(t.TempDir())
	cryptotest.SetGlobalRandom(t, 1)
	// In the bubble the clock stands still, and Wait tells when the console has nothing left to do.
	synctest.Test(t, func(t *testing.T) {
		writeGoldenStudies(t)
		for _, scene := range scenes {
			got := photograph(t, scene.study, scene.screen, scene.keys)
			path := filepath.Join(folder, scene.name+".golden")
			if *update {
				studytest.Check(t, os.WriteFile(path, []byte(got), 0o644))
			}
			want, err := os.ReadFile(path)
			studytest.Check(t, err)
			if got != string(want) {
				t.Errorf("%s has changed; if that is meant, run with -update and read the diff. It is now:\n%s", scene.name, got)
			}
		}
		time.Sleep(time.Hour) // The bubble's hour takes no time, and ends the timers that are left.
	})
}

// hashes, whole or wrapped, change with every stored field.
var hashes = regexp.MustCompile(`\b[0-9a-f]{12,}\b`)

// photograph gives the screen after some keys, at each size.
func photograph(t *testing.T, path string, name shell.ScreenName, keys string) string {
	t.Helper()
	m, err := newConsole(Options{Path: path, As: studytest.Operator}, nil)
	studytest.Check(t, err)
	program := tea.NewProgram(m, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutRenderer(), tea.WithoutSignalHandler())
	ended := make(chan error)
	go func() {
		_, err := program.Run()
		ended <- err
	}()
	send := func(msg tea.Msg) {
		program.Send(msg)
		synctest.Wait()
	}
	synctest.Wait()
	send(goldenSizes[0])
	tabs := strings.Fields(strings.Split(ansi.Strip(m.View().Content), "\n")[1])
	for range slices.Index(tabs, string(name)) {
		send(keyNamed("right"))
	}
	for key := range strings.FieldsSeq(keys) {
		send(keyNamed(key))
	}
	var picture strings.Builder
	for _, size := range goldenSizes {
		send(size)
		fmt.Fprintf(&picture, "=== %d x %d\n", size.Width, size.Height)
		for line := range strings.Lines(ansi.Strip(m.View().Content)) {
			fmt.Fprintln(&picture, strings.TrimRight(line, " \n"))
		}
	}
	program.Quit()
	studytest.Check(t, <-ended)
	studytest.Check(t, m.Close())
	return hashes.ReplaceAllStringFunc(picture.String(), func(hash string) string { return strings.Repeat("#", len(hash)) })
}

var keyCodes = map[string]rune{
	"enter": tea.KeyEnter, "tab": tea.KeyTab, "esc": tea.KeyEscape, "end": tea.KeyEnd,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
}

func keyNamed(name string) tea.Msg {
	if text, ok := strings.CutPrefix(name, "+"); ok {
		return tea.PasteMsg{Content: text}
	}
	if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	if key, ok := strings.CutPrefix(name, "shift+"); ok {
		return tea.KeyPressMsg{Code: keyCodes[key], Mod: tea.ModShift}
	}
	if code, ok := keyCodes[name]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}
