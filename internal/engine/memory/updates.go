package memory

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// updates defines what an instruction does to a cell. For the cell p.n:
//
//	p.n = 1    a strong update: it holds 1, wherever p may point
//	q.n = 2    a weak update, if q may point there too: it holds 2, or what it did
//	set(p)     it holds what set leaves in its own name for p.n
//	other()    if that may write it under no such name: all that it ever holds
//	unseen()   if it is open: anything
type updates struct {
	*phases
	leaves    *leaves
	locations *locations
	cells     *cells
}

func (x *updates) afterEquation(c Cell, at ir.Value) Equation {
	keeps, inputs := x.effect(c, at)
	if keeps && len(inputs) == 0 {
		return join(x.cells.reaching(c, at))
	}
	if keeps {
		inputs = append(inputs, x.cells.reaching(c, at))
	}
	e := join(inputs...)
	if !x.absorbs(inputs[0]) {
		e.At = c.site(at)
	}
	return e
}

// effect is [Model.Effect].
func (x *updates) effect(c Cell, v ir.Value) (keeps bool, inputs []Term) {
	at := c.site(v)
	switch in := x.prog.Instr(at); {
	case in.Op() == ir.OpStore:
		return x.store(c, at)
	case in.Op() == ir.OpRunDefers:
		return x.runDefers(c, at)
	case modref.RunsCode(in):
		return x.call(c, at)
	case in.Op().IsCall():
		return x.weak(c, x.ssa.AliasesOf(c.id), at, modref.Reach{})
	}
	return true, nil
}

// strong replaces what the cell holds.
func strong(t Term) (keeps bool, inputs []Term) { return false, []Term{t} }

// weak adds to what the cell holds all that an instruction may write itself.
// The code that it runs, r, must have no listed write to the cell.
func (x *updates) weak(c Cell, a memssa.Aliases, at Site, r modref.Reach) (keeps bool, inputs []Term) {
	if x.ssa.MayBeOpen(a) && (r.May(modref.WritesOpen) || x.modref.StoresUnlisted(at)) || a.Outside && x.modref.StoresOpen(at) {
		inputs = []Term{unknown(c.layout)}
		if x.absorbs(inputs[0]) {
			return false, inputs
		}
	}
	for _, w := range x.ssa.ListedWrites(a, at) {
		if t := x.locations.written(w, c.layout); !slices.Contains(inputs, t) {
			inputs = append(inputs, t)
		}
	}
	return true, inputs
}

func (x *updates) store(c Cell, at Site) (keeps bool, inputs []Term) {
	through := x.prog.Operand(at, 0)
	root, elem := x.ssa.AddressOf(through).Root, x.prog.Layout(through).Elem()
	k, within := x.ssa.Within(c.id, through, elem)
	switch {
	case x.ssa.AreDistinct(at.Instance, root, c.id.Root):
		return true, nil
	case root != c.id.Root || elem == nil:
		return x.weak(c, x.ssa.AliasesOf(c.id), at, modref.Reach{})
	case !within, x.prog.PointsTo(through) == 0: // another field, or a store that always panics
		return true, nil
	case root.IsGlobal() && x.prog.Func(at.Instance).Role == ir.Initializer:
		// The compiler may do this store before all else, and the linker may replace it.
		return strong(x.cells.anyTime(c))
	}
	return strong(x.leaves.storedOperand(at, 1, k, c.layout))
}

func (x *updates) call(c Cell, at Site) (keeps bool, inputs []Term) {
	r, a := x.ssa.ReachOf(at), x.ssa.AliasesOf(c.id)
	if !x.ssa.Clobbers(r, c.id, a) || x.isKeptFrom(at, a) {
		return x.weak(c, a, at, r)
	}
	if in := x.prog.Instr(at); in.Op().IsCall() && in.Mode() == ir.Now {
		return strong(x.afterCall(c, at))
	}
	return strong(x.cells.anyTime(c))
}

// isKeptFrom reports whether a call cannot get the address of a cell, though
// other calls of the same function may.
func (x *updates) isKeptFrom(call Site, a memssa.Aliases) bool {
	return x.prog.Instr(call).Op().IsCall() && !a.Outside &&
		!a.Any(func(l pointer.Loc) bool { return x.sharing.MayGetAt(call, l) })
}

// afterCall returns what a cell holds once a call has returned. If the callee
// has a name for the cell, that is what it holds under that name.
func (x *updates) afterCall(c Cell, call Site) Term {
	callee, follows := x.cells.soleCallee(c, call)
	if !follows {
		return x.cells.anyTime(c)
	}
	writesItself := func(l pointer.Loc) bool { return len(x.modref.WritesIn(l, callee)) > 0 }
	if c.id.Root.IsGlobal() && x.ssa.AliasesOf(c.id).Any(writesItself) {
		c.id.Instance, c.hops = callee, c.hops+1
		return c.term(termExit, 0)
	}
	for _, input := range x.ssa.Inputs(callee) {
		name := analysed.At(callee, input)
		if input == ir.NoValue || x.prog.Instr(name).Kind() != ir.KindPointer {
			continue
		}
		p, found := x.cells.passed(call, x.prog.Instr(name))
		if !found {
			continue
		}
		if k, within := x.ssa.Within(c.id, p, x.prog.Layout(name).Elem()); within {
			if same, exists := x.cells.at(name, k); exists {
				same.hops = c.hops + 1
				return same.term(termExit, 0)
			}
		}
	}
	return x.cells.anyTime(c)
}

// runDefers follows a cell through deferred calls if only one of them can
// write it, and that one has surely been deferred, once.
func (x *updates) runDefers(c Cell, at Site) (keeps bool, inputs []Term) {
	defers, all, a := x.calls.Defers(at.Instance), x.ssa.ReachOf(at), x.ssa.AliasesOf(c.id)
	recovered := x.prog.Instr(at).Block() == defers.Recovery // memory is as it was at some panic
	if !recovered && !x.ssa.Clobbers(all, c.id, a) {
		return x.weak(c, a, at, all)
	}
	if !x.modref.KnowsDefers(at.Instance) || len(defers.Calls) > analysed.MaxSteps {
		return strong(x.cells.anyTime(c))
	}
	writers := slices.DeleteFunc(slices.Clone(defers.Calls), func(v ir.Value) bool {
		r := x.modref.ReachOf(at.With(v))
		return !x.ssa.Clobbers(r, c.id, a) && (!r.May(modref.WritesOpen) || !x.ssa.MayBeOpen(a))
	})
	if len(writers) == 1 {
		call := at.With(writers[0])
		surelyDeferred := x.prog.Dominance(at.Instance).Dominates(call.Value, at.Value) || recovered && len(defers.Calls) == 1
		if surelyDeferred && !x.prog.InLoop(call) {
			return strong(x.afterCall(c, call))
		}
	}
	return strong(x.cells.anyTime(c))
}
