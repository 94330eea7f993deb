package irtext

import (
	"cmp"
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

var (
	ops      = map[string]ir.Op{}
	builtins = map[string]ir.Builtin{}
	modes    = map[string]ir.Mode{"go": ir.Go, "defer": ir.Defer}
)

func init() {
	for op := ir.OpInvalid + 1; op < ir.NumOps; op++ {
		ops[op.String()] = op
	}
	for fn := range ir.NumBuiltins {
		builtins[fn.String()] = fn
	}
}

// A statement is a line as it is written: "target = op operands : type @variable !marks".
type statement struct {
	step
	target   word
	named    word // the variable that it names, but for its target
	operands []operand
	extra    symbol
	indexed  bool // its index has been read
}

// line reads a label, a statement, or one after the other.
func (b *body) line() {
	if b.atEnd() {
		return
	}
	first := b.name()
	if first.text != "" && b.touches(':') {
		b.at++
		b.startBlock(first)
		if b.eat("<-") {
			for !b.atEnd() {
				b.current().declared = append(b.current().declared, b.required(b.ident(), "a block"))
			}
		}
		if b.atEnd() {
			return
		}
		first = b.name()
	}
	if len(b.blocks) == 0 {
		b.startBlock(word{"b0", first.pos})
	}
	if !b.isOpen() {
		failAt(first.pos, "the block has ended, so this needs a label")
	}

	var room [4]operand
	s := statement{operands: room[:0]}
	b.operation(&s, b.required(first, "an instruction"))
	if b.eat(":") {
		s.typ = b.valueType()
	}
	if b.eat("@") {
		s.named = b.required(b.name(), "a variable")
	}
	b.marks(func(name string) bool {
		if name == "unordered" {
			s.extra.unordered = [2]word{b.required(b.name(), "a value"), b.required(b.name(), "a value")}
			return true
		}
		if name == "until" {
			s.extra.until = b.operand().word
			return s.op == ir.OpIndex || s.op == ir.OpIndexAddr || s.op == ir.OpSlice
		}
		if name == "number" {
			s.extra.number = b.operand().word
			return s.target.text == ""
		}
		s.marks |= markNames[name]
		return markNames[name] != 0
	})
	b.expand(&s)

	text := &b.current().text
	text.start = cmp.Or(text.start, int32(first.pos))
	text.end = int32(b.base) + int32(len(strings.TrimRight(b.text[:b.at], " \t\r")))
}

// valueType reads a type. Most lines end in one that an earlier line ended in.
func (b *body) valueType() ir.TypeID {
	rest, generic := b.text[b.at:], len(b.decl.scope.params) > 0
	if known, ok := b.knownTypes[rest]; ok && !generic {
		b.at += known.length
		return known.id
	}
	start := b.at
	id := b.pkg.TypeID(b.decl.scope.typeOrTuple())
	if !generic {
		b.knownTypes[rest] = knownType{id, b.at - start}
	}
	return id
}

func (b *body) atOperandsEnd() bool {
	next := b.peek()
	return next == '\n' || next == ':' || next == '@' || next == '!'
}

// operation reads a statement up to its type.
func (b *body) operation(s *statement, name word) {
	if b.eat("=") {
		s.target = name
		start := b.at
		name = b.ident()
		// In "x = max", max may be a variable. In "v1 = zero : T", zero is not.
		_, isVariable := b.varIndex[name.text]
		if ops[name.text] == ir.OpInvalid && modes[name.text] == ir.Now || b.touches('.') || isVariable && b.atEnd() {
			b.at = start
			b.copied(s)
			return
		}
	}
	if mode := modes[name.text]; mode != ir.Now {
		s.mode, name = mode, b.required(b.ident(), "a call")
	}
	s.op, s.pos = ops[name.text], name.pos
	if s.op == ir.OpInvalid {
		failAt(name.pos, "there is no operation %s", name.text)
	} else if s.mode != ir.Now && !s.op.IsCall() {
		failAt(name.pos, "only a call can follow go or defer")
	}
	more := !b.atOperandsEnd()
	if b.subject(s) {
		more = b.eat(",")
	}
	for ; more; more = b.eat(",") {
		b.argument(s)
	}
}

// copied reads the right side of "x = y" or "v1 = 5".
func (b *body) copied(s *statement) {
	x := b.operand()
	if !b.atOperandsEnd() && !isLiteral(x.text) {
		hint := "there is no operation " + x.text
		if strings.IndexByte("+-*/%<>=&|^(", b.peek()) >= 0 {
			hint = "an operation comes first and by name, as in x = add y, 1"
		}
		failAt(x.pos, "%s", hint)
	}
	s.op, s.pos, s.operands = ir.OpSet, x.pos, append(s.operands, x)
	if _, isValue := valueNumber(s.target.text); isValue {
		s.op = ir.OpCopy
	}
}

func (b *body) operand() operand {
	x := b.literal()
	if x.text == "" {
		x = b.required(b.name(), "an operand")
	}
	return operand{word: x, step: none}
}

func isLiteral(text string) bool {
	switch first := text[0]; {
	case first == 't' || first == 'f' || first == 'n' || first == 'N':
		return text == "true" || text == "false" || text == "nil" || text == "NaN"
	default:
		return !isLetter(first) && first < 0x80 && first != '~' && first != '&'
	}
}

func definesVariable(op ir.Op) bool {
	return op == ir.OpParam || op == ir.OpSet || op == ir.OpAssume || op == ir.OpPhi
}

// subject reads what comes before the operands, and reports whether the operation has any such thing.
func (b *body) subject(s *statement) bool {
	_, toValue := valueNumber(s.target.text)
	switch op, r := s.op, &b.decl.scope; {
	case op == ir.OpAddrOf, definesVariable(op) && op != ir.OpPhi && (toValue || s.target.text == ""):
		s.named = b.required(b.name(), "a variable")
	case op == ir.OpConst:
		s.extra.literal = b.operand().word
		s.pos = s.extra.literal.pos
	case op == ir.OpBuiltin:
		name := b.required(b.ident(), "a built-in function")
		fn, known := builtins[name.text]
		if !known {
			failAt(name.pos, "there is no built-in function %s", name.text)
		}
		s.index = int32(fn)
	case op == ir.OpGlobal:
		pkg, name := r.qualified("a package variable")
		v := b.unit.vars[key{pkg: cmp.Or(pkg, b.own), name: name.text}]
		if v == nil {
			failAt(name.pos, "the package variable %s is not declared", name.text)
		}
		s.extra.object = v
	case op == ir.OpClosure:
		s.extra.closure = b.funcNamed(r)
	case op == ir.OpFunc || op == ir.OpCall || op == ir.OpInvoke:
		fn := b.callee(r)
		s.extra.object, s.extra.typeArgs = fn, r.typeArgs()
		s.extra.sig, _ = instantiate(fn.Signature(), fn.Signature().TypeParams().Len(), s.extra.typeArgs, word{fn.Name(), s.pos}).(*types.Signature)
	default:
		return false
	}
	return true
}

// argument reads one item of the list after the operation.
func (b *body) argument(s *statement) {
	targets := &b.current().targets
	switch op, n := s.op, len(s.operands); {
	case b.eat("#"):
		s.index, s.indexed = int32(b.natural(31)), true
	case op == ir.OpJump || op == ir.OpCatch || op == ir.OpIf && n > 0:
		if targets[1].text != "" {
			b.fail("too many blocks")
		}
		targets[min(len(targets[0].text), 1)] = b.required(b.ident(), "a block")
	case op == ir.OpSelect && b.eat("default"):
		s.marks |= commaOK
	case op == ir.OpSlice && n > 0:
		b.bounds(s)
	default:
		x := b.operand()
		if (op == ir.OpPhi || op == ir.OpComposite) && b.touches(':') {
			b.at++
			key := x.word
			x = b.operand()
			x.key = key
		}
		s.operands = append(s.operands, x)
		if op == ir.OpIf || op == ir.OpAssume {
			b.comparison(s)
		}
	}
}

// comparison reads the rest of "x < y", if there is one.
func (b *body) comparison(s *statement) {
	for _, relation := range []ir.Op{ir.OpEq, ir.OpNe, ir.OpLe, ir.OpGe, ir.OpLt, ir.OpGt} {
		if b.peek() != ',' && b.eat(relation.Symbol()) {
			if s.op == ir.OpIf {
				s.pos = b.pos() - 1
			}
			s.relation, s.operands = relation, append(s.operands, b.operand())
			return
		}
	}
}

// bounds reads "low:high" or "low:high:max", with _ for one that is left out.
func (b *body) bounds(s *statement) {
	if s.indexed {
		b.fail("a slice has one list of bounds")
	}
	s.indexed = true
	for i := range 3 {
		if x := b.operand(); x.text != "_" {
			s.operands, s.index = append(s.operands, x), s.index|1<<i
		}
		if i == 2 || !b.touches(':') {
			return
		}
		b.at++
	}
}
