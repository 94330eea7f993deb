package lattice_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/lattice"
)

// checkLaws tests what the interfaces promise, and that facts are immutable and
// print the same exactly when they are equal.
func checkLaws[T any](t *testing.T, l lattice.Lattice[T], some *rapid.Generator[T]) {
	facts := rapid.OneOf(some, some, some, rapid.SampledFrom([]T{l.Bottom(), l.Top()}))
	seeded.Check(t, 500, func(t *rapid.T) {
		a, b, c := facts.Draw(t, "a"), facts.Draw(t, "b"), facts.Draw(t, "c")
		before := fmt.Sprint(a, b, c)
		same := func(law string, x, y T) { require.True(t, l.Equal(x, y), "%s: %v and %v differ", law, x, y) }
		same("idempotent", l.Join(a, a), a)
		same("commutative", l.Join(a, b), l.Join(b, a))
		same("associative", l.Join(a, l.Join(b, c)), l.Join(l.Join(a, b), c))
		same("bottom", l.Join(l.Bottom(), a), a)
		same("top", l.Join(l.Top(), a), l.Top())
		require.Equal(t, fmt.Sprint(a) == fmt.Sprint(b), l.Equal(a, b))
		if m, ok := l.(interface{ Meet(a, b T) T }); ok {
			require.Equal(t, lattice.Leq(l, c, a) && lattice.Leq(l, c, b), lattice.Leq(l, c, m.Meet(a, b)))
			same("absorbs", l.Join(a, m.Meet(a, b)), a)
		}
		if w, ok := l.(lattice.Widener[T]); ok {
			require.True(t, lattice.Leq(l, l.Join(a, b), w.Widen(a, b)))
		}
		if n, ok := l.(lattice.Narrower[T]); ok {
			narrowed := n.Narrow(l.Join(a, b), b)
			require.True(t, lattice.Leq(l, b, narrowed) && lattice.Leq(l, narrowed, l.Join(a, b)))
		}
		require.Equal(t, before, fmt.Sprint(a, b, c))
	})
}

// ceiling is the lattice of upper bounds on a count, whose chains are long.
type ceiling struct{}

func (ceiling) Bottom() int         { return 0 }
func (ceiling) Top() int            { return math.MaxInt }
func (ceiling) Join(a, b int) int   { return max(a, b) }
func (ceiling) Equal(a, b int) bool { return a == b }

func (l ceiling) Widen(prev, next int) int {
	if next > prev {
		return l.Top()
	}
	return prev
}

func (l ceiling) Narrow(prev, next int) int {
	if prev == l.Top() {
		return next
	}
	return prev
}

type (
	flat     = lattice.Flat[int]
	flatFact = lattice.FlatFact[int]
)

var (
	small     = rapid.IntRange(0, 3)
	flatFacts = rapid.OneOf(rapid.Map(small, flat{}.Of), rapid.SampledFrom([]flatFact{flat{}.Bottom(), flat{}.Top()}))
)

func sets(l lattice.Powerset[int], elements *rapid.Generator[int]) *rapid.Generator[lattice.Set[int]] {
	return rapid.Map(rapid.SliceOf(elements), func(elements []int) lattice.Set[int] { return l.Of(elements...) })
}

func mappings[V any, L lattice.Lattice[V]](l lattice.Map[int, V, L], facts *rapid.Generator[V]) *rapid.Generator[lattice.Mapping[int, V]] {
	return rapid.Custom(func(t *rapid.T) lattice.Mapping[int, V] {
		m := rapid.SampledFrom([]lattice.Mapping[int, V]{l.Bottom(), l.Top()}).Draw(t, "start")
		for _, key := range rapid.SliceOfN(small, 0, 5).Draw(t, "keys") {
			fact := facts.Draw(t, "fact")
			m = l.With(m, key, fact)
			require.True(t, l.Values.Equal(fact, m.Get(key)))
		}
		return m
	})
}

func TestLaws(t *testing.T) {
	t.Run("flat", func(t *testing.T) { checkLaws(t, flat{}, flatFacts) })
	t.Run("flat with NaN", func(t *testing.T) {
		var l lattice.Flat[float64]
		checkLaws(t, l, rapid.Map(rapid.SampledFrom([]float64{1, 2, math.NaN()}), l.Of))
	})
	t.Run("powerset", func(t *testing.T) {
		l := lattice.Powerset[int]{Size: 4}
		checkLaws(t, l, sets(l, small))
	})
	t.Run("open powerset", func(t *testing.T) {
		var l lattice.Powerset[int]
		checkLaws(t, l, sets(l, rapid.SampledFrom([]int{0, 63, 64, 200})))
	})
	t.Run("finite", func(t *testing.T) {
		pentagon := lattice.MustFinite([]int{0, 1, 2, 4}, []int{0, 3, 4})
		checkLaws(t, pentagon, rapid.SampledFrom(pentagon.Elements()))
	})
	t.Run("product", func(t *testing.T) {
		var l lattice.WideningProduct[int, flatFact, ceiling, flat]
		checkLaws(t, l, rapid.Custom(func(t *rapid.T) lattice.Pair[int, flatFact] {
			return l.Of(small.Draw(t, "first"), flatFacts.Draw(t, "second"))
		}))
	})
	t.Run("lift", func(t *testing.T) {
		var l lattice.WideningLift[flatFact, flat]
		checkLaws(t, l, rapid.Map(flatFacts, l.Of))
	})
	t.Run("map", func(t *testing.T) {
		var l lattice.Map[int, flatFact, flat]
		checkLaws(t, l, mappings(l, flatFacts))
	})
	t.Run("widening map", func(t *testing.T) {
		var l lattice.WideningMap[int, int, ceiling]
		checkLaws(t, l, mappings(l.Map, small))
	})
}
