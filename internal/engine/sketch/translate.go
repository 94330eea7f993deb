package sketch

import (
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/ir"
)

// translator sketches one function.
type translator struct {
	*Emitter
	order     *blockOrder
	regs      []Reg              // by value
	tuples    map[ir.Value][]Reg // the results of an instruction with several
	elements  map[element]int32
	site      Site
	self      Reg
	described bool // the analysis had something to say of a call
}

// opLists has the room that earlier bodies have grown in.
var opLists = sync.Pool{New: func() any { return new([]Op) }}

func translate(c *Catalog, fn *ir.Func, key Key) *translator {
	t := &translator{Emitter: newEmitter(c, key, fn), order: orderBlocks(fn), regs: make([]Reg, fn.NumValues()), tuples: map[ir.Value][]Reg{}, elements: map[element]int32{}}
	room := opLists.Get().(*[]Op)
	defer opLists.Put(room)
	t.body.Ops = *room
	t.body.Name, t.body.Blocks, t.body.Library = bodyName(fn), t.order.blocks, !c.pkg.Source.Target
	for _, v := range Parameters(fn.Sig) {
		t.body.Params = append(t.body.Params, v.Name())
	}
	if fn.Parent != nil {
		t.self = t.Value(Op{Code: Input, N: Self})
	}
	phis := map[int]ir.Instr{}
	for i, b := range t.order.ids {
		if i > 0 {
			t.body.Blocks[i].First = int32(t.Len())
		}
		for in := range fn.Phis(b) {
			at := t.Len()
			t.regs[in.Value()] = t.phi(in)
			if t.Len() > at {
				phis[at] = in
			}
		}
		t.afterLoop(b)
		for in := range fn.Code(b) {
			t.instr(in)
			t.afterIterator(in)
		}
		t.body.Blocks[i].End = int32(t.Len())
	}
	for at, in := range phis {
		for k, pred := range fn.Preds(in.Block()) {
			if t.order.has(pred) {
				t.body.Ops[at].Args = append(t.body.Ops[at].Args, t.reg(in.Arg(k)))
			}
		}
	}
	*room, t.body.Ops = t.body.Ops[:0], slices.Clone(t.body.Ops)
	return t
}

func (t *translator) reg(in ir.Instr) Reg { return t.regs[in.Value()] }

func (t *translator) args(in ir.Instr) []Reg {
	args := make([]Reg, len(in.Args()))
	for i, v := range in.Args() {
		args[i] = t.regs[v]
	}
	return args
}

// phi leaves out what would only make a loop take more passes.
func (t *translator) phi(in ir.Instr) Reg {
	if only, exists := soleOperand(in); exists && t.reg(only) != None {
		return t.reg(only)
	}
	if t.ClassOf(in.Type()) == Plain && in.Kind() != ir.KindBool && t.order.isHeader(in.Block()) && !t.countsToConstant(in) {
		return Unknown
	}
	return t.Value(Op{Code: Phi, Class: t.ClassOf(in.Type())})
}

// instr lets the analysis describe an instruction, and adds what Go says it does.
func (t *translator) instr(in ir.Instr) {
	t.Pos = in.Pos()
	if t.fn.Pkg != t.pkg || t.fn.Role == ir.Wrapper {
		t.Pos = token.NoPos // a trace shows the call that leads here
	}
	switch op := in.Op(); {
	case op == ir.OpPhi, op == ir.OpJump, op == ir.OpCase:
	case op == ir.OpGet, op == ir.OpSet, op == ir.OpAssume, op == ir.OpRange:
		t.thaw(in.Arg(0))
		t.regs[in.Value()] = t.reg(in.Arg(0))
	case op == ir.OpExtract && in.Arg(0).Op().IsCall():
		t.regs[in.Value()] = t.tuples[in.Args()[0]][in.Index()]
	case op == ir.OpExtract:
		t.regs[in.Value()] = t.tuples[in.Args()[0]][1+in.Index()]
	case op == ir.OpOK && in.Arg(0).Op() == ir.OpSelect:
		t.regs[in.Value()] = Unknown
	case op == ir.OpOK:
		t.regs[in.Value()] = t.tuples[in.Args()[0]][1]
	case op.IsCall() && in.Mode() == ir.Go:
		t.runOnLongLived(in)
		t.Enclose(Op{Code: Go}, func() { t.describe(in) })
	case op.IsCall() && in.Mode() == ir.Defer:
		t.Enclose(Op{Code: Defer, Flags: t.order.deferFlags(in)}, func() { t.describe(in) })
	default:
		t.describe(in)
	}
}

func (t *translator) describe(in ir.Instr) {
	if t.body.Library && writesByReflection(in) {
		t.Do(Op{Code: Unseen, Args: t.args(in)[1:]})
	}
	start := t.Len()
	s := &t.site
	*s = Site{Emitter: t.Emitter, Instr: in, regs: t.regs, Types: resultTypes(s.Types[:0], in), Results: s.Results[:0]}
	s.Results = append(s.Results, make([]Reg, len(s.Types))...)
	t.Describe(s)
	isCall := in.Op().IsCall() && in.Op() != ir.OpBuiltin
	t.described = t.described || isCall && (t.Len() > start || s.Replaced || s.After != nil)
	switch {
	case s.Replaced:
		t.complete(s)
	case isCall:
		t.unite(s, t.call(in, s.Types))
	case len(s.Types) == 1 && in.Op() != ir.OpSelect:
		s.Results[0] = t.Union(t.value(in), s.Results[0])
	default:
		t.unite(s, t.statement(in))
	}
	if isCall {
		t.applyContract(s)
	}
	for _, after := range s.After {
		after()
	}
	if len(s.Results) > 0 {
		t.regs[in.Value()] = s.Results[0]
	}
	if len(s.Results) > 1 {
		t.tuples[in.Value()] = slices.Clone(s.Results)
	}
}

func (t *translator) unite(s *Site, results []Reg) {
	for i := range s.Results {
		s.Results[i] = t.Union(results[i], s.Results[i])
	}
}

// complete supplies what the description of a replaced instruction has left out.
func (t *translator) complete(s *Site) {
	for i, r := range s.Results {
		if r == None {
			s.Results[i] = t.Fresh(s.Types[i], None, 0)
		}
	}
	if s.Instr.Op().IsCall() {
		t.handOver(s)
	}
}

func resultTypes(list []types.Type, in ir.Instr) []types.Type {
	switch op := in.Op(); {
	case op.IsCall() && in.Mode() != ir.Now && op != ir.OpBuiltin:
		if sig := signatureOf(in); sig != nil {
			return appendTuple(list, sig.Results())
		}
	case op == ir.OpNext:
		return append(list, in.Type(), nil, nil)
	case op == ir.OpSelect:
		return append(append(list, in.Type()), make([]types.Type, len(in.Args()))...)
	case in.Kind() == ir.KindVoid:
	case in.Kind() == ir.KindTuple:
		tuple, _ := in.Type().(*types.Tuple)
		return appendTuple(list, tuple)
	case op == ir.OpTypeAssert, op == ir.OpLookup && in.CommaOK(), op == ir.OpRecv && in.CommaOK():
		return append(list, in.Type(), types.Typ[types.Bool])
	default:
		return append(list, in.Type())
	}
	return list
}

func appendTuple(list []types.Type, tuple *types.Tuple) []types.Type {
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}

// statement translates an instruction that has no result, or several.
func (t *translator) statement(in ir.Instr) []Reg {
	switch args := t.args(in); in.Op() {
	case ir.OpStore:
		if in.Arg(0).Op() != ir.OpGlobal || t.fn.Role != ir.Initializer {
			t.thaw(in.Arg(0))
		}
		t.thaw(in.Arg(1))
		t.Do(Op{Code: Store, Args: args, Note: t.noteOn("is stored", " in ", in)})
	case ir.OpMapStore:
		t.Store(t.Emit(Address, args[0], args[1]), args[2], 0)
		if t.ClassOf(in.Arg(1).Type()) != Plain {
			t.Store(t.Address(args[0], Keys), args[1], Weak)
		}
	case ir.OpSend:
		t.Store(t.Address(args[0], Queue), args[1], Weak)
	case ir.OpLookup, ir.OpRecv:
		return []Reg{t.value(in), t.Emit(Join, Unknown)}
	case ir.OpTypeAssert:
		return t.assertion(in)
	case ir.OpNext:
		return t.next(in.Arg(0).Arg(0))
	case ir.OpSelect:
		return t.selection(in)
	case ir.OpBuiltin:
		t.builtin(in)
	case ir.OpRunDefers:
		t.Do(Op{Code: RunDefers})
	case ir.OpIf:
		t.Do(Op{Code: Branch, Args: args})
	case ir.OpCatch:
		t.Do(Op{Code: Catch})
	case ir.OpReturn:
		t.thawOperands(in)
		for i, r := range args {
			if r == Zero && in.Arg(i).Kind().IsSigned() { // as an index it was found, so it is no IsZero
				args[i] = t.Union(Zero, Unknown)
			}
		}
		t.Do(Op{Code: Return, Args: args})
	case ir.OpPanic:
		t.Do(Op{Code: Panic, Args: args, Note: t.Note("is the value of a panic", "")})
	}
	return nil
}

// noteOn returns a step that names the variable or the field that an access is to, if there is one.
func (t *translator) noteOn(verb, preposition string, access ir.Instr) *Note {
	name := access.VarName()
	if address := access.Arg(0); address.Op() == ir.OpFieldAddr {
		_, name = t.Field(address.Arg(0).Type(), address.Index())
	}
	if name == "" {
		return t.Note(verb, "")
	}
	return t.Note(verb+preposition, name)
}

func (t *translator) next(container ir.Instr) []Reg {
	m, isMap := ir.CoreType(container.Type()).(*types.Map)
	if !isMap {
		return []Reg{Unknown, Unknown, t.derive(types.Typ[types.Rune], nil, container)}
	}
	read := func(sel Sel, of types.Type) Reg {
		return t.element(Op{Code: Load, Args: []Reg{t.Address(t.reg(container), sel)}}, of, container, ir.Instr{})
	}
	return []Reg{Unknown, read(Keys, m.Key()), read(AnyElement, m.Elem())}
}

func (t *translator) selection(in ir.Instr) []Reg {
	results := []Reg{Unknown}
	for i := range in.Args() {
		option, received := in.Arg(i), Unknown
		if len(option.Args()) == 2 {
			t.Store(t.Address(t.reg(option.Arg(0)), Queue), t.reg(option.Arg(1)), Weak)
		} else {
			received = t.receive(option.Arg(0))
		}
		results = append(results, received)
	}
	return results
}

func (t *translator) receive(channel ir.Instr) Reg {
	op := Op{Code: Load, Args: []Reg{t.Address(t.reg(channel), Queue)}, Note: t.Note("is received from a channel", "")}
	return t.element(op, Elem(channel.Type()), channel, ir.Instr{})
}

// Elem returns the type of the elements of a container, or of what a pointer refers to, or nil.
func Elem(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	if container, ok := ir.CoreType(t).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}

func (t *translator) assertion(in ir.Instr) []Reg {
	test := new(Test)
	t.rewire(in.Arg(0).Type(), in.Type())
	if abstract, isInterface := in.Type().Underlying().(*types.Interface); in.Kind() == ir.KindGeneric || mentionsParam(in.Type()) {
		test.Inexact = true
	} else if isInterface {
		test.Inexact = true // only the names of the methods are compared
		for fn := range abstract.Methods() {
			test.Methods = append(test.Methods, MethodKey(fn.Name()))
		}
	} else {
		test.Type, test.Inexact = typeKey(in.Type())
	}
	op := Op{Code: Assert, Class: t.ClassOf(in.Type()), Dst: t.NewRegs(2), Args: t.args(in), Test: test}
	if !in.CommaOK() {
		op.Flags = Quiet
	}
	t.Do(op)
	return []Reg{op.Dst, op.Dst + 1}
}

// thaw notes that the variable at an address, if it is a package's, may be assigned.
func (t *translator) thaw(address ir.Instr) {
	for address.Op() == ir.OpFieldAddr || address.Op() == ir.OpIndexAddr {
		address = address.Arg(0)
	}
	if address.Op() == ir.OpGlobal {
		t.thawed[address.Object()] = true
	}
}

func (t *translator) thawOperands(in ir.Instr) {
	for i := range in.Args() {
		t.thaw(in.Arg(i))
	}
}

func (c *Catalog) classesOf(list []types.Type) []Class {
	classes := make([]Class, len(list))
	for i, of := range list {
		classes[i] = c.ClassOf(of)
	}
	return classes
}
