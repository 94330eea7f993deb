package state

// This file says how an instruction other than a call moves the names of an object.

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
	"github.com/sparseflow/sparseflow/state/internal/belief"
)

// paths returns those by which a value leads to the object.
func (w *walk) paths(at way, value ir.Instr) []access.Path {
	return at.pathsFrom(w.Of(value), value.Kind())
}

func (w *walk) step(at way, in ir.Instr) way {
	self := access.Of(in)
	switch in.Op() {
	case ir.OpAlloc:
		if len(in.Args()) == 1 {
			return w.assign(at, w.Of(in.Arg(0)), self.Then(access.Deref), in.Arg(0).Kind())
		}
	case ir.OpLoad:
		return w.assign(at, w.Of(in.Arg(0)).Then(access.Deref), self, in.Kind())
	case ir.OpStore:
		return w.store(at, in)
	case ir.OpTypeAssert:
		return at.hold(self, w.paths(at, in.Arg(0))...)
	case ir.OpOK:
		return w.assertion(at, in)
	case ir.OpComposite:
		return w.composite(at, in)
	case ir.OpClosure:
		if w.Escapes(in) {
			return w.capture(at, in)
		}
	case ir.OpIndex, ir.OpIndexAddr, ir.OpSlice, ir.OpLookup, ir.OpRange, ir.OpRecv:
		// Only what hides the object gets here, or a key that is looked up.
	default:
		return w.publishOperands(at, in)
	}
	return at
}

func (w *walk) assign(at way, from, to access.Place, kind ir.Kind) way {
	paths, facts := at.pathsFrom(from, kind), w.judge(at).Copy(from, to, kind)
	at = at.drop(to.Covers).hold(to, paths...)
	at.facts = at.facts.Forget(to)
	for _, f := range facts {
		at.facts = at.facts.With(w.qualified(f))
	}
	return at
}

// store is a strong update. The object stays ours only in a variable that no other code can see.
func (w *walk) store(at way, in ir.Instr) way {
	cell, value := w.Of(in.Arg(0)).Then(access.Deref), in.Arg(1)
	if alloc, isLocal := w.Variable(cell); !isLocal || !w.IsPrivate(alloc, in) {
		at = w.publish(at, w.paths(at, value))
	}
	if w.given && cell.IsInput() && slices.ContainsFunc(at.holders, cell.Covers) {
		at = at.giveUp() // the caller's name for it is now that of another
	}
	return w.assign(at, w.Of(value), cell, value.Kind())
}

// publish lets other code have a value that leads to the object by some paths.
func (w *walk) publish(at way, paths []access.Path) way {
	if len(paths) == 0 || w.program.shared && !slices.Contains(paths, access.Deref) {
		return at
	}
	return at.giveUp()
}

func (w *walk) publishOperands(at way, in ir.Instr) way {
	for i := range in.Args() {
		at = w.publish(at, w.paths(at, in.Arg(i)))
	}
	return at
}

// assertion expects one to succeed on the object, as in "if c, ok := r.(io.Closer)".
func (w *walk) assertion(at way, ok ir.Instr) way {
	if ok.Arg(0).Op() != ir.OpTypeAssert {
		return at
	}
	operand, succeeds := ok.Arg(0).Arg(0), belief.Is(access.Of(ok), access.True)
	if isNil, trust := w.judge(at).Decide(belief.Is(w.Of(operand), access.Nil)); isNil && trust >= belief.Likely {
		at.facts = at.facts.With(belief.Fact{Test: succeeds, Trust: trust})
	} else if slices.Contains(w.paths(at, operand), access.Deref) {
		at.facts = at.facts.With(belief.Fact{Test: succeeds, Holds: true, Trust: belief.Likely})
	}
	return at
}

func (w *walk) composite(at way, in ir.Instr) way {
	if w.packed[in.Value()] {
		return at // the call deals with its elements
	}
	if _, isStruct := ir.CoreType(in.Type()).(*types.Struct); !isStruct {
		return w.publishOperands(at, in)
	}
	for i := range in.Args() {
		if paths := w.paths(at, in.Arg(i)); paths != nil {
			at = at.hold(access.Of(in).Then(access.Field(in.Type(), in.Key(i))), paths...)
		}
	}
	return at
}

// capture deals with a closure that may run at any time. If it would do something
// to the object, it is the owner, and whoever it is returned to has to call it.
// If not, it only keeps the object in use.
func (w *walk) capture(at way, closure ir.Instr) way {
	holders := w.passed(at, closureMadeBy(closure).inputs())
	switch {
	case !closure.Closure().HasBody():
		return w.publishOperands(at, closure)
	case holders == nil:
		return at
	case changes(w.program.ask(closure.Closure(), at.state, holders), at.state):
		if w.returnedClosures[closure] && !w.given && !w.program.shared && at.trail.at.Value() < closure.Value() {
			return at.hold(access.Of(closure), access.Owned)
		}
		return at.giveUp()
	case w.program.shared:
		return at
	}
	return at.hold(access.Of(closure), access.Hidden)
}
