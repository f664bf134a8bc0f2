package tui

import (
	"runtime/debug"
	"sync"
	"time"
)

// A console stays open for hours on a heap that hardly changes, so it collects
// garbage early. Starting up and heavy work would pay dearly for that, and get room.
const (
	leanGrowth  = 5
	roomyGrowth = 100
	startingUp  = 200 * time.Millisecond
)

var heap struct {
	sync.Mutex
	managed    bool
	roomWanted int
}

func manageHeap() {
	heap.managed, heap.roomWanted = true, 1
	debug.SetGCPercent(10 * roomyGrowth)
	time.AfterFunc(startingUp, func() { wantRoom(-1) })
}

func wantRoom(change int) {
	heap.Lock()
	defer heap.Unlock()
	heap.roomWanted += change
	if heap.managed && heap.roomWanted > 0 {
		debug.SetGCPercent(roomyGrowth)
	} else if heap.managed {
		debug.SetGCPercent(leanGrowth)
		go debug.FreeOSMemory()
	}
}
