//go:build linux

package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// refusesWithin runs a command with less memory than the large inputs hold, so
// that reading one whole is a crash and not a refusal.
func (f folder) refusesWithin(limit string, args ...string) {
	f.t.Helper()
	before := f.fingerprint()
	ctx, cancel := context.WithTimeout(f.t.Context(), 3*time.Minute)
	defer cancel()
	// The data limit counts writable memory, and not the address space that Go only reserves.
	command := exec.CommandContext(ctx, "sh", append([]string{"-c", `ulimit -d 409600 && exec "$0" "$@"`, binary}, args...)...)
	var stdout, stderr bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = f.dir, &stdout, &stderr
	command.Env = append(os.Environ(), "GOMAXPROCS=2", "TMPDIR="+f.dir)
	code, err := statusOf(command.Run())
	must(f.t, err)
	if code != 3 || !strings.Contains(stderr.String(), limit) || stdout.Len() > 0 {
		f.t.Errorf("memaudit %q exited %d, and should exit 3 naming %q:\n%.300s%.600s", args, code, limit, &stdout, &stderr)
	}
	if after := f.fingerprint(); !maps.Equal(before, after) {
		f.t.Errorf("memaudit %q wrote something:\n%v\n%v", args, before, after)
	}
}

// fingerprint has the size of every file, and the hash of a study.
func (f folder) fingerprint() map[string]string {
	files := map[string]string{}
	must(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		must(f.t, err)
		files[name] = fmt.Sprint(info.Size())
		if filepath.Ext(name) == ".study" {
			files[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(f.t, f.dir, name))))
		}
		return nil
	}))
	return files
}

func (f folder) sparse(name, start string, size int64) {
	f.write(name, start)
	must(f.t, os.Truncate(filepath.Join(f.dir, name), size))
}

// bomb writes an archive whose members each unpack to so many MiB of spaces, and declare another size.
func (f folder) bomb(name string, mebibytes int, declared uint64, members ...string) {
	var block, out bytes.Buffer
	deflater, err := flate.NewWriter(&block, flate.BestCompression)
	must(f.t, err)
	_, err = deflater.Write(bytes.Repeat([]byte(" "), 1<<20))
	must(f.t, err)
	must(f.t, deflater.Flush())
	// Flushed blocks can be repeated; an empty final one ends the stream.
	packed := append(bytes.Repeat(block.Bytes(), mebibytes), 3, 0)
	archive := zip.NewWriter(&out)
	for _, member := range members {
		w, err := archive.CreateRaw(&zip.FileHeader{
			Name: member, Method: zip.Deflate, CompressedSize64: uint64(len(packed)), UncompressedSize64: declared,
		})
		must(f.t, err)
		_, err = w.Write(packed)
		must(f.t, err)
	}
	must(f.t, archive.Close())
	f.write(name, out.String())
}

func TestLimitsOfACapture(t *testing.T) {
	f := smallAudit(t)
	f.write("ok.txt", "Noted.")
	f.write("long.txt", strings.Repeat("a", 1<<20+1))
	f.sparse("over.png", "", 256<<20+1)
	f.sparse("huge.txt", "a", 8<<30)
	for _, name := range []string{"long.txt", "huge.txt"} {
		f.refusesWithin("1 MiB", "record", smallRun, "dog", "--response-file", name)
	}
	for _, name := range []string{"over.png", "huge.txt"} {
		f.refusesWithin("256 MiB", "record", smallRun, "dog", "--response-file", "ok.txt", "--evidence", name)
	}
	f.record("dog", strings.Repeat("a", 1<<20))
}

func TestLimitsOfAPlan(t *testing.T) {
	f := newFolder(t)
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	f.write("aliases.yaml", aliases)
	f.write("over.yaml", "#"+strings.Repeat("a", 8<<20))
	f.sparse("huge.yaml", "title: a", 8<<30)
	f.write("deep.yaml", "title: "+strings.Repeat("[", 65)+strings.Repeat("]", 65))
	f.write("abyss.yaml", "title: "+strings.Repeat("[", 1<<18))
	for name, limit := range map[string]string{
		"aliases.yaml": "aliases expand past the limit", "over.yaml": "8 MiB", "huge.yaml": "8 MiB", "deep.yaml": "limit of 64",
		"abyss.yaml": "limit of 64",
	} {
		f.refusesWithin(limit, "new", "a.study", "--plan", name)
		f.write("plan.yaml", "title: T\nbatteries: ["+name+"]")
		f.refusesWithin(limit, "new", "a.study", "--plan", "plan.yaml")
	}
}

func TestLimitsOfARecord(t *testing.T) {
	const (
		start  = `{"system_id":"s","participant_id":"p","task_id":"t","task_type":"k","forecast_time":"2027-03-14T08:00:00Z","resolution_time":"2027-03-15T08:00:00Z",`
		sound  = start + `"probabilities":{"yes":0.5,"no":0.5},"note":`
		header = "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_yes"
		row    = "\ns,p,t,k,2027-03-14T08:00:00Z,2027-03-15T08:00:00Z,1"
	)
	var keys, columns strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&keys, `,"a%d":0`, i)
		fmt.Fprintf(&columns, ",p_a%d", i)
	}
	long, deep := `"`+strings.Repeat("a", 1<<20)+`"`, strings.Repeat("[", 64)+strings.Repeat("]", 64)
	f := newFolder(t)
	f.write("outcomes.csv", "task_id,observed_answer\nt,yes\n")
	f.write("long.jsonl", sound+long+"}\n")
	f.write("long.json", "["+sound+long+"}]")
	f.write("long.csv", header+",p_no,note"+row+",0,"+long+"\n")
	f.sparse("endless.jsonl", sound+long[:1<<19], 1<<30)
	f.write("deep.jsonl", sound+deep+"}\n")
	f.write("deep.json", "["+sound+deep+"}]")
	f.write("answers.jsonl", start+`"probabilities":{"yes":1`+keys.String()+"}}\n")
	f.write("answers.csv", header+columns.String()+row+strings.Repeat(",0", 1000)+"\n")
	for name, limit := range map[string]string{
		"long.jsonl": "1 MiB", "long.json": "1 MiB", "long.csv": "1 MiB", "endless.jsonl": "1 MiB",
		"deep.jsonl": "64", "deep.json": "64", "answers.jsonl": "1,000", "answers.csv": "1,000",
	} {
		f.refusesWithin(limit, "forecast", "score", "--forecasts", name, "--outcomes", "outcomes.csv", "--per-task", "out.csv")
	}
}

func TestLimitsOfAnArchive(t *testing.T) {
	f := smallAudit(t)
	f.write("deep.json", `{"type":"bot_chat","messages":[{"id":1,"rich_message":`+strings.Repeat("[", 70)+strings.Repeat("]", 70)+"}]}")
	f.refusesWithin("64", "import", smallRun, "deep.json", "--yes")
	long := strings.Repeat("a", 1<<20)
	f.write("long.txt", "14/10/2021, 15:34 - Ana: "+long)
	f.write("long.csv", "time,role,text\n2021-10-14 15:34,user,hi\n2021-10-14 15:35,assistant,"+long+"\n")
	for _, name := range []string{"long.txt", "long.csv"} {
		f.refusesWithin("1 MiB", "import", smallRun, name, "--yes", "--timezone", "UTC")
	}
	for _, c := range []struct {
		mebibytes             int
		declared              uint64
		archiveSays, bookSays string
	}{
		{2049, 2049 << 20, "2 GiB", "2 GiB"},
		{1, 1 << 63, "2 GiB", "2 GiB"},
		// One that understates its size is cut off there, as damaged.
		{2049, 1000, "chat.zip", "not a readable xlsx workbook"},
	} {
		f.bomb("chat.zip", c.mebibytes, c.declared, "conversations.json")
		f.refusesWithin(c.archiveSays, "import", smallRun, "chat.zip", "--yes")
		f.bomb("book.xlsx", c.mebibytes, c.declared, "xl/workbook.xml")
		f.refusesWithin(c.bookSays, "import", smallRun, "book.xlsx", "--yes")
		f.refusesWithin(c.bookSays, "review", "merge", "book.xlsx")
		f.refusesWithin(c.bookSays, "forecast", "score", "--forecasts", "book.xlsx", "--outcomes", "book.xlsx")
	}
	f.bomb("parts.xlsx", 1025, 1025<<20, "xl/workbook.xml", "xl/worksheets/sheet1.xml")
	f.refusesWithin("2 GiB", "review", "merge", "parts.xlsx")
}
