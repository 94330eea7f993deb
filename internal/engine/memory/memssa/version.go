package memssa

import (
	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/internal/engine/modref/access"
	"github.com/sparseflow/sparseflow/ir"
)

// A Version identifies the value that a load reads. If two loads of one
// instance have equal versions and the first dominates the second, the second
// yields what the first did when it last ran, in every race-free run.
//
//	if b.items[i] == 5 {   // b.items has version (b.items, entry), say 1
//		use(b.items[i])    // so has this one; both elements have (1[i], entry)
//		use(b.items[i])    // (1[i], the first call), if use may write the element
//	}
type Version struct {
	// Address is equal for pointers that are computed alike from equal values.
	// A client that knows two addresses to be equal in some other way need only compare Memory.
	Address Number
	// Memory is the last point at which what the load reads may have changed.
	Memory dominance.Point
}

// A Number stands for a value within one instance. The zero Number stands for none.
type Number int32

// VersionOf returns the version of a load of a scalar. A load has none if Go may
// run it on either side of a call that can change what it reads.
func (s *Form) VersionOf(load analysed.Site) (Version, bool) {
	f := s.frame(load.Instance)
	if f.versions == nil {
		f.versions = make([]Version, f.fn.NumValues())
		n := numbering{s, f, make([]Number, f.fn.NumValues()), map[expression]Number{}}
		for in := range f.tree.Preorder() {
			if in.Op() == ir.OpLoad {
				f.versions[in.Value()] = n.version(in)
			}
		}
	}
	return f.versions[load.Value], f.versions[load.Value] != Version{}
}

// numbering is value numbering, for just the operations that access paths are made of.
type numbering struct {
	form *Form
	*frame
	numbers     []Number // by value, made on demand
	expressions map[expression]Number
}

// An expression is an operation on numbers. One whose op is unset is just the value or the root in it.
type expression struct {
	op       ir.Op
	x, y     Number
	root     Root
	constant int64 // a leaf, a point or an integer
}

func (n numbering) intern(e expression) Number {
	number, known := n.expressions[e]
	if !known {
		number = Number(len(n.expressions) + 1)
		n.expressions[e] = number
	}
	return number
}

func (n numbering) version(load ir.Instr) Version {
	c, exists := n.form.CellAt(analysed.At(n.id, load.Args()[0]), 0)
	if !exists || load.Kind() >= ir.KindStruct {
		return Version{}
	}
	var memory dominance.Point
	if n.form.IsTracked(c) {
		if n.form.HazardOf(c, load) != NoHazard {
			return Version{}
		}
		memory = n.form.nearestWrite(n.frame, n.form.AliasesOf(c), load.Value())
	} else {
		for range load.UnorderedWith() {
			return Version{}
		}
		memory = n.form.generalChain(n.frame, allWrites).Before(n.tree.PointOf(load.Value()))
	}
	return Version{n.number(load.Args()[0], analysed.MaxSteps), memory}
}

// number returns the number of a value, looking through at most depth operations.
// Every load that dominates the value must have its version already.
func (n numbering) number(v ir.Value, depth int) Number {
	if n.numbers[v] == 0 {
		n.numbers[v] = n.compute(n.fn.Instr(v), depth-1)
	}
	return n.numbers[v]
}

func (n numbering) compute(in ir.Instr, depth int) Number {
	v, args := in.Value(), in.Args()
	switch op, a := in.Op(), n.addresses[v]; {
	case depth < 0:
	case a.Root.IsGlobal():
		return n.intern(expression{root: a.Root, constant: int64(a.Leaf)})
	case a.Root.Value != v && a.Leaf == 0:
		return n.number(a.Root.Value, depth)
	case a.Root.Value != v:
		return n.intern(expression{op: ir.OpFieldAddr, x: n.number(a.Root.Value, depth), constant: int64(a.Leaf)})
	case op.IsCopy():
		return n.number(args[0], depth)
	case op == ir.OpConst && in.Kind().IsInteger():
		return n.intern(expression{op: op, constant: in.Const().Int()})
	case op == ir.OpLoad && n.versions[v] != Version{}:
		return n.intern(expression{op: op, x: n.versions[v].Address, constant: int64(n.versions[v].Memory)})
	case op == ir.OpIndexAddr && access.IndexesInPlace(in.Arg(0)):
		return n.intern(expression{op: op, x: n.number(args[0], depth), y: n.number(args[1], depth)})
	}
	return n.intern(expression{root: Root{Value: v}})
}
