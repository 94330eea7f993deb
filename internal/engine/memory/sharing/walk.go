package sharing

import (
	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// heapWalk visits the objects that can be reached from some starting points.
type heapWalk struct {
	prog  *analysed.Program
	enter func(*pointer.Object) bool // reports whether to look inside
	seen  map[pointer.Set]bool
	work  []*pointer.Object
}

func newHeapWalk(prog *analysed.Program, enter func(*pointer.Object) bool) *heapWalk {
	return &heapWalk{prog: prog, enter: enter, seen: map[pointer.Set]bool{}}
}

func (w *heapWalk) fromObject(object *pointer.Object) {
	if w.enter(object) {
		w.work = append(w.work, object)
	}
}

func (w *heapWalk) fromSet(set pointer.Set) {
	if set != 0 && !w.seen[set] {
		w.seen[set] = true
		for _, l := range analysed.Inside(w.prog.Pointers.Locs(set)) {
			w.fromObject(w.prog.Object(l))
		}
	}
}

func (w *heapWalk) fromValue(of analysed.Site) {
	for k := range w.prog.Layout(of).Leaves {
		w.fromSet(w.prog.Pointers.LeafPointsTo(of.Instance, of.Value, k))
	}
}

func (w *heapWalk) fromOperands(at analysed.Site) {
	for _, arg := range w.prog.Instr(at).Args() {
		w.fromValue(at.With(arg))
	}
}

// fromInputs starts at the parameters and bindings of an instance.
func (w *heapWalk) fromInputs(i pointer.InstanceID) {
	for _, closure := range w.prog.Pointers.Bindings(i) {
		w.fromObject(&w.prog.Pointers.Objects()[closure])
	}
	for in := range w.prog.Func(i).Code(ir.Entry) {
		if in.Op() == ir.OpParam {
			w.fromValue(analysed.At(i, in.Value()))
		}
	}
}

func (w *heapWalk) finish() {
	for len(w.work) > 0 {
		object := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		for _, leaf := range object.Layout.Leaves {
			w.fromSet(w.prog.Pointers.Contents(object.Base + leaf.Offset))
		}
	}
}

// maxReachable bounds the objects that one question searches.
const maxReachable = 256

// objectSet holds objects by their bases. With more than maxReachable, it stands for all.
type objectSet map[pointer.Loc]bool

func (s objectSet) mayHold(object *pointer.Object) bool {
	return len(s) > maxReachable || s[object.Base]
}

// reachable returns the objects that can be reached from where start begins a walk.
func reachable(prog *analysed.Program, start func(*heapWalk)) objectSet {
	found := objectSet{}
	walk := newHeapWalk(prog, func(object *pointer.Object) bool {
		if found.mayHold(object) {
			return false
		}
		found[object.Base] = true
		return true
	})
	start(walk)
	walk.finish()
	return found
}
