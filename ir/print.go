package ir

import (
	"go/types"
	"strconv"
	"strings"
)

func (b BlockID) String() string { return "b" + strconv.Itoa(int(b)) }

// Name returns how listings refer to the value: "x.7" if it defines the
// variable x in SSA form, and otherwise "v7".
func (in Instr) Name() string {
	p := printer{fn: in.fn}
	return string(p.value(in.id).out)
}

// String returns the instruction as a line of a listing.
func (in Instr) String() string {
	if in.fn == nil {
		return "<no instruction>"
	}
	p := printer{fn: in.fn, out: make([]byte, 0, 64)}
	p.instr(in)
	return string(p.out)
}

// String returns the listing of the function.
func (f *Func) String() string {
	p := printer{fn: f, out: make([]byte, 0, 40*len(f.instrs)), typeNames: map[TypeID]string{}}
	p.text("func ").text(f.Name()).text(strings.TrimPrefix(f.Pkg.typeString(f.Sig), "func")).text("\n")
	for b := range f.Blocks() {
		p.block(b).text(":")
		for i, pred := range f.Preds(b) {
			if i == 0 {
				p.text(" <-")
			}
			p.text(" ").block(pred)
		}
		p.text("\n")
		for in := range f.Code(b) {
			p.text("    ").instr(in)
			p.text("\n")
		}
	}
	return string(p.out)
}

func (p *Package) typeString(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.Types {
			return ""
		}
		return pkg.Name()
	})
}

// printer appends to one buffer, since a listing can have a million lines.
type printer struct {
	fn        *Func
	out       []byte
	typeNames map[TypeID]string // nil for a single line
	separator string            // before the next operand
}

func (p *printer) text(s string) *printer {
	p.out = append(p.out, s...)
	return p
}

func (p *printer) number(n int) *printer {
	p.out = strconv.AppendInt(p.out, int64(n), 10)
	return p
}

func (p *printer) block(b BlockID) *printer { return p.text("b").number(int(b)) }

func (p *printer) variable(v VarID) *printer {
	if name := p.fn.vars[v].Name; name != "" {
		return p.text(name)
	}
	return p.text("~").number(int(v))
}

func (p *printer) value(id Value) *printer {
	if id < 0 || int(id) >= len(p.fn.instrs) {
		return p.text("_")
	}
	if v := p.fn.Instr(id).Defines(); v != NoVar && p.fn.inSSA {
		return p.variable(v).text(".").number(int(id))
	}
	return p.text("v").number(int(id))
}

func (p *printer) typeName(t TypeID) *printer {
	name, known := p.typeNames[t]
	if !known {
		name = p.fn.Pkg.typeString(p.fn.Pkg.Type(t))
		if p.typeNames != nil {
			p.typeNames[t] = name
		}
	}
	return p.text(name)
}

// operand starts the next operand.
func (p *printer) operand() *printer {
	p.text(p.separator).separator = ", "
	return p
}

func (p *printer) instr(in Instr) {
	if in.Kind() != KindVoid {
		p.value(in.id).text(" = ")
	}
	if in.Op().IsCall() {
		p.text([...]string{Go: "go ", Defer: "defer "}[in.Mode()])
	}
	p.text(in.Op().String()).separator = " "
	v := in.Var()
	if v != NoVar && !p.fn.inSSA && in.Op() < OpAlloc {
		p.operand().variable(v)
	}
	p.operands(in)
	if in.Kind() != KindVoid {
		p.text(" : ").typeName(in.TypeID())
	}
	if v != NoVar && in.Op() >= OpAlloc {
		p.text("  // ").variable(v)
	}
}

func (p *printer) operands(in Instr) {
	op, args := in.Op(), in.Args()
	switch op {
	case OpAssume:
		p.operand().value(args[0]).text(" ").text(in.Relation().Symbol()).text(" ").value(args[1])
		return
	case OpSlice:
		b := in.Bounds()
		p.operand().value(args[0]).operand().value(b[0]).text(":").value(b[1]).text(":").value(b[2])
		return
	case OpConst:
		p.operand().text(in.Const().String())
	case OpGlobal, OpFunc, OpCall, OpInvoke:
		p.operand().text(ObjectName(in.Object()))
	case OpBuiltin:
		p.operand().text(in.Builtin().String())
	case OpClosure:
		p.operand().text(in.Closure().Name())
	}

	for i, arg := range args {
		p.operand()
		if op == OpPhi && in.Block() != NoBlock && i < len(p.fn.Preds(in.Block())) {
			p.block(p.fn.Preds(in.Block())[i]).text(":")
		} else if op == OpComposite && in.data().aux >= 0 {
			p.number(in.Key(i)).text(":")
		}
		p.value(arg)
	}

	switch op {
	case OpParam, OpFreeVar, OpField, OpFieldAddr, OpExtract:
		p.operand().text("#").number(in.Index())
	case OpSelect:
		if in.HasDefault() {
			p.operand().text("default")
		}
	case OpJump, OpIf, OpCatch:
		for _, succ := range in.Succs() {
			p.operand().block(succ)
		}
	}
}
