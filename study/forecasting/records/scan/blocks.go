package scan

import (
	"bufio"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

const (
	// BlockSize lets a block stay in a core's cache between reading and decoding.
	BlockSize = 256 << 10
	// mostWorkers is more than the one goroutine that visits records can keep up with.
	mostWorkers = 16
)

// block is a run of whole lines, with its records once done has a value.
type block struct {
	*decoder
	data  []byte
	lines int
	whole bool
	done  chan struct{}
}

// nextBlock reads size bytes and the rest of their last line. The last block comes with io.EOF.
func nextBlock(in *bufio.Reader, data []byte, size int) ([]byte, error) {
	data = slices.Grow(data[:0], size+in.Size())[:size]
	n, err := io.ReadFull(in, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	data = data[:n]
	for more := err == nil; more; more = errors.Is(err, bufio.ErrBufferFull) && len(data) < size+longestOrdinary {
		var rest []byte
		rest, err = in.ReadSlice('\n')
		data = append(data, rest...)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return data, err
}

// Lines decodes JSON Lines or CSV on every core, and visits the records in file order until
// a line is not ordinary. It returns the number of lines that it got through, and
// whether that was all.
func Lines(source io.Reader, size int, k *Kind, check CheckFunc, visit func(*Record)) (lines int, whole bool) {
	workers := min(runtime.GOMAXPROCS(0), mostWorkers)
	depth := 4 * workers
	work := make(chan *block, depth)
	var running sync.WaitGroup
	defer running.Wait()
	defer close(work)
	for range workers {
		running.Go(func() {
			for b := range work {
				// The bytes stay as they are until the block's records have been visited.
				b.lines, b.whole = b.decode(unsafe.String(unsafe.SliceData(b.data), len(b.data)))
				b.done <- struct{}{}
			}
		})
	}
	in := bufio.NewReader(source)
	head, _ := in.Peek(in.Size()) // Any error comes again.
	first, _, complete := strings.Cut(string(head), "\n")
	h := readHeader(strings.TrimSuffix(first, "\r"), k)
	if h != nil {
		if !complete {
			return 0, false
		}
		_, _ = in.Discard(len(first) + 1)
		lines++
	}
	var ended error
	waiting := make(chan *block, depth)
	start := func(b *block) {
		b.data, ended = nextBlock(in, b.data, size)
		work <- b
		waiting <- b
	}
	for len(waiting) < depth && ended == nil {
		start(&block{decoder: newDecoder(k, check, h), done: make(chan struct{}, 1)})
	}
	for len(waiting) > 0 {
		b := <-waiting
		<-b.done
		for i := range b.records {
			b.records[i].Line += lines + 1
			visit(&b.records[i])
		}
		lines += b.lines
		if !b.whole {
			return lines, false
		}
		if ended == nil {
			start(b)
		}
	}
	return lines, errors.Is(ended, io.EOF)
}
