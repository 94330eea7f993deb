// Package modref says which code may write which memory.
//
// The usual mod/ref analysis gives each function the set of locations that it
// may write, which costs locations times functions. This one keeps two smaller
// things and matches them on demand: for each location, the instructions that
// write it; and for each call, the ranks of the instances that it can reach.
//
//	func set(p *int) { *p = 1 }   // rank 0
//	func log()       { n++ }      // rank 1
//	func f(p *int)   { set(p) }   // rank 2, reaches 0 and 2
//	func main()      { x := 0; f(&x); log() }
//
// The writers of x have rank 0, and those of n rank 1. So the call of f may
// write x and not n, and the call of log the other way round.
//
// A location is open if it may have writers that are not listed: it has escaped
// to outside code, or lies under a write with too many targets to list. Code
// that may write open memory has the effect [WritesOpen].
//
// The subpackages hold the parts that need no pointer analysis: access says
// what one instruction writes, and reach what code a call may run. Package
// pointer builds its Access and Effects on them, and package plain an index
// for code that is not worth a pointer analysis.
package modref

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/modref/access"
	"github.com/sparseflow/sparseflow/internal/engine/modref/reach"
	"github.com/sparseflow/sparseflow/internal/engine/rankset"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// The limits that keep the cost linear. Past each, precision is lost, never soundness.
const (
	MaxTargets = 32  // of a pointer whose writes are listed
	maxWritten = 512 // locations that one listed write may hit
)

// Index answers who may write a location. It is not safe for concurrent use.
type Index struct {
	prog  *analysed.Program
	calls *calls.Graph

	writes   []Write                      // by location, and then by rank, instance and value
	bySite   []Write                      // the same by instance and value, made on demand
	written  rankset.Set[pointer.Loc]     // the locations that have listed writes
	starts   []int32                      // by rank in written, into writes
	writers  []Writers                    // by rank in written
	unlisted bitset.BitSet                // by location: it has a write that is not listed
	ranks    map[pointer.Loc][]reach.Rank // of the writers of a location, made on demand

	own      []reach.Effects              // by instance, without its callees
	defersOp []bool                       // by instance: it defers a built-in function that writes
	reaches  []Reach                      // by rank
	deferred map[pointer.InstanceID]Reach // made on demand
}

// New indexes the writes of a program.
func New(prog *analysed.Program, graph *calls.Graph) *Index {
	x := &Index{
		prog: prog, calls: graph,
		ranks:    map[pointer.Loc][]reach.Rank{},
		own:      make([]reach.Effects, prog.NumInstances()),
		defersOp: make([]bool, prog.NumInstances()),
		deferred: map[pointer.InstanceID]Reach{},
	}
	unlisted := map[span]bool{}
	for i := range prog.NumInstances() {
		if access.IsAtomic(prog.Func(i)) {
			x.own[i] = Synchronises | WritesOpen
		}
		for at, in := range prog.Code(i) {
			x.own[i] |= x.effectsOf(at, in)
			x.addLibraryWrites(at, in)
			if through, writes := x.target(at, in); writes {
				x.addWrite(at, through, unlisted)
				x.defersOp[i] = x.defersOp[i] || in.Op() == ir.OpBuiltin && in.Mode() == ir.Defer
			}
		}
	}
	x.sortWrites()
	x.reaches = graph.Reaches(x.own)
	return x
}
