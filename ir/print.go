package ir

import (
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

// String returns the instruction as a line of a listing, without what only the
// whole function can say: the number that tells equal names apart, and the
// marks that tie it to the source.
func (in Instr) String() string {
	if in.fn == nil {
		return "<no instruction>"
	}
	own := in.fn.Pkg.Types
	p := printer{fn: in.fn, speller: speller{out: make([]byte, 0, 64), own: own, home: own}}
	p.instr(in)
	return string(p.out)
}

// String returns the listing of the function. [Package.Listing] adds the
// declarations that make it a program.
func (f *Func) String() string {
	p := newPrinter(f.Pkg)
	p.out = make([]byte, 0, 40*len(f.instrs))
	p.header(f)
	p.body()
	return string(p.out)
}

// A printer writes functions in the form that package irtext reads.
type printer struct {
	speller
	fn        *Func
	separator string // before the next operand

	// These are nil for a single line.
	typeNames map[TypeID]string
	varNames  []string // by VarID, once it has been printed
	namesakes map[string]int
	assigned  []bool // by VarID: a parameter or a set of it has been printed
	ordered   bool   // a bounds check depends on the numbers of the instructions
}

func newPrinter(pkg *Package) *printer {
	return &printer{speller: speller{names: newNames(pkg.Types), own: pkg.Types, home: pkg.Types}}
}

func (p *printer) text(s string) *printer {
	p.speller.text(s)
	return p
}

func (p *printer) number(n int) *printer {
	p.speller.number(n)
	return p
}

func (p *printer) mark(on bool, name string) *printer {
	if on {
		p.text(" !").text(name)
	}
	return p
}

func (p *printer) header(f *Func) {
	p.fn = f
	p.names.enter(f)
	if f.Role == Declared {
		p.declaration(f.Object)
	} else {
		p.text("func ").function(f).signature(f.Sig)
	}
	if f.Role == Wrapper {
		p.mark(true, "wraps ").object(f.Object)
	}
	p.mark(f.Role == RangeBody, "rangebody").mark(f.edited, "edited").mark(f.lost, "discarded").text("\n")
}

func (p *printer) body() {
	f := p.fn
	p.typeNames, p.namesakes = map[TypeID]string{}, map[string]int{}
	p.varNames, p.assigned = make([]string, len(f.vars)), make([]bool, len(f.vars))
	p.ordered = false
	for in := range f.Instrs() {
		p.ordered = p.ordered || in.IsIndexing() && in.CheckedBefore() != NoValue
	}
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
			p.marks(in)
			p.text("\n")
		}
	}
}

func (p *printer) block(b BlockID) *printer { return p.text("b").number(int(b)) }

func (p *printer) variable(v VarID) *printer {
	switch name := p.fn.vars[v].Name; {
	case name == "":
		return p.text("~").number(int(v))
	case p.varNames == nil:
		return p.text(name)
	case p.varNames[v] == "":
		p.namesakes[name]++
		p.varNames[v] = numbered(name, p.namesakes[name])
	}
	return p.text(p.varNames[v])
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

func (p *printer) typeName(t TypeID) {
	if name, known := p.typeNames[t]; known {
		p.text(name)
		return
	}
	start := len(p.out)
	p.typ(p.fn.Pkg.Type(t))
	if p.typeNames != nil {
		p.typeNames[t] = string(p.out[start:])
	}
}

// operand starts the next operand.
func (p *printer) operand() *printer {
	p.text(p.separator).separator = ", "
	return p
}

func (p *printer) instr(in Instr) {
	op, v := in.Op(), in.Var()
	if in.Kind() != KindVoid {
		p.value(in.id).text(" = ")
	}
	if op.IsCall() {
		p.text([...]string{Go: "go ", Defer: "defer "}[in.Mode()])
	}
	p.text(op.String()).separator = " "
	if v != NoVar && !p.fn.inSSA && op < OpAlloc {
		p.operand().variable(v)
	}
	p.operands(in)
	if in.Kind() != KindVoid {
		p.text(" : ").typeName(in.TypeID())
	}
	if v != NoVar && op >= OpAlloc || p.varNames != nil && op == OpGet && len(in.Args()) == 1 && in.Arg(0).Defines() != v {
		p.text("  @").variable(v)
	}
	p.mark((op == OpTypeAssert || op == OpLookup || op == OpRecv) && in.CommaOK(), "commaok")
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
		p.operand().object(in.Object()).typeArgs(in.TypeArgs())
	case OpBuiltin:
		p.operand().text(in.Builtin().String())
	case OpClosure:
		p.operand().function(in.Closure())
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

// marks writes where an instruction differs from what its line suggests.
func (p *printer) marks(in Instr) {
	spelled, usually := in.IsRead() || in.IsWrite(), in.LooksSpelled()
	p.mark(usually && !spelled, "implicit").mark(spelled && !usually, "spelled").mark(in.IsNamed(), "named")
	if op, v := in.Op(), in.Var(); op == OpSet || op == OpParam {
		first := !p.assigned[v]
		p.assigned[v] = true
		p.mark(!first && in.Declares(), "declares").mark(first && op == OpSet && !in.Declares(), "assigns")
	}
	switch op := in.Op(); {
	case op != OpIndex && op != OpIndexAddr && op != OpSlice:
	case !in.IsIndexing():
		p.mark(true, "implicit")
	case in.CheckedBefore() == NoValue:
		p.mark(true, "until _")
	case in.CheckedBefore() != in.id+1:
		p.mark(true, "until ").number(int(in.CheckedBefore()))
	}
	if p.ordered && in.Kind() == KindVoid && (in.Prev() == NoValue || in.Prev()+1 != in.id) {
		p.mark(true, "number ").number(int(in.id))
	}
	if lo, hi := p.unorderedRange(in); lo < hi {
		p.mark(true, "unordered ").value(lo).text(" ").value(hi)
	}
}

// unorderedRange returns the ends of what a read is unordered with, as values
// that the listing has names for.
func (p *printer) unorderedRange(read Instr) (lo, hi Value) {
	hasName := func(v Value) bool { return p.fn.instrs[v].block != NoBlock && p.fn.instrs[v].kind != KindVoid }
	lo, hi = read.unorderedRange()
	for lo < hi && !hasName(lo) {
		lo++
	}
	for lo < hi && !hasName(hi) {
		hi--
	}
	return lo, hi
}

// LooksSpelled reports whether an instruction of this form is usually an
// [Instr.IsRead] or an [Instr.IsWrite]. A listing marks only the exceptions.
func (in Instr) LooksSpelled() bool {
	named := in.VarName() != "" && !strings.HasPrefix(in.VarName(), "&")
	switch in.Op() {
	case OpGet, OpLoad, OpSet:
		return named
	case OpAlloc:
		return named && len(in.Args()) > 0
	case OpStore:
		return named || in.Var() == NoVar
	}
	return in.Op() == OpMapStore
}
