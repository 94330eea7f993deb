package dominance_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/ir"
)

func eachFunc(t *testing.T, check func(*ir.Func, *dominance.Tree)) {
	for seed := range uint64(10) {
		pkg, err := source.Build(gen.New(gen.Config{Mix: gen.Balanced}, seed).Source())
		require.NoError(t, err)
		var trees dominance.Cache
		for _, fn := range pkg.Funcs {
			require.Same(t, trees.Of(fn), trees.Of(fn))
			check(fn, trees.Of(fn))
		}
	}
}

func TestInstructionsDominateAsTheirBlocksDo(t *testing.T) {
	eachFunc(t, func(fn *ir.Func, tree *dominance.Tree) {
		for a := range fn.Blocks() {
			require.False(t, tree.Dominates(fn.Last(a), fn.First(a)))
			for b := range fn.Blocks() {
				want := tree.Blocks().Dominates(a, b) && fn.First(a) != fn.Last(b)
				require.Equal(t, want, tree.Dominates(fn.First(a), fn.Last(b)))
			}
		}
	})
}

// A link must be the last definition, or else stand where different links meet.
func TestChainsAreSSAForm(t *testing.T) {
	random, phis := rand.New(rand.NewPCG(1, 2)), 0
	eachFunc(t, func(fn *ir.Func, tree *dominance.Tree) {
		var defs []ir.Value
		for in := range fn.Instrs() {
			if in.Value() != fn.Last(in.Block()) && random.IntN(20) == 0 {
				defs = append(defs, in.Value())
			}
		}
		chain := tree.Chain(defs, func(ir.BlockID) bool { return false })
		for b := range fn.Blocks() {
			var incoming []dominance.Point
			for _, pred := range fn.Preds(b) {
				incoming = append(incoming, chain.Before(tree.PointOf(fn.Last(pred))))
			}
			want := dominance.BeforeEntry
			if incoming = slices.Compact(incoming); len(incoming) == 1 {
				want = incoming[0]
			} else if len(incoming) > 1 {
				want = tree.Start(b)
				phis++
			}
			for in := range fn.Code(b) {
				require.Equal(t, want, chain.Before(tree.PointOf(in.Value())))
				if slices.Contains(defs, in.Value()) {
					want = tree.PointOf(in.Value())
				}
			}
		}
	})
	require.Positive(t, phis)
}
