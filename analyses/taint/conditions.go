package taint

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/internal/engine/arith"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file says what a condition proves. False, nil and "" are all called zero.

// maxDepth bounds how far a condition is followed through operators and callees.
const maxDepth = 24

// outcome is that a value is zero, or that it is not.
type outcome struct {
	value  site
	isZero bool
}

// local looks through the copies of a value within its function.
func (c *checker) local(value site) site {
	for op := c.instr(value).Op(); op == ir.OpGet || op == ir.OpSet || op == ir.OpCopy || op == ir.OpAssume; op = c.instr(value).Op() {
		value = c.operand(value, 0)
	}
	return value
}

func (c *checker) implied(value site, isZero bool) proofs {
	o := outcome{c.local(value), isZero}
	outcomes := c.knowledge(value.Instance).outcomes
	ps, seen := outcomes[o]
	if !seen && c.depth < maxDepth {
		outcomes[o] = nil // for a cycle
		c.depth++
		ps = c.impliedBy(o.value, isZero)
		c.depth--
		outcomes[o] = ps
	}
	return ps
}

func (c *checker) impliedBy(at site, isZero bool) proofs {
	switch in := c.instr(at); in.Op() {
	case ir.OpNot:
		return c.implied(c.operand(at, 0), !isZero)
	case ir.OpEq, ir.OpNe, ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe:
		x, y, relation := c.operand(at, 0), c.operand(at, 1), in.Op()
		if isZero {
			relation = relation.Negate()
		}
		return c.compared(x, relation, y).and(c.compared(y, relation.Swap(), x))
	case ir.OpOK:
		if in.Arg(0).Op() == ir.OpLookup {
			return c.implied(c.operand(at, 0), isZero)
		}
	case ir.OpLookup:
		if keys, listed := c.keys[at]; listed && !isZero {
			return c.prove(c.operand(at, 1), ^c.marksOf(c.graph.Node(keys)).harm())
		}
	case ir.OpParam: // for the caller to follow up
		if in.Kind() == ir.KindBool && !isZero || isError(in.Type()) && isZero {
			return proofs{{c.node(at), allSafe}}
		}
	case ir.OpPhi:
		return c.merged(at, isZero)
	case ir.OpExtract:
		if in.Arg(0).Op().IsCall() {
			return c.returned(c.operand(at, 0), in.Index(), isZero)
		}
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return c.returned(at, 0, isZero)
	}
	return nil
}

// merged returns what holds wherever a flag can have been set to its outcome.
func (c *checker) merged(flag site, isZero bool) proofs {
	var cases either
	known, instance := c.knowledge(flag.Instance), c.graph.Instances[flag.Instance]
	phis := []site{flag}
	for i := 0; i < len(phis); i++ {
		if len(phis) > maxDepth {
			return nil
		}
		block := c.instr(phis[i]).Block()
		for k, pred := range instance.Func.Preds(block) {
			switch arg := c.operand(phis[i], k); {
			case !c.solution.Taken[instance.Edge(pred, block)] || !c.mayBe(arg, isZero):
			case c.instr(c.local(arg)).Op() != ir.OpPhi:
				cases.add(known.along(instance.Func, pred, block).and(c.implied(arg, isZero)))
			case !slices.Contains(phis, c.local(arg)):
				phis = append(phis, c.local(arg))
			}
		}
	}
	// A flag that a loop carries says nothing of the values of a later trip.
	return slices.DeleteFunc(slices.Clone(cases.common), func(old proof) bool {
		return slices.ContainsFunc(phis, func(phi site) bool { return c.isComputedAfter(old.subject, phi) })
	})
}

func (c *checker) isComputedAfter(subject defuse.NodeID, phi site) bool {
	if subject == anything {
		return false
	}
	at, inProgram := c.graph.Site(subject)
	for inProgram && at.Instance > phi.Instance {
		at = c.caller(at)
	}
	return at.Instance == phi.Instance && (c.instr(at).Block() == c.instr(phi).Block() || c.precedes(phi, at))
}

// compared returns what "x relation y" proves through x.
func (c *checker) compared(x site, relation ir.Op, y site) (ps proofs) {
	areEqual := relation == ir.OpEq
	value, isConstant := c.constant(y)
	switch isZero := value.Bits == 0 && value.Text == ""; {
	case !isConstant:
	case isCharacter(value.Kind) && c.marksOf(c.node(x)).harm() != 0:
		ruledOut := c.those(func(r rune) bool { return !arith.Holds(relation, cmp.Compare(int64(r), value.Int())) })
		ps = proofs{{c.subject(c.node(x)), ruledOut}}
	case value.Kind.IsSigned() && !arith.Holds(relation, cmp.Compare(-1, value.Int())):
		ps = c.accepted(c.local(x), 0, model.Found)
	case areEqual, relation == ir.OpNe && (isZero || value.Kind == ir.KindBool):
		ps = c.implied(x, isZero == areEqual)
	}
	if areEqual && c.layout(x).Kind == ir.KindString {
		ps = ps.and(c.prove(x, ^c.marksOf(c.node(y)).harm()))
	}
	return ps
}

// accepted returns what the validators at a call prove, if their result has one of the outcomes.
func (c *checker) accepted(at site, index int, outcomes ...model.Outcome) (ps proofs) {
	for _, call := range c.calls[at] {
		for _, v := range call.validators {
			if index == call.sig.Results().Len()-1 && slices.Contains(outcomes, v.Returns) {
				ps = ps.and(c.validated(call, v, v.Kinds))
			}
		}
	}
	return ps
}

func (c *checker) mayBe(value site, isZero bool) bool {
	known, in := c.solution.Facts[c.node(value)].First, c.instr(c.local(value))
	if constant, isConstant := known.Constant(); isConstant {
		return isZero == (constant.Bits == 0 && constant.Text == "")
	}
	if isZero && isError(in.Type()) && (in.Op() == ir.OpLoad && in.Arg(0).Op() == ir.OpGlobal || c.alwaysFails(c.local(value))) {
		return false
	}
	return !isZero || constprop.Analysis{}.Contains(known, ir.Constant{Kind: in.Kind()})
}

// returned returns what one result of a call proves, by the callee's models or by its body.
func (c *checker) returned(at site, index int, isZero bool) (ps proofs) {
	if isZero {
		ps = c.accepted(at, index, model.False, model.Nil)
	} else {
		ps = c.accepted(at, index, model.True)
	}
	callees, outside := c.pts.Callees(at.Instance, at.Value)
	if outside {
		return ps
	}
	var cases either
	for _, callee := range callees {
		for _, ret := range c.returns(callee) {
			if result := c.operand(ret, index); c.runs(ret) && c.mayBe(result, isZero) {
				cases.add(c.atCall(at, callee, c.knowledge(callee).at(c.instr(ret)).and(c.implied(result, isZero))))
			}
		}
	}
	return ps.and(cases.common)
}

// survived returns what holds once a call has returned at all, as after a check that panics.
func (c *checker) survived(at site) proofs {
	if in := c.instr(at); !in.Op().IsCall() || in.Op() == ir.OpBuiltin || in.Mode() != ir.Now || !c.runs(at) {
		return nil
	}
	callees, outside := c.pts.Callees(at.Instance, at.Value)
	if calls := c.calls[at]; c.instr(at).Op() == ir.OpCall && len(calls) == 1 &&
		slices.ContainsFunc(calls[0].validators, func(v *model.Validator) bool { return v.Returns == model.Never }) {
		return unreachable
	}
	if outside || len(callees) == 0 {
		return nil
	}
	var cases either
	for _, callee := range callees {
		if callee <= at.Instance || c.known[callee] == nil || c.instances[callee].Merged {
			return nil
		}
		for _, ret := range c.returns(callee) {
			if c.runs(ret) {
				cases.add(c.atCall(at, callee, c.known[callee].at(c.instr(ret))))
			}
		}
	}
	if cases.cases == 0 {
		return unreachable
	}
	return cases.common
}

// atCall restates the proofs about the parameters of a callee with several callers.
func (c *checker) atCall(call site, callee pointer.InstanceID, ps proofs) proofs {
	if len(ps) == 0 {
		return nil
	}
	params, args := c.parameters(callee), c.instr(call).Args()
	for k, param := range params {
		switch arg, s := within(call, args[len(args)-len(params)+k]), ps.about(c.node(param)); {
		case s == 0:
		case c.instr(param).Kind() == ir.KindBool, isError(c.instr(param).Type()):
			ps = ps.and(c.implied(arg, isError(c.instr(param).Type())))
		default:
			ps = ps.and(c.prove(arg, c.kindsOf(s)))
		}
	}
	return ps
}

// prove returns that a value does no harm of some kinds, and what follows from that.
func (c *checker) prove(value site, kinds model.Kinds) proofs {
	n := c.node(value)
	if kinds &= model.AllKinds; kinds&c.marksOf(n).harm() == 0 || c.depth >= maxDepth {
		return nil
	}
	c.depth++
	defer func() { c.depth-- }()
	subject := c.subject(n)
	ps := proofs{{subject, safety(kinds)}}
	if isCharacter(c.layout(value).Kind) {
		ps[0].safety = c.safetyOf(kinds)
	}
	if supplier := c.supplier(subject); supplier != defuse.None && c.instr(value).Kind() == ir.KindPointer {
		ps = append(ps, proof{supplier, safety(kinds)})
	}
	if read := c.local(value); c.instr(read).Op() == ir.OpLoad {
		if f := c.selected(c.instr(read).Arg(0)); f != nil {
			ps = ps.and(c.prove(c.operand(c.operand(read, 0), 0), kinds&f.decides))
		}
	}
	for _, call := range c.calls[c.producer(subject)] {
		for _, v := range call.validators {
			if v.Returns == model.Valid {
				ps = ps.and(c.validated(call, v, kinds&v.Kinds))
			}
		}
	}
	return ps
}

// producer returns the instruction of a subject: for a result, the call.
func (c *checker) producer(subject defuse.NodeID) site {
	at, inProgram := c.graph.Site(subject)
	switch {
	case !inProgram || c.node(at) != subject:
		return site{Instance: pointer.NoInstance}
	case c.instr(at).Op() == ir.OpExtract:
		return c.operand(at, 0)
	}
	return at
}

func (c *checker) validated(call *call, v *model.Validator, kinds model.Kinds) (ps proofs) {
	if !c.meets(call, v.If) || v.Prefix != nil && !settlesHost(c.text(call, *v.Prefix)) {
		return nil
	}
	if v.Among != nil {
		for _, accepted := range c.values(call, *v.Among) {
			kinds &^= c.marksOf(c.graph.Node(c.among[accepted])).harm()
		}
	}
	if v.Regexp != nil && v.Returns == model.False {
		kinds &= c.excludedBy(call, *v.Regexp, overlooksAny)
	} else if v.Regexp != nil {
		kinds &= c.excludedBy(call, *v.Regexp, allowsAny)
	}
	for _, arg := range c.values(call, v.Arg) {
		if v.After == nil || c.comesFrom(arg, v.After) {
			ps = ps.and(c.prove(arg, kinds))
		}
	}
	return ps
}

func (c *checker) comesFrom(value site, funcs model.Patterns) bool {
	at := c.producer(c.subject(c.node(value)))
	if at.Instance == pointer.NoInstance || c.instr(at).Op() != ir.OpCall {
		return false
	}
	fn, _ := c.instr(at).Object().(*types.Func)
	return funcs.Match(funcNames(fn)...)
}
