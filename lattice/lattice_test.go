package lattice_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/lattice"
)

func TestPowersetJoinIsUnion(t *testing.T) {
	var l lattice.Powerset[uint8]
	seeded.Check(t, 200, func(t *rapid.T) {
		a, b := rapid.SliceOf(rapid.Uint8()).Draw(t, "a"), rapid.SliceOf(rapid.Uint8()).Draw(t, "b")
		want := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
		union := l.Join(l.Of(a...), l.Of(b...))
		got, ok := union.Elements()
		require.True(t, ok)
		require.Equal(t, want, got)
		require.Equal(t, len(want) == 0, union.IsBottom())
	})
}

func TestPowersetSize(t *testing.T) {
	l := lattice.Powerset[int]{Size: 2}
	require.True(t, l.Join(l.Of(0), l.Of(1)).IsTop())
	require.PanicsWithValue(t, "lattice: element 2 is out of range for a powerset with Size 2", func() { l.Of(2) })
	require.Panics(t, func() { lattice.Powerset[int]{}.Of(-1) })
}

func TestMapJoinsKeyByKey(t *testing.T) {
	var l lattice.Map[int, flatFact, flat]
	seeded.Check(t, 200, func(t *rapid.T) {
		a, b := mappings(l, flatFacts).Draw(t, "a"), mappings(l, flatFacts).Draw(t, "b")
		for key := range 5 {
			require.Equal(t, l.Values.Join(a.Get(key), b.Get(key)), l.Join(a, b).Get(key))
		}
	})
}

// changes counts how often step changes a fact in a thousand rounds.
func changes[T any](l lattice.Lattice[T], fact T, step func(fact T, round int) T) (count int) {
	for round := range 1000 {
		next := step(fact, round)
		if !l.Equal(fact, next) {
			count++
		}
		fact = next
	}
	return count
}

func TestWideningEndsChains(t *testing.T) {
	var product lattice.WideningProduct[int, flatFact, ceiling, flat]
	seven := flat{}.Of(7)
	wide := product.Widen(product.Of(1, seven), product.Of(2, seven))
	require.Equal(t, product.Of(math.MaxInt, seven), wide)
	require.Equal(t, product.Of(9, seven), product.Narrow(product.Top(), product.Of(9, seven)))

	var lift lattice.WideningLift[int, ceiling]
	require.Equal(t, 2, changes(lift, lift.Bottom(), func(f lattice.Lifted[int], i int) lattice.Lifted[int] {
		return lift.Widen(f, lift.Of(i))
	}))

	var m lattice.WideningMap[int, int, ceiling]
	type mapping = lattice.Mapping[int, int]
	require.Equal(t, 1, changes(m, m.Bottom(), func(f mapping, i int) mapping { return m.Widen(f, m.With(f, 0, i)) }))
	require.Equal(t, 257, changes(m, m.Bottom(), func(f mapping, i int) mapping { return m.Widen(f, m.With(f, i, 1)) }))
	require.Equal(t, 256, changes(m, m.Top(), func(f mapping, i int) mapping { return m.Narrow(f, m.With(f, i, 1)) }))
}

func TestFiniteMatchesDivisibility(t *testing.T) {
	var covers [][]int
	for n := 1; n <= 360; n++ {
		for _, prime := range []int{2, 3, 5} {
			if 360%(n*prime) == 0 {
				covers = append(covers, []int{n, n * prime})
			}
		}
	}
	l := lattice.MustFinite(covers...)
	require.Equal(t, []int{1, 360, 24}, []int{l.Bottom(), l.Top(), len(l.Elements())})
	for _, a := range l.Elements() {
		for _, b := range l.Elements() {
			gcd := a
			for a%gcd != 0 || b%gcd != 0 {
				gcd--
			}
			require.Equal(t, gcd, l.Meet(a, b))
			require.Equal(t, a*b/gcd, l.Join(a, b))
		}
	}
}

func TestFiniteRefusals(t *testing.T) {
	long := make([]float64, 257)
	for i := range long {
		long[i] = float64(i)
	}
	for reason, chains := range map[string][][]float64{
		"it has no elements":               {{}},
		"it has more than 256 elements":    {long},
		"NaN does not equal itself":        {{0, math.NaN()}},
		"1 and 2 are each below the other": {{1, 2, 3}, {3, 1}},
		"nothing is above both 1 and 2":    {{0, 1}, {0, 2}},
		"nothing is below both 1 and 2":    {{1, 3}, {2, 3}},
		"1 and 2 have no least element above them: 3 and 4 both are, and neither is above the other": {
			{0, 1, 3, 5}, {0, 2, 4, 5}, {1, 4}, {2, 3},
		},
	} {
		_, err := lattice.NewFinite(chains...)
		require.EqualError(t, err, "invalid finite lattice: "+reason)
	}
	require.Equal(t, 255.0, lattice.MustFinite(long[:256]).Join(1, 255))
	require.PanicsWithValue(t, "lattice: 7 is not an element of this finite lattice", func() {
		lattice.MustFinite([]int{0, 1}).Join(1, 7)
	})
	require.PanicsWithValue(t, "lattice: a Finite must come from NewFinite or MustFinite", func() {
		lattice.Finite[int]{}.Top()
	})
}

func requireFreeJoin[T any](t *testing.T, l lattice.Lattice[T], a, b, want T) {
	t.Helper()
	var equal bool
	require.Zero(t, testing.AllocsPerRun(10, func() { equal = l.Equal(l.Join(a, b), want) }))
	require.True(t, equal)
}

func TestJoinsDoNotAllocate(t *testing.T) {
	var f flat
	requireFreeJoin(t, f, f.Of(1), f.Of(2), f.Top())
	diamond := lattice.MustFinite([]string{"none", "a", "any"}, []string{"none", "b", "any"})
	requireFreeJoin(t, diamond, "a", "b", "any")
	p := lattice.Product[flatFact, string, flat, lattice.Finite[string]]{Second: diamond}
	requireFreeJoin(t, p, p.Of(f.Of(1), "a"), p.Of(f.Of(1), "b"), p.Of(f.Of(1), "any"))
	var s lattice.Powerset[int]
	requireFreeJoin(t, s, s.Of(1), s.Of(1, 100), s.Of(1, 100))
}
