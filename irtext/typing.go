package irtext

import (
	"cmp"
	"go/types"
	"math"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// inferTypes gives each step and each variable its type, in the order of the
// text. A literal takes the type that its user wants, or else Go's default.
func (b *body) inferTypes() {
	params := b.params()
	seen := make([]bool, len(params))
	for i := range b.steps {
		s := &b.steps[i]
		if s.op == ir.OpParam {
			if int(s.index) >= len(params) || seen[s.index] || s.block != 0 {
				failAt(s.pos, "each of the %d parameters has at most one param, in the entry block", len(params))
			}
			seen[s.index] = true
			b.settle(s, params[s.index].Type())
		}
		if s.typ != ir.NoType && definesVariable(s.op) {
			b.typeVariable(s)
		}
	}
	for i := range b.steps {
		if s := &b.steps[i]; !b.isPending(s) {
			b.infer(s)
		}
	}
}

// isPending reports whether s is a literal operand that waits for its user.
func (b *body) isPending(s *step) bool {
	return s.op == ir.OpConst && s.typ == ir.NoType && s.marks&asOperand != 0
}

func (b *body) infer(s *step) {
	t := typer{b, s, b.argsOf(s)}
	for i, x := range t.args {
		arg := &b.steps[x.step]
		if b.isPending(arg) {
			b.settle(arg, cmp.Or(t.literalType(i), defaultType(x.text)))
			if arg.typ == ir.NoType {
				failAt(x.pos, "the type of this nil does not follow: define it first, as in v1 = const nil : *int")
			}
		} else if arg.typ == ir.NoType && s.op != ir.OpPhi {
			b.failUntyped(x, arg, s)
		}
	}
	if s.mode == ir.Now {
		b.settle(s, t.result())
	}
	if s.typ == ir.NoType && t.hasValue() {
		b.settle(s, t.guess())
	}
	switch {
	case s.typ == ir.NoType && t.hasValue() && s.op == ir.OpGet:
		failAt(s.pos, "nothing above assigns %s", b.vars[s.variable].text)
	case s.typ == ir.NoType && t.hasValue():
		failAt(s.pos, "the type of this %s does not follow from its operands: add it, as in \": int\"", s.op)
	case !t.hasValue() && (s.typ != ir.NoType || s.name.text != "" || s.assignedTo != none):
		failAt(s.pos, "this %s has no value", s.op)
	}
	t.check()
	b.typeVariable(s)
}

func (b *body) failUntyped(x operand, arg, user *step) {
	if arg.pos < user.pos {
		failAt(x.pos, "%s has no value", x.text)
	}
	failAt(x.pos, "%s is defined further down, so it needs its type there", x.text)
}

// settle gives s the type t, unless that is nil.
func (b *body) settle(s *step, t types.Type) {
	switch {
	case t == nil:
	case s.typ == ir.NoType:
		s.typ = b.pkg.TypeID(t)
	case !types.Identical(b.pkg.Type(s.typ), t):
		failAt(s.pos, "this %s gives %s, not %s", s.op, b.spell(t), b.spell(b.pkg.Type(s.typ)))
	}
}

// typeVariable records what s shows of the variable that it names.
func (b *body) typeVariable(s *step) {
	if s.variable == none {
		return
	}
	v, t := &b.vars[s.variable], b.pkg.Type(s.typ)
	switch s.op {
	case ir.OpAddrOf, ir.OpAlloc:
		t, v.AddrTaken, v.allocation = ir.Pointee(t), true, v.allocation || s.op == ir.OpAlloc
	case ir.OpLoad, ir.OpStore:
		t, v.AddrTaken = ir.Pointee(typer{b, s, b.argsOf(s)}.arg(0)), true
	}
	if v.Type == ir.NoType {
		v.Type = b.pkg.TypeID(t)
	} else if !types.Identical(b.pkg.Type(v.Type), t) {
		failAt(s.pos, "%s has type %s, not %s", v.text, b.spell(b.pkg.Type(v.Type)), b.spell(t))
	}
}

// typeOfVariable returns nil if the type is not known, or there is no variable.
func (b *body) typeOfVariable(v varID) types.Type {
	if v == none || b.vars[v].Type == ir.NoType {
		return nil
	}
	return b.pkg.Type(b.vars[v].Type)
}

// defaultType returns nil for nil.
func defaultType(text string) types.Type {
	kind := types.Float64
	switch {
	case text == "nil":
		return nil
	case text == "true" || text == "false":
		kind = types.Bool
	case text[0] == '"' || text[0] == '`':
		kind = types.String
	case text[0] == '\'':
		return types.Universe.Lookup("rune").Type()
	case text[0] == '(' || strings.HasSuffix(text, "i"):
		kind = types.Complex128
	case strings.Trim(text, "+-0123456789_") == "" || strings.ContainsAny(text, "xXoObB") && !strings.ContainsAny(text, "pP"):
		kind = types.Int
	}
	return types.Typ[kind]
}

// constant returns the value of a literal of the type t.
func (b *body) constant(literal word, t ir.TypeID) ir.Constant {
	c, ok := parseConstant(literal.text, b.pkg.Kind(t))
	if !ok {
		failAt(literal.pos, "%s is no value of type %s", literal.text, b.spell(b.pkg.Type(t)))
	}
	return c
}

func parseConstant(text string, kind ir.Kind) (c ir.Constant, ok bool) {
	if text[0] == '\'' {
		r, _, _, _ := strconv.UnquoteChar(text[1:], '\'') // the cursor has checked it
		text = strconv.Itoa(int(r))
	}
	var err error
	c.Kind = kind
	switch {
	case kind == ir.KindBool:
		return ir.Bool(text == "true"), text == "true" || text == "false"
	case kind == ir.KindString:
		c.Text, err = strconv.Unquote(text)
	case kind.IsSigned():
		var n int64
		n, err = strconv.ParseInt(text, 0, int(kind.Bits()))
		c.Bits = uint64(n)
	case kind.IsInteger():
		c.Bits, err = strconv.ParseUint(text, 0, int(kind.Bits()))
	case kind.IsFloat():
		var f float64
		f, err = strconv.ParseFloat(text, 32<<(kind-ir.KindFloat32))
		c.Bits = math.Float64bits(f)
	case kind == ir.KindComplex && text != "0":
		var z complex128
		z, err = strconv.ParseComplex(text, 128)
		c.Text = strconv.FormatComplex(z, 'g', -1, 128)
	case kind != ir.KindComplex:
		return c, kind.IsNilable() && text == "nil"
	}
	return c, err == nil
}
