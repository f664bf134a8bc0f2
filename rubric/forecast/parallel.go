package forecast

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// maxWorkers bounds memory, since each worker holds a system's columns.
const maxWorkers = 4

// inParallel runs n jobs that share no sum, so the number of cores cannot change a result.
func inParallel(n int, job func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	workers.Wait()
}
