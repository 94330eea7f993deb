package rewrite

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// plainWriters answers whether a loop can change what a load reads, from the
// places of addresses and a summary of each function that is called by name.
type plainWriters struct {
	places
	summaries map[*types.Func]*summary
}

// A summary is what a function and its callees write, less what they allocate:
// an address that was there before a loop cannot lie in that.
type summary struct {
	effect
	writes  []place
	callers []*summary
}

// An effect is a set of writes, in one word and two flags.
type effect struct {
	confined     uint64 // bit root%64, for each confined variable
	anywhere     bool
	synchronises bool
}

func (e effect) with(f effect) effect {
	return effect{e.confined | f.confined, e.anywhere || f.anywhere, e.synchronises || f.synchronises}
}

func findPlainWriters(pkgs []*ir.Package) *plainWriters {
	w := &plainWriters{places{funcs: map[*ir.Func]*funcPlaces{}, globals: map[types.Object]place{}}, map[*types.Func]*summary{}}
	var all []*summary
	for _, pkg := range pkgs {
		w.share(pkg)
		for _, fn := range pkg.Funcs {
			all = append(all, &summary{effect: effect{synchronises: !fn.HasBody() || isAtomic(fn)}})
			if fn.Role == ir.Declared {
				w.summaries[fn.Object] = all[len(all)-1]
			}
		}
	}
	rest := all
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			w.scan(fn, rest[0])
			rest = rest[1:]
		}
	}
	for _, s := range all {
		for _, at := range s.writes {
			if w.isConfined(at) {
				s.confined |= 1 << (at.root % 64)
			} else {
				s.anywhere = true
			}
		}
	}
	for len(all) > 0 {
		s := all[len(all)-1]
		all = all[:len(all)-1]
		for _, caller := range s.callers {
			if grown := caller.with(s.effect); grown != caller.effect && !caller.synchronises {
				caller.effect, all = grown, append(all, caller)
			}
		}
	}
	return w
}

func (w *plainWriters) scan(fn *ir.Func, s *summary) {
	w.enter(fn)
	for in := range fn.Instrs() {
		w.noteLeaks(in)
		if at, writes := w.target(in); writes {
			if w.written.Set(uint(at.root)); at.origin != allocated {
				w.shared.Set(uint(at.root))
				s.writes = append(s.writes, at)
			}
		} else if s.synchronises {
			continue // it may write anything
		} else if callee, unknown := w.step(in); callee != nil {
			callee.callers = append(callee.callers, s)
		} else {
			s.synchronises = unknown
		}
	}
}

// step returns what an operation calls, or whether it may synchronise or run any code.
func (w *plainWriters) step(in ir.Instr) (callee *summary, unknown bool) {
	if in.Op() == ir.OpCall {
		object, _ := in.Object().(*types.Func)
		callee = w.summaries[object.Origin()]
		return callee, callee == nil
	}
	return nil, in.Op() == ir.OpCallValue || in.Op() == ir.OpInvoke || usesChannel(in)
}

func (w *plainWriters) add(body *loopBody, in ir.Instr) {
	if at, writes := w.target(in); writes {
		body.places = append(body.places, at)
	} else if callee, unknown := w.step(in); callee != nil {
		body.effect = body.with(callee.effect)
	} else if unknown {
		body.synchronises = true
	}
}

func (w *plainWriters) keepStable(body *loopBody) {
	byField := func(a, b place) int { return cmp.Or(cmp.Compare(a.root, b.root), cmp.Compare(a.field, b.field)) }
	slices.SortFunc(body.places, byField)
	body.places = slices.Compact(body.places)
	var exposed [numOrigins]int // how many written roots are not confined
	for i, at := range body.places {
		if !w.isConfined(at) && (i == 0 || body.places[i-1].root != at.root) {
			exposed[at.origin]++
		}
	}
	body.loads = slices.DeleteFunc(body.loads, func(load ir.Instr) bool {
		at, others := w.addressed(load), exposed
		first, whole := slices.BinarySearchFunc(body.places, place{root: at.root, field: wholeRoot}, byField)
		if first < len(body.places) && body.places[first].root == at.root {
			if _, same := slices.BinarySearchFunc(body.places, at, byField); same || whole || at.field == wholeRoot {
				return true
			}
			others[at.origin]--
		}
		if w.isConfined(at) {
			if body.synchronises {
				return w.shared.Test(uint(at.root)) || w.written.Test(uint(at.root)) && at.origin != allocated
			}
			return body.confined&(1<<(at.root%64)) != 0
		}
		for origin := range numOrigins {
			if others[origin] > 0 && mayOverlap(origin, at.origin) {
				return true
			}
		}
		return body.synchronises || body.anywhere
	})
}
