//go:build unix && go1.21

// Package probe is compiled into the programs that are verified. It must import
// next to nothing, since what it imports cannot be instrumented.
//
// All processes of a run share one file. It starts with a slot for each site,
// which they map into memory, and they append records after those. Nothing is
// buffered, so nothing is lost however a process ends.
package probe

import (
	"sync/atomic"
	"syscall"
	"unsafe"
)

// A slot sums up the values that a site has seen, so that only a novel one
// costs a record. All its words start at zero and only rise.
type slot struct {
	greatest, least atomic.Uint64 // in an order that verify undoes; least is inverted
	ones, zeros     atomic.Uint64 // the bits that some record has set, and clear
	classes         atomic.Uint64 // bit 0 for the value zero, and one for each residue of the others
}

const residues = 31

var file, table = open()

func open() (int, []slot) {
	fd, err := syscall.Open(path, syscall.O_RDWR|syscall.O_APPEND|syscall.O_CLOEXEC, 0)
	check(err)
	memory, err := syscall.Mmap(fd, 0, slots*int(unsafe.Sizeof(slot{})), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	check(err)
	return fd, unsafe.Slice((*slot)(unsafe.Pointer(&memory[0])), slots)
}

func check(err error) {
	if err != nil {
		panic("sparseflow verify cannot record in " + path + ": " + err.Error())
	}
}

// record appends the site, the length of the text, the value, and the text.
func record(site uint32, value uint64, text string) {
	head := struct {
		site, length uint32
		value        uint64
	}{site, uint32(len(text)), value}
	var room [256]byte
	data := append(append(room[:0], unsafe.Slice((*byte)(unsafe.Pointer(&head)), unsafe.Sizeof(head))...), text...)
	n, err := syscall.Write(file, data)
	if err == nil && n < len(data) {
		err = syscall.ENOSPC
	}
	check(err)
}

// see notes a value, which sorts as rank does.
func see(site uint32, value, rank uint64, text string) {
	if int(site) >= len(table) { // the runtime can call in by linkname before we are initialised
		return
	}
	s, class := &table[site], uint64(1)
	if value != 0 {
		class = 2 << (value % residues)
	}
	if value&^s.ones.Load()|^value&^s.zeros.Load()|class&^s.classes.Load() != 0 {
		record(site, value, text) // first, so that no other thread can exit on the strength of it
		include(&s.ones, value)
		include(&s.zeros, ^value)
		include(&s.classes, class)
	}
	raise(&s.greatest, rank)
	raise(&s.least, ^rank)
}

func include(word *atomic.Uint64, bits uint64) {
	for old := word.Load(); !word.CompareAndSwap(old, old|bits); old = word.Load() {
	}
}

func raise(word *atomic.Uint64, to uint64) {
	for old := word.Load(); old < to && !word.CompareAndSwap(old, to); old = word.Load() {
	}
}

// A read of x becomes *Probe(site, &x). That keeps its type, its addressability
// and its place in the order of evaluation.

// Signed probes a signed integer.
//
//go:noinline
func Signed[T ~int | ~int8 | ~int16 | ~int32 | ~int64](site uint32, p *T) *T {
	n := uint64(*p)
	see(site, n, n^1<<63, "")
	return p
}

// Unsigned probes an unsigned integer.
//
//go:noinline
func Unsigned[T ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](site uint32, p *T) *T {
	n := uint64(*p)
	see(site, n, n, "")
	return p
}

// Float probes a float.
//
//go:noinline
func Float[T ~float32 | ~float64](site uint32, p *T) *T {
	f := float64(*p)
	see(site, *(*uint64)(unsafe.Pointer(&f)), 0, "")
	return p
}

// Bool probes a boolean.
//
//go:noinline
func Bool[T ~bool](site uint32, p *T) *T {
	Truth(site, bool(*p))
	return p
}

// Nilable probes whatever can be nil, which it is when its first word is.
//
//go:noinline
func Nilable[T any](site uint32, p *T) *T {
	Truth(site, *(*uintptr)(unsafe.Pointer(p)) != 0)
	return p
}

// String probes a string, by its FNV hash.
//
//go:noinline
func String[T ~string](site uint32, p *T) *T {
	text, hash := string(*p), uint64(14695981039346656037)
	for i := 0; i < len(text); i++ {
		hash = (hash ^ uint64(text[i])) * 1099511628211
	}
	see(site, hash, 0, text)
	return p
}

// Truth notes one bit.
func Truth(site uint32, b bool) {
	var n uint64
	if b {
		n = 1
	}
	see(site, n, 0, "")
}

// Reached notes that a statement starts.
//
//go:noinline
func Reached(site uint32) { see(site, 0, 0, "") }
