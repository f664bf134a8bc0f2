package packet_test

import (
	"os"
	"path/filepath"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/studytest"
)

func FuzzPacket(f *testing.F) {
	f.Add(`{"memaudit_packet":1,"reviewer":"ann","items":[{"code":"c-A","round":1,"response":"\u001b","check":"s-o-x"},{"code":"c-B","round":1,"mark":"2"}],"last":"c-B"}`)
	f.Add(`{"memaudit_packet":1,"items":[null,{"code":" c","round":-1}]}`)
	s := studytest.Rehearsal(f, studytest.SmallPlan)
	entries := must(s.Entries())
	path := filepath.Join(f.TempDir(), "ann.packet")
	f.Fuzz(func(t *testing.T, text string) {
		studytest.Check(t, os.WriteFile(path, []byte(text), 0o600))
		if merged, _ := packet.Merge(s, path, ""); merged.Marks > 0 || must(s.Entries()) != entries {
			t.Fatalf("a packet that the study never made was merged: %+v", merged)
		}
		p, err := packet.Open(path)
		if err != nil {
			return
		}
		before := must(p.Queue())
		if before.Next == nil {
			return
		}
		want := before.Waiting
		if p.Score(before.Next.Code, review.Judgement{Mark: rubric.Correct, Note: "Seen."}) == nil {
			want--
		}
		if after := must(p.Queue()); after.Waiting != want || after.Waiting+after.Marked != before.Waiting+before.Marked {
			t.Fatalf("the queue went from %+v to %+v", before, after)
		}
	})
}
