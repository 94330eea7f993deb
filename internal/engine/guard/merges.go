package guard

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/ir"
)

// merges remembers what held on each way into a block, so that a later test can
// tell which way was taken.
type merges struct {
	fn       *ir.Func
	first    []int32    // by block: where its edges start in arrivals
	places   [][2]int32 // by block and successor: its place among that one's predecessors
	arrivals []arrival
	operands map[phiOperand]ir.Constant // those known to be true, false, nil or not nil
	decided  map[class]ir.BlockID       // the latest block with phis to which a condition chose the way
}

// An arrival is what is new on an edge since the dominator of the block at its end.
type arrival struct {
	seen  bool // the walk has passed it, and it is no back edge
	facts facts
}

type phiOperand struct {
	phi ir.Value
	k   int
}

func (m *merges) reset(fn *ir.Func) {
	m.fn, m.first, m.places = fn, reuse.Resized(m.first, fn.Len()), reuse.Resized(m.places, fn.Len())
	edges := 0
	for b := range fn.Blocks() {
		m.first[b] = int32(edges)
		for k, pred := range fn.Preds(b) {
			m.places[pred][slices.Index(fn.Succs(pred), b)] = int32(k)
			edges++
		}
	}
	m.arrivals = reuse.Zeroed(m.arrivals, edges)
	if m.operands == nil || len(m.operands)+len(m.decided) > 0 {
		m.operands, m.decided = map[phiOperand]ir.Constant{}, map[class]ir.BlockID{}
	}
}

// place returns which of the predecessors of a block another one is.
func (m *merges) place(pred, b ir.BlockID) int {
	return int(m.places[pred][slices.Index(m.fn.Succs(pred), b)])
}

func (m *merges) arrival(b ir.BlockID, k int) *arrival { return &m.arrivals[int(m.first[b])+k] }

// index notes the conditions that tell apart the ways into a block, if a phi
// there merges different values.
func (m *merges) index(b ir.BlockID, numbers *numbering) {
	merging := false
	for phi := range m.fn.Phis(b) {
		merging = merging || numbers.origin(phi) == phi
	}
	for k := 0; merging && k < len(m.fn.Preds(b)); k++ {
		for _, f := range m.arrival(b, k).facts {
			if compare, _ := f.formula.(*Compare); compare == isTrue || compare == isFalse {
				m.decided[f.class] = b
			}
		}
	}
}

// says reports whether a condition had the given value on the edge.
func (a *arrival) says(condition class, truth bool) bool {
	return slices.ContainsFunc(a.facts, func(f fact) bool {
		compare, _ := f.formula.(*Compare)
		return f.class == condition && compare == is(truth)
	})
}
