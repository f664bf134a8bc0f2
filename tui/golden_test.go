package tui

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/studytest"
)

var update = flag.Bool("update", false, "rewrite the .golden files")

// scenes are the pinned screens. To add one, add a row and run `go test ./tui -run Golden -update`.
// Scenes share their study, so none may write to it.
var scenes = []struct {
	name, study string
	screen      screenName
	// keys are separated by spaces. A word that starts with + is pasted.
	keys string
}{
	{"welcome", "", welcomeScreen, ""},
	{"welcome-new-study", "", welcomeScreen, "down down enter"},
	{"welcome-score-files", "", welcomeScreen, "end up up enter"},

	{"draft-today", draftStudy, todayScreen, ""},
	{"draft-plan", draftStudy, planScreen, ""},
	{"draft-basics", draftStudy, planScreen, "enter"},
	{"draft-rules", draftStudy, planScreen, "down enter enter enter enter"},
	{"draft-product", draftStudy, planScreen, "a"},
	{"draft-product-channels", draftStudy, planScreen, "a +Gamma enter enter enter enter"},
	{"draft-driver", draftStudy, planScreen, "down down down p"},
	{"draft-personas", draftStudy, planScreen, "end up enter"},
	{"draft-forecasting", draftStudy, planScreen, "end enter"},
	{"draft-lock", draftStudy, planScreen, "L"},
	{"draft-capture", draftStudy, captureScreen, ""},

	{"pilot-timing", pilotDraft, planScreen, "end up up up up up"},
	{"pilot-timing-form", pilotDraft, planScreen, "end up up up up up enter"},
	{"pilot-sources", pilotDraft, planScreen, "end up up up up"},
	{"pilot-preview", pilotDraft, planScreen, "end up up up up v"},
	{"pilot-calendar-form", pilotDraft, planScreen, "end up up up enter"},
	{"pilot-todo", pilotDraft, planScreen, "end up up"},
	{"pilot-todo-columns", pilotDraft, planScreen, "end up up enter enter enter enter enter"},
	{"pilot-todo-gone", pilotDraft, planScreen, "end up up enter enter enter enter enter enter enter enter enter enter enter"},
	{"pilot-evidence-columns", pilotDraft, planScreen, "end up enter enter enter"},
	{"pilot-system", pilotDraft, planScreen, "end"},
	{"pilot-chat-model", pilotDraft, planScreen, "end p enter"},
	{"pilot-arms", pilotDraft, planScreen, "end enter enter enter enter down enter enter enter enter"},

	{"forty-power", fortyDraft, planScreen, "down down"},
	{"forty-accounts-form", fortyDraft, planScreen, "down down enter enter"},
	{"forty-lock", fortyDraft, planScreen, "L"},
	{"forty-today", fortyStudy, todayScreen, ""},
	{"forty-accounts", fortyStudy, todayScreen, "o tab down"},
	{"forty-workload", fortyStudy, todayScreen, "w"},
	{"forty-attest", fortyStudy, todayScreen, "end up enter"},
	{"forty-choose-run", fortyStudy, captureScreen, "ctrl+r"},
	{"forty-chosen-run", fortyStudy, captureScreen, "ctrl+r tab end enter"},

	{"today", runningStudy, todayScreen, ""},
	{"today-help", runningStudy, todayScreen, "?"},
	{"today-import", runningStudy, todayScreen, "i"},
	{"today-advance-clock", runningStudy, todayScreen, "t"},
	{"today-deviation", runningStudy, todayScreen, "n"},
	{"plan", runningStudy, planScreen, ""},
	{"plan-system", runningStudy, planScreen, "end up enter"},
	{"plan-amendment", runningStudy, planScreen, "down down down down y enter +s enter enter enter enter"},
	{"capture", runningStudy, captureScreen, ""},
	{"capture-help", runningStudy, captureScreen, "ctrl+g"},
	{"capture-no-reply", runningStudy, captureScreen, "ctrl+e"},
	{"capture-details", runningStudy, captureScreen, "ctrl+t"},
	{"capture-choose-reply", runningStudy, captureScreen, "ctrl+p / p e t"},
	{"capture-refusal", runningStudy, captureScreen, "ctrl+o +missing.png enter"},
	{"review-who", runningStudy, reviewScreen, ""},
	{"review-packet", runningStudy, reviewScreen, "x"},
	{"review", runningStudy, reviewScreen, "enter"},
	{"review-hand-back", runningStudy, reviewScreen, "enter esc"},
	{"review-note", runningStudy, reviewScreen, "enter e"},
	{"review-practice", runningStudy, reviewScreen, "p 2"},
	{"results-grid", runningStudy, resultsScreen, "shift+tab"},
	{"results-cells", runningStudy, resultsScreen, "shift+tab enter"},
	{"results-correct", runningStudy, resultsScreen, "shift+tab enter c"},
	{"results-scores", runningStudy, resultsScreen, ""},
	{"results-retention", runningStudy, resultsScreen, "tab"},
	{"results-agreement", runningStudy, resultsScreen, "tab tab"},
	{"results-log", runningStudy, resultsScreen, "tab tab tab"},
	{"results-answers", runningStudy, resultsScreen, "a"},
	{"results-search", runningStudy, resultsScreen, "/ +dog enter"},
	{"results-export", runningStudy, resultsScreen, "x"},
	{"forecasts-tasks", runningStudy, forecastScreen, ""},
	{"forecasts-load", runningStudy, forecastScreen, "o"},
	{"forecasts-derive", runningStudy, forecastScreen, "i"},
	{"forecasts-run", runningStudy, forecastScreen, "r"},
	{"forecasts-leaderboard", runningStudy, forecastScreen, "tab"},
	{"forecasts-gates", runningStudy, forecastScreen, "tab tab"},
	{"forecasts-calibration", runningStudy, forecastScreen, "tab tab tab"},
	{"forecasts-strata", runningStudy, forecastScreen, "tab tab tab tab"},
	{"forecasts-people", runningStudy, forecastScreen, "shift+tab shift+tab"},
	{"forecasts-experiments", runningStudy, forecastScreen, "shift+tab"},
	{"forecasts-power", runningStudy, forecastScreen, "tab p"},
	{"ledger", runningStudy, ledgerScreen, ""},
	{"ledger-filter", runningStudy, ledgerScreen, "/ c l o c k"},
	{"ledger-verify", runningStudy, ledgerScreen, "v"},
	{"ledger-timestamps", runningStudy, ledgerScreen, "t"},
	// Last, since the paste stays as a draft.
	{"capture-pasted", runningStudy, captureScreen, "+Biscuit!"},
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
func photograph(t *testing.T, path string, name screenName, keys string) string {
	t.Helper()
	m := newModel(studytest.Operator)
	if path != "" {
		opened, err := openSession(path, studytest.Operator)
		studytest.Check(t, err)
		m.enter(opened)
	}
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
	for m.screens[m.current].name != name {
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
	studytest.Check(t, m.close())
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
