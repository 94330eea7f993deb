package irtext

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// expand turns a statement into steps. "x = add y, 1" takes four: a get of y, a
// constant, the sum, and a set of x.
func (b *body) expand(s *statement) {
	b.checkForm(s)
	if len(b.steps) == 0 && s.op != ir.OpParam {
		b.addParams()
	}
	_, toValue := valueNumber(s.target.text)
	toVariable := s.target.text != "" && !toValue
	if toValue || isDefinition(s.target.text) {
		s.name = s.target
	}
	b.inSSA = b.inSSA || isDefinition(s.target.text)

	if s.op == ir.OpGet {
		s.named, s.pos = cmp.Or(s.named, s.operands[0].word), s.operands[0].pos
		if !b.decl.edited && !isDefinition(s.operands[0].text) {
			s.operands = nil
		}
	} else if s.op != ir.OpPhi {
		for i := range s.operands {
			b.evaluate(s, i)
		}
	}
	if s.op == ir.OpIf && s.relation != ir.OpInvalid {
		test := b.addImplied(step{op: s.relation, pos: s.pos}, s.operands...)
		s.operands = append(s.operands[:0], operand{step: test})
	}
	if s.extra.literal.text != "" || s.extra.object != nil || s.extra.closure != nil || s.extra.unordered[0].text != "" || s.extra.until.text != "" || s.extra.number.text != "" {
		s.symbol = b.addSymbol(s.extra)
	}
	if toVariable && definesVariable(s.op) {
		s.named = s.target
	}
	named := varID(none)
	if s.named.text != "" {
		named = b.variableNamed(s.named.text)
		if s.op != ir.OpAddrOf {
			s.pos = s.named.pos
		}
	}
	if !toVariable || definesVariable(s.op) {
		b.add(s.step, named, s.operands...)
		return
	}

	set := step{op: ir.OpSet, name: s.name, pos: s.target.pos, marks: s.marks & (declares | assigns)}
	s.name, b.shorthand = word{}, true
	value, v := b.add(s.step, named, s.operands...), b.variableNamed(s.target.text)
	b.steps[value].assignedTo = v
	b.add(set, v, operand{word: s.target, step: value})
}

func (b *body) addSymbol(s symbol) int32 {
	b.symbols = append(b.symbols, s)
	return int32(len(b.symbols) - 1)
}

// evaluate adds the step that a literal or a variable stands for as an operand.
func (b *body) evaluate(user *statement, i int) {
	x := &user.operands[i]
	if isLiteral(x.text) {
		x.step = b.addImplied(step{op: ir.OpConst, marks: asOperand, pos: x.pos, symbol: b.addSymbol(symbol{literal: x.word})})
		return
	}
	// Edits bypass reads. So do the alloc of a parameter and an assume that builds on another.
	direct := b.decl.edited || user.op == ir.OpAlloc && user.named.text != "" || user.op == ir.OpAssume && i == 0
	if _, isValue := valueNumber(x.text); isValue || direct && isDefinition(x.text) {
		return
	}
	var definition []operand
	if isDefinition(x.text) {
		definition = []operand{{word: x.word, step: none}}
	}
	b.shorthand = true
	x.step = b.add(step{op: ir.OpGet, pos: x.pos}, b.variableNamed(x.text), definition...)
}

// checkForm refuses the parts of a statement that its operation has no use for, or lacks.
func (b *body) checkForm(s *statement) {
	is := func(ops ...ir.Op) bool { return slices.Contains(ops, s.op) }
	targets := min(len(b.current().targets[0].text), 1) + min(len(b.current().targets[1].text), 1)
	switch {
	case s.target.text != "" && isLiteral(s.target.text):
		failAt(s.target.pos, "%s cannot be assigned", s.target.text)
	case s.op != ir.OpSlice && s.indexed != is(ir.OpParam, ir.OpFreeVar, ir.OpField, ir.OpFieldAddr, ir.OpExtract):
		failAt(s.pos, "only param, freevar, field, fieldaddr and extract have an index, such as #0, and they need one")
	case s.op == ir.OpSlice && s.index > 7:
		failAt(s.pos, "slice has no index")
	case s.op == ir.OpGet && (len(s.operands) != 1 || isLiteral(s.operands[0].text) && isDefinition(s.operands[0].text)):
		failAt(s.pos, "get needs one variable")
	case s.op == ir.OpAssume && (s.relation == ir.OpInvalid || len(s.operands) != 2):
		failAt(s.pos, "assume needs a comparison, as in x = assume x < 10")
	case s.op == ir.OpPhi && !isDefinition(s.target.text):
		failAt(s.pos, "a phi joins the definitions of one variable, as in x.3 = phi b1:x.1, b2:x.2; or leave it out and assign x in each block")
	case s.op == ir.OpJump && targets != 1:
		failAt(s.pos, "jump needs one block")
	case is(ir.OpIf, ir.OpCatch) && targets != 2:
		failAt(s.pos, "%s needs two blocks", s.op)
	case s.named.text != "" && !definesVariable(s.op) && !is(ir.OpGet, ir.OpAddrOf, ir.OpAlloc, ir.OpLoad, ir.OpStore):
		failAt(s.named.pos, "%s names no variable", s.op)
	case s.marks&commaOK != 0 && !is(ir.OpTypeAssert, ir.OpLookup, ir.OpRecv, ir.OpSelect):
		failAt(s.pos, "%s has no second result", s.op)
	}
}

func (b *body) blockNamed(label word) blockID {
	id, known := b.blockIndex[label.text]
	if !known {
		failAt(label.pos, "there is no block %s", label.text)
	}
	return id
}

// resolveBlocks links the blocks. Predecessors are in the order of the list
// after the label, or else in that of the text.
func (b *body) resolveBlocks() {
	for i := range b.blocks {
		from := &b.blocks[i]
		from.succs = [2]blockID{none, none}
		for slot, label := range from.targets {
			if label.text == "" {
				break
			}
			to := b.blockNamed(label)
			if to == 0 {
				failAt(label.pos, "nothing can lead back to the entry block: call the head of a loop something other than b0 or entry")
			} else if to == from.succs[0] {
				failAt(label.pos, "the two blocks of a branch must differ")
			}
			from.succs[slot], b.blocks[to].preds = to, append(b.blocks[to].preds, blockID(i))
		}
	}
	for i := range b.blocks {
		if to := &b.blocks[i]; to.declared != nil {
			listed := make([]blockID, len(to.declared))
			for i, label := range to.declared {
				listed[i] = b.blockNamed(label)
			}
			if !slices.Equal(listed, to.preds) && !slices.Equal(slices.Sorted(slices.Values(listed)), to.preds) {
				failAt(to.declared[0].pos, "these are not the blocks that lead to %s: correct the list, or leave it out", to.label.text)
			}
			to.preds = listed
		}
	}
}

func (b *body) valueNamed(name word) stepID {
	id, known := b.values[name.text]
	if !known {
		failAt(name.pos, "%s is not defined", name.text)
	}
	return id
}

// resolveOperands finds the step of each name.
func (b *body) resolveOperands() {
	if b.inSSA {
		b.nameDefinitions()
	}
	for i := range b.steps {
		s := &b.steps[i]
		if s.op == ir.OpPhi {
			b.orderPhi(s)
		}
		args := b.argsOf(s)
		for j := range args {
			if args[j].step == none {
				args[j].step = b.valueNamed(args[j].word)
			}
		}
	}
}

// nameDefinitions lets a bare x stand for a definition in SSA form, if that is
// also written x: a parameter, say.
func (b *body) nameDefinitions() {
	for i := range b.steps {
		s := &b.steps[i]
		if s.variable == none || s.name.text != "" && definesVariable(s.op) {
			continue
		}
		name := word{b.vars[s.variable].text, s.pos}
		if _, taken := b.values[name.text]; definesVariable(s.op) && taken {
			failAt(s.pos, "the function is in SSA form, so each assignment of %s needs a number of its own, as in %[1]s.1", name.text)
		} else if definesVariable(s.op) {
			b.values[name.text] = stepID(i)
		} else if s.op == ir.OpGet && s.args.start == s.args.end {
			s.args = span{int32(len(b.operands)), int32(len(b.operands) + 1)}
			b.operands = append(b.operands, operand{word: name, step: none})
		}
	}
}

// orderPhi puts the operands of a phi in the order of its block's predecessors.
func (b *body) orderPhi(phi *step) {
	preds, args := b.blocks[phi.block].preds, b.argsOf(phi)
	if len(args) != len(preds) {
		failAt(phi.pos, "the phi needs an operand for each of the %d blocks that lead here", len(preds))
	}
	inOrder := true
	for i, x := range args {
		if isLiteral(x.text) {
			failAt(x.pos, "the operand of a phi is a definition, such as x.1: assign %s to one in its block", x.text)
		}
		inOrder = inOrder && (x.key.text == "" || x.key.text == b.blocks[preds[i]].label.text)
	}
	if inOrder {
		return
	}
	byLabel := map[string]operand{}
	for _, x := range args {
		byLabel[x.key.text] = x
	}
	for i, pred := range preds {
		x, found := byLabel[b.blocks[pred].label.text]
		if !found {
			failAt(phi.pos, "the phi has no operand for %s", b.blocks[pred].label.text)
		}
		args[i] = x
	}
}
