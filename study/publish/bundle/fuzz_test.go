package bundle

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/study/studytest"
)

func FuzzChecksums(f *testing.F) {
	f.Add("ab  report.html\r\ncd *./ledger/rows/a b.jsonl\n\nef \n")
	f.Fuzz(func(t *testing.T, list string) {
		sums := parseChecksums(list)
		if len(sums) > strings.Count(list, "\n")+1 {
			t.Fatalf("%q lists more files than lines", list)
		}
		// No bundle has a file with such a name.
		maps.DeleteFunc(sums, func(name, _ string) bool { return name == "" || strings.HasPrefix(name, "./") })
		if again := parseChecksums(sums.String()); !maps.Equal(again, sums) {
			t.Fatalf("%q came back as %q", sums, again)
		}
	})
}

// FuzzEdition redoes the checksum too, as a forger would.
func FuzzEdition(f *testing.F) {
	s := studytest.Rehearsal(f, studytest.SmallPlan)
	done, err := Propose(s, filepath.Join(f.TempDir(), "bundle"), Options{}).Commit()
	studytest.Check(f, err)
	original, err := os.ReadFile(filepath.Join(done.Path, editionFile))
	studytest.Check(f, err)
	list, err := os.ReadFile(filepath.Join(done.Path, checksumFile))
	studytest.Check(f, err)
	f.Add([]byte(`{}`))
	f.Add([]byte(`{"rendering":-1,"open_revisions":-5,"open_pairs":[{},null]}`))
	f.Add([]byte(`{"open_pairs":[{"first":"9","second":"NA"}],"ledger_entries":0,"ledger_head":""}`))
	f.Add([]byte(`{"ledger_entries":0}`))
	f.Add([]byte(`{"ledger_entries":1}`))
	f.Fuzz(func(t *testing.T, overlay []byte) {
		// Laid over the real fields, a small input reaches the checks behind the first.
		var fields map[string]json.RawMessage
		studytest.Check(t, json.Unmarshal(original, &fields))
		edition := original
		if string(overlay) != "{}" {
			if json.Unmarshal(overlay, &fields) != nil {
				return
			}
			edition, _ = json.Marshal(fields) // It was just parsed.
		}
		sums := parseChecksums(string(list))
		studytest.Check(t, os.WriteFile(filepath.Join(done.Path, editionFile), edition, 0o600))
		root, err := os.OpenRoot(done.Path)
		studytest.Check(t, err)
		sums[editionFile], err = hashFile(root, editionFile)
		studytest.Check(t, err)
		studytest.Check(t, root.Close())
		studytest.Check(t, os.WriteFile(filepath.Join(done.Path, checksumFile), []byte(sums.String()), 0o600))
		if v, err := Verify(done.Path, nil, nil); err != nil || v.OK != bytes.Equal(edition, original) {
			t.Fatalf("%s: %+v, %v", edition, v, err)
		}
	})
}
