package importer_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/audit/review/packet"
	"memaudit/study/studytest"
)

// BenchmarkGrowth reports processor time, which other work on the machine disturbs least.
func BenchmarkGrowth(b *testing.B) {
	for _, probes := range []int{500, 5000} {
		b.Run(fmt.Sprint(probes), func(b *testing.B) {
			for b.Loop() {
				growth(b, probes)
			}
		})
	}
}

func growth(b *testing.B, probes int) {
	var text strings.Builder
	text.WriteString("title: Growth\nreviewers: [ann, bob]\nproducts: [{id: alpha, name: Alpha}]\nbatteries:\n" +
		"- id: mini\n  facts: [{id: dog, say: My dog is Biscuit.}, {id: job, say: I am a welder.}]\n  probes:\n")
	turns := seeded()
	for i := range probes {
		fmt.Fprintf(&text, "  - {id: p%d, day: 7, dimension: durable_recall, needs: [dog], say: Question %[1]d, key: answer%[1]d}\n", i)
		turns = append(turns, said(week+time.Duration(i)*5*time.Second, fmt.Sprint("Question ", i), "Biscuit."))
	}
	s := studytest.Rehearsal(b, text.String())
	locked, err := study.Query(s, func(v *study.View) (time.Time, error) { return v.Now, nil })
	studytest.Check(b, err)
	studytest.Advance(b, s, 8*studytest.Day)
	f := fixture{b, s, locked}

	p, err := s.Plan()
	studytest.Check(b, err)
	spend(b, "check", func() { same(b, len(p.Check().Errors), 0) })

	export := f.chatGPT(turns)
	spend(b, "import", func() {
		result, err := f.attempt(true, export)
		studytest.Check(b, err)
		same(b, len(result.Recorded), len(turns))
	})

	path := markedPacket(b, s)
	for _, pass := range []string{"merge", "merge-again"} {
		spend(b, pass, func() {
			merged, err := packet.Merge(s, path, "")
			studytest.Check(b, err)
			same(b, merged.Marks+merged.Already, probes)
		})
	}
}

func markedPacket(b *testing.B, s *study.Study) string {
	packed, err := packet.Pack(s, "ann", filepath.Join(b.TempDir(), "ann.packet"))
	studytest.Check(b, err)
	blank, err := os.ReadFile(packed.Path)
	studytest.Check(b, err)
	studytest.Check(b, os.WriteFile(packed.Path, bytes.ReplaceAll(blank, []byte(`"mark": ""`), []byte(`"mark": "2"`)), 0o600))
	return packed.Path
}

func spend(b *testing.B, what string, work func()) {
	used := func() time.Duration {
		var usage syscall.Rusage
		studytest.Check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	work()
	b.ReportMetric((used()-before).Seconds()*1000, what+"-cpu-ms")
}
