package board_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/publish"
	"memaudit/study/publish/board"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
	"memaudit/study/text/document"
)

const teamPlan = `
title: Pilot
forecasting:
  task_types: [builtin:priority]
  systems: [{id: rich, tier: L2, arms: {memory: true, stranger: true}}, {id: poor, tier: L0}]
`

func quiet(float64) {}

// team has three people. Every system and arm gives what happens the same probability.
func team(t *testing.T, planYAML string, p float64) *study.Study {
	t.Helper()
	people := []string{"ann", "bob", "cat"}
	s := lt.Rehearsal(t, planYAML, people...)
	var tasks []string
	forecasts, outcomes := []string{"system_id,task_id,p_maintained,p_displaced"}, []string{"task_id,observed_answer,resolver"}
	for _, who := range people {
		tasks, outcomes = append(tasks, lt.Task(who, who, "priority", 0, kit.Day)), append(outcomes, who+",maintained,olga")
		for _, system := range []string{"rich", "rich.memory-off", "rich.stranger", "poor"} {
			forecasts = append(forecasts, fmt.Sprintf("%s,%s,%.2f,%.2f", system, who, p, 1-p))
		}
	}
	lt.Issue(t, s, tasks...)
	_, err := forecasting.SealFile(s, lt.File(t, "f.csv", forecasts...), false, table.Options{})
	kit.Check(t, err)
	kit.Advance(t, s, 2*kit.Day)
	_, err = forecasting.Resolve(s, forecasting.Resolution{Outcomes: lt.File(t, "o.csv", outcomes...)}, table.Options{})
	kit.Check(t, err)
	return s
}

func export(t *testing.T, s *study.Study, creator string) string {
	t.Helper()
	options := bundle.Options{Publication: publish.Publication{Creator: creator}}
	exported, err := bundle.Propose(s, filepath.Join(t.TempDir(), "results"), options).Commit()
	kit.Check(t, err)
	return exported.Path
}

func boardOf(t *testing.T, paths ...string) (b *board.Board, text string) {
	t.Helper()
	b, err := board.Of(paths, quiet)
	kit.Check(t, err)
	return b, strings.Join(strings.Fields(strings.Join(b.Document().Lines(1000, document.Unpainted), " ")), " ")
}

func rowsOf(b *board.Board) (rows []string) {
	for _, tier := range b.Tiers {
		for _, row := range tier.Rows {
			rows = append(rows, tier.Tier+" "+row.SystemID+" "+row.Path)
		}
	}
	return rows
}

func TestStudiesStandInTheOrderOfTheirNamesWhateverTheirSkill(t *testing.T) {
	t.Parallel()
	middling := team(t, teamPlan, 0.6)
	abel, beth, cain := export(t, middling, "abel"), export(t, team(t, teamPlan, 0.9), "Beth"), export(t, team(t, teamPlan, 0.3), "cain")
	b, text := boardOf(t, cain, abel, beth)
	want := []string{"L0 poor " + abel, "L0 poor " + beth, "L0 poor " + cain, "L2 rich " + abel, "L2 rich " + beth, "L2 rich " + cain}
	if got := rowsOf(b); !slices.Equal(got, want) {
		t.Fatalf("the rows are %q", got)
	}
	own, err := forecasting.Score(middling, scoreboard.Supplied{}, quiet)
	kit.Check(t, err)
	rich, err := own.System("rich")
	kit.Check(t, err)
	if row := b.Tiers[1].Rows[0]; row.SkillVsR1.Bits != rich.SkillVsR1.Bits || row.Verdict != rich.Verdict || row.People != 3 {
		t.Errorf("the row is %+v, and the study has %+v", row, rich)
	}
	if !strings.Contains(text, "abel (rehearsal) rich") || strings.Contains(text, "abel rich") {
		t.Errorf("a row is not marked as a rehearsal's:\n%s", text)
	}
}

func TestAStudyAppearsOnceByItsLatestEdition(t *testing.T) {
	t.Parallel()
	s := team(t, teamPlan, 0.6)
	first := export(t, s, "Abel")
	second := export(t, s, "Abel")
	b, text := boardOf(t, first, second, second)
	if got := rowsOf(b); !slices.Equal(got, []string{"L0 poor " + second, "L2 rich " + second}) || !b.AllVerified() {
		t.Errorf("the rows are %q", got)
	}
	if !strings.Contains(text, "it is edition 1 of a study") || !strings.Contains(text, "the same study and edition") {
		t.Errorf("the repeats are not told:\n%s", text)
	}
}

func TestTwoHistoriesOfOneStudyAreBothShownAndSaidToBeSo(t *testing.T) {
	t.Parallel()
	s, path := team(t, teamPlan, 0.6), filepath.Join(t.TempDir(), "copy.study")
	kit.Check(t, s.Backup(path))
	fork, err := study.Open(path)
	kit.Check(t, err)
	defer func() { kit.Check(t, fork.Close()) }()
	kit.Advance(t, s, kit.Day)
	kit.Advance(t, fork, 2*kit.Day)
	b, text := boardOf(t, export(t, s, "Abel"), export(t, fork, "ABEL"))
	if len(b.Studies) != 2 || strings.Count(text, "neither continues the other") != 2 || !strings.Contains(text, "Abel, in ") {
		t.Errorf("the board is:\n%s", text)
	}
}

func TestThePageNamesWhatIsLeftOffAndKeepsTextAsText(t *testing.T) {
	t.Parallel()
	lenient := team(t, teamPlan+"  constants: {ece_warn: 0.9}\n", 0.6)
	sound, edited := export(t, lenient, "<script>alert(1)</script>"), export(t, team(t, teamPlan, 0.9), "Mallory")
	audit := export(t, kit.Rehearsal(t, kit.SmallPlan), "Audrey")
	kit.Check(t, os.WriteFile(filepath.Join(edited, "leaderboard.csv"), []byte("rank\n1\n"), 0o600))
	b, _ := boardOf(t, sound, edited, audit)
	if len(b.Studies) != 1 || b.AllVerified() {
		t.Fatalf("the board has %q", rowsOf(b))
	}
	path := filepath.Join(t.TempDir(), "board.html")
	kit.Check(t, b.SavePage(path))
	page, err := os.ReadFile(path)
	kit.Check(t, err)
	for text, want := range map[string]bool{
		edited + ", since it does not verify": true, audit + ", since no system has a sealed forecast": true, "Mallory": false,
		"&lt;script&gt;": true, "<script>": false, "own constants)": true, "ece_warn 0.9": true,
	} {
		if strings.Contains(string(page), text) != want {
			t.Errorf("that the page has %q should be %v", text, want)
		}
	}
	for path, kind := range map[string]refuse.Kind{lenient.Path(): refuse.StudyForBundle, t.TempDir(): refuse.NotABundle, audit: refuse.Missing} {
		if _, err := board.Of([]string{path}, quiet); !errors.Is(err, kind) {
			t.Errorf("%s gives %v, want %s", path, err, kind)
		}
	}
}

func TestEarlierBundlesAreScoredByTodaysMethodAndTheirFilesRefused(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"format-1", "format-2"} {
		archive, err := zip.OpenReader("../../testdata/" + format + "/bundle.zip")
		kit.Check(t, err)
		path := t.TempDir()
		kit.Check(t, errors.Join(os.CopyFS(path, archive), archive.Close()))
		if b, text := boardOf(t, path); len(rowsOf(b)) == 0 || !strings.Contains(text, "today's method") || strings.Contains(text, "own constants") {
			t.Errorf("%s:\n%s", format, text)
		}
		for _, names := range [][2]string{{"targetspace/forecasts.jsonl", "targetspace/outcomes.jsonl"}, {"scored_forecasts.csv", "scored_forecasts.csv"}} {
			files := scoreboard.Files{Forecasts: filepath.Join(path, names[0]), Outcomes: filepath.Join(path, names[1])}
			if _, err := scoreboard.OfFiles(files, scoreboard.Supplied{}, quiet); !errors.Is(err, refuse.Exported) {
				t.Errorf("%s, %s: %v", format, names[0], err)
			}
		}
	}
}
