package ir

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Role says where a function came from.
type Role uint8

// The roles.
const (
	Declared    Role = iota // a function or method declaration
	Literal                 // a function literal
	RangeBody               // the body of a range over a function, as its yield function
	Wrapper                 // adapts a method to a method value, a method expression or an interface
	Initializer             // [Package.Init]
)

// Func is a function. With no blocks it has no body that we can see.
// It is a control-flow graph in the sense of package graph.
type Func struct {
	Pkg      *Package
	Object   *types.Func // of a Declared function, or the method that a Wrapper calls
	Sig      *types.Signature
	Parent   *Func // the function that creates this closure
	Pos, End token.Pos
	Role     Role

	inSSA   bool
	edited  bool
	lost    bool  // its body was discarded
	watched bool  // it is in SSA form or has listeners, so edits go through notify
	index   int32 // in Pkg.Funcs
	ordinal int32 // among the closures of Parent, from 1
	nested  int32 // how many closures it has
	storage

	listeners []*Listener
	flow      flowVersion
}

// storage is all that grows with a function's body.
type storage struct {
	instrs    []instr
	pool      []Value // operands beyond two, and composite keys
	blocks    []block
	preds     []BlockID
	vars      []Var
	spans     []Span
	unordered []unordered // sorted by read
	sequence  []Value     // the first instruction of each statement that follows one with a bounds check
}

type block struct {
	first, last Value
	succs       [2]BlockID
	predAt      int32 // in storage.preds, with room up to the next power of two
	numPreds    int32
	numSuccs    uint8
	removed     bool
}

// Var is a variable that a function names, or a temporary.
type Var struct {
	Name      string // empty for a temporary
	Type      TypeID
	AddrTaken bool // it lives in memory; otherwise it is top-level
	Outer     bool // a package variable or a captured one, which is only loaded and stored
	Captured  bool // a closure's bindings are the addresses of these, in order
}

// Span is a run of statements of one list that all start in one block.
type Span struct {
	pos, end int32
	Block    BlockID
	Depth    uint16 // how many lists enclose it, up to the limit of the type
	First    bool   // it opens its list
}

// Pos returns the start of the span's first statement.
func (s Span) Pos() token.Pos { return token.Pos(s.pos) }

// End returns the end of the span's last statement.
func (s Span) End() token.Pos { return token.Pos(s.end) }

// unordered says that Go does not fix the order of read and the calls from lo to hi.
type unordered struct{ read, lo, hi Value }

var spareStorage sync.Pool

// NewFunc adds a function without a body to p. Parent is nil but for closures.
func (p *Package) NewFunc(role Role, object *types.Func, sig *types.Signature, parent *Func) *Func {
	f := &Func{Pkg: p, Role: role, Object: object, Sig: sig, Parent: parent, index: int32(len(p.Funcs))}
	if parent != nil && role != Wrapper {
		parent.nested++
		f.ordinal = parent.nested
	}
	p.Funcs = append(p.Funcs, f)
	return f
}

// Shrink cuts the function's storage to size and passes the spare room on to
// the next function that is built.
func (f *Func) Shrink() {
	if f.instrs == nil {
		return
	}
	s := f.storage
	f.storage = storage{exact(s.instrs), exact(s.pool), exact(s.blocks), exact(s.preds), exact(s.vars), exact(s.spans), exact(s.unordered), exact(s.sequence)}
	spareStorage.Put(&storage{s.instrs[:0], s.pool[:0], s.blocks[:0], s.preds[:0], s.vars[:0], s.spans[:0], s.unordered[:0], s.sequence[:0]})
}

func exact[T instr | Value | block | BlockID | Var | Span | unordered](s []T) []T {
	if len(s) == 0 {
		return nil
	}
	return slices.Clone(s)
}

// Name returns the qualified name: "fmt.Println", "(*os.File).Close", or
// "main.f$1" for the first closure in f.
func (f *Func) Name() string {
	switch {
	case f.Role == Initializer:
		return qualifier(f.Pkg.Types) + ".init$vars"
	case f.Role == Wrapper:
		return ObjectName(f.Object) + "$wrapper"
	case f.Parent != nil:
		var parts []string
		for ; f.Parent != nil && f.Role != Wrapper; f = f.Parent {
			parts = append(parts, strconv.Itoa(int(f.ordinal)))
		}
		parts = append(parts, f.Name())
		slices.Reverse(parts)
		return strings.Join(parts, "$")
	}
	return ObjectName(f.Object)
}

// ObjectName returns the qualified name of a function, method or package variable.
func ObjectName(object types.Object) string {
	if fn, ok := object.(*types.Func); ok && fn.Signature().Recv() != nil {
		return "(" + types.TypeString(fn.Signature().Recv().Type(), qualifier) + ")." + fn.Name()
	}
	return strings.TrimPrefix(qualifier(object.Pkg())+"."+object.Name(), ".")
}

func qualifier(pkg *types.Package) string {
	switch {
	case pkg == nil:
		return ""
	case pkg.Name() == "main":
		return "main"
	}
	return pkg.Path()
}

// HasBody reports whether the function has any blocks.
func (f *Func) HasBody() bool { return len(f.blocks) > 0 }

// Discarded reports whether the function had a body, which [Func.Discard] dropped.
func (f *Func) Discarded() bool { return f.lost }

// InSSA reports whether the function is in SSA form.
func (f *Func) InSSA() bool { return f.inSSA }

// Edited reports whether the function has changed since it came into SSA form.
// Its operands then say what it does, and its variables are only names.
func (f *Func) Edited() bool { return f.edited }

// RequireUnedited returns an error that wraps [ErrEdited] if the function is
// [Func.Edited]. It is for analyses that follow variables or rely on the shape
// that lowering gives.
func (f *Func) RequireUnedited() error {
	if f.edited {
		return fmt.Errorf("%s: %w", f.Name(), ErrEdited)
	}
	return nil
}

// ErrEdited says that an analysis refused a function.
var ErrEdited = errors.New("the function has been edited: only the sparse solver at function scope can analyse it")

// NumValues returns one more than the highest Value. Not every one below it is
// attached to a block.
func (f *Func) NumValues() int { return len(f.instrs) }

// Instr returns the instruction v.
func (f *Func) Instr(v Value) Instr { return Instr{f, v} }

// Vars returns the variables, indexed by VarID. Do not modify them.
func (f *Func) Vars() []Var { return f.vars }

// Spans returns the runs of statements in source order, a run before those
// nested in it. Do not modify them.
func (f *Func) Spans() []Span { return f.spans }

// Len returns one more than the highest BlockID, counting removed blocks.
func (f *Func) Len() int { return len(f.blocks) }

// Succs returns the successors of b, which are distinct. Do not modify them.
func (f *Func) Succs(b BlockID) []BlockID {
	blk := &f.blocks[b]
	return blk.succs[:blk.numSuccs]
}

// Preds returns the predecessors of b, in the order of its phis' operands.
// Do not modify them.
func (f *Func) Preds(b BlockID) []BlockID {
	blk := &f.blocks[b]
	return f.preds[blk.predAt : blk.predAt+blk.numPreds]
}

// Removed reports whether b has been removed. Such a block is empty.
func (f *Func) Removed(b BlockID) bool { return f.blocks[b].removed }

// First returns the first instruction of b, or NoValue.
func (f *Func) First(b BlockID) Value { return f.blocks[b].first }

// Last returns the last instruction of b, which is its terminator, or NoValue.
func (f *Func) Last(b BlockID) Value { return f.blocks[b].last }

// Blocks yields the blocks that have not been removed, by id.
func (f *Func) Blocks() iter.Seq[BlockID] {
	return func(yield func(BlockID) bool) {
		for b := range BlockID(len(f.blocks)) {
			if !f.blocks[b].removed && !yield(b) {
				return
			}
		}
	}
}

// Code yields the instructions of b in order. The loop may remove the current
// one, and does not see what it inserts right after that.
func (f *Func) Code(b BlockID) iter.Seq[Instr] {
	return func(yield func(Instr) bool) {
		for v := f.blocks[b].first; v != NoValue; {
			in := Instr{f, v}
			v = f.instrs[v].next
			if !yield(in) {
				return
			}
		}
	}
}

// Phis yields the phis of b.
func (f *Func) Phis(b BlockID) iter.Seq[Instr] {
	return func(yield func(Instr) bool) {
		for in := range f.Code(b) {
			if in.Op() != OpPhi || !yield(in) {
				return
			}
		}
	}
}

// Instrs yields every attached instruction, by Value.
func (f *Func) Instrs() iter.Seq[Instr] {
	return func(yield func(Instr) bool) {
		for v := range Value(len(f.instrs)) {
			if f.instrs[v].block != NoBlock && !yield(Instr{f, v}) {
				return
			}
		}
	}
}
