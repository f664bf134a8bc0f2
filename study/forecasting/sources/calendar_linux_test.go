package sources

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"memaudit/study/plan"
)

const benchCalendar = "MEMAUDIT_BENCH_CALENDAR"

// BenchmarkCalendar reads a file, offers four days' tasks and answers them, in a process of its own. Half have lost their UID.
func BenchmarkCalendar(b *testing.B) {
	if path := os.Getenv(benchCalendar); path != "" {
		driveOnce(b, path)
		return
	}
	plain := func(n int) (events []string) {
		for i := range n {
			start := hourOf2026(i*50_000/n - 40_000).Format(timeLayout)
			events = append(events, fmt.Sprintf("UID:%d@example.org|SUMMARY:Meeting %d|DTSTART:%sZ|DURATION:PT1H", i, i%1000, start))
		}
		return events
	}
	var rules []string
	for i := range 100 {
		rules = append(rules, fmt.Sprintf("UID:%d|SUMMARY:Pill %[1]d|DTSTART:19900101T000000Z|RRULE:FREQ=HOURLY", i))
	}
	for name, events := range map[string][]string{"1MB": plain(9_000), "10MB": plain(90_000), "100HourlyRules": rules} {
		b.Run(name, func(b *testing.B) {
			path, text := filepath.Join(b.TempDir(), "c.ics"), calendarOf(events...)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				child := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkCalendar$", "-test.benchtime=1x")
				child.Env = append(os.Environ(), benchCalendar+"="+path)
				status, err := child.Output()
				if err != nil {
					b.Fatal(err, string(status))
				}
				peak, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
				b.ReportMetric(peak*1024/1e6, "peak-MB")
				b.ReportMetric((child.ProcessState.UserTime() + child.ProcessState.SystemTime()).Seconds(), "cpu-s")
				b.ReportMetric(float64(len(text))/1e6, "file-MB")
			}
		})
	}
}

func driveOnce(b *testing.B, path string) {
	c, err := ReadCalendar([]string{path}, plan.Source{}, time.UTC)
	if err != nil {
		b.Fatal(err)
	}
	due := askedAt(newYear, c.Offer(newYear, newYear.Add(4*day)))
	for i := range len(due) / 2 {
		due[2*i].Item = "lost"
	}
	for _, found := range c.Find(due, false) {
		if found.Answer != Kept {
			b.Fatalf("got %+v", found)
		}
	}
	status, _ := os.ReadFile("/proc/self/status") // Without it, the parent finds no figure and fails.
	fmt.Println(string(status))
}
