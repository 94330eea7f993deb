package pointer

import (
	"context"
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/constraint"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// solver assembles the components of the analysis and runs them to a fixpoint.
// Each component holds only those that are listed above it. The constraint
// graph alone calls upwards, through [solver.Apply] and [solver.Escape].
type solver struct {
	sets    *locset.Table
	escaped *locset.Escaped
	layouts *layout.Table
	graph   *constraintGraph

	exposed    *exposure
	functions  *functions
	heap       *heap
	boxes      *boxes
	instances  *instances
	outside    *outside
	reflection *reflection
	library    *library
	calls      *calls
	generator  *generator
	roots      *roots

	generating *ir.Func // for the report of a panic
}

func newSolver(pkgs []*ir.Package, opts Options) *solver {
	fset, sizes := token.NewFileSet(), types.SizesFor("gc", "amd64")
	if len(pkgs) > 0 {
		fset, sizes = pkgs[0].Fset, pkgs[0].Sizes
	}
	// The tables start at about the size that the standard library needs.
	// Growing to it would copy five times as much.
	funcs, instrs := 0, 0
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			funcs, instrs = funcs+1, instrs+fn.NumValues()
		}
	}

	s := &solver{sets: locset.NewTable(), layouts: layout.NewTable(sizes), exposed: new(exposure)}
	s.layouts.Incomplete = slices.ContainsFunc(pkgs, func(pkg *ir.Package) bool { return pkg.Source.Incomplete || pkg.Source.IncompleteImports })
	s.escaped = locset.NewEscaped(s.sets)
	s.graph = constraint.New(s, s.sets, s.escaped, instrs/4)
	s.functions = newFunctions(pkgs, fset, sizes, s.layouts, s.exposed)
	s.heap = newHeap(s.graph, s.sets, s.layouts)
	s.boxes = newBoxes(s.heap)
	s.instances = newInstances(s.heap, newCloning(opts), funcs)
	s.outside = newOutside(s.heap, s.escaped, s.functions, s.instances, s.exposed)
	s.reflection = newReflection(s.outside)
	s.library = newLibrary(opts.Models, s.outside)
	s.calls = newCalls(s.boxes, s.outside, s.reflection, s.library, instrs/16)
	s.generator = newGenerator(s.outside, s.calls)
	s.roots = newRoots(pkgs, s.outside, s.reflection)
	s.graph.Seed(world, onlyOutside)
	s.calls.hidden = opts.Bodiless
	s.exposed.wholeProgram = s.exposed.wholeProgram && opts.Bodiless == nil
	return s
}

// run solves the program from its roots.
func (s *solver) run(ctx context.Context, enterUnreached bool) {
	s.roots.enter()
	if enterUnreached {
		release := s.instances.cloning.reserveThird()
		s.settle(ctx)
		release()
		s.roots.enterUnreached(func() { s.settle(ctx) })
	}
	s.settle(ctx)
	for ctx.Err() == nil && s.library.loans.summarise() {
		s.settle(ctx)
	}
	if ctx.Err() == nil {
		s.calls.markRecoveries()
	}
}

// settle runs until no instance lacks its constraints and no set grows.
func (s *solver) settle(ctx context.Context) {
	for ctx.Err() == nil {
		s.generateAt(0)
		if !s.graph.Solved() {
			s.graph.Wave()
		} else if depth, found := s.instances.shallowestWaiting(); found {
			// Deeper clones wait for the sets to settle, so that a shallow call
			// through a value still finds some of the budget.
			s.generateAt(depth)
		} else {
			return
		}
	}
}

// generateAt makes the constraints of the instances that wait at one depth of cloning.
func (s *solver) generateAt(depth int) {
	for {
		s.library.loans.follow()
		s.reflection.follow()
		id, found := s.instances.nextWaiting(depth)
		if !found {
			return
		}
		s.generating = s.instances.all[id].Func
		s.generator.generate(id)
		s.generating = nil
	}
}

// use is a constraint that acts on each location that a node points to.
type use struct {
	kind   useKind
	offset Loc  // from the location to the field that is meant
	other  node // what is loaded or stored, or the result
	site   siteID
	loan   loanID
	layout *Layout // of other; for useUnsafe, of the field; for useLend, of the pointer
}

type useKind uint8

const (
	useLoad     useKind = iota
	useStore            // other is stored in the field
	useAddress          // other points to the field
	useAssert           // other is the interface, asserted to layout
	useUnsafe           // unsafe code gets the address of the field
	useCall             // site calls the function
	useCallback         // the outside code that site runs calls the function
	useInvoke           // site calls a method of the interface
	useLend             // loan includes the location
)

// Apply hands a use to the component that knows what it means.
func (s *solver) Apply(u use, added Set) {
	switch u.kind {
	case useLoad, useStore:
		s.heap.access(u, added)
	case useAddress:
		s.graph.Include(u.other, s.sets.Shift(added, u.offset))
	case useAssert:
		s.boxes.assert(u.other, u.layout, added)
	case useUnsafe:
		s.outside.unsafe.gets(added, u.layout)
	case useCall:
		for _, l := range s.sets.Locs(added) {
			s.calls.callValue(u.site, l)
		}
	case useCallback:
		for _, l := range s.sets.Locs(added) {
			s.calls.callBack(u.site, l)
		}
	case useInvoke:
		for _, boxes := range s.boxes.byDynamicType(added) {
			s.calls.invoke(u.site, boxes)
		}
	case useLend:
		s.library.loans.gains(u.loan, u.layout, added)
	}
}

// Escape hands locations to outside code.
func (s *solver) Escape(locs Set) {
	for _, l := range s.sets.Locs(locs) {
		s.outside.escape(l)
	}
}

// result frees what only solving needs, and returns the rest.
func (s *solver) result() *Result {
	s.graph.Freeze()
	s.sets.ForgetUnions()
	s.heap.hubs, s.calls.linked, s.library.loans.all, s.library.loans.byKey = nil, nil, nil, nil
	return &Result{
		sets: s.sets, escaped: s.escaped, graph: s.graph, heap: s.heap, instances: s.instances,
		calls: s.calls,
	}
}
