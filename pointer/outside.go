package pointer

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// outside plays the part of all the code that the analysis cannot see.
//
// That code has one variable, the node world. Take
//
//	s := &pair{first: &x}
//	keep(s)      // has no body
//	p := s.first
//
// The argument flows into world, so the pair escapes. Outside code may now read
// and write its fields, so their nodes are merged into world. That lets x escape
// in turn, and p points to Outside, which stands for x and all else that has
// escaped. Had the pair held a function, outside code would call it with Outside
// for each argument, and take its results.
type outside struct {
	heap      *heap
	escaped   *locset.Escaped
	functions *functions
	instances *instances
	exposed   *exposure
	unsafe    *unsafeCode

	funcs []*callable // the function values that have escaped
	// panics holds the value of every panic. The runtime prints it, and outside
	// code may recover it.
	panics node
}

func newOutside(h *heap, escaped *locset.Escaped, fs *functions, is *instances, exposed *exposure) *outside {
	o := &outside{heap: h, escaped: escaped, functions: fs, instances: is, exposed: exposed, unsafe: newUnsafeCode(h, exposed)}
	o.panics = h.graph.NewNodes(1)
	h.graph.Flow(world, o.panics, 1)
	return o
}

// take hands a value to outside code.
func (o *outside) take(value node, l *Layout) {
	o.exposed.addStatic(l)
	o.heap.graph.Flow(world, value, l.Pointers)
}

// supply makes outside code the source of a value, which instruction v defines in instance i.
func (o *outside) supply(value node, l *Layout, i InstanceID, v ir.Value) {
	o.exposed.addStatic(l)
	o.heap.graph.Flow(value, world, l.Pointers)
}

// global returns the location of a package variable.
func (o *outside) global(v types.Object) Loc { return o.heap.global(v, o.functions.isLoaded(v.Pkg())) }

// escape gives outside code the location l and the fields within it.
func (o *outside) escape(l Loc) {
	if o.escaped.Has(l) {
		return
	}
	object := o.heap.objectAt(l)
	if object.Kind == Closure || object.Kind == Func {
		o.escaped.Add(l, 1)
		if object.code != nil {
			o.funcs = append(o.funcs, object.code)
			o.enter(object.code.function, o.heap.closureAt(l))
		}
		return
	}
	part, contents := o.heap.slotAt(l).Layout, o.heap.contents(l)
	o.escaped.Add(l, part.Size)
	switch {
	case object.Kind == Box: // it can be read, but never changes
		o.exposed.add(object.Layout)
		o.take(contents, object.Layout)
	default:
		if l != object.Base {
			o.unsafe.fieldEscaped(l, part)
		}
		for i := range part.Pointers {
			o.heap.graph.MergeIntoWorld(contents.Plus(i))
		}
	}
}

// enter lets outside code call f.
func (o *outside) enter(f function, closure ObjectID) {
	if f.body != nil {
		o.enterInstance(o.instances.reach(f, noCaller, closure), 0)
	}
}

// enterDeclared lets outside code call a function or a method, with any type arguments.
func (o *outside) enterDeclared(object *types.Func) {
	o.enter(o.functions.declared(object, nil, nil), noClosure)
}

// enterInstance lets outside code call an instance, supply its parameters from
// first on, and take its results.
func (o *outside) enterInstance(id InstanceID, first int) {
	in := &o.instances.all[id]
	if !in.entered {
		in.entered, in.FromOutside = true, true
		o.connect(id, first)
	}
}

// callBack returns the instance of f that a library calls. The library supplies
// its parameters from first on, and takes its results.
func (o *outside) callBack(f function, closure ObjectID, first int) InstanceID {
	id := o.instances.reach(f, noCaller, closure)
	o.instances.all[id].CalledBack = true
	o.connect(id, first)
	return id
}

func (o *outside) connect(id InstanceID, first int) {
	in := &o.instances.all[id]
	for instr := range in.Func.Code(ir.Entry) {
		if instr.Op() == ir.OpParam && instr.Index() >= first {
			param := in.sig.params[instr.Index()]
			o.supply(in.params.Plus(param.Pointer), param.Layout, id, instr.Value())
		}
	}
	for _, param := range in.sig.params[first:] {
		o.exposed.addStatic(param.Layout)
	}
	o.take(in.results, in.sig.results)
}
