package sketch

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// The limits on what is read of dependencies on demand.
const (
	// maxSize is that of a package, in bytes. Larger ones are mostly generated.
	maxSize = 512 << 10
	// maxSmallSize is that of one which is read as soon as a label is passed to it.
	// A larger one is read only to check a guess that some flow rests on.
	maxSmallSize = 64 << 10
	// maxReach is how many operations a function may have, with all that it uses of its package.
	maxReach = 2000
)

// A Want asks for a function of a dependency, or without one for all of them.
type Want struct {
	Package string
	Func    Key
	// IfSink asks for all of them, but only if Func may lead to a sink.
	IfSink bool
}

// want returns what to ask for in order to follow a function, or nil if that cannot be had.
func (c *Catalog) want(fn types.Object) *Want {
	switch size, exists := c.SizeOf(fn.Pkg()); {
	case !exists || size > maxSize:
		return nil
	case size <= maxSmallSize || types.IsInterface(receiverOf(fn.(*types.Func))):
		return &Want{Package: fn.Pkg().Path()}
	}
	return &Want{Package: fn.Pkg().Path(), Func: FuncKey(fn.(*types.Func))}
}

// wantPassed returns what to ask for if a label is passed to a function of a small
// package. One that seems only to compute its results is served by the guess, until a flow rests on that.
func (c *Catalog) wantPassed(fn *types.Func, results []types.Type) *Want {
	_, isValue := receiverOf(fn).Underlying().(*types.Struct)
	if (isValue || fn.Signature().Recv() == nil) && slices.ContainsFunc(results, func(t types.Type) bool { return !ir.IsError(t) }) {
		return &Want{fn.Pkg().Path(), FuncKey(fn), true}
	}
	return c.want(fn)
}

func (c *Catalog) isSmall(pkg *types.Package) bool {
	size, exists := c.SizeOf(pkg)
	return exists && size <= maxSmallSize
}

// Want returns what to ask for in place of a guess at the call, or nil.
func (s *Site) Want() *Want {
	if op := s.Instr.Op(); op != ir.OpCall && op != ir.OpInvoke {
		return nil
	}
	return s.want(s.Instr.Object())
}

// wantEntry asks for a dependency if unseen code may bring a label to one of its
// methods, as a server does to a router. The wrapper has the method's parameters.
func (c *Catalog) wantEntry(wrapper *ir.Func, method *types.Func) {
	if !c.onDemand && c.isSmall(method.Pkg()) && c.newEntry(wrapper, 0).body != nil {
		c.wants = append(c.wants, *c.want(method))
	}
}

// Library sketches a dependency that is read on demand. It keeps only the functions
// that are cheap to follow. A parser or a server costs as much as the targets do,
// and meets so many limits that its summary says no more than a guess.
func Library(pkg *ir.Package, client Client, models *model.Set) *Unit {
	c := newCatalog(pkg, client, models)
	c.onDemand = true
	unit := c.unit()
	bodies, isEntered := unit.index(), slices.ContainsFunc(unit.Bodies, func(b *Body) bool { return b.Entry != 0 })
	unit.Bodies = slices.DeleteFunc(unit.Bodies, func(body *Body) bool {
		body.OnDemand = true
		// What a router has put in a context may have come by way of a function that is left out.
		body.Partial = isEntered && slices.ContainsFunc(body.Ops, func(op Op) bool { return op.Code == Address && op.Sel == DynamicType })
		if reach(body, bodies) != nil {
			return false
		}
		if body.Role == Initial {
			unit.Frozen = nil // their values are not known
		}
		return true
	})
	unit.Exported = nil
	return unit
}

func (u *Unit) index() map[Key]*Body {
	bodies := make(map[Key]*Body, len(u.Bodies))
	for _, body := range u.Bodies {
		bodies[body.Key] = body
	}
	return bodies
}

// Select returns the part of a library that is wanted, or nil if none is.
func (u *Unit) Select(wants []Want) *Unit {
	part, bodies := &Unit{Types: u.Types}, u.index()
	for _, want := range wants {
		var needed []*Body
		if bodies[want.Func] != nil {
			needed = reach(bodies[want.Func], bodies)
		}
		switch {
		case want.Func == 0, want.IfSink && slices.ContainsFunc(needed, mayLeadToSink):
			return u
		case !want.IfSink:
			part.Bodies = append(part.Bodies, needed...)
		}
	}
	if part.Bodies == nil {
		return nil
	}
	return part
}

func mayLeadToSink(body *Body) bool {
	return slices.ContainsFunc(body.Ops, func(op Op) bool { return op.Code == Sink || op.Code == Unseen && op.Note != nil })
}

// reach returns a body and those that it uses, or nil if they are too large.
func reach(root *Body, bodies map[Key]*Body) []*Body {
	list, ops, seen := []*Body{root}, 0, map[Key]bool{root.Key: true}
	for i := 0; i < len(list); i++ {
		if ops += len(list[i].Ops); ops > maxReach {
			return nil
		}
		for _, key := range append(slices.Clip(list[i].Uses), list[i].Entry) {
			if body := bodies[key]; body != nil && !seen[key] {
				seen[key], list = true, append(list, body)
			}
		}
	}
	return list
}
