package importer_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"memaudit/study/studytest"
)

// BenchmarkImport300MB imports in a process of the real command, so that the peak memory is the import's own.
func BenchmarkImport300MB(b *testing.B) {
	command := filepath.Join(b.TempDir(), "memaudit")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", command, "memaudit/cmd/memaudit").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	for b.Loop() {
		b.StopTimer()
		f := rehearse(b)
		child := exec.CommandContext(b.Context(), command, "--study", f.study.Path(), "--as", studytest.Operator,
			"import", "--yes", run, f.largeExport(300e6))
		b.StartTimer()
		start := time.Now()
		if out, err := child.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		b.ReportMetric(time.Since(start).Seconds(), "seconds")
		same(b, string(f.response("job").Body), "Hot work.")
		usage, _ := child.ProcessState.SysUsage().(*syscall.Rusage)
		peak := float64(usage.Maxrss) * 1024 / 1e6
		b.ReportMetric(peak, "peak-MB")
		if peak >= 200 {
			b.Errorf("the import took %.0f MB of memory", peak)
		}
	}
}

// largeExport ends with the audit's conversation, after others of 40 messages each.
func (f fixture) largeExport(size int) string {
	var turns []turn
	for i := range 20 {
		turns = append(turns, said(time.Duration(i)*time.Minute, fmt.Sprintf("Could you explain step %d to me once more?", i),
			strings.Repeat("Here’s how it works.\n", 60)))
	}
	other := f.conversation(turns) + ","
	file, err := os.Create(filepath.Join(f.TempDir(), "conversations.json"))
	studytest.Check(f, err)
	write := func(text string) {
		_, err := file.WriteString(text)
		studytest.Check(f, err)
	}
	write("[")
	for range size/len(other) + 1 {
		write(other)
	}
	write(f.conversation(seeded()) + "]")
	studytest.Check(f, file.Close())
	return file.Name()
}
