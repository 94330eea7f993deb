// Package plain says who may write what a load reads, with no pointer analysis.
//
// It costs one pass over the program. It knows memory by where each address
// plainly starts, and knows only the calls that name their callee:
//
//	var n, m int
//	func bump() { n++ }
//	func f(p *T) { for ... { bump(); p.a = m + p.b } }
//
// The addresses of n and m go nowhere, so each has only the writers in plain
// sight, and the loop leaves m alone. It also leaves p.b alone: the store is to
// another field behind the same pointer, and bump writes through no pointer.
// The last is more than points-to sets show if p may come from any caller.
package plain

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/modref/access"
	"github.com/sparseflow/sparseflow/internal/engine/modref/reach"
	"github.com/sparseflow/sparseflow/ir"
)

// Index holds the writes of a program. It is not safe for concurrent use.
type Index struct {
	places
	ids     map[*types.Func]funcID
	calls   *reach.Graph[funcID]
	reaches []reach.Reach           // by rank
	writers map[rootID][]reach.Rank // of each confined variable, in order
}

type funcID int32

// A write leaves out what a function allocates: an address that was there before a call cannot lie in that.
type write struct {
	by funcID
	to place
}

// New indexes the writes of some packages.
func New(pkgs []*ir.Package) *Index {
	x := &Index{
		places: places{funcs: map[*ir.Func]*funcPlaces{}, globals: map[types.Object]place{}},
		ids:    map[*types.Func]funcID{}, writers: map[rootID][]reach.Rank{},
	}
	var funcs []*ir.Func
	for _, pkg := range pkgs {
		x.share(pkg)
		for _, fn := range pkg.Funcs {
			if fn.Role == ir.Declared {
				x.ids[fn.Object] = funcID(len(funcs))
			}
			funcs = append(funcs, fn)
		}
	}
	own, callees := make([]reach.Effects, len(funcs)), make([][]funcID, len(funcs))
	var writes []write
	for id, fn := range funcs {
		if !fn.HasBody() || access.IsAtomic(fn) {
			own[id] = reach.AllEffects
		}
		x.enter(fn)
		for in := range fn.Instrs() {
			x.noteLeaks(in)
			if at, stores := x.target(in); stores {
				if x.noteWrite(at) {
					writes = append(writes, write{funcID(id), at})
				}
			} else if own[id] == 0 { // or else it may write anything already
				callee, isKnown, effects := x.step(in)
				if isKnown {
					callees[id] = append(callees[id], callee)
				}
				own[id] = effects
			}
		}
	}
	x.calls = reach.NewGraph(callees)
	for _, w := range writes {
		if x.isConfined(w.to) {
			x.writers[w.to.root] = append(x.writers[w.to.root], x.calls.Rank(w.by))
		} else {
			own[w.by] |= reach.WritesOpen
		}
	}
	for _, ranks := range x.writers {
		slices.Sort(ranks)
	}
	x.reaches = x.calls.Reaches(own)
	return x
}

// noteWrite records a write, and reports whether it may hit what another activation allocated.
func (x *Index) noteWrite(at place) bool {
	x.written.Set(uint(at.root))
	if at.origin != allocated {
		x.shared.Set(uint(at.root))
	}
	return at.origin != allocated
}

// step returns the function that an operation calls by name, or else its effects.
func (x *Index) step(in ir.Instr) (callee funcID, isKnown bool, effects reach.Effects) {
	op := in.Op()
	if op == ir.OpCall {
		object, _ := in.Object().(*types.Func)
		callee, isKnown = x.ids[object.Origin()]
	}
	if !isKnown && (op.IsCall() && op != ir.OpBuiltin || access.Communicates(in) || access.Polls(in)) {
		effects = reach.AllEffects
	}
	return callee, isKnown, effects
}

// A Region is some of the code of one function, such as a loop. It answers as
// a modref.Region does. Only the regions of one function can be in use at a time.
type Region struct {
	index   *Index
	written []place
	calls   []reach.Reach

	sorted  bool
	exposed [numOrigins]int // how many written roots are not confined
}

// NewRegion returns an empty region of a function.
func (x *Index) NewRegion(fn *ir.Func) *Region {
	if x.current != fn {
		x.enter(fn)
	}
	return &Region{index: x}
}

// Add puts an instruction in the region.
func (r *Region) Add(in ir.Instr) {
	x := r.index
	r.sorted = false
	if at, stores := x.target(in); stores {
		r.written = append(r.written, at)
	} else if callee, isKnown, effects := x.step(in); isKnown {
		r.calls = append(r.calls, x.reaches[x.calls.Rank(callee)])
	} else if effects != 0 || in.Op() == ir.OpRunDefers {
		r.calls = append(r.calls, reach.Everything())
	}
}

// Absorb adds all of another region of the same function.
func (r *Region) Absorb(other *Region) {
	r.written, r.calls, r.sorted = append(r.written, other.written...), append(r.calls, other.calls...), false
}

func byField(a, b place) int {
	return cmp.Or(cmp.Compare(a.root, b.root), cmp.Compare(a.field, b.field))
}

func (r *Region) sort() {
	slices.SortFunc(r.written, byField)
	r.written, r.calls = slices.Compact(r.written), []reach.Reach{reach.Union(r.calls...)}
	r.sorted, r.exposed = true, [numOrigins]int{}
	for i, at := range r.written {
		if !r.index.isConfined(at) && (i == 0 || r.written[i-1].root != at.root) {
			r.exposed[at.origin]++
		}
	}
}

// MayChange reports whether what a load reads may change while control is in
// the region, if its address is from before the region was entered.
func (r *Region) MayChange(load ir.Instr) bool {
	if !r.sorted {
		r.sort()
	}
	x, runs := r.index, r.calls[0]
	at, others := x.addressed(load), r.exposed
	first, whole := slices.BinarySearchFunc(r.written, place{root: at.root, field: wholeRoot}, byField)
	if first < len(r.written) && r.written[first].root == at.root {
		if _, same := slices.BinarySearchFunc(r.written, at, byField); same || whole || at.field == wholeRoot {
			return true
		}
		others[at.origin]--
	}
	if x.isConfined(at) {
		if runs.May(reach.Synchronises) {
			return x.shared.Test(uint(at.root)) || x.written.Test(uint(at.root)) && at.origin != allocated
		}
		return runs.MayRunAny(x.writers[at.root])
	}
	for origin := range numOrigins {
		if others[origin] > 0 && mayOverlap(origin, at.origin) {
			return true
		}
	}
	return runs.May(reach.WritesOpen)
}
