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
		data        string
		named       Encoding
		want, warns string
	}{
		{data: "aé", want: "é"}, {data: long + "é", want: "é"}, {data: "\ufeffaé", named: "koi8-r", want: "é"},
		{data: "\xff\xfea\x00\xe9\x00", named: "utf-8", want: "é"}, {data: "\xfe\xff\x00a\x00\xe9", want: "é"},
		{data: "a\x00\xe9\x00", want: "é"}, {data: "\x00a\x00b", want: "b"},
		{data: "\xe9", named: "windows-1251", want: "й"}, {data: "\xe9", named: "utf-8", want: "\ufffd", warns: "could not be read"},
		{data: long + "\xe9", want: "é", warns: "--encoding"},
		{data: "Zoë\xe9\xe9", want: "ZoÃ«éé", warns: "--encoding"},
		{data: "Zoë \xff", want: "Zoë \ufffd", warns: "not UTF-8 (1)"},
		{data: "\xff" + long + "Zoë", want: "\ufffd" + long + "Zoë", warns: "not UTF-8 (1)"},
	} {
		text, warnings := Decode("f", []byte(c.data), c.named)
		told := strings.Join(warnings, "")
		if got := strings.TrimLeft(string(text), "a"); got != c.want || !strings.Contains(told, c.warns) ||
			(told == "") != (c.warns == "") {
			t.Errorf("case %d: got %.40q, %q", i, got, warnings)
		}
	}
}

func TestAskRefusesOnlyWhatWouldBeGuessed(t *testing.T) {
	for data, want := range map[string]bool{"Zo\xeb": true, "Zoë\xff": false, ZIP + "\xff": false} {
		f, err := Spool("f", strings.NewReader(data), Ask)
		if errors.Is(err, refuse.UnknownEncoding) != want {
			t.Errorf("%q: %v", data, err)
		}
		if err == nil {
			f.Close()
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
