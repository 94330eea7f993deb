package sketch

import (
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// An Emitter adds operations to a body.
type Emitter struct {
	*Catalog
	body      *Body
	fn        *ir.Func
	constants map[ir.Constant]Reg
	trips     []trip
	// Pos is where the notes are placed.
	Pos token.Pos
}

func newEmitter(c *Catalog, key Key, fn *ir.Func) *Emitter {
	return &Emitter{Catalog: c, body: &Body{Key: key, Regs: int32(firstReg)}, fn: fn}
}

// NewRegs returns the first of n new registers.
func (e *Emitter) NewRegs(n int) Reg {
	e.body.Regs += int32(n)
	return Reg(e.body.Regs - int32(n))
}

// Do adds an operation as it is.
func (e *Emitter) Do(op Op) { e.body.Ops = append(e.body.Ops, op) }

// Value adds an operation, and returns a new register for its result.
func (e *Emitter) Value(op Op) Reg {
	op.Dst = e.NewRegs(1)
	e.Do(op)
	return op.Dst
}

// Emit adds an operation that needs only operands.
func (e *Emitter) Emit(code Code, args ...Reg) Reg { return e.Value(Op{Code: code, Args: args}) }

// Len returns how many operations there are.
func (e *Emitter) Len() int { return len(e.body.Ops) }

// Enclose adds an operation that governs those which inside adds.
func (e *Emitter) Enclose(op Op, inside func()) {
	at := e.Len()
	e.Do(op)
	inside()
	e.body.Ops[at].N = int32(e.Len() - at - 1)
}

// Constant returns a register that holds c.
func (e *Emitter) Constant(c ir.Constant) Reg {
	if c.Bits == 0 && c.Text == "" {
		return Zero
	}
	r, known := e.constants[c]
	if !known {
		if e.constants == nil {
			e.constants = map[ir.Constant]Reg{}
		}
		r = e.NewRegs(1)
		e.constants[c], e.body.Constants = r, append(e.body.Constants, Constant{r, c})
	}
	return r
}

// Union returns a register that holds any of the values.
func (e *Emitter) Union(values ...Reg) Reg {
	var args []Reg
	for _, r := range values {
		if r != None {
			args = append(args, r)
		}
	}
	switch len(args) {
	case 0:
		return None
	case 1:
		return args[0]
	}
	return e.Emit(Join, args...)
}

// Address returns the address of a part of what a pointer refers to.
func (e *Emitter) Address(pointer Reg, sel Sel) Reg {
	return e.Value(Op{Code: Address, Args: []Reg{pointer}, Sel: sel})
}

// Load reads a value of type t, which may be nil if it is not known.
func (e *Emitter) Load(address Reg, t types.Type) Reg {
	return e.Value(Op{Code: Load, Class: e.ClassOf(t), Args: []Reg{address}})
}

// Store writes a value, with the flag Weak or none.
func (e *Emitter) Store(address, value Reg, flags Flags) {
	e.Do(Op{Code: Store, Flags: flags, Args: []Reg{address, value}, Note: e.Note("is stored", "")})
}

// Fresh returns a new value of type t from unseen code, all of which has the data.
func (e *Emitter) Fresh(t types.Type, data Reg, skipped Sel) Reg {
	class := e.ClassOf(t)
	if t != nil && !e.Carries(t) {
		data = None
	}
	isError := t != nil && ir.IsError(t)
	switch {
	case class == Plain, data == None && (class == Scalar || isError):
		return Unknown
	case class == Scalar:
		return data
	case isError:
		return e.Emit(Smear, data)
	}
	return e.Value(Op{Code: Opaque, Args: []Reg{data}, Sel: skipped})
}

// IsLabel reports whether a register is the result of one of the latest rules.
func (e *Emitter) IsLabel(r Reg) bool {
	const near = 8
	for _, op := range e.body.Ops[max(0, e.Len()-near):] {
		if op.Dst == r && op.Code == Apply {
			return true
		}
	}
	return false
}

// Box gives a value its dynamic type.
func (e *Emitter) Box(x Reg, of types.Type) Reg {
	if mentionsParam(of) || types.IsInterface(of) {
		return x
	}
	return e.Value(Op{Code: Box, Key: e.typeOf(of).Key, Args: []Reg{x}})
}

// Note returns a step at the current position.
func (e *Emitter) Note(verb, noun string) *Note {
	return &Note{Verb: verb, Noun: noun, Minor: true, pos: e.Pos, fn: e.fn}
}

// longLived returns a pointer to an object that stands for all the long-lived ones
// of a type, or None. That is how handlers and goroutines meet in a server's fields.
func (e *Emitter) longLived(pointer types.Type) Reg {
	named := namedOf(pointer)
	if e.onDemand || !isPointer(pointer) || named == nil || StructOf(pointer) == nil || !e.isRead(named.Obj().Pkg()) {
		return None
	}
	key, _ := typeKey(named)
	return e.Value(Op{Code: Global, Key: key | longLivedBit})
}

// finish ends a body that has one block.
func (e *Emitter) finish() *Body {
	e.body.Blocks = []Block{{End: int32(e.Len())}}
	return e.body
}

// A Site is one instruction, as an analysis describes it.
type Site struct {
	*Emitter
	Instr ir.Instr
	// Types has those of the results.
	Types []types.Type
	// Results has what the description adds to each, or None. When After runs,
	// it has the results themselves.
	Results []Reg
	// Replaced says that the instruction does no more than was described.
	Replaced bool
	// Handed has the operands that the description has called back.
	Handed []ir.Value
	After  []func()
	// Public says, of a parameter, that unseen code is sure to call its function.
	Public bool

	regs []Reg
}

// Reg returns the register of an instruction that comes before the site.
func (s *Site) Reg(in ir.Instr) Reg { return s.regs[in.Value()] }

// A Client is the analysis that functions are sketched for.
type Client interface {
	IsStandard(*types.Package) bool
	// SizeOf returns the bytes of source of a dependency, if it can be read on demand.
	SizeOf(*types.Package) (size int, exists bool)
	Carries(types.Type) bool
	// Isolates reports whether a field is no part of the data of its struct.
	Isolates(owner types.Type, field *types.Var) bool
	Describe(*Site)
	// Unseen describes a call for where it has no body.
	Unseen(*Site)
	// Enter describes a parameter for where unseen code passes it.
	Enter(*Site)
}
