package pointer

import (
	"slices"
	"testing"

	"github.com/bits-and-blooms/bitset"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/load"
)

// BenchmarkSetRepresentations replays each distinct union, with its difference,
// that the analysis of the go command makes. So neither side gains from memoising.
func BenchmarkSetRepresentations(b *testing.B) {
	pkgs, err := load.Load(b.Context(), load.Config{Deps: true}, "cmd/go")
	require.NoError(b, err)
	s := newSolver(pkgs, Options{})
	s.run(b.Context(), false)
	unions := slices.Collect(s.sets.Unions())

	b.Run("interned", func(b *testing.B) {
		b.ReportMetric(float64(s.sets.Bytes()), "set-bytes")
		for range b.N {
			s.sets.ForgetUnions()
			for _, u := range unions {
				s.sets.Grow(u[0], u[1])
			}
		}
	})
	b.Run("bitset", func(b *testing.B) {
		bits, bytes := make([]bitset.BitSet, s.sets.Len()), 0
		for set := range bits {
			for _, l := range slices.Backward(s.sets.Locs(Set(set))) {
				bits[set].Set(uint(l))
			}
			bytes += 8 * len(bits[set].Words())
		}
		b.ResetTimer()
		b.ReportMetric(float64(bytes), "set-bytes")
		var union, added bitset.BitSet
		for range b.N {
			for _, u := range unions {
				bits[u[1]].CopyFull(&added)
				added.InPlaceDifference(&bits[u[0]])
				bits[u[0]].CopyFull(&union)
				union.InPlaceUnion(&added)
			}
		}
	})
}
