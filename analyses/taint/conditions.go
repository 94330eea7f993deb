package taint

import (
	"go/types"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/taint/model"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/ir"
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
	ps, seen := c.outcomes[o]
	if !seen && c.depth < maxDepth {
		c.outcomes[o] = nil // for a cycle
		c.depth++
		ps = c.impliedBy(o.value, isZero)
		c.depth--
		c.outcomes[o] = ps
	}
	return ps
}

func (c *checker) impliedBy(at site, isZero bool) proofs {
	switch in := c.instr(at); in.Op() {
	case ir.OpNot:
		return c.implied(c.operand(at, 0), !isZero)
	case ir.OpEq, ir.OpNe:
		x, y, areEqual := c.operand(at, 0), c.operand(at, 1), isZero == (in.Op() == ir.OpNe)
		return c.compared(x, y, areEqual).and(c.compared(y, x, areEqual))
	case ir.OpOK:
		if in.Arg(0).Op() == ir.OpLookup {
			return c.implied(c.operand(at, 0), isZero)
		}
	case ir.OpLookup:
		if keys, listed := c.keys[at]; listed && !isZero {
			return c.prove(c.operand(at, 1), ^c.marksOf(c.graph.Node(keys)).harm())
		}
	case ir.OpPhi:
		var cases either
		fn, known := in.Func(), c.knowledge(at.Instance)
		for k, pred := range fn.Preds(in.Block()) {
			if arg := c.operand(at, k); c.solution.Taken[c.graph.Instances[at.Instance].Edge(pred, in.Block())] && c.mayBe(arg, isZero) {
				cases.add(known.onEdge[pred][slices.Index(fn.Succs(pred), in.Block())].and(c.implied(arg, isZero)))
			}
		}
		return cases.common
	case ir.OpExtract:
		if in.Arg(0).Op().IsCall() {
			return c.returned(c.operand(at, 0), in.Index(), isZero)
		}
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		return c.returned(at, 0, isZero)
	}
	return nil
}

// compared returns what a comparison with y proves through x.
func (c *checker) compared(x, y site, areEqual bool) (ps proofs) {
	if value, isConstant := c.constant(y); isConstant {
		if isZero := value.Bits == 0 && value.Text == ""; isZero || areEqual || value.Kind == ir.KindBool {
			ps = c.implied(x, isZero == areEqual)
		}
	}
	if areEqual && c.instr(x).Kind() == ir.KindString {
		ps = ps.and(c.prove(x, ^c.marksOf(c.node(y)).harm()))
	}
	return ps
}

// makesErrors matches the functions that are taken never to return nil.
var makesErrors = regexp.MustCompile(`^(New|Error|Wrap)`)

func (c *checker) mayBe(value site, isZero bool) bool {
	known, in := c.solution.Facts[c.node(value)].First, c.instr(c.local(value))
	if constant, isConstant := known.Constant(); isConstant {
		return isZero == (constant.Bits == 0 && constant.Text == "")
	}
	if isZero && isError(in.Type()) {
		switch {
		case in.Op() == ir.OpCall && makesErrors.MatchString(in.Object().Name()), in.Op() == ir.OpLoad && in.Arg(0).Op() == ir.OpGlobal:
			return false
		}
	}
	return !isZero || constprop.Analysis{}.Contains(known, ir.Constant{Kind: in.Kind()})
}

// returned returns what one result of a call proves, by the callee's models or by its body.
func (c *checker) returned(at site, index int, isZero bool) (ps proofs) {
	for _, call := range c.calls[at] {
		for _, v := range call.validators {
			if v.Returns != model.Valid && index == call.sig.Results().Len()-1 && isZero == (v.Returns != model.True) {
				ps = ps.and(c.validated(call, v, v.Kinds))
			}
		}
	}
	callees, outside := c.pts.Callees(at.Instance, at.Value)
	if outside {
		return ps
	}
	var cases either
	for _, callee := range callees {
		for _, ret := range c.returns(callee) {
			if result := c.operand(ret, index); c.runs(ret) && c.mayBe(result, isZero) {
				cases.add(c.atCall(at, callee, c.knowledge(callee).inBlock[c.instr(ret).Block()].and(c.implied(result, isZero))))
			}
		}
	}
	return ps.and(cases.common)
}

// atCall restates the proofs about the parameters of a callee with several callers.
func (c *checker) atCall(call site, callee pointer.InstanceID, ps proofs) proofs {
	if len(ps) == 0 {
		return nil
	}
	params, args := c.parameters(callee), c.instr(call).Args()
	for k, param := range params {
		if kinds := ps.about(c.node(param)); kinds != 0 {
			ps = ps.and(c.prove(within(call, args[len(args)-len(params)+k]), kinds))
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
	ps := proofs{{subject, kinds}}
	if supplier := c.supplier(subject); supplier != defuse.None && c.instr(value).Kind() == ir.KindPointer {
		ps = append(ps, proof{supplier, kinds})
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
	if v.Regexp != nil {
		kinds &= c.excludedBy(call, *v.Regexp)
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

// excludedBy returns the kinds of harm that need characters which the regular
// expression at a place rules out. It is a string, or was compiled from one.
func (c *checker) excludedBy(call *call, place model.Place) model.Kinds {
	var patterns []string
	for _, value := range c.values(call, place) {
		if c.instr(value).Kind() == ir.KindString {
			patterns = append(patterns, c.text(call, place))
		}
		for _, l := range c.pointsTo(value) {
			var pattern ir.Constant
			if o := c.object(l); o.Opaque && o.Instance != pointer.NoInstance && len(o.Site.Args()) == 1 {
				pattern, _ = c.constant(c.operand(maker(o), 0))
			}
			patterns = append(patterns, pattern.Text)
		}
	}
	var excluded model.Kinds
	for i, kind := range c.Models.Kinds {
		if kind.Characters != "" && patterns != nil && !slices.ContainsFunc(patterns, func(pattern string) bool { return allowsAny(pattern, kind.Characters) }) {
			excluded |= 1 << i
		}
	}
	return excluded
}

// allowsAny reports whether a text that matches may hold one of the characters.
func allowsAny(pattern, characters string) bool {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || !isAnchored(re, syntax.OpBeginText) || !isAnchored(re, syntax.OpEndText) {
		return true
	}
	prog, err := syntax.Compile(re.Simplify())
	return err != nil || slices.ContainsFunc(prog.Inst, func(inst syntax.Inst) bool {
		return inst.Op >= syntax.InstRune && strings.ContainsFunc(characters, inst.MatchRune)
	})
}

// isAnchored reports whether every match starts with OpBeginText, or ends with OpEndText.
func isAnchored(re *syntax.Regexp, anchor syntax.Op) bool {
	switch {
	case re.Op == syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, anchor) })
	case re.Op != syntax.OpConcat && re.Op != syntax.OpCapture:
		return re.Op == anchor
	case anchor == syntax.OpBeginText:
		return isAnchored(re.Sub[0], anchor)
	}
	return isAnchored(re.Sub[len(re.Sub)-1], anchor)
}
