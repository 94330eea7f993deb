package defuse

import (
	"slices"
	"unsafe"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

// Reaching finds def-use edges without SSA form, by the classic bit-vector
// analysis of reaching definitions: each read is linked to every definition
// that some path brings to it. It is a baseline. Its sets take blocks times
// definitions, and the edges can be definitions times reads, where phis would
// have made that a sum.
//
// The zero value is ready to use, and reuses its memory.
type Reaching struct {
	Options flow.Options // for its MaxBytes

	fn  *ir.Func
	dfs graph.DFS[ir.BlockID]

	// Definitions are numbered by variable, so that what one kills is a range of bits.
	defs     []ir.Value
	firstDef []uint // by variable, with one more at the end
	gens     []gen
	firstGen []int32 // by block, with one more at the end

	words   int      // in a set
	in      []uint64 // a set for each block, and one to work in
	dirty   []bool   // by block
	nextDef []uint   // by variable
	latest  []local  // by variable
}

// A gen is the last definition of a variable in a block.
type gen struct {
	variable ir.VarID
	def      uint
}

// A local is the latest definition of a variable, during a walk of one block.
type local struct {
	blockPlusOne ir.BlockID
	index        int32 // in gens, or the definition's Value
}

// Link makes g the graph of fn, numbered as by [FromSSA]. The function need not
// be in SSA form, and if it is, its phis and the operands of its reads are ignored.
func (r *Reaching) Link(g *Graph, fn *ir.Func) error {
	if err := fn.RequireUnedited(); err != nil {
		return err
	}
	g.Reset()
	g.enter(g.addFunc(fn, false))
	if !fn.HasBody() {
		return nil
	}
	r.fn = fn
	r.number()
	r.words = (len(r.defs) + 63) / 64
	if err := rules.CheckSize(r.Options, fn, "the sets of reaching definitions", 8*int64(r.words)*int64(fn.Len())); err != nil {
		return err
	}
	r.propagate()
	return r.linkReads(g)
}

// defines returns the top-level variable that in defines, phis aside, or NoVar.
func (r *Reaching) defines(in ir.Instr) ir.VarID {
	if v := in.Defines(); v != ir.NoVar && in.Op() != ir.OpPhi && !r.fn.Vars()[v].AddrTaken {
		return v
	}
	return ir.NoVar
}

// number numbers the definitions that last to the end of their blocks. No other can leave one.
func (r *Reaching) number() {
	fn, vars := r.fn, len(r.fn.Vars())
	r.firstDef, r.latest = reuse.Zeroed(r.firstDef, vars+1), reuse.Zeroed(r.latest, vars)
	r.gens, r.firstGen = r.gens[:0], append(r.firstGen[:0], 0)
	for b := range ir.BlockID(fn.Len()) {
		for in := range fn.Code(b) {
			v := r.defines(in)
			if v == ir.NoVar {
				continue
			}
			if r.latest[v].blockPlusOne != b+1 {
				r.latest[v] = local{b + 1, int32(len(r.gens))}
				r.gens = append(r.gens, gen{variable: v})
				r.firstDef[v+1]++
			}
			r.gens[r.latest[v].index].def = uint(in.Value()) // until it has a number
		}
		r.firstGen = append(r.firstGen, int32(len(r.gens)))
	}
	for v := range vars {
		r.firstDef[v+1] += r.firstDef[v]
	}
	r.defs, r.nextDef = reuse.Zeroed(r.defs, len(r.gens)), append(r.nextDef[:0], r.firstDef...)
	for i, gen := range r.gens {
		number := r.nextDef[gen.variable]
		r.nextDef[gen.variable]++
		r.defs[number], r.gens[i].def = ir.Value(gen.def), number
	}
}

// set returns the words of the definitions that reach the start of b.
func (r *Reaching) set(b ir.BlockID) []uint64 { return r.in[int(b)*r.words:][:r.words] }

// propagate sweeps in reverse postorder until no set grows.
func (r *Reaching) propagate() {
	fn := r.fn
	r.dfs.Compute(fn, ir.Entry)
	r.in, r.dirty = reuse.Zeroed(r.in, (fn.Len()+1)*r.words), reuse.Filled(r.dirty, fn.Len(), true)
	out := bitset.From(r.set(ir.BlockID(fn.Len())))
	for pending := len(r.dfs.Postorder()); pending > 0; {
		for _, b := range slices.Backward(r.dfs.Postorder()) {
			if !r.dirty[b] {
				continue
			}
			r.dirty[b] = false
			pending--
			copy(out.Words(), r.set(b))
			for _, gen := range r.gens[r.firstGen[b]:r.firstGen[b+1]] {
				lo, hi := r.firstDef[gen.variable], r.firstDef[gen.variable+1]
				out.SetRange(lo, hi).FlipRange(lo, hi).Set(gen.def)
			}
			for _, succ := range fn.Succs(b) {
				in := bitset.From(r.set(succ))
				if !r.dirty[succ] && !in.IsSuperSet(out) {
					r.dirty[succ] = true
					pending++
				}
				in.InPlaceUnion(out)
			}
		}
	}
}

func (r *Reaching) linkReads(g *Graph) error {
	fn := r.fn
	if err := rules.CheckSize(r.Options, fn, "the def-use edges", r.countEdges()*int64(unsafe.Sizeof(Use{}))); err != nil {
		return err
	}
	r.eachRead(func(read ir.Instr, localDef ir.Value) {
		n, v := NodeID(read.Value()), read.Var()
		switch {
		case fn.Vars()[v].AddrTaken: // SSA form has made these loads
			g.Define(n, flow.RuleTop)
		case localDef != ir.NoValue:
			g.AddOperand(n, NodeID(localDef))
		default:
			lo, hi := r.firstDef[v], r.firstDef[v+1]
			in := bitset.From(r.set(read.Block())[:(hi+63)/64])
			for def, ok := in.NextSet(lo); ok && def < hi; def, ok = in.NextSet(def + 1) {
				g.AddOperand(n, NodeID(r.defs[def]))
			}
		}
	})
	return nil
}

// countEdges counts the edges between blocks, or returns zero if there cannot
// be enough of them to matter.
func (r *Reaching) countEdges() (edges int64) {
	most := int64(len(r.defs)) * int64(r.fn.NumValues())
	if rules.CheckSize(r.Options, r.fn, "", most*int64(unsafe.Sizeof(Use{}))) == nil {
		return 0
	}
	r.eachRead(func(read ir.Instr, localDef ir.Value) {
		if v := read.Var(); localDef == ir.NoValue {
			edges += int64(bitset.From(r.set(read.Block())).OnesBetween(r.firstDef[v], r.firstDef[v+1]))
		}
	})
	return edges
}

// eachRead visits each OpGet, with the definition earlier in its block or NoValue.
func (r *Reaching) eachRead(visit func(read ir.Instr, localDef ir.Value)) {
	clear(r.latest)
	for _, b := range r.dfs.Preorder() {
		for in := range r.fn.Code(b) {
			switch v := r.defines(in); {
			case v != ir.NoVar:
				r.latest[v] = local{b + 1, int32(in.Value())}
			case in.Op() != ir.OpGet:
			case r.latest[in.Var()].blockPlusOne == b+1:
				visit(in, ir.Value(r.latest[in.Var()].index))
			default:
				visit(in, ir.NoValue)
			}
		}
	}
}
