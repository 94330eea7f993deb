// Package demand builds a def-use graph whose edges run backwards: the operands
// of a node are the uses of its value. It names no lattice, and the worklist of
// package sparse solves it as it does any other.
//
//	func low(n int) uint8 { return uint8(n) }
//	func main()           { x := read(); p := &x; println(low(*p)) }
//
// Each line is a node, and what it takes its fact from:
//
//	low(*p)           everything: println is unseen
//	uint8(n)          the result of low, which joins its calls
//	n                 Transfer of the conversion
//	*p                the parameter n
//	x, once stored    each load that the store reaches: *p
//	read()            x, once stored
//
// Only executable instructions have edges.
package demand

import (
	"github.com/sparseflow/sparseflow/backward/internal/borrow"
	"github.com/sparseflow/sparseflow/backward/internal/code"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

type node = defuse.NodeID

// Graph has one block. Besides joins, its nodes have these rules:
//
//	RuleTop                       everything is needed
//	RuleHook                      Transfer, for the operand that its Crossing names
//	RuleTransfer, one operand     everything, if anything is needed of that
//	RuleTransfer, no operand      the seed of its instruction
type Graph struct {
	defuse.Graph

	prog     *code.Program
	block    defuse.BlockID
	top      node
	modelled bool
	funcs    map[*ir.Func]function
	written  map[ir.Instr]node // of a store or an allocation that is followed: what is needed of the variable after it
}

type function struct {
	*code.Func
	values  defuse.Instance
	results []node
}

// A Seed says how much an analysis needs of a value, whatever uses it.
type Seed uint8

// The seeds.
const (
	Nothing Seed = iota
	Something
	Everything
)

// New returns the graph of a program. If dense is set, it follows variables along
// control flow, with a node at every point, and ignores SSA form. If modelled is
// set, a hook says what a call of an unseen function needs.
func New(prog *code.Program, seed func(ir.Instr) Seed, modelled, dense bool) *Graph {
	g := &Graph{prog: prog, modelled: modelled, funcs: make(map[*ir.Func]function, len(prog.Funcs)), written: map[ir.Instr]node{}}
	size := 0
	for _, f := range prog.Funcs {
		size += f.NumValues()
	}
	g.Nodes, g.Uses = make([]defuse.Node, 0, size+size/4), make([]defuse.Use, 0, size)
	g.block = g.AddBlock()
	g.AddRoot(g.block)
	for _, f := range prog.Funcs {
		g.declare(f, seed)
	}
	g.top = g.join()
	g.Define(g.top, flow.RuleTop)

	var paths paths = chains{g}
	if dense {
		paths = points{g}
	}
	linkMemory(g, borrow.Find(prog), paths)
	for _, f := range prog.Funcs {
		g.linkValues(g.funcs[f.Func], dense)
		if dense {
			points{g}.linkVariables(g.funcs[f.Func])
		}
	}
	return g
}

func (g *Graph) declare(f *code.Func, seed func(ir.Instr) Seed) {
	fn := function{Func: f, values: g.AddValues(f.Func, g.block)}
	for range f.Sig.Results().Len() {
		result := g.join()
		if f.Open {
			g.Define(result, flow.RuleTop)
		}
		fn.results = append(fn.results, result)
	}
	g.funcs[f.Func] = fn
	for in := range f.Executable() {
		switch n := fn.values.Node(in.Value()); seed(in) {
		case Everything:
			g.Define(n, flow.RuleTop)
		case Something:
			source := g.AddNodeAfter(n, n)
			g.Define(source, flow.RuleTransfer)
			g.link(n, source)
		}
	}
}

// Node returns the node of an instruction's value, or None if its function is unseen.
func (g *Graph) Node(in ir.Instr) defuse.NodeID {
	f, seen := g.funcs[in.Func()]
	if !seen {
		return defuse.None
	}
	return f.values.Node(in.Value())
}

func (g *Graph) join() node { return g.AddNode(g.block, defuse.None) }

// link says that all that is needed of from is needed of n.
func (g *Graph) link(n, from node) {
	if from != defuse.None && g.Nodes[n].Rule != flow.RuleTop {
		g.AddOperand(n, from)
	}
}

// all returns a node that needs everything if from needs anything.
func (g *Graph) all(from node) node {
	n := g.AddNodeAfter(from, g.Instances[0].FirstNode) // the rule wants some instruction
	g.Define(n, flow.RuleTransfer, from)
	return n
}

func (g *Graph) linkValues(f function, dense bool) {
	for in := range f.Executable() {
		g.linkResult(f, in)
		if op := in.Op(); dense && (op == ir.OpGet || op == ir.OpPhi || op == ir.OpAssume) {
			continue
		}
		for i, arg := range in.Args() {
			def := f.values.Node(arg)
			if g.Nodes[def].Rule == flow.RuleTop {
				continue
			}
			switch from, transferred := g.operand(f, in, i); {
			case from == g.top && !transferred:
				g.Define(def, flow.RuleTop)
			case transferred:
				transfer := g.AddNodeAfter(from, from)
				g.DefineHook(transfer, flow.Crossing{At: in, Index: i}, from)
				g.link(def, transfer)
			default:
				g.link(def, from)
			}
		}
	}
}

// linkResult passes what is needed of the result of a call to the callee.
func (g *Graph) linkResult(f function, in ir.Instr) {
	call, index := in, 0
	if in.Op() == ir.OpExtract {
		call, index = f.Source(in.Args()[0]), in.Index()
	}
	if callee := g.prog.Callee(f.Func, call); callee != nil && in.Kind() != ir.KindVoid && in.Kind() != ir.KindTuple {
		g.link(g.funcs[callee.Func].results[index], f.values.Node(in.Value()))
	}
}

// Operand returns the node that says what an instruction needs of operand i, or
// None for nothing. If transferred is set, that fact goes through Transfer first.
// The function of the instruction must have been seen.
func (g *Graph) Operand(in ir.Instr, i int) (from defuse.NodeID, transferred bool) {
	if f := g.funcs[in.Func()]; f.Runs(in.Block()) {
		return g.operand(f, in, i)
	}
	return defuse.None, false
}

func (g *Graph) operand(f function, in ir.Instr, i int) (from node, transferred bool) {
	self := f.values.Node(in.Value())
	switch op := in.Op(); {
	case op == ir.OpAssume && i == 1, op == ir.OpPhi && !f.Takes(f.Preds(in.Block())[i], in.Block()):
		return defuse.None, false
	case in.Op().IsCopy(), op == ir.OpPhi:
		return self, false
	case op == ir.OpReturn:
		return f.results[i], false
	case op == ir.OpAlloc, op == ir.OpStore && i == 1:
		if after, followed := g.written[in]; followed {
			return after, false
		}
	case isInert(in, i):
		return self, true
	}
	if callee, param, known := g.prog.Param(f.Func, in, i); known {
		return g.funcs[callee.Func].values.Node(param), false
	}
	return g.top, g.modelled && in.Op() == ir.OpCall
}

// isInert reports whether operand i bears only on the result of an instruction:
// not on control flow, on memory, or on whether it panics.
func isInert(in ir.Instr, i int) bool {
	switch kind := in.Arg(i).Kind(); in.Op() {
	case ir.OpDiv, ir.OpRem:
		return i == 0 || kind.IsFloat()
	case ir.OpShl, ir.OpShr:
		return i == 0 || kind.IsInteger() && !kind.IsSigned()
	case ir.OpEq, ir.OpNe: // a dynamic type may not be comparable
		return kind != ir.KindInterface && kind != ir.KindGeneric && !kind.IsAggregate()
	case ir.OpConvert: // a slice may be too short for an array
		return kind != ir.KindSlice && kind != ir.KindGeneric && kind != ir.KindPointer
	case ir.OpNeg, ir.OpCom, ir.OpNot, ir.OpLen, ir.OpCap, ir.OpBox, ir.OpComposite, ir.OpField, ir.OpExtract, ir.OpOK:
		return true
	}
	return in.Op().IsBinary()
}
