package pointer

import (
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/bits-and-blooms/bitset"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/frontend/load"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

func TestSetsAgreeWithMaps(t *testing.T) {
	const size = 12
	seeded.Check(t, 300, func(t *rapid.T) {
		s := newSets()
		s.admit(size)
		name := func(members map[Loc]bool) Set {
			locs := slices.Sorted(maps.Keys(members))
			set := s.intern(locs)
			require.True(t, slices.Equal(locs, s.locs(set)))
			return set
		}
		all, parts := map[Loc]bool{}, []Set{}
		for _, locs := range rapid.SliceOf(rapid.SliceOf(rapid.Int32Range(0, size))).Draw(t, "sets") {
			before, members, added := name(all), map[Loc]bool{}, map[Loc]bool{}
			for _, l := range locs {
				if members[Loc(l)] = true; !all[Loc(l)] {
					all[Loc(l)], added[Loc(l)] = true, true
				}
			}
			require.Equal(t, growth{name(all), name(added)}, s.grow(before, name(members)))
			parts = append(parts, name(members))
		}
		require.Equal(t, name(all), s.unionAll(parts))
	})
}

// BenchmarkSetRepresentations replays each distinct union, with its difference,
// that the analysis of the go command makes. So neither side gains from memoising.
func BenchmarkSetRepresentations(b *testing.B) {
	pkgs, err := load.Load(b.Context(), load.Config{Deps: true}, "cmd/go")
	require.NoError(b, err)
	a := newAnalysis(pkgs, Options{})
	a.addRoots(pkgs)
	a.settle(context.Background())
	unions := slices.Collect(maps.Keys(a.sets.growths))

	b.Run("interned", func(b *testing.B) {
		b.ReportMetric(float64(4*a.sets.stored), "set-bytes")
		for range b.N {
			clear(a.sets.growths)
			for _, u := range unions {
				a.sets.grow(u[0], u[1])
			}
		}
	})
	b.Run("bitset", func(b *testing.B) {
		bits, bytes := make([]bitset.BitSet, len(a.sets.spans)), 0
		for set := range bits {
			for _, l := range slices.Backward(a.sets.locs(Set(set))) {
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
