package sign

import (
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// Fact is a fact of [New].
type Fact = lattice.Pair[Bounded, constprop.Fact]

// New returns the sharpest sign analysis: [Ranged] with constant propagation.
// Constants of any type then prune branches, and give numbers such as the
// length of a string. Its facts print as their signs.
func New() flow.Analysis[Fact] {
	return flow.Product[Bounded, constprop.Fact]{
		First: Ranged{}, Second: constprop.Analysis{}, Reduce: reduce,
		Format: func(fact Fact, kind ir.Kind) string { return Ranged{}.Format(fact.First, kind) },
	}.Analysis()
}

func reduce(kind ir.Kind, b Bounded, constant constprop.Fact) (Bounded, constprop.Fact) {
	if !interval.Tracks(kind) {
		return b, constant
	}
	if c, known := constant.Constant(); known {
		if !(Ranged{}).Contains(b, c) {
			return noNumber, constant
		}
		return with(noNumber, interval.Of(c)), constant
	}
	switch lo, hi, ok := b.Second.Bounds(kind); {
	case !ok:
		return noNumber, constant
	case lo == hi:
		return with(noNumber, interval.Of(lo)), constprop.Of(lo)
	}
	return b, constant
}
