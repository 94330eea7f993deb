package guard

import (
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/ir"
)

// A class is a set of instructions that are equal wherever both are in scope.
// A value that equals no other is its own class, under the same number.
type class int32

// numbering puts the values of a function into classes. Copies share a class,
// and so do pure operations on operands of one class.
type numbering struct {
	fn        *ir.Func
	origins   []ir.Value // by value: what it is a copy of, or itself
	classes   []class    // by origin
	phis      []ir.Instr
	computed  map[expression]class
	constants map[ir.Constant]class
	opposites []class // by class: its negation, or noClass. It is as long as there are classes.
}

const noClass class = -1

// An expression is an operation on classes.
type expression struct {
	op   ir.Op
	kind ir.Kind
	x, y class // for a load, the parts of its version; y may also be an index
}

// maxPhiRounds bounds the search for phis that merge only copies of one value.
// A round is needed for each level of nested loops.
const maxPhiRounds = 8

func (n *numbering) compute(g *flowGraph, env Env) {
	n.fn, n.phis = g.fn, n.phis[:0]
	n.origins = reuse.Resized(n.origins, n.fn.NumValues())
	n.classes = reuse.Filled(n.classes, n.fn.NumValues(), noClass)
	n.opposites = reuse.Filled(n.opposites, n.fn.NumValues(), noClass)
	// Clearing a map costs as much as the largest function that has used it.
	if n.computed == nil || len(n.computed)+len(n.constants) > 64 {
		n.computed, n.constants = map[expression]class{}, map[ir.Constant]class{}
	}
	clear(n.computed)
	clear(n.constants)

	for _, b := range g.blocks() {
		for in := range n.fn.Code(b) {
			n.origins[in.Value()] = in.Value()
			if in.Op() == ir.OpPhi {
				n.phis = append(n.phis, in)
			} else if keepsClass(in) {
				n.origins[in.Value()] = n.origins[in.Args()[0]]
			}
		}
	}
	n.resolvePhis(g)
	for _, b := range g.blocks() {
		for in := range n.fn.Code(b) {
			if v := in.Value(); n.origins[v] == v && in.Op() != ir.OpConst {
				n.classes[v] = n.number(in, env)
			}
		}
	}
}

// keepsClass leaves out a copy to or from a type parameter, which changes the kind.
func keepsClass(in ir.Instr) bool {
	return in.Op().IsCopy() && (in.Op() != ir.OpCopy || in.Kind() == in.Arg(0).Kind())
}

// resolvePhis gives a phi the origin of its operands, if they have only one.
// Assumptions leave many such phis. It is optimistic, as Simpson's algorithm
// is: an operand that comes round a loop counts only once it has an origin.
func (n *numbering) resolvePhis(g *flowGraph) {
	for _, phi := range n.phis {
		n.origins[phi.Value()] = ir.NoValue
	}
	for range maxPhiRounds {
		changed := false
		for _, phi := range n.phis {
			if origin := n.commonOrigin(phi, g); origin != n.origins[phi.Value()] {
				n.origins[phi.Value()], changed = origin, true
			}
		}
		if !changed {
			return
		}
	}
	for _, phi := range n.phis {
		n.origins[phi.Value()] = phi.Value()
	}
}

func (n *numbering) commonOrigin(phi ir.Instr, g *flowGraph) ir.Value {
	common := ir.NoValue
	for k, pred := range n.fn.Preds(phi.Block()) {
		operand := phi.Args()[k]
		if !g.isLive(pred, phi.Block()) || operand == phi.Value() || n.origins[operand] == phi.Value() && n.fn.Instr(operand).Op() != ir.OpPhi {
			continue
		}
		switch origin := n.originOf(operand); {
		case origin == ir.NoValue || origin == common:
		case common == ir.NoValue:
			common = origin
		default:
			return phi.Value()
		}
	}
	return common
}

// originOf takes two steps, since the first may end at a phi that was resolved later.
func (n *numbering) originOf(v ir.Value) ir.Value {
	if v = n.origins[v]; v == ir.NoValue {
		return v
	}
	return n.origins[v]
}

// origin returns the instruction that computes the value which in passes on.
func (n *numbering) origin(in ir.Instr) ir.Instr { return n.fn.Instr(n.originOf(in.Value())) }

// classOf numbers constants on demand, since few of them are compared.
func (n *numbering) classOf(in ir.Instr) class {
	v := n.originOf(in.Value())
	if n.classes[v] == noClass {
		c := n.fn.Instr(v).Const()
		if _, known := n.constants[c]; !known {
			n.constants[c] = n.newClass()
		}
		n.classes[v] = n.constants[c]
	}
	return n.classes[v]
}

// knownClassOf is classOf, but returns noClass for a constant that has none yet.
func (n *numbering) knownClassOf(in ir.Instr) class { return n.classes[n.originOf(in.Value())] }

func (n *numbering) numClasses() int { return len(n.opposites) }

func (n *numbering) newClass() class {
	n.opposites = append(n.opposites, noClass)
	return class(len(n.opposites) - 1)
}

func (n *numbering) intern(e expression) class {
	c, known := n.computed[e]
	if !known {
		c = n.newClass()
		n.computed[e] = c
	}
	return c
}

func (n *numbering) number(in ir.Instr, env Env) class {
	switch op, kind := in.Op(), in.Kind(); {
	case op == ir.OpExtract && in.Arg(0).Op().IsCall():
		return n.result(in.Arg(0), in.Index())
	case op == ir.OpField:
		return n.intern(expression{op, kind, n.classOf(in.Arg(0)), class(in.Index())})
	case !isScalar(kind):
	case op == ir.OpLoad:
		if version, known := env.Version(in); known {
			return n.intern(expression{op, kind, class(version.Variable), class(version.Write)})
		}
	case op == ir.OpNot:
		return n.opposite(n.classOf(in.Arg(0)))
	case op.IsComparison():
		return n.comparison(in)
	case op == ir.OpLen && hasFixedLength(in.Arg(0).Kind()):
		return n.length(n.classOf(in.Arg(0)))
	case op == ir.OpCap && in.Arg(0).Kind() == ir.KindSlice,
		op == ir.OpConvert && kind.IsInteger() && in.Arg(0).Kind().IsInteger():
		return n.intern(expression{op, kind, n.classOf(in.Arg(0)), 0})
	case op.IsBinary() && kind.IsInteger(), op == ir.OpIndex && in.Arg(0).Kind() == ir.KindString:
		return n.intern(expression{op, kind, n.classOf(in.Arg(0)), n.classOf(in.Arg(1))})
	}
	return class(in.Value())
}

// comparison writes every comparison with == or <, so that x >= y is the
// opposite of x < y and the same as y <= x.
func (n *numbering) comparison(in ir.Instr) class {
	op, x, y := in.Op(), n.classOf(in.Arg(0)), n.classOf(in.Arg(1))
	if op == ir.OpGt || op == ir.OpLe || x > y && (op == ir.OpEq || op == ir.OpNe) {
		op, x, y = op.Swap(), y, x
	}
	kind := in.Arg(0).Kind()
	if op == ir.OpNe || op == ir.OpGe && (kind.IsInteger() || kind == ir.KindString) { // NaN has no order
		return n.opposite(n.intern(expression{op.Negate(), ir.KindBool, x, y}))
	}
	return n.intern(expression{op, ir.KindBool, x, y})
}

// opposite returns the class of !c.
func (n *numbering) opposite(c class) class {
	if n.opposites[c] == noClass {
		not := n.newClass()
		n.opposites[c], n.opposites[not] = not, c
	}
	return n.opposites[c]
}

// length returns the class of len(c), for a string or a slice.
func (n *numbering) length(c class) class { return n.intern(expression{op: ir.OpLen, x: c}) }

// result returns the class of one result of a call.
func (n *numbering) result(call ir.Instr, index int) class {
	if call.Kind() != ir.KindTuple {
		return class(call.Value())
	}
	return n.intern(expression{op: ir.OpExtract, x: class(call.Value()), y: class(index)})
}

// isScalar reports whether a value of that kind has a fact of its own.
func isScalar(kind ir.Kind) bool { return kind != ir.KindVoid && kind < ir.KindStruct }

// hasFixedLength leaves out maps and channels, whose length is in memory.
func hasFixedLength(kind ir.Kind) bool { return kind == ir.KindString || kind == ir.KindSlice }
