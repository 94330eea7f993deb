package reach_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/engine/modref/reach"
)

func search(callees [][]int32, f int32, seen map[int32]bool) map[int32]bool {
	if !seen[f] {
		seen[f] = true
		for _, callee := range callees[f] {
			search(callees, callee, seen)
		}
	}
	return seen
}

// Up to 32 ranks fit in the intervals exactly. With more, a reach may only be too large.
func TestReachAgainstASearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int32{1, 5, 20, 32, 32, 32, 300} {
		callees, own := make([][]int32, n), make([]reach.Effects, n)
		for range 3 * n / 2 {
			from := random.Int32N(n)
			callees[from] = append(callees[from], random.Int32N(n))
		}
		special := random.Int32N(n)
		own[special] = reach.Synchronises
		g := reach.NewGraph(callees)
		reaches, below := g.Reaches(own), g.Below(func(f int32) bool { return f == special })
		for f := range n {
			want, got := search(callees, f, map[int32]bool{}), reaches[g.Rank(f)]
			require.Equal(t, want[special], got.May(reach.Synchronises))
			for other := range n {
				if runs := got.MayRunAny([]reach.Rank{g.Rank(other)}); runs != want[other] {
					require.True(t, runs && n > 32, "%d to %d, of %d", f, other, n)
				}
				if f == special {
					require.Equal(t, want[other], below[g.Rank(other)])
				}
			}
		}
	}
}
