package bundle_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"memaudit/study/studytest/large"
)

// BenchmarkBundle exports a study of each size with the built program, and verifies the study and the bundle.
func BenchmarkBundle(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "memaudit")
	if out, err := exec.Command("go", "build", "-o", binary, "memaudit/cmd/memaudit").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, size := range large.Sizes {
		b.Run(size.Name, func(b *testing.B) {
			built, folder := large.Build(b, size), filepath.Join(b.TempDir(), "bundle")
			run := func(args ...string) *os.ProcessState {
				command := exec.Command(binary, append([]string{"-s", built.Path}, args...)...)
				if out, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v: %v\n%s", args, err, out)
				}
				return command.ProcessState
			}
			measure := func(name string, args ...string) {
				resetPeak(b)
				start := time.Now()
				ended := run(args...)
				b.ReportMetric(time.Since(start).Seconds(), name+"-s")
				b.ReportMetric((ended.UserTime() + ended.SystemTime()).Seconds(), name+"-cpu-s")
				b.ReportMetric(float64(ended.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, name+"-MB")
			}
			run("forecast", "seal", built.Forecasts)
			run("clock", "advance", "260d")
			run("forecast", "resolve", "--outcomes", built.Outcomes)
			measure("verify-study", "verify")
			measure("export", "export", folder)
			measure("verify-bundle", "verify", folder)
		})
	}
}

// resetPeak forgets the memory that building the study took, since a child's peak starts from its parent's.
func resetPeak(b *testing.B) {
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		b.Fatal(err)
	}
}
