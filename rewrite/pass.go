package rewrite

import (
	"context"
	"errors"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// A Pass changes a function and keeps what it does: its results, its effects
// and its panics. Passes may run in any order, and any number of times.
type Pass struct {
	name string
	run  func(context.Context, *Builder) error
}

func (p Pass) String() string { return p.name }

// ErrNoPass says that [Builder.Run] was given the zero Pass, and so ran none.
var ErrNoPass = errors.New("the zero Pass is not a pass: use Fold, DCE or LICM")

// The passes.
var (
	// Fold replaces what constant propagation finds constant, and the branches that it decides.
	Fold = Pass{"fold", fold}
	// DCE erases the blocks that no path reaches, and the operations that have
	// no effect and that none with an effect needs.
	DCE = Pass{"dce", eliminate}
	// LICM moves loop-invariant operations before their loop, innermost loop first.
	LICM = Pass{"licm", hoistAll}
)

// Passes returns every pass, in the order that does most.
func Passes() []Pass { return []Pass{Fold, DCE, LICM} }

// passState is what the passes keep from one function to the next.
type passState struct {
	// Memory, if not nil, lets [LICM] hoist loads.
	Memory *Memory

	loads      *stableLoads // what Memory says of the function
	constants  *sparse.Solver[constprop.Fact]
	ranges     *sparse.Incremental[sign.Bounded] // made when first needed
	search     graph.DFS[ir.BlockID]
	needed     marks
	list, late []ir.Value
	hoister    hoister
}

func (s *passState) close() {
	if s.ranges != nil {
		s.ranges.Close()
		s.ranges = nil
	}
}

// Run runs passes on the builder's function, in order. The function is valid
// even after an error. The insertion point may move.
func (b *Builder) Run(ctx context.Context, passes ...Pass) error {
	if b.stop == nil {
		return ErrClosed
	}
	if slices.ContainsFunc(passes, func(p Pass) bool { return p.run == nil }) {
		return ErrNoPass
	}
	if b.loads = b.Memory.of(b.fn); b.loads != nil {
		b.loads.inPass = true
		defer func() { b.loads.inPass = false }()
	}
	for _, pass := range passes {
		if err := ctx.Err(); err != nil {
			return err
		}
		b.Point = ir.Detached(b.fn)
		if err := pass.run(ctx, b); err != nil {
			return err
		}
	}
	return nil
}
