package input

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/study/refuse"
)

func TestDecode(t *testing.T) {
	long := strings.Repeat("a", 2*chunk-1)
	for i, c := range []struct {
		data          string
		named         Encoding
		want, refused string
	}{
		{data: "aé\ufffd", want: "é\ufffd"}, {data: long + "é", want: "é"}, {data: "\ufeffaé", named: "koi8-r", want: "é"},
		{data: "\xff\xfea\x00\xe9\x00", named: "utf-8", want: "é"}, {data: "\xfe\xff\x00a\x00\xe9", want: "é"},
		{data: "a\x00\xe9\x00", named: "utf-16le", want: "é"}, {data: "\xe9", named: "windows-1251", want: "й"},
		{data: "Zoë \xff", named: "utf-8", want: "Zoë \ufffd"}, {data: "\ufeff\xff", named: "utf-8", want: "\ufffd"},
		{data: "\r\n" + long + "\r\n\xe9\r\n", refused: "line 3"}, {data: "\ufeffa\r\xff", refused: "line 2"},
		{data: "a\n\xc3", refused: "line 2"}, {data: "a\n\x81 ", named: "shift_jis", refused: "line 2"},
	} {
		text, err := Decode("f", []byte(c.data), c.named)
		if c.refused != "" {
			if !errors.Is(err, refuse.UnknownEncoding) || !strings.Contains(err.Error(), c.refused) {
				t.Errorf("case %d: got %v", i, err)
			}
		} else if got := strings.TrimLeft(string(text), "a"); got != c.want || err != nil {
			t.Errorf("case %d: got %.40q, %v", i, got, err)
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
