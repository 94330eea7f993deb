package memory

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file finds the objects that stand for one concrete variable.

// onlyVariable returns the address of the one concrete variable that a pointer
// may address: a package variable, or the running activation's own.
func (m *Model) onlyVariable(f *frame, at Site) (address, bool) {
	targets := m.pts.Locs(m.pointsTo(at))
	if len(targets) != 1 || hasOutside(targets) {
		return address{}, false
	}
	l, object := targets[0], m.object(targets[0])
	var root int32
	switch {
	case object.Opaque:
		return address{}, false
	case object.Kind == pointer.Global:
		root = ^int32(m.pts.ObjectOf(l))
		if m.Instr(at).Op() == ir.OpGlobal {
			return address{root: root}, true
		}
	case object.Kind == pointer.Variable && object.Instance == f.id && object.Site.Op() == ir.OpAlloc &&
		f.dominates(object.Site.Value(), at.Value) && m.isOnlyOne(f, object):
		root = int32(object.Site.Value())
	default:
		return address{}, false
	}
	k := leafAt(object, l)
	elem := m.layout(at).Elem()
	if elem == nil || k+len(elem.Leaves) > len(object.Layout.Leaves) || m.pts.Summary(l) {
		return address{}, false
	}
	return address{root, int32(k)}, true
}

// isOnlyOne reports whether an activation can meet no variable of a local object but its own.
func (m *Model) isOnlyOne(f *frame, object *pointer.Object) bool {
	return !m.inLoop(Site{f.id, object.Site.Value()}) && m.meetsNoOlder(f, object)
}

// meetsNoOlder reports whether an activation cannot get at what its other activations made of an object.
func (m *Model) meetsNoOlder(f *frame, object *pointer.Object) bool {
	if m.runsOnce(f.id) {
		return true
	}
	if m.locs[object.Base]&published != 0 || m.calls.components.OnCycle(&m.calls, f.id) {
		return false
	}
	if f.inherited == nil {
		f.inherited = m.reachable(func(walk *heapWalk) { walk.fromInputs(f.id) })
	}
	return !f.inherited.mayHold(object)
}

// objectSet holds objects by their bases. With more than maxReachable, it stands for all.
type objectSet map[pointer.Loc]bool

func (s objectSet) mayHold(object *pointer.Object) bool {
	return len(s) > maxReachable || s[object.Base]
}

// reachable returns the objects that can be reached from where start begins a walk.
func (m *Model) reachable(start func(*heapWalk)) objectSet {
	found := objectSet{}
	walk := m.newHeapWalk(func(object *pointer.Object) bool {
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

// runsOnce reports whether an instance runs at most once in a process.
func (m *Model) runsOnce(i pointer.InstanceID) bool {
	var path []*callNode
	verdict := undecided
	for verdict == undecided {
		node, instance := &m.calls.nodes[i], &m.instances[i]
		if node.once != undecided {
			verdict = node.once
			break
		}
		node.once = no // for a cycle of calls that leads back here
		path = append(path, node)
		switch {
		case instance.FromOutside:
			verdict = no
		case instance.Entry && len(node.callers) == 0:
			verdict = yes
		case instance.Entry || len(node.callers) != 1 || m.inLoop(node.callers[0]):
			verdict = no
		default:
			i = node.callers[0].Instance
		}
	}
	for _, node := range path {
		node.once = verdict
	}
	return verdict == yes
}
