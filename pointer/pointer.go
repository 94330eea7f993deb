// Package pointer finds what each pointer of a program may point to, which
// functions each call may reach, and what each may read and write.
//
// The analysis is Andersen's: inclusion-based and flow-insensitive. It tells
// fields apart, analyses a generic function once for each list of type
// arguments, and builds the call graph as it goes. It needs no function main.
//
// All the code that it cannot see is one world, called outside: functions
// without a body, reflection, unsafe, cgo, assembly, importers and tests.
// Whatever reaches that world escapes. Outside code may read and write all that
// has escaped, and call every escaped function with any escaped arguments.
// docs/pointers.md lists what soundness assumes.
package pointer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// Options trade time, and soundness, for precision. The zero value is sound.
type Options struct {
	// CloneDepth and CloneBudget give each call site its own instance of its
	// callees, with their own objects, and each closure object its own too. A
	// recursive call returns to the instance that is already on the chain. Past
	// CloneDepth calls, or once the clones hold CloneBudget instructions, a call
	// uses the function's shared instance. Shallow calls are served first.
	// Cloning is sound.
	CloneDepth, CloneBudget int
	// Focus, if not nil, picks the functions that matter most. They and all that
	// they call are cloned out of FocusBudget, and share no instance with the rest.
	Focus       func(*ir.Func) bool
	FocusBudget int

	// EnterUnreached lets outside code call each function of the target
	// packages that nothing else does.
	EnterUnreached bool

	// Optimistic assumes that outside code keeps apart what it is given, which
	// is not sound. No set then holds Outside. Each call to outside code, and
	// each parameter that it supplies, has Opaque objects of its own. It calls
	// the function values and exported methods that it is handed, and fills
	// exported fields that nothing else does. A set of hundreds of members
	// takes no more Opaque ones or arrays: see [Result.Refused]. It implies
	// EnterUnreached.
	Optimistic bool

	// Bodiless, if not nil, picks declared functions whose calls count as calls
	// of outside code, as for a client that has a model of them. It is not sound.
	Bodiless func(*types.Func) bool
	// StandIn, if not nil, may give a body to use in place of a declared
	// function's. It has the same parameters and type parameters.
	StandIn func(*types.Func) *ir.Func
	// Enter, if not nil, picks declared functions that outside code calls.
	Enter func(*ir.Func) bool
	// PerObject, if not nil, picks the methods that are cloned for each object
	// that is handed to outside code: see [Result.Lent].
	PerObject func(*types.Func) bool
}

// ErrTooLarge says that [Analyze] refused a program.
var ErrTooLarge = errors.New("the program is too large for pointer analysis")

const (
	maxTypeSize   = 1 << 18
	maxLocations  = 1 << 26
	maxSetStorage = 1 << 30
	maxInstances  = 1 << 22
)

// maxSetSize is the size past which all the members of a set escape. Otherwise
// a chain of n appends would take n*n/2 of storage.
const maxSetSize = 256

// tooLarge is the panic that ends an analysis past a limit.
type tooLarge string

// Result answers questions about a program. It is not safe for concurrent use.
type Result struct{ a *analysis }

type analysis struct {
	Options
	solver
	outside
	inventions
	ranking ranking

	generating *ir.Func // for the report of a panic

	packages map[*types.Package]*ir.Package
	bodies   map[*types.Func]*ir.Func
	wrappers *ir.Package

	layouts         *layouts
	packageLayouts  map[*ir.Package]*[]*Layout
	instantiations  map[instantiationPrefix]*instantiation
	methodSets      map[*Layout]*types.MethodSet
	methods         map[methodKey]function
	implementations map[[2]*Layout]bool

	objects    []Object
	cells      []cell // by Loc
	globals    map[types.Object]Loc
	funcValues map[function]Loc
	hubs       map[hubKey]node
	assertions map[assertion]Set
	partitions map[Set][]Set
	panics     node

	instances   []Instance
	waiting     [][]InstanceID // by depth: those without constraints yet
	budget      budget
	focusBudget budget
	contexts    map[callContext]InstanceID
	instancesOf map[*ir.Func][]InstanceID
	bound       pairs // of an instance and a closure

	live   bitset.BitSet // scratch, by block
	blocks []ir.BlockID  // scratch

	sites     []site
	args      []node
	linked    pairs // of a dynamic site and a callee
	callbacks map[siteID][]InstanceID
	bodiless  map[siteID][]*types.Func // the callees of a dynamic site that have no body
}

// Analyze analyses packages in SSA form that share one file set and one
// universe of types. The functions of any other package have no body.
func Analyze(ctx context.Context, pkgs []*ir.Package, opts Options) (result *Result, err error) {
	a := new(analysis)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case tooLarge:
			result, err = nil, fmt.Errorf("%w: %s", ErrTooLarge, cause)
		default:
			result, err = nil, rules.Panicked(a.generating, fmt.Sprint("internal error in the pointer analysis: ", cause))
		}
	}()
	for _, pkg := range pkgs {
		if pkg.Fset != pkgs[0].Fset {
			return nil, errors.New("the packages were not loaded together: they have different file sets")
		}
		for _, fn := range pkg.Funcs {
			if err := cmp.Or(fn.RequireUnedited(), rules.RequireSSA(fn)); err != nil {
				return nil, err
			}
		}
	}
	a = newAnalysis(pkgs, opts)
	a.budget, a.focusBudget = budget{opts.CloneBudget, opts.CloneBudget / 2}, budget{opts.FocusBudget, opts.FocusBudget / 2}
	a.addRoots(pkgs)
	if opts.EnterUnreached || opts.Optimistic {
		reserve, focusReserve := a.budget.left/3, a.focusBudget.left/3
		a.budget.left, a.focusBudget.left = a.budget.left-reserve, a.focusBudget.left-focusReserve
		a.settle(ctx)
		a.budget.left, a.focusBudget.left = a.budget.left+reserve, a.focusBudget.left+focusReserve
		a.enterUnreached(ctx, pkgs)
	}
	a.settle(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	a.links, a.uses, a.order, a.ranking, a.hubs, a.linked = nil, nil, nil, ranking{}, nil, nil
	clear(a.sets.growths)
	return &Result{a}, nil
}

func (a *analysis) settle(ctx context.Context) {
	for a.solve(ctx); ctx.Err() == nil && a.fillHollows(); {
		a.solve(ctx)
	}
}

func newAnalysis(pkgs []*ir.Package, opts Options) *analysis {
	fset, sizes := token.NewFileSet(), types.SizesFor("gc", "amd64")
	if len(pkgs) > 0 {
		fset, sizes = pkgs[0].Fset, pkgs[0].Sizes
	}
	a := &analysis{
		Options: opts,
		solver:  solver{sets: newSets(), links: make([]link, 1)},
		outside: outside{
			escapes:     1,
			openMethods: map[methodKey]bool{}, closedMethods: map[methodKey][]*types.Func{},
			punned: map[shape]bool{}, loneFields: map[shape][]Loc{},
		},
		inventions: inventions{invented: map[invention]Loc{}, families: map[ObjectID]family{}, lent: map[Loc][]InstanceID{}, refused: map[Loc]Set{}},
		packages:   map[*types.Package]*ir.Package{},
		bodies:     map[*types.Func]*ir.Func{},
		wrappers:   ir.NewPackage(types.NewPackage("wrappers", "wrappers"), fset, sizes),
		layouts: &layouts{
			sizes: sizes, context: types.NewContext(),
			byPointer: map[types.Type]*Layout{}, openLocals: map[*types.TypeName]bool{},
		},
		packageLayouts:  map[*ir.Package]*[]*Layout{},
		instantiations:  map[instantiationPrefix]*instantiation{},
		methodSets:      map[*Layout]*types.MethodSet{},
		methods:         map[methodKey]function{},
		implementations: map[[2]*Layout]bool{},
		globals:         map[types.Object]Loc{},
		funcValues:      map[function]Loc{},
		hubs:            map[hubKey]node{},
		partitions:      map[Set][]Set{},
		assertions:      map[assertion]Set{},
		contexts:        map[callContext]InstanceID{},
		instancesOf:     map[*ir.Func][]InstanceID{},
		bound:           pairs{},
		sites:           []site{noSite: {}},
		linked:          pairs{},
		callbacks:       map[siteID][]InstanceID{},
		bodiless:        map[siteID][]*types.Func{},
	}
	funcs, instrs := 0, 0
	for _, pkg := range pkgs {
		a.packages[pkg.Types] = pkg
		for _, fn := range pkg.Funcs {
			funcs, instrs = funcs+1, instrs+fn.NumValues()
			if fn.Role == ir.Declared && fn.HasBody() {
				a.bodies[fn.Object] = fn
			}
		}
	}
	// About what the standard library needs. Growing to it would copy five times as much.
	a.instances, a.sites = slices.Grow(a.instances, funcs), slices.Grow(a.sites, instrs/16)
	a.vertices, a.order, a.links = slices.Grow(a.vertices, instrs/4), slices.Grow(a.order, instrs/4), slices.Grow(a.links, instrs/4)

	a.newNodes(2) // nowhere and world
	a.objects = []Object{{Kind: World, Instance: NoInstance, Layout: a.layouts.of(types.Typ[types.Invalid])}}
	a.cells = []cell{Outside: {contents: world}}
	a.escaped.Set(uint(Outside))
	// The runtime prints a panic's value, and outside code may recover it.
	a.panics = a.newNodes(1)
	a.flow(world, a.panics, 1)
	if !opts.Optimistic {
		a.vertices[world].set = onlyOutside
	}
	return a
}

// Layout returns the layout of v's type, with the type arguments of i put in.
func (r *Result) Layout(i InstanceID, v ir.Value) *Layout {
	in := &r.a.instances[i]
	return r.a.layoutOf(in, in.Func.Instr(v))
}

// Locs returns the members of a set in order, so Outside comes first. Do not
// modify them.
func (r *Result) Locs(s Set) []Loc { return r.a.sets.locs(s) }

// PointsTo returns what v may refer to in instance i: for a slice its elements,
// for an interface its boxes, for a function value its closures. Nil is in no
// set, and a set that holds Outside lists no escaped location besides.
// The set of a struct or an array is empty: see LeafPointsTo.
func (r *Result) PointsTo(i InstanceID, v ir.Value) Set {
	if r.a.instances[i].values[v].node == nowhere || !r.Layout(i, v).canPoint() {
		return empty
	}
	return r.LeafPointsTo(i, v, 0)
}

// LeafPointsTo is PointsTo for one of the leaves of v's layout.
func (r *Result) LeafPointsTo(i InstanceID, v ir.Value, leaf int) Set {
	l, val := r.Layout(i, v), r.a.instances[i].values[v]
	s := l.slots[l.Leaves[leaf].Offset]
	if !s.layout.canPoint() {
		return empty
	}
	return r.a.canonical(r.a.sets.shift(r.a.setOf(val.node.plus(s.pointer)), val.offset))
}

// Contents returns what the leaf l may point to.
func (r *Result) Contents(l Loc) Set {
	if l != Outside && !r.LayoutAt(l).canPoint() {
		return empty
	}
	return r.a.canonical(r.a.setOf(r.a.cells[l].contents))
}

func (a *analysis) canonical(s Set) Set {
	if a.sets.hasOutside(s) {
		return a.withoutEscaped(s)
	}
	return s
}

// Contains reports whether l is in s, be it as one of those that Outside stands for.
func (r *Result) Contains(s Set, l Loc) bool {
	return r.a.sets.has(s, l) || r.a.sets.hasOutside(s) && r.Escaped(l)
}

// MayAlias reports whether pointers with these sets may refer to overlapping
// memory, as a struct and one of its fields do.
func (r *Result) MayAlias(s, t Set) bool { return r.covers(s, t) || r.covers(t, s) }

// covers reports whether a member of inner lies in a member of outer.
func (r *Result) covers(outer, inner Set) bool {
	locs := r.Locs(inner)
	return slices.ContainsFunc(r.Locs(outer), func(l Loc) bool {
		end := l + Loc(r.LayoutAt(l).Size)
		if at, _ := slices.BinarySearch(locs, l); at < len(locs) && locs[at] < end {
			return true
		}
		escaped, found := r.a.escaped.NextSet(uint(l))
		return r.a.sets.hasOutside(inner) && found && Loc(escaped) < end
	})
}

// Allocated returns the object that instruction v makes in instance i, if any.
func (r *Result) Allocated(i InstanceID, v ir.Value) (ObjectID, bool) {
	allocated := r.a.instances[i].allocated
	at, found := slices.BinarySearchFunc(allocated, v, func(o ObjectID, v ir.Value) int { return cmp.Compare(r.a.objects[o].Site.Value(), v) })
	if !found {
		return 0, false
	}
	return allocated[at], true
}
