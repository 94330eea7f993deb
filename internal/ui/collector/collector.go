// Package collector sets the pace of the garbage collector for a command.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// heapFloor makes collections rare while the heap is small. It counts as live
// heap, but is never touched, so it takes no memory itself.
var heapFloor atomic.Pointer[[96 << 20]byte]

// Pace trades memory for time in a small heap, and time for memory in a large one.
// It starts after a moment, since a shorter run never collects.
func Pace() { time.AfterFunc(20*time.Millisecond, pace) }

func pace() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		heapFloor.Store(new([96 << 20]byte))
		limitGarbage(100)
	}
}

// limitGarbage lets a large heap grow by a fixed amount between collections, in place
// of doubling, but by no less than a quarter. It runs again after each one.
func limitGarbage(previous int) {
	const garbage = 640 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := int(min(100, max(25, 100*garbage/max(1, live[0].Value.Uint64()))))
	if percent != previous {
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new([64]byte), limitGarbage, percent)
}
