package storage_test

import (
	"bytes"
	"testing"

	"memaudit/storage"
)

func FuzzParseRow(f *testing.F) {
	tables := storage.Tables()
	for i := range tables {
		f.Add(uint8(i), []byte(`{"op":1,"n":0,"salt":{"hex":"00ff"},"hash":{"hex":"ab"}}`))
		f.Add(uint8(i), []byte(`{"op":"one","n":{"text_base64":"/w=="},"salt":-1}`))
	}
	f.Fuzz(func(t *testing.T, which uint8, line []byte) {
		table := tables[int(which)%len(tables)]
		row, err := storage.ParseRow(table, line)
		if err != nil {
			return
		}
		same := func(name string) string { return name }
		written := row.AppendJSON(nil, same)
		again, err := storage.ParseRow(table, written)
		if err != nil || !bytes.Equal(again.AppendJSON(nil, same), written) || again.Leaf() != row.Leaf() {
			t.Fatalf("%s did not survive as %s: %v", line, written, err)
		}
		if row.Place() == "" || row.Matches(storage.PublicHasher()) {
			t.Fatalf("%s has no place, or matches a hash that nobody computed", line)
		}
	})
}
