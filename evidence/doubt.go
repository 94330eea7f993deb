package evidence

// A bad value that may reach a use often cannot, for a reason that no guard sees:
// two branches go together, or the caller knows what the callee will find. This
// file looks for the signs of such reasons.

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// A Way leads from where a bad value arises to a use of it, within one function.
type Way struct {
	Cause    Cause
	From, To ir.Instr
	// Partial says that an operation gives a good value with some of its errors.
	Partial bool
	// Carries, if not nil, reports whether a value may be the one that arose.
	Carries func(ir.Value) bool
}

// A Cause says what [Way.From] is.
type Cause uint8

// The causes.
const (
	Assigned Cause = iota // a constant, or a variable that starts as zero
	Failed                // an operation whose error or ok says that it has failed
	Returned              // a call that has not failed
	Tested                // a comparison that has found the value equal to the bad one
)

// A route is a way, and the blocks that it may pass.
type route struct {
	Way
	*Func
	start  ir.BlockID
	failed ir.Instr // From, or the zero Instr
	blocks []ir.BlockID
	// The choices decide whether there is a bad value, and the exits whether it is used.
	choices, exits []ir.Instr
	decisive       []ir.VarID // what the value may depend on
}

// IsDoubtful reports whether there is a sign that no run takes a way, or a branch on it of which nothing can be told.
func (f *Func) IsDoubtful(w Way) bool {
	r := &route{Way: w, Func: f, start: w.From.Block()}
	if branch := f.last(r.start); w.Cause == Tested && branch.Op() == ir.OpIf && branch.Arg(0).Origin() == w.From {
		r.start = ifEqual(branch)
	} else if w.Cause == Failed {
		r.failed = w.From
	}
	r.blocks = f.between(r.start, w.To.Block(), r.failed)
	if r.blocks == nil || w.Cause != Tested && w.From.Value() > w.To.Value() { // or it takes another trip of a loop
		return true
	}
	if w.Cause == Failed && f.FateOf(w.From) == Forgotten || r.isOnlyWay() { // so nothing can depend on it
		return false
	}
	r.sortBranches()
	return r.mayStop() || r.isForeseen() || w.Cause == Assigned && r.isContrived() || slices.ContainsFunc(r.exits, r.mayAvoid)
}

// isOnlyWay reports whether every run that gets to the use has seen the operation fail.
func (r *route) isOnlyWay() bool {
	for cond, truth := range r.Conditions(r.To.Block()) {
		branch := r.last(cond.Block())
		if success := onSuccess(branch, r.failed); success != ir.NoBlock && !r.Partial {
			return truth != (success == branch.Succs()[0])
		}
	}
	return false
}

// isMixed reports whether a phi that comes after a branch, or heads a loop, joins the bad value with another.
func (r *route) isMixed(branch ir.Instr) bool {
	for _, b := range r.blocks {
		for phi := range r.fn.Phis(b) {
			isLater := r.last(b).Value() > branch.Value() || slices.ContainsFunc(r.fn.Preds(b), func(pred ir.BlockID) bool { return r.Dominates(b, pred) })
			if isLater && r.Carries(phi.Value()) && slices.ContainsFunc(phi.Args(), func(v ir.Value) bool { return !r.Carries(v) }) {
				return true
			}
		}
	}
	return false
}

func (r *route) sortBranches() {
	isInVariable := r.Cause == Assigned && r.Carries != nil && r.isMixed(r.From)
	for _, b := range r.blocks {
		switch branch := r.last(b); {
		case branch.Op() != ir.OpIf || b == r.To.Block() || onSuccess(branch, r.failed) != ir.NoBlock:
		case !r.allows(branch.Arg(0), ir.Bool(true)) || !r.allows(branch.Arg(0), ir.Bool(false)):
		case !slices.Contains(r.blocks, branch.Succs()[0]) || !slices.Contains(r.blocks, branch.Succs()[1]),
			r.Cause == Failed && slices.Contains(branch.Succs(), r.start):
			r.exits = append(r.exits, branch)
		case !isErrorTest(branch) && (!isInVariable || r.isMixed(branch)):
			r.choices, r.decisive = append(r.choices, branch), mentioned(branch, r.decisive)
		}
	}
	if r.isTrusted() || r.Cause == Tested {
		r.decisive = mentioned(r.From, r.decisive)
	}
}

// isTrusted reports whether the author has chosen not to ask how an operation went.
func (r *route) isTrusted() bool {
	return r.Cause == Returned || r.Cause == Failed && r.FateOf(r.From) == Dropped
}

func (r *route) isRelated(branch ir.Instr) bool {
	return !isErrorTest(branch) && slices.ContainsFunc(mentioned(branch, nil), func(v ir.VarID) bool { return slices.Contains(r.decisive, v) })
}

// isForeseen reports whether the code before the way has looked at what decides it, or has arranged that.
func (r *route) isForeseen() bool {
	return (r.isTrusted() || r.Cause == Assigned) && slices.ContainsFunc(r.branchesAbove(r.start), r.isRelated) ||
		r.isTrusted() && r.isPrepared()
}

// isPrepared reports whether a lookup follows another call on the same receiver with the same key, which may have added it.
func (r *route) isPrepared() bool {
	args := r.From.Args()
	if len(args) < 2 || r.From.Op() == ir.OpCallValue || r.From.Arg(0).Kind() < ir.KindPointer {
		return false
	}
	sharesKey := func(earlier ir.Instr) bool {
		return slices.ContainsFunc(earlier.Args()[1:], func(a ir.Value) bool {
			return slices.ContainsFunc(args[1:], func(b ir.Value) bool {
				key := r.fn.Instr(b)
				return (key.Kind() == ir.KindString || key.Kind().IsInteger()) && isSameValue(r.fn.Instr(a), key)
			})
		})
	}
	steps := 0
	for b := range r.above(r.start) {
		for in := range r.fn.Code(b) {
			if steps++; in == r.From || steps > maxSteps {
				break
			}
			adds := in.Op() == ir.OpMapStore || (in.Op() == ir.OpCall || in.Op() == ir.OpInvoke) && (!r.From.Op().IsCall() || in.Object() != r.From.Object())
			if adds && len(in.Args()) > 1 && isSameValue(in.Arg(0), r.From.Arg(0)) && sharesKey(in) {
				return true
			}
		}
	}
	return false
}

// mayAvoid reports whether an exit may be taken whenever the value is bad.
func (r *route) mayAvoid(exit ir.Instr) bool {
	subject := Subject(exit.Arg(0))
	switch {
	case r.Cause == Failed && picksErrorOf(exit, r.From) && !r.Partial && !r.isRelated(exit):
	case r.Cause == Tested && exit.Arg(0).Op().IsComparison() && AreSiblings(subject, Subject(r.From)):
		return true
	case isErrorTest(exit), r.Cause == Returned && testsTwin(exit, r.From), r.Cause == Tested && r.isAlternative(exit):
		return false
	case r.testsOtherOK(exit), r.isFollowedFlag(exit), r.mayPassOnFirstTrip(exit):
		return false
	case r.isRelated(exit), r.Cause == Tested && len(r.choices) > 0:
		return true
	case r.isUpToCaller(exit):
	case isFlag(subject.Origin()) && r.isUpToCaller(r.setter(subject.Origin())) && !r.isRelated(r.setter(subject.Origin())):
	case r.Cause == Failed && r.isIndependent(exit):
		return false
	default:
		return true
	}
	r.decisive = mentioned(exit, r.decisive)
	return false
}

// testsOtherOK reports whether a branch tests an assertion of another value than the one that has failed.
func (r *route) testsOtherOK(branch ir.Instr) bool {
	ok := branch.Arg(0).Origin()
	return r.From.Op() == ir.OpTypeAssert && ok.Op() == ir.OpOK && ok.Arg(0).Op() == ir.OpTypeAssert && !isSameValue(ok.Arg(0).Arg(0), r.From.Arg(0))
}

// mayPassOnFirstTrip reports whether an exit belongs to a search through a list, in
// a loop that starts with the bad value. The list may have a first element, and that
// may be the one that the caller asks for, unless the code has looked at the key before.
func (r *route) mayPassOnFirstTrip(exit ir.Instr) bool {
	test := exit.Arg(0)
	if r.Cause != Assigned || r.Carries == nil || test.Op() != ir.OpEq && test.Op() != ir.OpNe {
		return false
	}
	for _, head := range r.blocks {
		for phi := range r.fn.Phis(head) {
			if !r.Carries(phi.Value()) || !r.needsNoTrip(phi) || !r.Dominates(head, exit.Block()) || !slices.Contains(r.exits, r.last(head)) {
				continue
			}
			if exit.Block() == head {
				return walksList(exit) && r.isInBody(head)
			}
			return r.isNewKey(exit, test.Arg(0), test.Arg(1)) || r.isNewKey(exit, test.Arg(1), test.Arg(0))
		}
	}
	return false
}

// isInBody reports whether the use is in the body of a loop, not past it.
func (r *route) isInBody(head ir.BlockID) bool {
	return r.last(head).Op() == ir.OpIf && r.Dominates(r.last(head).Succs()[0], r.To.Block())
}

// walksList reports whether a branch is the test of "for n := head; n != nil; n = n.next".
func walksList(branch ir.Instr) bool {
	if branch.Op() != ir.OpIf || branch.Arg(0).Op() != ir.OpNe {
		return false
	}
	n, end := branch.Arg(0).Arg(0).Origin(), branch.Arg(0).Arg(1)
	return n.Op() == ir.OpPhi && n.Block() == branch.Block() && end.Op() == ir.OpConst && end.Const().IsNil()
}

// mayBeEmptyList reports whether a loop walks a list that is input, and that may be nil.
func (r *route) mayBeEmptyList(branch ir.Instr) bool {
	if !walksList(branch) {
		return false
	}
	first := branch.Arg(0).Arg(0).Origin().Arg(0)
	return first.Origin().Op() == ir.OpParam && r.isInput(first.Origin()) && r.allows(first, ir.Constant{Kind: first.Kind()})
}

// isNewKey reports whether a branch is the first to compare an input with something in memory.
func (r *route) isNewKey(branch, element, key ir.Instr) bool {
	return element.Op() == ir.OpLoad && key.Op() == ir.OpGet && r.TakesInput(key) &&
		!slices.ContainsFunc(r.branchesAbove(branch.Block()), func(earlier ir.Instr) bool { return slices.Contains(mentioned(earlier, nil), key.Var()) })
}

// isFlag reports whether a value is a phi of constants.
func isFlag(in ir.Instr) bool {
	return in.Op() == ir.OpPhi && !slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return in.Func().Instr(v).Origin().Op() != ir.OpConst })
}

// isFollowedFlag reports whether an exit tests a flag that is set with the value, and lets it by.
func (r *route) isFollowedFlag(exit ir.Instr) bool {
	test, flag := exit.Arg(0).Origin(), Subject(exit.Arg(0).Origin()).Origin()
	if r.Cause != Assigned || r.Carries == nil || flag.Op() != ir.OpPhi {
		return false
	}
	wanted, isEqual := ir.Bool(true), slices.Contains(r.blocks, exit.Succs()[0])
	if test != flag && (test.Op() != ir.OpEq && test.Op() != ir.OpNe || test.Arg(1).Op() != ir.OpConst) {
		return false
	} else if test != flag {
		wanted, isEqual = test.Arg(1).Const(), slices.Contains(r.blocks, ifEqual(exit))
	}
	for phi := range r.fn.Phis(flag.Block()) {
		if r.Carries(phi.Value()) {
			return slices.ContainsFunc(r.flagsWith(phi, flag, map[ir.Instr]bool{}), func(c ir.Constant) bool { return (c == wanted) == isEqual })
		}
	}
	return false
}

// flagsWith returns the constants that a flag has on the edges that bring the bad value.
func (r *route) flagsWith(value, flag ir.Instr, seen map[ir.Instr]bool) (constants []ir.Constant) {
	value, flag = value.Origin(), flag.Origin()
	if flag.Op() == ir.OpConst {
		return []ir.Constant{flag.Const()}
	}
	if flag.Op() != ir.OpPhi || value.Op() != ir.OpPhi || value.Block() != flag.Block() || seen[flag] || len(seen) > maxBlocks {
		return nil
	}
	seen[flag] = true
	for k, v := range value.Args() {
		if r.Carries(v) {
			constants = append(constants, r.flagsWith(value.Arg(k), flag.Arg(k), seen)...)
		}
	}
	return constants
}

// setter returns the branch that decides a flag.
func (r *route) setter(flag ir.Instr) ir.Instr { return r.last(r.tree().Idom(flag.Block())) }

// isAlternative reports whether a branch is the b of "err != nil || b", so that it lets the value through on purpose.
func (r *route) isAlternative(branch ir.Instr) bool {
	first := r.last(r.From.Block())
	if first.Op() != ir.OpIf || r.From.Op() != ir.OpNe || !ir.IsError(r.From.Arg(0).Type()) {
		return false
	}
	body := first.Succs()[0]
	if last := r.last(body); last.Op() == ir.OpJump { // past what the edge assumes
		body = last.Succs()[0]
	}
	return branch.Block() == first.Succs()[1] && slices.Contains(r.blocks, body)
}

// isUpToCaller reports whether a branch only compares a parameter, or its length, with a constant or a counter.
func (r *route) isUpToCaller(branch ir.Instr) bool {
	if branch.Op() != ir.OpIf {
		return false
	}
	test := branch.Arg(0).Origin()
	if test.Op().IsComparison() && test.Arg(1).Op() == ir.OpConst {
		test = test.Arg(0).Origin()
	} else if test.Op() == ir.OpLt && test.Arg(0).VarName() == "" && test.Arg(0).Origin().Op() == ir.OpPhi { // a range
		test = test.Arg(1).Origin()
	}
	if test.Op() == ir.OpLen && r.Cause == Assigned {
		test = test.Arg(0).Origin()
	}
	return test.Op() == ir.OpParam && (r.IsOpen() || r.isInput(test))
}

// isIndependent reports whether a branch is that of a counting loop, which no failure can steer.
func (r *route) isIndependent(branch ir.Instr) bool {
	test := branch.Arg(0)
	if test.Op() != ir.OpLt && test.Op() != ir.OpLe {
		return false
	}
	counter, limit := test.Arg(0).Origin(), test.Arg(1).Origin()
	if counter.Op() != ir.OpPhi || counter.Block() != branch.Block() || len(counter.Args()) != 2 || limit.Op() != ir.OpConst && limit.Op() != ir.OpParam {
		return false
	}
	next := counter.Arg(1).Origin()
	return next.Op() == ir.OpAdd && next.Arg(0).Origin() == counter && r.Dominates(branch.Block(), r.start)
}

// testsTwin reports whether a branch tests what another call of the same function has returned.
func testsTwin(branch, call ir.Instr) bool {
	twin, isResult := flow.ResultOf(Subject(branch.Arg(0)).Origin())
	return branch.Arg(0).Op().IsComparison() && isResult && twin.Instr != call &&
		call.Op() == ir.OpCall && twin.Instr.Op() == ir.OpCall && twin.Instr.Object() == call.Object()
}

// isContrived reports whether a constant gets to its use only if several branches
// pass it by, or if a loop never runs, and no caller can arrange that.
func (r *route) isContrived() bool {
	// What a function returns for some arguments is judged where it is called.
	isOpen := func(branch ir.Instr) bool {
		return r.TakesInput(branch) && !picksFromClosedSet(branch) || r.mayBeEmptyList(branch) || r.To.Op() == ir.OpReturn && rangesOverParameter(branch)
	}
	if len(r.choices) > 1 && !slices.ContainsFunc(r.choices, isOpen) {
		return true
	}
	for _, b := range r.blocks {
		for phi := range r.fn.Phis(b) {
			if r.Carries != nil && r.Carries(phi.Value()) && r.needsNoTrip(phi) && !isOpen(r.last(b)) && !(walksList(r.last(b)) && r.isInBody(b)) {
				return true
			}
		}
	}
	return false
}

// picksFromClosedSet reports whether a branch is a case of a switch over an enumeration, or over the types that implement an interface.
func picksFromClosedSet(branch ir.Instr) bool {
	if branch.Op() != ir.OpIf {
		return false
	}
	test := branch.Arg(0).Origin()
	if test.Op() == ir.OpOK && test.Arg(0).Op() == ir.OpTypeAssert {
		methods, isInterface := test.Arg(0).Arg(0).Type().Underlying().(*types.Interface)
		return !isInterface || !methods.Empty()
	}
	return test.Op() == ir.OpEq && test.Arg(0).Kind().IsInteger() && namedOf(test.Arg(0).Type()) != nil
}

func rangesOverParameter(branch ir.Instr) bool {
	if branch.Op() != ir.OpIf || branch.Arg(0).Op() != ir.OpLt {
		return false
	}
	limit := branch.Arg(0).Arg(1).Origin()
	return limit.Op() == ir.OpLen && limit.Arg(0).Origin().Op() == ir.OpParam
}

func (r *route) needsNoTrip(phi ir.Instr) bool {
	loops, survives := false, false
	for k, pred := range r.fn.Preds(phi.Block()) {
		if r.Dominates(phi.Block(), pred) {
			loops, survives = true, survives || r.Carries(phi.Args()[k])
		}
	}
	return loops && !survives
}

// mayStop reports whether unseen code may end a run on the way.
func (r *route) mayStop() bool {
	for _, b := range r.blocks {
		for in := range r.fn.Code(b) {
			if in == r.To || r.program == nil {
				break
			}
			if (b != r.From.Block() || in.Value() > r.From.Value()) && r.program.mayStop(in) {
				return true
			}
		}
	}
	return false
}
