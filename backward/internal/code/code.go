// Package code says which instructions of a program may run, which function a
// call is sure to run, and which functions have callers that cannot be seen.
package code

import (
	"go/types"
	"iter"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/ir"
)

// A Program is some functions in SSA form. All other code is unseen.
type Program struct {
	Funcs []*Func

	byFunc   map[*ir.Func]*Func
	declared map[types.Object]*Func
}

// A Func is a function, with what is known of its control flow.
type Func struct {
	*ir.Func
	// Open says that it may be run by a call for which [Program.Callee] does not name it.
	Open bool
	// Defers says that it has deferred calls, and so may return after a panic.
	Defers bool
	// Params holds its OpParam instructions, by index.
	Params []ir.Value

	exits   []exits    // by block; nil if all may be taken
	sources []ir.Value // by value
	tree    *dominance.Tree
}

type exits struct {
	runs  bool
	taken [2]bool
}

// NewFunc returns fn with every block executable.
func NewFunc(fn *ir.Func) *Func {
	f := &Func{Func: fn, sources: slices.Repeat([]ir.Value{ir.NoValue}, fn.NumValues())}
	var copies []ir.Value
	for in := range fn.Instrs() {
		switch in.Op() {
		case ir.OpCatch:
			f.Defers = true
		case ir.OpParam:
			for len(f.Params) <= in.Index() {
				f.Params = append(f.Params, ir.NoValue)
			}
			f.Params[in.Index()] = in.Value()
		}
		for copies = copies[:0]; f.sources[in.Value()] == ir.NoValue && in.Op().IsCopy(); in = in.Arg(0) {
			copies = append(copies, in.Value())
		}
		if f.sources[in.Value()] == ir.NoValue {
			f.sources[in.Value()] = in.Value()
		}
		for _, v := range copies {
			f.sources[v] = f.sources[in.Value()]
		}
	}
	return f
}

// Source returns the instruction that computes what v is a copy of.
func (f *Func) Source(v ir.Value) ir.Instr { return f.Instr(f.sources[v]) }

// Prune keeps only the executable blocks, and the ways that each branch may go.
func (f *Func) Prune(executable []bool, decide func(cond ir.Value) (mayBeTrue, mayBeFalse bool)) {
	f.exits = make([]exits, f.Len())
	for b := range f.Blocks() {
		if e := &f.exits[b]; executable[b] {
			*e = exits{true, [2]bool{true, true}}
			if last := f.Instr(f.Last(b)); last.Op() == ir.OpIf {
				e.taken[0], e.taken[1] = decide(last.Args()[0])
			}
		}
	}
}

// Runs reports whether a block is executable.
func (f *Func) Runs(b ir.BlockID) bool { return b != ir.NoBlock && (f.exits == nil || f.exits[b].runs) }

// Takes reports whether the edge between two blocks is executable.
func (f *Func) Takes(from, to ir.BlockID) bool {
	return f.exits == nil || f.exits[to].runs && f.exits[from].taken[slices.Index(f.Succs(from), to)]
}

// Executable yields the instructions that may run.
func (f *Func) Executable() iter.Seq[ir.Instr] {
	return func(yield func(ir.Instr) bool) {
		for in := range f.Instrs() {
			if f.Runs(in.Block()) && !yield(in) {
				return
			}
		}
	}
}

// Dominance returns the dominator tree, which is computed once.
func (f *Func) Dominance() *dominance.Tree {
	if f.tree == nil {
		f.tree = dominance.New(f.Func)
	}
	return f.tree
}

// New links the functions, and finds those that are open.
func New(funcs []*Func) *Program {
	p := &Program{Funcs: funcs, byFunc: make(map[*ir.Func]*Func, len(funcs)), declared: map[types.Object]*Func{}}
	for _, f := range funcs {
		p.byFunc[f.Func] = f
		if f.Role == ir.Declared && !isPlaceholder(f) {
			p.declared[f.Object] = f
		}
	}
	whole := map[*ir.Package]bool{}
	for _, f := range funcs {
		if _, known := whole[f.Pkg]; !known {
			whole[f.Pkg] = p.seesAllOf(f.Pkg)
		}
		f.Open = f.Open || !whole[f.Pkg] || isVisible(f)
		for in := range f.Executable() {
			p.openOperands(f, in)
		}
	}
	return p
}

// isPlaceholder reports whether a body may stand in for a compiler intrinsic.
func isPlaceholder(f *Func) bool { return f.Instr(f.Last(ir.Entry)).Op() == ir.OpPanic }

func (p *Program) seesAllOf(pkg *ir.Package) bool {
	isLost := func(fn *ir.Func) bool { return fn.Discarded() || fn.HasBody() && p.byFunc[fn] == nil }
	return !pkg.Source.Foreign && !pkg.Source.Incomplete && !slices.ContainsFunc(pkg.Funcs, isLost)
}

// isVisible reports whether other packages, tests or interfaces can name f.
func isVisible(f *Func) bool {
	if f.Role != ir.Declared {
		return f.Role == ir.Wrapper
	}
	src := &f.Pkg.Source
	tested := src.UnseenTests && (src.TestNames == nil || src.TestNames[f.Object.Name()])
	return f.Object.Exported() || f.Sig.Recv() != nil || f.IsLinked() || tested || isPlaceholder(f)
}

// openOperands opens the functions that an instruction uses other than by calling them.
func (p *Program) openOperands(f *Func, in ir.Instr) {
	if in.Op().IsCopy() {
		return
	}
	for i, arg := range in.Args() {
		if named := p.Value(f.Source(arg)); named != nil && (in.Op() != ir.OpCallValue || i > 0) {
			named.Open = true
		}
	}
}

// Of returns nil for a function that is unseen.
func (p *Program) Of(fn *ir.Func) *Func { return p.byFunc[fn] }

// Value returns the function that is the value of an instruction, or nil.
func (p *Program) Value(in ir.Instr) *Func {
	switch in.Op() {
	case ir.OpClosure:
		return p.byFunc[in.Closure()]
	case ir.OpFunc:
		if object := in.Object().(*types.Func); object.Signature().Recv() == nil {
			return p.declared[object.Origin()]
		}
	}
	return nil
}

// Callee returns the function that an instruction of f is sure to call, or nil.
func (p *Program) Callee(f *Func, call ir.Instr) *Func {
	switch call.Op() {
	case ir.OpCall:
		return p.declared[call.Object().(*types.Func).Origin()]
	case ir.OpCallValue:
		return p.Value(f.Source(call.Args()[0]))
	}
	return nil
}

// Param returns the parameter that gets operand i of a call, if the callee is known.
func (p *Program) Param(f *Func, call ir.Instr, i int) (callee *Func, param ir.Value, known bool) {
	if call.Op() == ir.OpCallValue {
		i--
	}
	callee = p.Callee(f, call)
	if callee == nil || i < 0 || i >= len(callee.Params) || callee.Params[i] == ir.NoValue {
		return nil, ir.NoValue, false
	}
	return callee, callee.Params[i], true
}
