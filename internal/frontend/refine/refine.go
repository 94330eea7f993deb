// Package refine works out what the edges of a branch say about variables, for
// the front ends to record as [ir.OpAssume].
//
// In "ok := x < y; if ok", the true edge knows ok == true, y > x and x < y. The
// false edge knows the opposite of each.
package refine

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// An Assumption is an [ir.OpAssume] that waits for its block.
type Assumption struct {
	Var      ir.VarID
	X, Y     ir.Value // X is the value of Var; if Y is NoValue it stands for true
	Relation ir.Op
}

// Edge holds the assumptions of one edge. Its zero value holds none.
type Edge struct {
	list [3]Assumption
	n    int8
}

// IfTrue returns what holds when a branch on cond, which has just been computed,
// takes its true edge.
func IfTrue(cond ir.Instr) (e Edge) {
	if cond.Kind() == ir.KindBool && CanRefine(cond) {
		e.Add(Assumption{cond.Var(), cond.Value(), ir.NoValue, ir.OpEq})
		cond = declaredAs(cond)
	}
	if cond.Op().IsComparison() {
		e.Compare(cond.Arg(0), cond.Op(), cond.Arg(1))
	}
	return e
}

// maxLookBack bounds the instructions between a comparison and a branch on its variable.
const maxLookBack = 64

// declaredAs returns the comparison in "ok := x < y; if ok", given the read of
// ok, if all three are in one block and no variable has been assigned since.
// Otherwise it returns the read. Only a new variable will do: code further on
// may yet take the address of an older one.
func declaredAs(read ir.Instr) ir.Instr {
	value, in := read, read
	for range maxLookBack {
		if in.Prev() == ir.NoValue {
			break
		}
		switch in = read.Func().Instr(in.Prev()); {
		case in.Op() == ir.OpSet && !in.Declares():
			return read
		case in.Op() == ir.OpSet && in.Var() == read.Var():
			value = in.Arg(0)
		case value.Op().IsComparison() && in.Value() == slices.Min(value.Args()):
			return value
		}
	}
	return read
}

// CanRefine reports whether in reads, in the source, a variable whose address
// has not been taken so far.
func CanRefine(in ir.Instr) bool {
	return in.Op() == ir.OpGet && in.IsRead() && !in.Func().Vars()[in.Var()].AddrTaken
}

// Compare adds what "x relation y" says about the variables of y and of x.
func (e *Edge) Compare(x ir.Instr, relation ir.Op, y ir.Instr) {
	e.relate(y, relation.Swap(), x)
	e.relate(x, relation, y)
}

// relate leaves alone whatever may hold a float: equal floats can differ (0 and
// -0), and a false "<" may mean NaN.
func (e *Edge) relate(x ir.Instr, relation ir.Op, y ir.Instr) {
	if !CanRefine(x) {
		return
	}
	switch k := x.Kind(); {
	case k == ir.KindInterface && y.Op() != ir.OpConst:
	case k.IsInteger(), k == ir.KindBool, k == ir.KindString, k.IsNilable():
		e.Add(Assumption{x.Var(), x.Value(), y.Value(), relation})
	}
}

// Add adds an assumption. There is room for three.
func (e *Edge) Add(a Assumption) {
	e.list[e.n] = a
	e.n++
}

// All returns the assumptions, which may be changed in place.
func (e *Edge) All() []Assumption { return e.list[:e.n] }

// Negated returns the assumptions of the branch's other edge.
func (e *Edge) Negated() Edge {
	opposite := *e
	for i, a := range e.All() {
		opposite.list[i].Relation = a.Relation.Negate()
	}
	return opposite
}

// Emit adds the assumptions at b, which opens a block that only the edge leads to.
func (e *Edge) Emit(b *ir.Builder) {
	for _, a := range e.All() {
		if a.Y == ir.NoValue {
			a.Y = b.Const(b.Func().Instr(a.X).TypeID(), ir.Bool(true))
		}
		b.Assume(a.Var, a.X, a.Relation, a.Y)
	}
}
