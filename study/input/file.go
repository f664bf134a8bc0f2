package input

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding"

	"memaudit/storage/scratch"
	"memaudit/study/refuse"
)

// File is a user's file, which can be read any number of times.
type File struct {
	Name string
	Size int64

	data io.ReaderAt
	// named is nil unless the user's encoding applies; Marked is set by a byte-order mark.
	named  encoding.Encoding
	Marked bool
	Close  func()
}

// OpenFile opens a file that the user named, or standard input.
func OpenFile(path string, e Encoding) (*File, error) {
	in, err := Open(path)
	if err != nil {
		return nil, err
	}
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			f := &File{Name: path, Size: info.Size(), data: file, Close: func() { _ = file.Close() }}
			return f.use(e), nil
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
	file, err := scratch.File("", "memaudit-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Windows allows this only after the close.
	f := &File{Name: name, data: file, Close: func() {
		_ = file.Close()
		_ = scratch.Remove(file.Name())
	}}
	f.Size, err = io.Copy(file, in)
	if err != nil {
		f.Close()
		return nil, refuse.Unreadable(name, err)
	}
	return f.use(e), nil
}

// Decode gives the text of a file that is already in memory, with the refusal of CheckText.
func Decode(name string, data []byte, e Encoding) ([]byte, error) {
	f := &File{Name: name, Size: int64(len(data)), data: bytes.NewReader(data)}
	text, _ := io.ReadAll(f.use(e).Text(nil)) // CheckText meets any error again.
	return text, f.CheckText()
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

// Text reads the file from its start, without a byte-order mark. It is UTF-8 if CheckText passes. progress may be nil.
func (f *File) Text(progress func(done float64)) io.Reader {
	return f.decode(&reporting{stored: f.Bytes(), progress: progress})
}

type reporting struct {
	stored   *io.SectionReader
	progress func(float64)
	reported int64
}

func (r *reporting) Read(p []byte) (int, error) {
	at, _ := r.stored.Seek(0, io.SeekCurrent)
	if size := r.stored.Size(); r.progress != nil && at-r.reported > size/100 {
		r.reported = at
		r.progress(float64(at) / float64(size))
	}
	return r.stored.Read(p)
}
