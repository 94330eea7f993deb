// Package memssa puts the memory of each function in SSA form, on demand.
//
// It names memory by access path. Each pointer is resolved to an [Address]: a
// root, and an offset from it. A [Cell] is the scalar at an address, and
// [Form.Reaching] gives the one definition of it that is current at a point:
//
//	func f(p *T, c bool) {   // the cell p.n has its origin
//		p.n = 1              // a definition: a store to the cell itself
//		if c {
//			g(p)             // a definition, if mod/ref says that g may write p.n
//		}                    // a phi of those two
//		h()                  // none, if h cannot write it
//		use(p.n)             // reached by the phi
//	}
//
// Nothing is inserted in the code, and no block is walked. Each location has a
// [dominance.Chain] of the stores and calls that may write it, and a function
// has a few more for open memory. The definition that reaches a cell is the
// nearest link of the chains of all the locations where the cell may lie.
package memssa

import (
	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/internal/engine/memory/sharing"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// maxPairs bounds loads times writes in a function whose shared cells are tracked.
const maxPairs = 1 << 18

// Options configures the form. All but Halts adapt it to a search for flows.
type Options struct {
	// Halts, if set, reports whether a block has a call that never returns. The
	// solver must then take no edge out of it.
	Halts func(pointer.InstanceID, ir.BlockID) bool
}

// Form is the memory SSA form of a program. It is not safe for concurrent use.
type Form struct {
	prog    *analysed.Program
	calls   *calls.Graph
	modref  *modref.Index
	sharing *sharing.Analysis
	opts    Options
	frames  []*frame // by instance, made on demand
}

// New returns the form of a program. It does no work until it is asked.
func New(prog *analysed.Program, graph *calls.Graph, index *modref.Index, shared *sharing.Analysis, opts Options) *Form {
	return &Form{prog, graph, index, shared, opts, make([]*frame, prog.NumInstances())}
}

// frame holds the form of one instance.
type frame struct {
	id   pointer.InstanceID
	fn   *ir.Func
	tree *dominance.Tree

	addresses        []Address  // by value, for pointers and functions
	params, freeVars []ir.Value // by index: the first read, or NoValue
	calls            []call     // the instructions that run other code, in the order of their values
	crowded          bool       // too large to track any but its private cells

	chains   map[pointer.Loc]dominance.Chain
	general  [numGeneralChains]lazyChain
	versions []Version // by value, made on demand
}

type call struct {
	value ir.Value
	reach modref.Reach
}

func (s *Form) frame(i pointer.InstanceID) *frame {
	if s.frames[i] != nil {
		return s.frames[i]
	}
	f := &frame{id: i, fn: s.prog.Func(i), tree: s.prog.Dominance(i)}
	s.frames[i] = f // resolving an address asks what reaches the cells of earlier ones
	loads, stores := 0, 0
	for at, in := range s.prog.Code(i) {
		switch op := in.Op(); {
		case op == ir.OpLoad:
			loads++
		case modref.MayStore(op):
			stores++
		case modref.RunsCode(in):
			f.calls = append(f.calls, call{at.Value, s.modref.ReachOf(at)})
		}
	}
	f.crowded = loads*(stores+len(f.calls)) > maxPairs
	resolver{s, f, map[Address][]ir.Instr{}}.resolveAll()
	return f
}
