package state

// This file starts the walks of a function, and reads their ends: as objects for
// the report, and as outcomes for its callers.

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
	"github.com/sparseflow/sparseflow/state/internal/belief"
)

// An outcome is one way in which a function can leave an object, in terms of its
// inputs and results. Its fields are exported so that it can be stored.
type outcome struct {
	State    State
	Holders  []access.Place // the names that it gives the object
	Facts    belief.Facts
	Doubtful bool
	Failed   bool // its error is surely not nil
	Trace    []Step
}

// toldFrom reports whether the results of a call tell two outcomes apart.
func (o outcome) toldFrom(other outcome) bool {
	return o.Facts.Without(func(f belief.Fact) bool { return f.X.Root != access.Result }).Excludes(other.Facts)
}

// changes reports whether a function may move an object, or hand it to its caller.
func changes(outcomes []outcome, from State) bool {
	return slices.ContainsFunc(outcomes, func(o outcome) bool {
		return o.State != Broken && (o.State != from || slices.ContainsFunc(o.Holders, isExact))
	})
}

func isExact(p access.Place) bool { return !p.Path.IsHidden() }

// followInput walks a function with an object that its caller has.
func followInput(p *program, b *body, state State, holders []access.Place) (outcomes []outcome) {
	start := way{state: state}
	for _, holder := range holders {
		start = start.hold(holder, "")
	}
	w := &walk{body: b, program: p, given: true, first: state}
	p.solve(w, []entry{{way: start, block: ir.Entry}})
	for _, e := range w.ends {
		outcomes = addOutcome(outcomes, w.outcomeOf(e))
	}
	if outcomes != nil && !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.State != state || o.Holders != nil }) {
		return []outcome{{State: state}}
	}
	return outcomes
}

func addOutcome(outcomes []outcome, o outcome) []outcome {
	for i, old := range outcomes {
		if old.State == o.State && old.Doubtful == o.Doubtful && old.Failed == o.Failed && slices.Equal(old.Holders, o.Holders) {
			outcomes[i].Facts, _ = old.Facts.Meet(o.Facts)
			return outcomes
		}
	}
	return append(outcomes, o)
}

func (w *walk) outcomeOf(e end) outcome {
	o := outcome{State: e.state, Doubtful: e.doubtful, Trace: e.trail.steps()}
	known := func(p access.Place) bool { return p.Root == access.Constant || p.IsInput() && !w.Overwrites(p) }
	o.Facts = e.facts.Without(func(f belief.Fact) bool { return !known(f.X) || !known(f.Y) })
	if !w.given {
		o.Holders = e.drop(func(p access.Place) bool { return !p.IsInput() }).holders
	}
	if e.at.Op() != ir.OpReturn {
		return o
	}
	if last := len(e.at.Args()) - 1; w.given && e.state == w.first && !w.program.shared && last >= 0 && ir.IsError(e.at.Arg(last).Type()) {
		isNil, trust := w.judge(e.way).Decide(belief.Is(w.Of(e.at.Arg(last)), access.Nil))
		isOfArgument := func(f belief.Fact) bool { return f.Less && f.X.Root == access.Param } // which the caller may rule out
		o.Failed = !isNil && trust == belief.Sure && !slices.ContainsFunc(o.Facts, isOfArgument)
	}
	for i := range e.at.Args() {
		value, formal := e.at.Arg(i), access.Place{Root: access.Result, Index: int32(i)}
		for _, path := range w.paths(e.way, value) {
			o.Holders = append(slices.Clip(o.Holders), formal.Then(path))
		}
		o.Facts = o.Facts.With(w.judge(e.way).Copy(w.Of(value), formal, value.Kind())...)
	}
	return o
}

// unborn is the state of the one way that goes through a function with no object,
// to learn what holds where each starts.
const unborn State = "unborn"

// maxObjects keeps the cost of a function linear. The state of any further one is unknown.
const maxObjects = 256

// followObjects walks a function once for each object that it starts.
func followObjects(p *program, b *body) (all started) {
	before := map[*site]*way{}
	first := &walk{body: b, program: p, given: true, reached: func(s *site, at way) {
		if before[s] == nil {
			before[s] = &at
		} else {
			before[s].absorb(at)
		}
		before[s].doubtful = before[s].doubtful || at.state != unborn // the walk met a limit
	}}
	p.solve(first, []entry{{way: way{state: unborn}, block: ir.Entry}})

	for in := range b.Func.Instrs() {
		s := b.sites[in.Value()]
		if before[s] == nil || b.halts.In(in.Block()) == in.Value() {
			continue
		}
		for _, born := range first.births(*before[s], s) {
			w := &walk{body: b, program: p}
			if len(all.objects) < maxObjects {
				p.solve(w, []entry{{w.captureEarlier(born, in), in.Block(), in}})
			} else {
				w.finish(born.giveUp(), in)
			}
			object := Object{Start: in, State: born.state, Indirect: !slices.ContainsFunc(s.moves, starts)}
			var left []outcome
			for _, e := range w.ends {
				o := w.outcomeOf(e)
				object.Ends = append(object.Ends, w.describe(e, o))
				if w.isLeft(e, o, born.state) {
					left = append(left, w.hopeful(o))
				}
			}
			if !p.shared || leavesOnPurpose(object) {
				for _, o := range left {
					all.left = addOutcome(all.left, o)
				}
			}
			all.objects = append(all.objects, object)
		}
	}
	return all
}

// births returns a way for each object that a call starts.
func (w *walk) births(before way, s *site) (ways []way) {
	before = w.afterwards(before, s)
	before.branch = ir.Instr{}
	results := resultsOf(s.Instr)
	for _, m := range s.moves {
		object, found := w.object(s, m.Object)
		if !m.Starts || !found {
			continue
		}
		born := before.note(s.Instr, m.note())
		born.state = m.To
		if last := len(results) - 1; m.If != Always {
			born.facts = born.facts.With(m.If.fact(s.Instr, true))
		} else if last >= 0 && ir.IsError(results[last]) {
			born.facts = born.facts.With(belief.Fact{Test: belief.Is(access.ResultOf(s.Instr, last), access.Nil), Holds: true, Trust: belief.Sure})
		}
		ways = append(ways, born.hold(object, ""))
	}
	for _, o := range w.program.leftBy(*s) {
		if born, possible := w.accept(before, s, o); possible && len(born.holders) > 0 {
			ways = append(ways, born.note(s.Instr, "it comes from "+calleeName(s), o.Trace...))
		}
	}
	for i, born := range ways {
		for _, holder := range born.holders {
			for source, found := w.Source(holder); found; source, found = w.Source(source) {
				ways[i] = ways[i].hold(source, "")
			}
		}
	}
	return ways
}

// captureEarlier lets the closures that escaped before an object was started have it.
func (w *walk) captureEarlier(born way, start ir.Instr) way {
	for _, closure := range w.escaping {
		if closure.Value() < start.Value() && w.Dominators.Dominates(closure.Block(), start.Block()) {
			born = w.capture(born, closure)
		}
	}
	return born
}

// isLeft reports whether the callers of a function have an object to follow.
func (w *walk) isLeft(e end, o outcome, first State) bool {
	switch {
	case e.at.Op() != ir.OpReturn || e.doubtful || !slices.ContainsFunc(o.Holders, isExact):
		return false
	case !w.program.shared:
		return true
	}
	// A function that can be called with the object in that state only restores it.
	inputs := slices.DeleteFunc(slices.Clone(o.Holders), func(p access.Place) bool { return !p.IsInput() })
	return e.state == first && (len(inputs) == 0 || slices.ContainsFunc(w.program.ask(w.Func, first, inputs), func(o outcome) bool { return o.State == Broken }))
}

// leavesOnPurpose reports whether a function leaves a shared object in its first
// state just when it succeeds, and returns nothing that could take charge of it.
// Otherwise the fault is its own, and every caller would repeat it.
func leavesOnPurpose(object Object) bool {
	for result := range object.Start.Func().Sig.Results().Variables() {
		if mayWrap(result.Type()) && !slices.ContainsFunc(object.Ends, func(e End) bool { return e.Returned }) {
			return false
		}
	}
	kept := func(e End) bool { return e.State == object.State || e.State == Broken || e.Doubtful }
	return !slices.ContainsFunc(object.Ends, func(e End) bool { return !kept(e) }) ||
		!slices.ContainsFunc(object.Ends, func(e End) bool { return e.State != Broken && !e.Doubtful && kept(e) == e.Failed })
}

// hopeful expects no error beside an object, unless there surely is one.
func (w *walk) hopeful(o outcome) outcome {
	results := w.Func.Sig.Results()
	if last := results.Len() - 1; last >= 0 && ir.IsError(results.At(last).Type()) {
		isNil := belief.Is(access.Place{Root: access.Result, Index: int32(last)}, access.Nil)
		if !slices.ContainsFunc(o.Facts, func(f belief.Fact) bool { return f.Test == isNil }) {
			o.Facts = o.Facts.With(belief.Fact{Test: isNil, Holds: true, Trust: belief.Likely})
		}
	}
	return o
}

func (w *walk) describe(e end, o outcome) End {
	described := End{State: e.state, At: e.at, Doubtful: e.doubtful}
	described.Returned = slices.ContainsFunc(o.Holders, func(p access.Place) bool { return p.Root == access.Result })
	if last := len(e.at.Args()) - 1; e.at.Op() == ir.OpReturn && last >= 0 {
		value := e.at.Arg(last)
		failure := belief.Is(w.Of(value), access.False)
		if value.Kind() != ir.KindBool {
			failure.Y = access.Nil
		}
		holds, trust := w.judge(e.way).Decide(failure)
		described.Failed = trust >= belief.Likely && holds != ir.IsError(value.Type())
	}
	if e.state != Broken {
		if e.branch.Func() != nil && e.branch.Pos() > e.trail.at.Pos() {
			e.way = e.note(e.branch.Arg(0), "the way depends on this test")
		}
		if e.at.Op() == ir.OpReturn {
			e.way = e.note(e.at, "the function returns here")
		} else if e.at.Pos().IsValid() {
			e.way = e.note(e.at, "nothing refers to it after this")
		}
	}
	described.Trace = e.trail.steps()
	return described
}
