// Package sharing says who else can get hold of a variable: another goroutine,
// a callee, or another activation of the function that made it.
//
// Each answer is a walk over the points-to graph. In
//
//	func main() {
//		a, b, c := 1, 2, 3
//		go work(&a)
//		use(&b)
//	}
//
// a is published, since the operands of a go statement lead to it. The call of
// use can get at a and b, and not at c, whatever other calls hand to use.
package sharing

import (
	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Analysis holds what is shared in one program. It is not safe for concurrent use.
type Analysis struct {
	prog   *analysed.Program
	calls  *calls.Graph
	modref *modref.Index

	published bitset.BitSet                    // by object
	inherited map[pointer.InstanceID]objectSet // what its parameters and bindings lead to
	given     map[analysed.Site]objectSet      // what the operands of a call lead to
}

// New finds the published objects. The rest is worked out on demand.
func New(prog *analysed.Program, graph *calls.Graph, index *modref.Index) *Analysis {
	a := &Analysis{
		prog: prog, calls: graph, modref: index,
		inherited: map[pointer.InstanceID]objectSet{}, given: map[analysed.Site]objectSet{},
	}
	walk := newHeapWalk(prog, a.publish)
	objects := prog.Pointers.Objects()
	for id := range objects {
		if objects[id].Kind == pointer.Global {
			walk.fromObject(&objects[id])
		}
	}
	for i := range prog.NumInstances() {
		if prog.Instances[i].FromOutside {
			walk.fromInputs(i)
		}
		for at, in := range prog.Code(i) {
			if in.Op().IsCall() && in.Mode() == ir.Go {
				walk.fromOperands(at)
			}
		}
	}
	walk.finish()
	return a
}

func (a *Analysis) publish(object *pointer.Object) (isNew bool) {
	if a.IsPublished(object.Base) {
		return false
	}
	a.published.Set(uint(a.prog.Pointers.ObjectOf(object.Base)))
	return true
}

// IsPublished reports whether code that runs at a time we cannot place may get
// hold of l: it can be reached from a package variable, from the operands of a
// go statement, or from the inputs of a function that outside code calls.
func (a *Analysis) IsPublished(l pointer.Loc) bool {
	return a.published.Test(uint(a.prog.Pointers.ObjectOf(l)))
}

// IsRaced reports whether a goroutine other than the one that runs instance i
// may write a variable at l. In a race-free run, that shows only after a
// synchronisation. The variable is own if the running activation allocated it.
func (a *Analysis) IsRaced(i pointer.InstanceID, l pointer.Loc, own bool) bool {
	writers, concurrentWriters := modref.Written, modref.WrittenConcurrently
	if own {
		writers, concurrentWriters = modref.WrittenByOthers, modref.WrittenByOthersConcurrently
	}
	if !a.calls.IsConcurrent(i) {
		writers = concurrentWriters // the rest share the first goroutine with i
	}
	return a.IsPublished(l) && a.modref.Is(l, writers)
}

// MayGetAt reports whether one call can get the address of l.
func (a *Analysis) MayGetAt(call analysed.Site, l pointer.Loc) bool {
	if a.modref.IsOpen(l) || a.IsPublished(l) {
		return true
	}
	given, known := a.given[call]
	if !known {
		given = reachable(a.prog, func(walk *heapWalk) { walk.fromOperands(call) })
		a.given[call] = given
	}
	return given.mayHold(a.prog.Object(l))
}

// MeetsNoOlder reports whether an activation of i cannot get at the variables
// of an object that other activations have made.
func (a *Analysis) MeetsNoOlder(i pointer.InstanceID, object *pointer.Object) bool {
	if a.calls.RunsOnce(i) {
		return true
	}
	if a.IsPublished(object.Base) || a.calls.IsRecursive(i) {
		return false
	}
	inherited, known := a.inherited[i]
	if !known {
		inherited = reachable(a.prog, func(walk *heapWalk) { walk.fromInputs(i) })
		a.inherited[i] = inherited
	}
	return !inherited.mayHold(object)
}
