package records

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

const (
	// blockSize lets a block stay in a core's cache between reading and decoding.
	blockSize = 256 << 10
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

// splitter cuts a stream at line ends.
type splitter struct {
	source io.Reader
	size   int
	tail   []byte
	// ended is set after the last block, and failed too if the stream did not simply end.
	ended, failed bool
}

func (s *splitter) next(data []byte) []byte {
	data = append(data[:0], s.tail...)
	for {
		start := len(data)
		data = slices.Grow(data, s.size)[:start+s.size]
		n, err := io.ReadFull(s.source, data[start:])
		data = data[:start+n]
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			s.ended = true
			return data
		}
		if end := bytes.LastIndexByte(data, '\n') + 1; err == nil && end > 0 {
			s.tail = append(s.tail[:0], data[end:]...)
			return data[:end]
		}
		if err != nil || len(data) > longestOrdinary {
			s.ended, s.failed = true, true
			return data[:0]
		}
	}
}

// scan decodes JSON Lines on every core, and visits the records in file order until
// a line is not ordinary. It returns the number of lines that it got through, and
// whether that was all. progress is told the size of each block.
func scan(source io.Reader, size int, k *kind, visit func(*record), progress func(bytes int)) (lines int, whole bool) {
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
	split := splitter{source: source, size: size}
	waiting := make(chan *block, depth)
	start := func(b *block) {
		b.data = split.next(b.data)
		work <- b
		waiting <- b
	}
	for len(waiting) < depth && !split.ended {
		start(&block{decoder: newDecoder(k), done: make(chan struct{}, 1)})
	}
	for len(waiting) > 0 {
		b := <-waiting
		<-b.done
		for i := range b.records {
			b.records[i].line += lines + 1
			visit(&b.records[i])
		}
		lines += b.lines
		if !b.whole {
			return lines, false
		}
		progress(len(b.data))
		if !split.ended {
			start(b)
		}
	}
	return lines, !split.failed
}
