//go:build unix && go1.21

package probe

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// recent remembers hashes. It may forget one, which only costs time.
var recent [1 << 20]atomic.Uint64

func isNew(hash uint64) bool {
	entry := &recent[hash>>44]
	return entry.Load() != hash && entry.Swap(hash) != hash
}

func mix(hash uint64, word uintptr) uint64 {
	return (hash ^ hash>>32 ^ uint64(word)) * 0x9e3779b97f4a7c15
}

// Anchor is an argument that is always passed on the stack.
type Anchor [2]uint8

// frames is how many return addresses tell callers apart: the callee's own, the
// caller's, and those of the wrappers that the compiler may put between them.
const frames = 5

// Enter records the file and line that called the function that calls it.
//
// To unwind the stack costs more than most functions do. On amd64, where the
// chain of frame pointers starts just below the arguments, it is done only for
// a new sequence of return addresses.
//
//go:noinline
func Enter(site uint32, anchor Anchor) {
	if runtime.GOARCH == "amd64" {
		type frame struct {
			caller  *frame
			returns uintptr
		}
		hash := uint64(site)
		f := (*frame)(unsafe.Add(unsafe.Pointer(&anchor), -int(unsafe.Sizeof(frame{}))))
		for n := 0; n < frames && f != nil; n, f = n+1, f.caller {
			hash = mix(hash, f.returns)
		}
		if !isNew(hash) {
			return
		}
	}
	var caller [1]uintptr
	if table == nil || runtime.Callers(3, caller[:]) == 0 || !isNew(mix(mix(^uint64(site), 0), caller[0])) {
		return
	}
	name, line := runtime.FuncForPC(caller[0] - 1).FileLine(caller[0] - 1)
	record(site, uint64(line), name)
}
