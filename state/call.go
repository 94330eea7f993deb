package state

// This file says what a call does to an object: by a move of the protocol, by the
// outcomes of its callee, or as unseen code.

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/state/internal/access"
	"github.com/sparseflow/sparseflow/state/internal/belief"
)

func (w *walk) inputs(call ir.Instr) (inputs []input) {
	first := 0
	if call.Op() == ir.OpCallValue {
		first = 1
	}
	inputs = w.program.closureOf(call).inputs()
	for i := first; i < len(call.Args()); i++ {
		inputs = append(inputs, input{access.Place{Root: access.Param, Index: int32(i - first)}, call.Arg(i)})
	}
	return inputs
}

// passed returns the names that a callee has for the object.
func (w *walk) passed(at way, inputs []input) []access.Place {
	inside := way{state: at.state}
	for _, in := range inputs {
		inside = inside.hold(in.formal, w.paths(at, in.actual)...)
	}
	return inside.holders
}

// translate returns the caller's name for a place of an outcome.
func (w *walk) translate(p access.Place, call ir.Instr) (_ access.Place, found bool) {
	switch p.Root {
	case access.Result:
		return access.ResultOf(call, int(p.Index)).Then(p.Path), call.Mode() == ir.Now
	case access.Param, access.Captured:
		for _, in := range w.inputs(call) {
			if actual := w.Of(in.actual); in.formal.Covers(p) {
				return actual.Then(p.Path), actual.Root != access.Constant || p.Path == ""
			}
		}
		return p, false
	}
	return p, true
}

func (w *walk) call(at way, in ir.Instr) []way {
	s := w.sites[in.Value()]
	switch {
	case in.Op() == ir.OpRunDefers:
		return w.runDefers(at)
	case s == nil: // built in
		return []way{w.publishOperands(at, in)}
	case in.Mode() == ir.Go:
		return w.start(at, s)
	case in.Mode() == ir.Defer && at.state == Unknown:
		return []way{at}
	case in.Mode() == ir.Defer:
		return []way{at.postpone(deferral{call: in.Value(), holds: w.isGiven(at, s)})}
	}
	if w.reached != nil {
		w.reached(s, at)
	}
	return w.now(at, s)
}

func (w *walk) isGiven(at way, s *site) bool {
	call := s.Instr
	return slices.ContainsFunc(s.moves, func(m Move) bool { return w.names(at, s, m) }) || w.passed(at, w.inputs(call)) != nil || call.Op() == ir.OpCallValue && w.paths(at, call.Arg(0)) != nil
}

// now makes a call and waits for it.
func (w *walk) now(at way, s *site) (ways []way) {
	for _, after := range w.enter(at, s) {
		if after.state == Broken {
			w.finish(after, s.Instr)
		} else {
			ways = append(ways, w.afterwards(after, s))
		}
	}
	return ways
}

// start runs a goroutine. If a declared function is given the object, and moves it on only
// some of its ways, then on the others it is still the caller's, since nobody hears of the result.
func (w *walk) start(at way, s *site) []way {
	ways := []way{w.sometime(at, s)}
	isGiven := func(arg ir.Instr) bool {
		return arg.Kind() != ir.KindFunc && slices.Contains(w.paths(at, arg), access.Deref)
	}
	if ways[0].state == at.state || w.program.shared || s.body == nil || s.Instr.Op() != ir.OpCall || !slices.ContainsFunc(s.Args, isGiven) {
		return ways
	}
	for _, o := range w.program.ask(s.body, at.state, w.passed(at, w.inputs(s.Instr))) {
		if after, possible := w.accept(at, s, o); possible && after.state == at.state && !after.doubtful && o.Holders == nil {
			ways = append(ways, after.note(s.Instr, calleeName(s)+" leaves it so on some ways"))
		}
	}
	return ways
}

// sometime makes a call that may run later, or not at all.
func (w *walk) sometime(at way, s *site) way {
	if slices.ContainsFunc(w.enter(at, s), func(after way) bool { return after.state != at.state && after.state != Broken }) {
		return at.giveUp()
	}
	return at
}

func (w *walk) runDefers(at way) []way {
	defers := at.defers
	at.defers = nil
	ways := []way{at}
	for _, d := range slices.Backward(defers) {
		ways = each(ways, func(before way) []way {
			if d.maybe {
				return []way{w.sometime(before, w.sites[d.call])}
			}
			return w.now(before, w.sites[d.call])
		})
	}
	return ways
}

// leave deals with the calls that the body of a range over a function has deferred for its parent.
func (w *walk) leave(at way) way {
	for _, d := range at.defers {
		at = w.sometime(at, w.sites[d.call])
	}
	return at
}

// object returns the place of the object that an operand refers to.
func (w *walk) object(s *site, o Operand) (_ access.Place, found bool) {
	var p access.Place
	switch {
	case o.role == result:
		p = access.ResultOf(s.Instr, o.index)
	case o.role == called && s.Instr.Op() == ir.OpCallValue:
		p = w.Of(s.Instr.Arg(0))
	case o.role == argument && 0 <= o.index && o.index < len(s.Args):
		p = w.Of(s.Args[o.index])
	default:
		return p, false
	}
	return p.Then(o.fields + access.Deref), p.Root != access.Constant
}

// names reports whether a move is of the object. A method that is promoted from an embedded field gets a part of it.
func (w *walk) names(at way, s *site, m Move) bool {
	object, found := w.object(s, m.Object)
	return found && slices.ContainsFunc(at.holders, func(holder access.Place) bool { return holder.Covers(object) })
}

// enter returns the ways on which a call can leave the object.
func (w *walk) enter(at way, s *site) []way {
	if len(at.holders) == 0 {
		return []way{at}
	}
	named := false
	for _, m := range s.moves {
		if w.names(at, s, m) {
			// A callee that puts its caller's object back as it was goes on with it.
			if m.Starts && m.To == w.first && m.If == Always || !m.Starts && m.From == at.state {
				return w.move(at, s, m)
			}
			named = true
		}
	}
	if named {
		return []way{at}
	}
	if s.body == nil && s.summary == nil {
		return []way{w.lend(at, s, 0)}
	}
	if n := len(s.Instr.Args()); n > 0 && w.packed[s.Instr.Args()[n-1]] {
		at = w.lend(at, s, len(s.Args)-len(s.Instr.Arg(n-1).Args()))
	}
	holders := w.passed(at, w.inputs(s.Instr))
	if s.body != nil && s.body.Pkg == w.Func.Pkg {
		holders = append(holders, at.drop(func(p access.Place) bool { return p.Root != access.Global }).holders...)
	}
	switch {
	case len(holders) == 0:
		return []way{at}
	case s.body != nil:
		return w.apply(at, s, w.program.ask(s.body, at.state, holders))
	}
	if outcomes, known := s.summary.answer(at.state, holders); known {
		return w.apply(at, s, outcomes)
	}
	return []way{w.lend(at, s, 0)}
}

func (w *walk) move(at way, s *site, m Move) []way {
	moved := at.note(s.Instr, m.note())
	moved.state = m.To
	if m.To == Unknown {
		moved = moved.giveUp()
	}
	if m.If == Always {
		return []way{moved}
	}
	moved.facts, at.facts = moved.facts.With(m.If.fact(s.Instr, true)), at.facts.With(m.If.fact(s.Instr, false))
	return []way{moved, at}
}

// fact says that a call meets the condition, or that it does not.
func (c Condition) fact(call ir.Instr, met bool) belief.Fact {
	last := access.ResultOf(call, len(resultsOf(call))-1)
	return belief.Fact{Test: belief.Is(last, access.True), Holds: met == (c == ReturnsTrue), Trust: belief.Sure}
}

func resultsOf(call ir.Instr) (results []types.Type) {
	if tuple, several := call.Type().(*types.Tuple); several {
		for v := range tuple.Variables() {
			results = append(results, v.Type())
		}
	} else if call.Kind() != ir.KindVoid {
		results = append(results, call.Type())
	}
	return results
}

// apply takes each outcome of a callee that fits what the caller knows.
func (w *walk) apply(at way, s *site, outcomes []outcome) (ways []way) {
	var fitting []outcome
	for _, o := range outcomes {
		if after, possible := w.accept(at, s, o); possible {
			if after.state != at.state {
				after = after.note(s.Instr, "it is passed to "+calleeName(s), o.Trace...)
			}
			ways, fitting = append(ways, after), append(fitting, o)
		}
	}
	// If the callee may move the object, and no result tells the caller that it has not, it is the callee's business.
	for i, o := range fitting {
		if o.State == at.state && !o.Failed && slices.ContainsFunc(fitting, func(other outcome) bool {
			return other.State != at.state && other.State != Broken && !other.Doubtful && !o.toldFrom(other)
		}) {
			ways[i].doubtful = true
		}
	}
	return ways
}

func calleeName(s *site) string {
	if s.body != nil {
		return s.body.Name()
	}
	return s.Name()
}

// accept returns the way after a call with some outcome, unless it cannot have that.
func (w *walk) accept(at way, s *site, o outcome) (_ way, possible bool) {
	for _, f := range o.Facts {
		x, hasX := w.translate(f.X, s.Instr)
		y, hasY := w.translate(f.Y, s.Instr)
		if !hasX || !hasY {
			continue
		}
		if f.X.IsInput() && f.Trust == belief.Likely {
			f.Trust = belief.Sure // the callee did find it so, and the caller knows best who else writes it
		}
		f.X, f.Y = x, y
		at.doubtful = at.doubtful || o.State == Broken && f.Holds && y == access.Nil && w.reliesOn(x, s.Instr)
		if at, possible = w.assume(at, f); !possible {
			return at, false
		}
	}
	if o.State == Unknown {
		return at.giveUp(), true
	}
	at.state, at.doubtful = o.State, at.doubtful || o.Doubtful
	for _, holder := range o.Holders {
		if p, found := w.translate(holder, s.Instr); found {
			at = at.hold(p, "")
		}
	}
	return at, true
}

// lend passes the arguments from first on to unseen code.
func (w *walk) lend(at way, s *site, first int) way {
	isCalled := func(p access.Path) bool { return p == access.Deref || p == access.Owned }
	if s.Callee == nil && s.body == nil && slices.ContainsFunc(w.paths(at, s.Instr.Arg(0)), isCalled) {
		return at.giveUp()
	}
	for i := first; i < len(s.Args); i++ {
		paths := w.paths(at, s.Args[i])
		if paths == nil {
			continue
		}
		exact := slices.ContainsFunc(paths, func(p access.Path) bool { return !p.IsHidden() })
		loan := Loan{Call: s.Call, Arg: i, State: at.state, Direct: slices.Contains(paths, access.Deref), Wrapped: !exact, MovedLater: w.isMovedLater(at, s, i)}
		switch w.terms(s, loan) {
		case Takes:
			at = w.publish(at, paths)
		case Wraps:
			for r, t := range resultsOf(s.Instr) {
				if mayWrap(t) {
					at = at.hold(access.ResultOf(s.Instr, r), access.Hidden)
				}
			}
		}
	}
	return at
}

// isMovedLater is [Loan.MovedLater].
func (w *walk) isMovedLater(at way, s *site, arg int) bool {
	passed := w.Of(s.Args[arg]).Then(access.Deref)
	return s.Instr.Mode() == ir.Now && slices.ContainsFunc(w.movers, func(later *site) bool {
		return later.Instr.Value() > s.Instr.Value() && slices.ContainsFunc(later.moves, func(m Move) bool {
			object, found := w.object(later, m.Object)
			return found && object == passed && m.From == at.state && !m.Starts && m.If == Always && w.ways().IsOnMainPath(later.Instr)
		})
	})
}

func mayWrap(t types.Type) bool {
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Slice:
		return mayWrap(under.Elem())
	}
	return !ir.IsError(t)
}

func (w *walk) terms(s *site, loan Loan) Terms {
	if contract := w.contract(s); contract != nil && contract.Effects != nil {
		params := contract.Effects.Params
		switch use := params[min(loan.Arg, len(params)-1)].Access; {
		case use&(model.Keeps|model.Calls) != 0:
		case use&model.Returned != 0:
			return Wraps
		default:
			return Borrows
		}
	}
	if lender, ok := w.program.protocol.(Lender); ok {
		return lender.Lends(loan)
	}
	return Takes
}

func (w *walk) contract(s *site) *model.Contract {
	if s.Instr.Op() != ir.OpCall {
		return nil
	}
	return w.program.opts.Models.Contract(s.Callee)
}

// afterwards updates the facts for what a call has written and returned.
func (w *walk) afterwards(at way, s *site) way {
	at.facts = at.facts.Without(func(f belief.Fact) bool {
		alloc, isLocal := w.Variable(f.X)
		return isLocal && w.IsForeign(alloc) && f.X.Path == access.Deref
	})
	for _, in := range w.program.closureOf(s.Instr).inputs() {
		if w.program.namesOf(s.body).Rebinds(int(in.formal.Index)) {
			at.facts = at.facts.Forget(w.Of(in.actual).Then(access.Deref))
		}
	}
	if len(at.holders) > 0 && mayNotReturn(s) {
		at.doubtful = true
	}
	if s.Instr.Mode() == ir.Now && s.Instr.Kind() != ir.KindVoid {
		at.facts = at.facts.With(w.returned(at, s)...)
	}
	return at
}

// mayNotReturn reports whether a call is of unseen code that is named as if it
// ended the program. It may return all the same, so the way goes on.
func mayNotReturn(s *site) bool {
	if s.Callee == nil || s.body != nil || s.Instr.Kind() != ir.KindVoid {
		return false
	}
	name := s.Callee.Name()
	return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Panic") || strings.HasPrefix(name, "Exit") || name == "FailNow"
}

// returned says what is known of the results of a call. What it makes of a nil
// error is settled, so that "if failed(err)" is no evidence of a way out.
func (w *walk) returned(at way, s *site) (facts belief.Facts) {
	if contract := w.contract(s); contract != nil {
		for _, claim := range contract.Ensures {
			if then := claim.Then; claim.If == nil && then.X.Kind == model.Result && then.Relation == ir.OpNe && then.Y.Kind == model.Constant && then.Y.Value.IsNil() {
				facts = append(facts, belief.Fact{Test: belief.Is(access.ResultOf(s.Instr, then.X.Index), access.Nil), Trust: belief.Sure})
			}
		}
	}
	if earlier, found := w.AskedBefore(s.Instr); found && s.moves == nil {
		answer := belief.Is(access.Of(s.Instr), access.True)
		holds, trust := w.judge(at).Decide(belief.Is(access.Of(earlier), access.True))
		if _, now := w.judge(at).Decide(answer); now == belief.Unknown && trust >= belief.Likely {
			facts = append(facts, belief.Fact{Test: answer, Holds: holds, Trust: belief.Likely})
		}
	}
	isNilError := func(arg ir.Instr) bool {
		isNil, trust := w.judge(at).Decide(belief.Is(w.Of(arg), access.Nil))
		return trust >= belief.Likely && isNil && ir.IsError(arg.Type())
	}
	if facts != nil || w.given || !slices.ContainsFunc(s.Args, isNilError) {
		return facts
	}
	for i, t := range resultsOf(s.Instr) {
		f := belief.Fact{Test: belief.Is(access.ResultOf(s.Instr, i), access.True), Trust: belief.Opaque}
		if s.Callee != nil && s.Callee.Pkg() != nil && (s.Callee.Pkg().Path() == "errors" || s.Callee.Pkg().Path() == "os") && t == types.Typ[types.Bool] {
			f.Trust = belief.Sure // errors.Is, os.IsNotExist and their like
		}
		facts = append(facts, f)
	}
	return facts
}
