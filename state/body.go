package state

import (
	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
	"github.com/sparseflow/sparseflow/state/internal/belief"
)

// body is a function as the walks see it.
type body struct {
	*access.Names
	halts guard.Halts
	rank  []int // by block: its place in Order
	// code has, by block, only the instructions that can matter to an object.
	code             [][]ir.Instr
	sites            map[ir.Value]*site
	packed           map[ir.Value]bool // the slices that lowering made of variadic arguments
	escaping         []ir.Instr        // the closures that are stored or passed on
	returnedClosures map[ir.Instr]bool
	movers           []*site        // that have moves
	known            *evidence.Func // once it is needed

	components graph.Components[ir.BlockID]
	lastUse    []int32 // by root: the last component that mentions it
	deferred   []bool  // by root: a deferred call mentions it
}

func newBody(names *access.Names, halts guard.Halts, siteOf func(ir.Instr) (site, bool)) *body {
	fn := names.Func
	b := &body{
		Names: names, halts: halts, rank: make([]int, fn.Len()), code: make([][]ir.Instr, fn.Len()),
		sites: map[ir.Value]*site{}, packed: map[ir.Value]bool{}, returnedClosures: map[ir.Instr]bool{},
		lastUse: make([]int32, fn.NumValues()), deferred: make([]bool, fn.NumValues()),
	}
	b.components.Compute(fn)
	for rank, block := range names.Order {
		b.rank[block] = rank
		for in := range fn.Code(block) {
			if s, isCall := siteOf(in); isCall {
				b.addSite(&s)
			}
			if in.Op() == ir.OpClosure && names.Escapes(in) {
				b.escaping = append(b.escaping, in)
			}
			if b.matters(in) {
				b.code[block] = append(b.code[block], in)
			}
			for i := range in.Args() {
				b.mention(in.Arg(i), in, maxNesting)
				if in.Op() == ir.OpReturn && in.Arg(i).Kind() == ir.KindFunc {
					b.returnedClosures[names.Origin(in.Arg(i))] = true
				}
			}
		}
	}
	return b
}

func (b *body) addSite(s *site) {
	in := s.Instr
	b.sites[in.Value()] = s
	if s.moves != nil && len(b.movers) < maxObjects {
		b.movers = append(b.movers, s)
	}
	if earlier, found := b.AskedBefore(in); found {
		b.mention(earlier, in, 0)
	}
	if n := len(in.Args()); n > 0 && len(s.Args) > 0 {
		if last := in.Arg(n - 1); last.Op() == ir.OpComposite && last.Kind() == ir.KindSlice && last != s.Args[len(s.Args)-1] {
			b.packed[last.Value()] = true
		}
	}
}

// matters leaves out what only names or tests a value, and phis, which act on edges.
func (b *body) matters(in ir.Instr) bool {
	switch op := in.Op(); {
	case op.IsTerminator(), op.IsBinary(), op == ir.OpPhi, op == ir.OpNot, op == ir.OpLen, op == ir.OpCap:
		return false
	}
	return b.IsRoot(in)
}

// maxNesting bounds how far a mention of a condition or a closure counts for its operands.
const maxNesting = 3

func (b *body) mention(value, by ir.Instr, nesting int) {
	p := b.Of(value)
	if p.Root != access.Local {
		return
	}
	b.lastUse[p.Index] = max(b.lastUse[p.Index], int32(b.components.Of(by.Block())))
	if by.Op().IsCall() && by.Mode() == ir.Defer {
		b.deferred[p.Index] = true
	}
	root := b.Instr(p)
	if op := root.Op(); nesting > 0 && (op.IsComparison() || op == ir.OpNot || op == ir.OpClosure) {
		for i := range root.Args() {
			b.mention(root.Arg(i), by, nesting-1)
		}
	}
}

// subject returns what a branch tests, with memory and questions in place of what they gave.
func (b *body) subject(branch ir.Instr) belief.Test {
	t := belief.Normal(b.Names, belief.Fact{Test: belief.Is(b.Of(branch.Arg(0)), access.True)}).Test
	if t.X.Root == access.Local {
		if earlier, found := b.AskedBefore(b.Instr(t.X)); found {
			t.X = access.Of(earlier)
		}
	}
	t.X, _ = b.Source(t.X)
	return t
}

// maxLookBack bounds the dominators that are searched for an earlier test.
const maxLookBack = 64

// expectsChange reports whether a branch repeats a test of which only one outcome
// leads to it, as double-checked locking does. Its author knows that the answer can change.
func (b *body) expectsChange(branch ir.Instr) bool {
	subject, block := b.subject(branch), branch.Block()
	for n := 0; n < maxLookBack && block != ir.Entry; n++ {
		if preds := b.Func.Preds(block); len(preds) == 1 {
			if earlier := b.Func.Instr(b.Func.Last(preds[0])); earlier.Op() == ir.OpIf && b.subject(earlier) == subject {
				return true
			}
		}
		block = b.Dominators.Idom(block)
	}
	return false
}

func (b *body) ways() *evidence.Func {
	if b.known == nil {
		b.known = evidence.Of(b.Func)
	}
	return b.known
}

// reliesOn reports whether the function has used a pointer in a way that needs it, on every way to an instruction.
func (b *body) reliesOn(pointer access.Place, at ir.Instr) bool {
	for in := range b.Func.Instrs() {
		isMethodCall := in.Op() == ir.OpInvoke || in.Op() == ir.OpCall && b.sites[in.Value()] != nil && b.sites[in.Value()].Callee.Signature().Recv() != nil
		if (isMethodCall || in.Op() == ir.OpFieldAddr) && in.Value() < at.Value() && b.Dominators.Reached(in.Block()) && b.Dominators.Dominates(in.Block(), at.Block()) {
			if source, _ := b.Source(b.Of(in.Arg(0))); source == pointer {
				return true
			}
		}
	}
	return false
}

// inScope reports whether a place has a value on entry to a block, before its phis.
func (b *body) inScope(p access.Place, block ir.BlockID) bool {
	if p.Root != access.Local {
		return true
	}
	home := b.Instr(p).Block()
	return home != block && b.Dominators.Dominates(home, block)
}

// isDeferred reports whether a deferred call may use a place after its scope has ended.
func (b *body) isDeferred(p access.Place) bool { return p.Root == access.Local && b.deferred[p.Index] }

// isDead reports whether no code from a block on mentions a place.
func (b *body) isDead(p access.Place, block ir.BlockID) bool {
	return p.Root == access.Local && !b.deferred[p.Index] && int(b.lastUse[p.Index]) < b.components.Of(block)
}
