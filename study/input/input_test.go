package input

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	long := strings.Repeat("a", sniffed-1)
	for i, data := range []string{
		"aé", "\xef\xbb\xbfaé", "a\xe9", "\xff\xfea\x00\xe9\x00", "a\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9", "\x00a\x00\xe9",
		long + "é", long + "aaa\xe9",
	} {
		if got := strings.TrimLeft(string(Decode([]byte(data))), "a"); got != "é" {
			t.Errorf("case %d: got %q", i, got)
		}
	}
}

func TestReadBytesStopsAtTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("\xffbc"), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadBytes(path, "a file", 3); err != nil || string(data) != "\xffbc" {
		t.Errorf("got %q, %v", data, err)
	}
	if _, err := ReadBytes(path, "a file", 2); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}
