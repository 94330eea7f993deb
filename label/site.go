package label

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// A Site is one instruction that is being described. It is valid only during the
// call that it is passed to. What is described happens before the instruction
// does its own work, and adds to that unless [Site.Replace] is called.
type Site struct {
	raw     *sketch.Site
	getter  sketch.Key // if not zero, what the next rule is known by
	guessed bool
}

// Data stands for a fact, which will be known only when the function is called.
// The zero Data is that of a value without a label.
type Data struct {
	reg    sketch.Reg
	steers bool
}

// Steering returns d as an operand that only decides what a rule does, such as a
// pattern. No trace goes through it. Such operands must come last.
func (d Data) Steering() Data { return Data{d.reg, true} }

// Instr returns the instruction.
func (s *Site) Instr() ir.Instr { return s.raw.Instr }

// Callee returns the function or the method that a call names, as it was declared. Otherwise it is nil.
func (s *Site) Callee() *types.Func {
	if op := s.Instr().Op(); op != ir.OpCall && op != ir.OpInvoke {
		return nil
	}
	return s.Instr().Object().(*types.Func).Origin()
}

// Calls reports whether the instruction calls one of some functions, which are
// spelled "os.Getenv", "(*os.File).Close" or "(io.Reader).Read".
func (s *Site) Calls(names ...string) bool {
	return s.Callee() != nil && slices.Contains(names, s.Callee().FullName())
}

// CallsStandard reports whether the instruction calls something that the standard library declares.
func (s *Site) CallsStandard() bool {
	callee := s.Callee()
	return callee != nil && (callee.Pkg() == nil || s.raw.IsStandard(callee.Pkg()))
}

// Name returns the callee as a trace spells it: "(*sql.DB).Query", or "a function value".
func (s *Site) Name() string {
	if s.Callee() == nil {
		return "a function value"
	}
	return s.raw.Name(s.Callee())
}

// Signature returns that of a call, or nil.
func (s *Site) Signature() *types.Signature {
	switch {
	case s.Callee() != nil:
		return s.Instr().Object().(*types.Func).Signature()
	case s.Instr().Op() == ir.OpCallValue:
		sig, _ := ir.CoreType(s.Instr().Arg(0).Type()).(*types.Signature)
		return sig
	}
	return nil
}

// Operand returns an operand of the instruction.
func (s *Site) Operand(i int) Value { return s.valueOf(s.Instr().Arg(i)) }

// Value returns what an instruction computes that the operands are computed from.
func (s *Site) Value(in ir.Instr) Value { return s.valueOf(in) }

// Receiver returns that of a call of a method, or the function value that is called.
func (s *Site) Receiver() (Value, bool) {
	if sig := s.Signature(); sig == nil || len(s.Instr().Args()) == sig.Params().Len() {
		return Value{}, false
	}
	return s.Operand(0), true
}

// Args returns the arguments of a call, without a receiver. Variadic ones are
// listed one by one, unless the call spreads a slice: then that is the last.
func (s *Site) Args() (args []Value, spread bool) {
	sig, in := s.Signature(), s.Instr()
	if sig == nil {
		return nil, false
	}
	for i := len(in.Args()) - sig.Params().Len(); i < len(in.Args()); i++ {
		args = append(args, s.Operand(i))
	}
	if !sig.Variadic() {
		return args, false
	}
	fixed := len(args) - 1
	listed, isListed := args[fixed].List()
	if !isListed {
		return args, true
	}
	return append(args[:fixed], listed...), false
}

// Results returns those of the instruction. A lookup or an assertion may have two.
func (s *Site) Results() []Value {
	results := make([]Value, len(s.raw.Types))
	for i := range results {
		results[i] = s.Result(i)
	}
	return results
}

// Result returns one of [Site.Results].
func (s *Site) Result(i int) Value {
	return Value{site: s, typ: s.raw.Types[i], result: &s.raw.Results[i], isResult: true}
}

// New returns a value that the call makes, to be described as a result is and then put in one.
func (s *Site) New(t types.Type) Value {
	return Value{site: s, typ: t, result: new(sketch.Reg), isResult: true}
}

// Shared returns a variable that the whole program shares, and no package declares.
func (s *Site) Shared(name string) Value {
	address := func() sketch.Reg {
		return s.raw.Value(sketch.Op{Code: sketch.Global, Key: sketch.VariableKey("", name)})
	}
	return Value{site: s, address: address}
}

// Replace says that the instruction does no more than is described. A call then
// does not enter its callee, which is still taken to call the functions that it is given.
func (s *Site) Replace() { s.raw.Replaced = true }

// Halt says that a call never returns.
func (s *Site) Halt() { s.After(func() { s.raw.Do(sketch.Op{Code: sketch.Halt}) }) }

// After describes what happens once the instruction has run, when its results are
// known. For an [Enterer], that is when the function has returned.
func (s *Site) After(describe func()) { s.raw.After = append(s.raw.After, describe) }

// Public says, for an [Enterer], that unseen code calls the function even if the
// program does too, as it does the API of a library.
func (s *Site) Public() { s.raw.Public = true }

// Getter says that a call with constant arguments gives the same value each time,
// unless its receiver gains a label. So a check on one such call covers the next.
func (s *Site) Getter() {
	key := sketch.Hash(s.Name())
	args, _ := s.Args()
	for _, arg := range args {
		c, isConstant := arg.Constant()
		if !isConstant {
			return
		}
		key = key.Mix(uint64(sketch.ConstantKey(c)))
	}
	s.getter = key
}

// Apply returns the result of a rule. Without data it is a seed. A trace that
// passes here shows the step, unless that is empty.
func (s *Site) Apply(rule Rule, step string, data ...Data) Data {
	return Data{reg: s.raw.Value(s.rule(sketch.Apply, rule, step, data))}
}

// Sink reports a flow if a rule gives a label. The step ends the trace.
func (s *Site) Sink(rule Rule, step string, data ...Data) {
	op := s.rule(sketch.Sink, rule, step, data)
	op.Rule = (*sketch.Rule)(&rule)
	s.raw.Do(op)
}

func (s *Site) rule(code sketch.Code, rule Rule, step string, data []Data) sketch.Op {
	op := sketch.Op{Code: code, Args: make([]sketch.Reg, len(data))}
	for i, d := range data {
		if op.Args[i] = d.reg; d.steers {
			op.N++
		}
	}
	if rule != (Rule{}) {
		op.Rule = (*sketch.Rule)(&rule)
	}
	if step != "" || code == sketch.Sink {
		op.Note = s.raw.Note(step, "")
		op.Note.Minor, op.Note.Guess = s.Instr().Op() == ir.OpAdd, s.guessed
	}
	if s.getter != 0 {
		s.getter = s.getter.Mix(0)
		op.Flags, op.Key = sketch.Repeatable, s.getter
	}
	if s.Instr().Op() == ir.OpAdd && s.Instr().Kind() == ir.KindString && len(data) == 2 && s.raw.Replaced {
		op.Flags |= sketch.Folds
	}
	return op
}

// Join returns the join of some data, with no step in a trace.
func (s *Site) Join(data ...Data) Data {
	regs := make([]sketch.Reg, len(data))
	for i, d := range data {
		regs[i] = d.reg
	}
	return Data{reg: s.raw.Union(regs...)}
}

// Contents returns the join of the contents of some values.
func (s *Site) Contents(values ...Value) Data {
	data := make([]Data, len(values))
	for i, v := range values {
		data[i] = v.Contents()
	}
	return s.Join(data...)
}
