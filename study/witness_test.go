package study_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/proof"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/rfc3161/tsatest"
	"memaudit/study/studytest"
	"memaudit/study/witness"
)

func TestATimestampIsCheckedBeforeItIsKept(t *testing.T) {
	s, authority, stranger := studytest.Rehearsal(t, studytest.SmallPlan), tsatest.New(t), tsatest.New(t)
	request := filepath.Join(t.TempDir(), "head.tsq")
	head, err := witness.Request(s, request)
	studytest.Check(t, err)
	good := authority.Reply(request)
	asking := func(options string) []byte {
		return authority.Reply(authority.Write("other.tsq", authority.OpenSSL("ts -query -sha256 "+options)))
	}
	forged := append([]byte{}, good...)
	forged[len(forged)-1] ^= 1
	entries, _ := s.Entries()
	for cause, reply := range map[string][]byte{
		"other data":  asking("-cert -digest " + strings.Repeat("ab", 32)),
		"nonce":       asking("-cert -digest " + head.Hash),
		"certificate": asking("-digest " + head.Hash),
		"root":        stranger.Reply(request),
		"signature":   forged,
		"usage":       authority.Resign(good),
	} {
		_, err := witness.Attach(s, authority.Write("bad.tsr", reply), authority.Roots)
		kind := refuse.BadInput
		if cause == "other data" || cause == "nonce" {
			kind = refuse.UnaskedReply
		}
		studytest.Refused(t, err, kind, cause)
	}
	if after, _ := s.Entries(); after != entries {
		t.Fatal("a refused reply wrote something")
	}
	for _, added := range []bool{true, false} {
		if attached, err := witness.Attach(s, authority.Write("good.tsr", good), authority.Roots); err != nil || attached.Added != added {
			t.Fatalf("attached: %+v, %v", attached, err)
		}
	}
	exported, err := bundle.Propose(s, filepath.Join(t.TempDir(), "bundle"), bundle.Options{}).Commit()
	studytest.Check(t, err)
	authority.OpenSSL("ts -verify -CAfile root.pem -digest "+head.Hash+" -in", filepath.Join(exported.Path, "timestamps", "1.tsr"))
	for roots, ok := range map[string]bool{authority.Roots: true, stranger.Roots: false} {
		if v, err := bundle.VerifyAny(exported.Path, roots, nil); err != nil || v.OK != ok {
			t.Errorf("with the roots %s: %+v, %v", roots, v, err)
		}
	}
	if results, err := gather.Report(s); err != nil || results.LockSealing != forecast.Witnessed {
		t.Errorf("the lock is not witnessed: %v", err)
	}
}

func TestAChainRebuiltAfterATimestampIsFound(t *testing.T) {
	s, authority := studytest.Rehearsal(t, studytest.SmallPlan), tsatest.New(t)
	studytest.Send(t, s, "alpha/mini", "dog")
	_, err := witness.Send(s, authority.Serve(), authority.Roots)
	studytest.Check(t, err)
	path := filepath.Join(t.TempDir(), "forged.study")
	studytest.Check(t, s.Backup(path))
	db, err := sql.Open("sqlite3", path)
	studytest.Check(t, err)
	_, err = db.Exec("DROP TRIGGER ledger_no_update")
	studytest.Check(t, err)
	previous := ""
	studytest.Check(t, s.Read(func(v *study.View) error {
		return v.EachEntry(func(entry storage.Entry) error {
			entry.At, entry.Previous, entry.Actor = entry.At.Add(-time.Hour), previous, s.Names().Token(entry.Actor)
			previous = storage.PublicHasher().EntryHash(entry)
			_, err := db.Exec("UPDATE ledger SET at = ?, previous = ?, hash = ? WHERE seq = ?", storage.FormatTime(entry.At),
				entry.Previous, previous, entry.Seq)
			return err
		})
	}))
	studytest.Check(t, db.Close())
	v, err := study.VerifyFile(path, nil, nil)
	studytest.Check(t, err)
	if len(v.Findings) != 1 || !strings.Contains(fmt.Sprint(v.Findings), "timestamp 1 (ledger entry 3) the authority signed another hash") {
		t.Fatalf("only the timestamp should give it away: %+v", v.Findings)
	}
}

func TestSealsAreLabelledByTheTokenAndProvedOneAtATime(t *testing.T) {
	s, authority := livetest.Rehearsal(t, livetest.Plan, "a", "b", "c"), tsatest.New(t)
	var tasks []string
	for _, id := range []string{"a", "b", "c"} {
		tasks = append(tasks, livetest.Task("t"+id, id, "obligation", 0, 5*time.Hour))
	}
	livetest.Issue(t, s, tasks...)
	seal := func(lines ...string) {
		_, err := forecasting.SealFile(s,
			livetest.File(t, "f.csv", append([]string{"system_id,task_id,p_engaged,p_avoided"}, lines...)...), false, table.Options{})
		studytest.Check(t, err)
	}
	seal("on,ta,0.125,0.875", "on,tb,0.25,0.75", "on,tc,0.375,0.625")
	_, err := witness.Send(s, authority.Serve(), authority.Roots)
	studytest.Check(t, err)
	seal("off,ta,0.5,0.5")
	studytest.Advance(t, s, 6*time.Hour)
	_, err = forecasting.Resolve(s, forecasting.Resolution{}, table.Options{})
	studytest.Check(t, err)
	board, err := forecasting.Score(s, scoreboard.Supplied{}, nil)
	studytest.Check(t, err)
	if off, on := board.Systems[0].Sealing, board.Systems[1].Sealing; off != forecast.SelfAttested || on != forecast.Witnessed {
		t.Errorf("off is %s, and on is %s", off, on)
	}

	path := filepath.Join(t.TempDir(), "proof.json")
	studytest.Check(t, proof.Write(s, "tb", "on", path))
	text, err := os.ReadFile(path)
	studytest.Check(t, err)
	if v, err := bundle.VerifyAny(path, authority.Roots, nil); err != nil || !v.OK || strings.Contains(string(text), "0.125") ||
		!strings.Contains(fmt.Sprint(v.Notes), "attests") {
		t.Fatalf("the proof: %+v, %v", v, err)
	}
	if v, err := proof.Verify(authority.Write("forged.json", []byte(strings.Replace(string(text), "0.25", "0.26", 1))), nil); err != nil ||
		v.OK {
		t.Fatalf("a changed forecast verifies: %v", err)
	}
}
