package records

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/input/table"
)

// asScorer makes the test binary score the two files that it is given, against the stranger arm named after them, and exit,
// so that its peak memory owes nothing to the making of the files.
const asScorer = "MEMAUDIT_BENCH_SCORE"

func TestMain(m *testing.M) {
	if os.Getenv(asScorer) == "" {
		os.Exit(m.Run())
	}
	if err := scoreFiles(); err != nil {
		fmt.Fprintln(os.Stderr, told(err))
		os.Exit(1)
	}
}

type figures struct{ Load, Fit, Score, PeakMB float64 }

func scoreFiles() error {
	var f figures
	last := time.Now()
	lap := func() (seconds float64) {
		seconds, last = time.Since(last).Seconds(), time.Now()
		return seconds
	}
	d, _, err := Load(os.Args[1], os.Args[2], table.Options{})
	if err != nil {
		return err
	}
	stranger := os.Args[3]
	if err := d.FindStrangers(stranger); err != nil {
		return err
	}
	f.Load = lap()
	baselines := forecast.Fit(d, forecast.Defaults())
	f.Fit = lap()
	for _, system := range forecast.Score(d, baselines, forecast.Defaults(), nil).Result.Systems {
		if system.SkillVsR2 == nil || stranger != "" && system.SkillVsR3 == nil {
			return fmt.Errorf("%s was not put to every test", system.SystemID)
		}
	}
	f.Score = lap()
	// The peak that wait reports would include the parent's at the fork.
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(peak, &f.PeakMB); err != nil {
		return err
	}
	f.PeakMB *= 1024 / 1e6
	return json.NewEncoder(os.Stdout).Encode(f)
}

func BenchmarkScoreFiles(b *testing.B) {
	for _, forecasts := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(forecasts), func(b *testing.B) {
			folder := saveStudy(b, forecasts)
			saveAsCSV(b, folder)
			for _, form := range []string{"jsonl", "csv", "pipe", "stranger"} {
				b.Run(form, func(b *testing.B) { benchmarkScore(b, folder, form) })
			}
		})
	}
}

func benchmarkScore(b *testing.B, folder, form string) {
	extension, stranger := "jsonl", ""
	switch form {
	case "csv":
		extension = form
	case "stranger":
		stranger = "s0"
	}
	forecasts, outcomes := filepath.Join(folder, "forecasts."+extension), filepath.Join(folder, "outcomes."+extension)
	for b.Loop() {
		child := exec.CommandContext(b.Context(), os.Args[0], forecasts, outcomes, stranger)
		child.Env, child.Stderr = append(os.Environ(), asScorer+"=1"), os.Stderr
		if form == "pipe" {
			file, err := os.Open(forecasts)
			if err != nil {
				b.Fatal(err)
			}
			b.Cleanup(func() { _ = file.Close() })
			// Given anything but a file, exec makes a pipe.
			child.Args[1], child.Stdin = "-", bufio.NewReader(file)
		}
		printed, err := child.Output()
		if err != nil {
			b.Fatal(err)
		}
		var f figures
		if err := json.Unmarshal(printed, &f); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(f.Load, "load-s")
		b.ReportMetric(f.Fit, "fit-s")
		b.ReportMetric(f.Score, "score-s")
		b.ReportMetric((child.ProcessState.UserTime() + child.ProcessState.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(f.PeakMB, "peak-MB")
	}
}
