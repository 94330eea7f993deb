// Package memory says how values flow through memory and calls, as equations
// that hold for any lattice. The sparse solver gets a graph made from them, and
// the dense one solves them with a state at every point.
//
// Facts are kept for the scalar leaves of values and of memory, and memory is
// seen in two ways. A location of the pointer analysis stands for many
// variables, and has one fact: the join of all that executable code ever puts
// there. A [Cell] is the one variable that a pointer addresses, and has a fact
// at each point. What cannot be followed as a cell falls back to its locations.
//
//	func set(p *int) { *p = 20 }
//	func main()      { a := 10; set(&a); println(a) }
//
// The load of a is defined by a path of equations, each asked for by the last:
//
//	the load            = a before the load
//	a before the load   = a after the call      memory SSA: the call may write a
//	a after the call    = *p at the exit of set the callee has a name for a
//	*p at the exit      = *p after the store
//	*p after the store  = the value 20          a strong update
//
// The location of a holds both 10 and 20, but nothing asks for it. Equations are
// made on demand, so memory that nothing reads costs nothing.
//
// [New] runs the phases that the equations rest on, each a package: calls,
// modref, sharing, initorder, memssa and copies. The equations themselves are in layers,
// each of which uses only those before it: leaves, locations, cells, updates and values.
package memory

import (
	"sync"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/internal/engine/memory/copies"
	"github.com/sparseflow/sparseflow/internal/engine/memory/initorder"
	"github.com/sparseflow/sparseflow/internal/engine/memory/memssa"
	"github.com/sparseflow/sparseflow/internal/engine/memory/sharing"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Options configures a [Model].
type Options struct {
	// Crossings asks for an equation of the form [Cross] wherever a value goes
	// into or out of a call, or into memory.
	Crossings bool
	// Halts is that of [memssa.Options]. It is first called after New has returned.
	Halts func(pointer.InstanceID, ir.BlockID) bool
}

// Model holds the equations of one program. It is not safe for concurrent use.
type Model struct {
	*phases
	samples   samples
	leaves    leaves
	locations locations
	cells     cells
	updates   updates
	values    values
}

// phases holds the results that every layer of the equations may read.
type phases struct {
	prog        *analysed.Program
	calls       *calls.Graph
	modref      *modref.Index
	sharing     *sharing.Analysis
	initialised map[pointer.Loc]bool
	ssa         *memssa.Form
	copies      func() *copies.Forest // made on demand, since it needs Options.Halts
}

// New returns the model of the program that pts was computed for.
func New(pts *pointer.Result, opts Options) *Model {
	p := &phases{prog: analysed.New(pts)}
	m := &Model{phases: p, leaves: leaves{p, newCrossings(opts.Crossings)}}
	m.locations = locations{p, &m.leaves}
	m.cells = cells{p, &m.locations}
	m.updates = updates{p, &m.leaves, &m.locations, &m.cells}
	m.values = values{p, &m.leaves, &m.locations, &m.cells}
	p.calls = calls.New(p.prog)
	if p.prog.NumInstances() == 0 {
		return m
	}
	m.samples = newSamples(p.prog.Func(0).Pkg)

	p.modref = modref.New(p.prog, p.calls)
	p.sharing = sharing.New(p.prog, p.calls, p.modref)
	p.initialised = initorder.Initialised(p.prog, p.modref)
	p.ssa = memssa.New(p.prog, p.calls, p.modref, p.sharing, memssa.Options{Halts: opts.Halts})
	p.copies = sync.OnceValue(func() *copies.Forest {
		return copies.Find(p.prog, p.calls, p.modref, p.ssa, copies.Options{KeepCrossings: opts.Crossings})
	})
	return m
}

// Instances returns the functions of the program, each in its context.
func (m *Model) Instances() []pointer.Instance { return m.prog.Instances }

// IsRoot reports whether the instance may run without a call that we can see.
func (m *Model) IsRoot(i pointer.InstanceID) bool { return m.prog.IsRoot(i) }

// Callers returns the calls that may run the instance. Do not modify them.
func (m *Model) Callers(i pointer.InstanceID) []Site { return m.calls.Callers(i) }

// Calls returns the call graph.
func (m *Model) Calls() *calls.Graph { return m.calls }

// Instr returns the instruction at a site.
func (m *Model) Instr(at Site) ir.Instr { return m.prog.Instr(at) }

// Dominance returns the dominator tree of an instance's function, which is computed once.
func (m *Model) Dominance(i pointer.InstanceID) *dominance.Tree { return m.prog.Dominance(i) }

// A Version identifies the value that a load reads. If two loads of one instance
// have equal versions and the first dominates the second, they yield the same value.
type Version = memssa.Version

// Version returns the version of a load of a scalar, which may lie in any memory:
// a variable, a field or an element, escaped or not. Any other instruction has
// none, and nor has a load that Go may run on either side of a call that changes it.
func (m *Model) Version(load Site) (Version, bool) { return m.ssa.VersionOf(load) }

// Stored returns the earlier value of its instance that a load always yields, or NoValue.
func (m *Model) Stored(load Site) ir.Value { return m.ssa.Stored(load) }

// Definition returns the inputs whose join replaces Transfer as the fact of an
// instruction, or false if it is computed as at function scope.
func (m *Model) Definition(at Site) ([]Input, bool) {
	var e Equation
	flows := false
	if readsElsewhere(m.Instr(at).Op()) && m.leaves.isScalar(at) {
		e, flows = m.values.source(at, 0, m.prog.Layout(at))
		flows = flows && !m.isUnknown(e)
	}
	return e.Inputs, flows
}

// isUnknown reports whether e plainly says nothing. The instruction is then left
// to Transfer, which may know more about it than about a sample of its type.
func (m *Model) isUnknown(e Equation) bool {
	for range analysed.MaxSteps {
		t, isAlias := e.Alias()
		if !isAlias || t.kind == termValue || t.kind == termStored || t.kind == termResult || t.kind == termLeaf && m.values.isJoin(t.site()) {
			return false
		}
		if t.kind == termUnknown {
			return true
		}
		e = m.Equation(t)
	}
	return false
}

// Equation returns the definition of t, which is not a [Term.Value]. The caller may keep it.
func (m *Model) Equation(t Term) Equation {
	switch t.kind {
	case termNothing, termValue:
		return join()
	case termLeaf:
		return m.values.leafEquation(t)
	case termResult:
		return m.values.resultEquation(t)
	case termZero, termUnknown, termAddress:
		return m.samples.equation(t)
	case termCrossed:
		return m.leaves.crossings.equation(t)
	case termOrigin:
		return m.cells.originEquation(t.cell())
	case termBefore:
		return join(m.cells.reaching(t.cell(), ir.Value(t.at)))
	case termAfter:
		return m.updates.afterEquation(t.cell(), ir.Value(t.at))
	case termPhi:
		return m.cells.phiEquation(t.cell(), ir.BlockID(t.at))
	case termExit:
		return m.cells.exitEquation(t.cell())
	case termStored:
		l := pointer.Loc(t.id)
		return m.locations.storedEquation(l, m.modref.WritesTo(l), true)
	case termContents:
		return m.locations.contentsEquation(t)
	}
	return m.locations.boxedEquation(t)
}

// Origin returns the term for a cell just after the instruction that computes
// its root. That is NoValue if the cell exists when the function starts.
func (m *Model) Origin(c Cell) (after ir.Value, t Term) {
	return m.ssa.Birth(c.id), c.term(termOrigin, 0)
}

// Effect says what an instruction does to a cell whose root is in scope. The
// new fact is the join of the inputs and, if it keeps that, of the old fact.
func (m *Model) Effect(c Cell, v ir.Value) (keeps bool, inputs []Term) { return m.updates.effect(c, v) }
