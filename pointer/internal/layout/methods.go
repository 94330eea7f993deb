package layout

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/frontend/dynamic"
)

// MethodSet returns the method set of t's type.
func (ls *Table) MethodSet(t *Layout) *types.MethodSet {
	set := ls.methodSets[t]
	if set == nil {
		set = types.NewMethodSet(dynamic.Receiver(t.Type))
		ls.methodSets[t] = set
	}
	return set
}

// Implements reports whether t may implement iface. Where either is open, only
// the names of the methods count.
func (ls *Table) Implements(t, iface *Layout) bool {
	if ls.Incomplete {
		return true
	}
	does, known := ls.implementations[[2]*Layout{t, iface}]
	if known {
		return does
	}
	methods, _ := iface.Type.Underlying().(*types.Interface)
	does = true
	for m := range methods.Methods() {
		found := ls.MethodSet(t).Lookup(m.Pkg(), m.Name())
		if found == nil || !t.Open && !iface.Open && !types.Identical(found.Obj().Type(), m.Type()) {
			does = false
			break
		}
	}
	ls.implementations[[2]*Layout{t, iface}] = does
	return does
}
