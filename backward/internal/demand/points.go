package demand

import (
	"github.com/sparseflow/sparseflow/backward/internal/code"
	"github.com/sparseflow/sparseflow/ir"
)

// points is the dense baseline. It knows nothing of dominance or phis: a variable
// has a node at the start of every block, and its need goes back edge by edge.
type points struct{ *Graph }

func (g points) link(f *code.Func, defs, uses []event) {
	defined, used := map[ir.Value]node{}, map[ir.Value][]node{}
	for _, def := range defs {
		defined[def.at] = def.need
	}
	for _, use := range uses {
		used[use.at] = append(used[use.at], use.need)
	}
	starts := make([]node, f.Len())
	for b := range f.Blocks() {
		starts[b] = g.join()
	}
	for b := range f.Blocks() {
		current := starts[b]
		for in := range f.Code(b) {
			for _, need := range used[in.Value()] {
				g.Graph.link(current, need)
			}
			if need, defines := defined[in.Value()]; defines {
				current = need
			}
		}
		for _, succ := range f.Succs(b) {
			if f.Takes(b, succ) {
				g.Graph.link(current, starts[succ])
			}
		}
	}
}

func (points) follows(f *code.Func, sources []ir.Value, barrier ir.Value) func(ir.Value) bool {
	reached := make([]bool, f.NumValues())
	for len(sources) > 0 {
		in := f.Instr(sources[0])
		sources = sources[1:]
		next := []ir.Value{in.Next()}
		if in.Op().IsTerminator() {
			next = nil
			for _, succ := range in.Succs() {
				next = append(next, f.First(succ))
			}
		}
		for _, v := range next {
			if v != barrier && !reached[v] {
				reached[v], sources = true, append(sources, v)
			}
		}
	}
	return func(v ir.Value) bool { return reached[v] }
}

// linkVariables links the top-level variables by their names.
func (g points) linkVariables(f function) {
	defs, uses := make([][]event, len(f.Vars())), make([][]event, len(f.Vars()))
	for in := range f.Executable() {
		switch e := (event{in.Value(), f.values.Node(in.Value())}); in.Op() {
		case ir.OpParam, ir.OpSet:
			defs[in.Var()] = append(defs[in.Var()], e)
		case ir.OpGet:
			uses[in.Var()] = append(uses[in.Var()], e)
		}
	}
	for v, variable := range f.Vars() {
		if !variable.AddrTaken {
			g.link(f.Func, defs[v], uses[v])
		}
	}
}
