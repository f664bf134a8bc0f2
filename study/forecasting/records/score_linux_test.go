package records

import (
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

// folderToScore makes the test binary score that folder and exit, so that its
// peak memory owes nothing to the making of the files.
const folderToScore = "MEMAUDIT_BENCH_FOLDER"

func TestMain(m *testing.M) {
	folder := os.Getenv(folderToScore)
	if folder == "" {
		os.Exit(m.Run())
	}
	if err := scoreFolder(folder); err != nil {
		fmt.Fprintln(os.Stderr, told(err))
		os.Exit(1)
	}
}

type figures struct{ Load, Fit, Score, PeakMB float64 }

func scoreFolder(folder string) error {
	var f figures
	last := time.Now()
	lap := func() (seconds float64) {
		seconds, last = time.Since(last).Seconds(), time.Now()
		return seconds
	}
	d, _, err := Load(filepath.Join(folder, "forecasts.jsonl"), filepath.Join(folder, "outcomes.jsonl"), table.Options{})
	if err != nil {
		return err
	}
	f.Load = lap()
	baselines := forecast.Fit(d, forecast.Defaults())
	f.Fit = lap()
	if result := forecast.Score(d, baselines, forecast.Defaults(), nil).Result; len(result.Systems) != len(d.Systems) {
		return fmt.Errorf("%d of %d systems were scored", len(result.Systems), len(d.Systems))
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
			for b.Loop() {
				child := exec.CommandContext(b.Context(), os.Args[0])
				child.Env, child.Stderr = append(os.Environ(), folderToScore+"="+folder), os.Stderr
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
		})
	}
}
