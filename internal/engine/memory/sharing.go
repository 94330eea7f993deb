package memory

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file finds what can be seen by code that runs at a time we cannot place:
// other goroutines and callbacks.

// findPublished marks all that can be reached from package variables, from the
// operands of go statements, and from what outside code calls.
func (m *Model) findPublished() {
	walk := m.newHeapWalk(func(object *pointer.Object) bool {
		if m.locs[object.Base]&published != 0 {
			return false
		}
		for l := range pointer.Loc(object.Layout.Size) {
			m.locs[object.Base+l] |= published
		}
		return true
	})
	for id, objects := 0, m.pts.Objects(); id < len(objects); id++ {
		if objects[id].Kind == pointer.Global {
			walk.fromObject(&objects[id])
		}
	}
	for i := range pointer.InstanceID(len(m.instances)) {
		if m.instances[i].FromOutside {
			walk.fromInputs(i)
		}
		for at, in := range m.code(i) {
			if in.Op().IsCall() && in.Mode() == ir.Go {
				walk.fromOperands(at)
			}
		}
	}
	walk.finish()
}

// heapWalk visits the objects that can be reached from some starting points.
type heapWalk struct {
	*Model
	enter func(*pointer.Object) bool // reports whether to look inside
	seen  map[pointer.Set]bool
	work  []*pointer.Object
}

func (m *Model) newHeapWalk(enter func(*pointer.Object) bool) *heapWalk {
	return &heapWalk{Model: m, enter: enter, seen: map[pointer.Set]bool{}}
}

func (w *heapWalk) fromObject(object *pointer.Object) {
	if w.enter(object) {
		w.work = append(w.work, object)
	}
}

func (w *heapWalk) fromSet(set pointer.Set) {
	if set != 0 && !w.seen[set] {
		w.seen[set] = true
		for _, l := range inside(w.pts.Locs(set)) {
			w.fromObject(w.object(l))
		}
	}
}

func (w *heapWalk) fromValue(of Site) {
	for k := range w.layout(of).Leaves {
		w.fromSet(w.pts.LeafPointsTo(of.Instance, of.Value, k))
	}
}

func (w *heapWalk) fromOperands(at Site) {
	for k := range w.Instr(at).Args() {
		w.fromValue(w.operand(at, k))
	}
}

// fromInputs starts at the parameters and bindings of an instance.
func (w *heapWalk) fromInputs(i pointer.InstanceID) {
	for _, closure := range w.pts.Bindings(i) {
		w.fromObject(&w.pts.Objects()[closure])
	}
	for in := range w.instances[i].Func.Code(ir.Entry) {
		if in.Op() == ir.OpParam {
			w.fromValue(Site{i, in.Value()})
		}
	}
}

func (w *heapWalk) finish() {
	for len(w.work) > 0 {
		object := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		for _, leaf := range object.Layout.Leaves {
			w.fromSet(w.pts.Contents(object.Base + leaf.Offset))
		}
	}
}

// isRaced reports whether another goroutine may write a cell that lies at l.
// In a race-free run that shows only after a synchronisation.
func (m *Model) isRaced(c Cell, l pointer.Loc) bool {
	writers := written
	if m.isAllocated(c) {
		writers = writtenByOthers
	}
	if !m.calls.nodes[c.instance].concurrent {
		writers <<= 1 // only those that run concurrently
	}
	return m.locs[l]&published != 0 && m.locs[l]&writers != 0
}
