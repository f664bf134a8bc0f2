package input

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding"

	"memaudit/study/refuse"
)

// File is a user's file, which can be read any number of times.
type File struct {
	Name string
	Size int64
	// Mend puts U+FFFD for each byte that is not UTF-8. Without it they pass, for the reader to refuse by line.
	Mend bool
	// Warnings are complete once the text has been read.
	Warnings []string

	data io.ReaderAt
	// encoding is nil until a byte outside ASCII makes it matter.
	encoding encoding.Encoding
	Close    func()
}

// OpenFile opens a file that the user named, or standard input.
func OpenFile(path string, e Encoding) (*File, error) {
	in, err := Open(path)
	if err != nil {
		return nil, err
	}
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return settle(&File{Name: path, Size: info.Size(), data: file, Close: func() { _ = file.Close() }}, e)
		}
	}
	defer func() { _ = in.Close() }()
	if path == Stdin {
		path = "standard input"
	}
	return Spool(path, in, e)
}

// Spool copies a stream to a file that has no name, so that no copy outlives a crash.
func Spool(name string, in io.Reader, e Encoding) (*File, error) {
	file, err := os.CreateTemp("", "memaudit-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Windows allows this only after the close.
	f := &File{Name: name, data: file, Close: func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}}
	f.Size, err = io.Copy(file, in)
	if err != nil {
		f.Close()
		return nil, refuse.Unreadable(name, err)
	}
	return settle(f, e)
}

// Decode gives the text of a file that is already in memory.
func Decode(name string, data []byte, e Encoding) (text []byte, warnings []string) {
	f := &File{Name: name, Size: int64(len(data)), Mend: true, data: bytes.NewReader(data)}
	f.encoding = f.declared(e)
	text, _ = io.ReadAll(f.Text(nil)) // The decoders replace what they cannot read.
	return text, f.Warnings
}

// Bytes reads the file as it is stored.
func (f *File) Bytes() *io.SectionReader { return io.NewSectionReader(f.data, 0, f.Size) }

// Starts reports whether the stored bytes begin with a mark.
func (f *File) Starts(mark string) bool {
	start, _ := io.ReadAll(io.NewSectionReader(f.data, 0, int64(len(mark)))) // The full reading meets any error again.
	return string(start) == mark
}

// EndsLine reports whether the last character is a line break.
func (f *File) EndsLine() bool {
	const widest = 4                                                                 // bytes of one character
	end, _ := io.ReadAll(io.NewSectionReader(f.data, max(f.Size-widest, 0), widest)) // The full reading has met any error.
	end = bytes.TrimRight(end, "\x00")
	return bytes.HasSuffix(end, []byte("\n")) || bytes.HasSuffix(end, []byte("\r"))
}

// Head is as much of the text as decides a file's kind, without the space around it.
func (f *File) Head() []byte {
	head, _ := io.ReadAll(io.LimitReader(f.Text(nil), chunk)) // The full reading meets any error again.
	return bytes.TrimSpace(head)
}

// Text reads the file from its start as UTF-8, without a byte-order mark. progress may be nil.
func (f *File) Text(progress func(done float64)) io.Reader {
	return &text{file: f, stored: f.Bytes(), progress: progress}
}

type text struct {
	file     *File
	stored   *io.SectionReader
	decoded  io.Reader
	progress func(float64)
	reported int64
}

func (t *text) Read(p []byte) (int, error) {
	f := t.file
	at, _ := t.stored.Seek(0, io.SeekCurrent)
	if t.progress != nil && at-t.reported > f.Size/100 {
		t.reported = at
		t.progress(float64(at) / float64(f.Size))
	}
	if t.decoded == nil {
		// ASCII reads the same either way, so most large files never pay for the guess.
		if f.encoding == nil {
			if n, err := t.stored.Read(p); isASCII(p[:n]) {
				return n, err
			}
			_, _ = t.stored.Seek(at, io.SeekStart)
			f.guess()
		}
		t.decoded = f.decode(t.stored, at)
	}
	n, err := t.decoded.Read(p)
	if f.Mend && f.Warnings == nil && bytes.Contains(p[:n], []byte("\ufffd")) {
		f.Warnings = []string{f.Name + " has characters that could not be read, shown as \ufffd; check its encoding"}
	}
	return n, err
}
