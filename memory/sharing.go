package memory

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file finds what can be seen by code that runs at a time we cannot place:
// other goroutines, callbacks, and whatever runs during initialisation.

// findPublished marks all that can be reached from package variables, from the
// operands of go statements, and from what outside code calls.
func (m *Model) findPublished() {
	objects := m.pts.Objects()
	var work []*pointer.Object
	publish := func(object *pointer.Object) {
		if object.Layout != nil && object.Layout.Size > 0 && m.locs[object.Base]&published == 0 {
			for l := range pointer.Loc(object.Layout.Size) {
				m.locs[object.Base+l] |= published
			}
			work = append(work, object)
		}
	}
	seen := map[pointer.Set]bool{0: true}
	publishSet := func(set pointer.Set) {
		if !seen[set] {
			seen[set] = true
			for _, l := range inside(m.pts.Locs(set)) {
				publish(m.object(l))
			}
		}
	}
	publishValue := func(of Site) {
		for k := range m.layout(of).Leaves {
			publishSet(m.pts.LeafPointsTo(of.Instance, of.Value, k))
		}
	}

	for id := range objects {
		if objects[id].Kind == pointer.Global {
			publish(&objects[id])
		}
	}
	for i := range pointer.InstanceID(len(m.instances)) {
		fromOutside := m.instances[i].FromOutside
		if fromOutside {
			for _, closure := range m.pts.Bindings(i) {
				publish(&objects[closure])
			}
		}
		for at, in := range m.code(i) {
			if in.Op() == ir.OpParam && fromOutside {
				publishValue(at)
			} else if in.Op().IsCall() && in.Mode() == ir.Go {
				for k := range in.Args() {
					publishValue(m.operand(at, k))
				}
			}
		}
	}
	for len(work) > 0 {
		object := work[len(work)-1]
		work = work[:len(work)-1]
		for _, leaf := range object.Layout.Leaves {
			publishSet(m.pts.Contents(object.Base + leaf.Offset))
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

// findInitialised marks the package variables that cannot be read before their
// initialisers have run. Go orders initialisers by the functions and variables
// that they name, so an early read needs a method call that names no method
// body, on a value that the package has put in an interface or handed out.
func (m *Model) findInitialised() {
	for i := range pointer.InstanceID(len(m.instances)) {
		if fn := m.instances[i].Func; fn.Role == ir.Initializer {
			m.markInitialised(i, fn)
		}
	}
}

func (m *Model) markInitialised(i pointer.InstanceID, fn *ir.Func) {
	exposed := false
	for _, b := range m.shape(fn).dominators.Preorder() {
		for in := range fn.Code(b) {
			at := Site{i, in.Value()}
			switch op := in.Op(); op {
			case ir.OpBox, ir.OpFunc, ir.OpClosure:
				exposed = true
			case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
				exposed = exposed || op != ir.OpCall || in.Object().Pkg() == fn.Pkg.Types || in.TypeArgs() != nil || hasReceiver(in)
				if exposed && m.reachOf(at).does&dispatches != 0 {
					return
				}
			case ir.OpStore:
				if address := in.Arg(0); address.Op() == ir.OpGlobal && address.Object().Pkg() == fn.Pkg.Types {
					for _, l := range inside(m.pts.Locs(m.pointsTo(m.operand(at, 0)))) {
						m.locs[l] |= initialised
					}
				}
			}
		}
	}
}

// hasReceiver reports whether a call is of a method, whose receiver may carry type arguments.
func hasReceiver(call ir.Instr) bool {
	fn, isFunc := call.Object().(*types.Func)
	return isFunc && fn.Signature().Recv() != nil
}
