package sparse_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// chain is the numbers up to top. Transfer climbs, Refine caps, and a branch
// opens one way and then the other as its condition rises.
type chain struct{ top int }

func (chain) Bottom() int                     { return 0 }
func (c chain) Top() int                      { return c.top }
func (chain) Join(a, b int) int               { return max(a, b) }
func (chain) Equal(a, b int) bool             { return a == b }
func (chain) Decide(cond int) (bool, bool)    { return cond >= 2, cond >= 5 }
func (chain) Refine(_ ir.Instr, x, y int) int { return min(x, y+4) }

func (c chain) Transfer(_ ir.Instr, args []int) int {
	return min(slices.Max(append([]int{0}, args...)), c.top-1) + 1
}

type wideningChain struct{ chain }

func (c wideningChain) Widen(_, _ int) int { return c.top }

func (c wideningChain) Narrow(prev, next int) int {
	if prev == c.top {
		return next
	}
	return prev
}

// branches is a graph with conditional edges and instructions for nodes to stand for.
func branches(t require.TestingT) *defuse.Graph {
	pkg, err := source.Build("package main\nfunc f(a, b bool) { for a { if b { println() } }; if b { println() } }")
	require.NoError(t, err)
	return defuse.FromSSA(pkg.Funcs[slices.IndexFunc(pkg.Funcs, func(fn *ir.Func) bool { return fn.Name() == "main.f" })])
}

// drawGraph rewires a function's graph at random, with no regard for order or dominance.
func drawGraph(t *rapid.T) *defuse.Graph {
	g := branches(t)
	below := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "index") }
	block := func() defuse.BlockID { return defuse.BlockID(below(len(g.Blocks))) }
	for range below(4) {
		g.AddBlock()
	}
	for range below(6) {
		g.AddEdge(block(), block())
	}
	for range below(10) {
		g.AddNodeAfter(g.AddNode(block(), 0), 0)
	}
	var values []defuse.NodeID
	for n, node := range g.Nodes {
		if node.Rule != flow.RuleNone && node.Rule != flow.RuleBranch {
			values = append(values, defuse.NodeID(n))
		}
	}
	value := func() defuse.NodeID { return values[below(len(values))] }
	for _, n := range values[2:] {
		switch below(12) {
		case 0, 1:
			g.Define(n, flow.RuleTransfer)
		case 2, 3, 4:
			g.Define(n, flow.RuleTransfer, value())
		case 5:
			g.Define(n, flow.RuleTransfer, value(), value())
		case 6:
			g.Define(n, flow.RuleRefine, value(), value())
		case 7:
			g.Define(n, flow.RuleTop)
		default:
			g.Define(n, flow.RuleJoin, value(), value())
			for range below(3) {
				g.AddGatedOperand(n, value(), defuse.EdgeID(below(len(g.Edges))))
			}
		}
	}
	return g
}

// step is the definition of the equations: what each fact, block and edge must
// be, given all the others.
func step(g *defuse.Graph, c chain, old sparse.Solution[int]) sparse.Solution[int] {
	next := empty(g)
	for _, root := range g.Roots {
		next.Executable[root] = true
	}
	for b, block := range g.Blocks {
		if !old.Executable[b] {
			continue
		}
		allowed := map[defuse.When]bool{defuse.Always: true}
		for n := block.FirstNode; n != defuse.None; n = g.Nodes[n].Next {
			var args []int
			for use := range g.Operands(n) {
				if use.Gate == defuse.None || old.Taken[use.Gate] {
					args = append(args, old.Facts[use.Def])
				}
			}
			switch rule := g.Nodes[n].Rule; {
			case rule == flow.RuleJoin:
				next.Facts[n] = slices.Max(append(args, 0))
			case slices.Contains(args, 0):
			case rule == flow.RuleTop:
				next.Facts[n] = c.top
			case rule == flow.RuleTransfer:
				next.Facts[n] = c.Transfer(g.Instr(n), args)
			case rule == flow.RuleRefine:
				next.Facts[n] = c.Refine(g.Instr(n), args[0], args[1])
			case rule == flow.RuleBranch:
				allowed[defuse.IfTrue], allowed[defuse.IfFalse] = c.Decide(args[0])
			}
		}
		for e := block.FirstEdge; e != defuse.None; e = g.Edges[e].Next {
			if allowed[g.Edges[e].When] {
				next.Taken[e], next.Executable[g.Edges[e].To] = true, true
			}
		}
	}
	return next
}

func empty(g *defuse.Graph) sparse.Solution[int] {
	return sparse.Solution[int]{Facts: make([]int, len(g.Nodes)), Executable: make([]bool, len(g.Blocks)), Taken: make([]bool, len(g.Edges))}
}

func TestFindsTheLeastFixpointOfAnyGraph(t *testing.T) {
	c := chain{12}
	solver := sparse.New(c, flow.Options{})
	seeded.Check(t, 3000, func(t *rapid.T) {
		g := drawGraph(t)
		want := empty(g)
		for next := step(g, c, want); !assert.ObjectsAreEqual(want, next); next = step(g, c, want) {
			want = next
		}
		got, err := solver.SolveGraph(t.Context(), g)
		require.NoError(t, err)
		require.Equal(t, want, sparse.Solution[int]{Facts: got.Facts, Executable: got.Executable, Taken: got.Taken})
	})
}

func TestWideningEndsAtAPostFixpointOfAnyGraph(t *testing.T) {
	c := chain{math.MaxInt32 / 2}
	solver := sparse.New(wideningChain{c}, flow.Options{})
	seeded.Check(t, 3000, func(t *rapid.T) {
		g := drawGraph(t)
		got, err := solver.SolveGraph(t.Context(), g)
		require.NoError(t, err)
		next := step(g, c, got)
		for n := range g.Nodes {
			require.LessOrEqual(t, next.Facts[n], got.Facts[n], "node %d", n)
		}
		for b := range g.Blocks {
			require.True(t, got.Executable[b] || !next.Executable[b], "block %d", b)
		}
		for e := range g.Edges {
			require.True(t, got.Taken[e] || !next.Taken[e], "edge %d", e)
		}
	})
}

// A join comes first, and each of its operands then arrives with a higher fact.
func TestAWideJoinCostsItsWidthAndDoesNotDiverge(t *testing.T) {
	const width = 50_000
	g := branches(t)
	b := g.AddBlock()
	g.AddRoot(b)
	join := g.AddNode(b, 0)
	last := g.AddNodeAfter(join, 0)
	g.Define(last, flow.RuleTransfer)
	for range width {
		n := g.AddNodeAfter(last, 0)
		g.Define(n, flow.RuleTransfer, last)
		g.AddOperand(join, n)
		last = n
	}
	got, err := sparse.New(wideningChain{chain{math.MaxInt32 / 2}}, flow.Options{}).SolveGraph(t.Context(), g)
	require.NoError(t, err)
	assert.Equal(t, width+1, got.Facts[join])
	assert.Less(t, got.Work.Joins, 3*width)
}

func TestEachInstanceHasItsOwnFacts(t *testing.T) {
	g := branches(t)
	fn := g.Instances[0].Func
	called, uncalled := g.AddFunc(fn), g.AddFunc(fn)
	call := g.AddEdge(g.Roots[0], called.Block(ir.Entry))
	argument := g.AddNode(g.Roots[0], defuse.None)
	g.Define(argument, flow.RuleTop)
	g.Define(called.Node(0), flow.RuleJoin)
	g.AddGatedOperand(called.Node(0), argument, call)

	got, err := sparse.New(chain{12}, flow.Options{}).SolveGraph(t.Context(), g)
	require.NoError(t, err)
	assert.Equal(t, 1, got.Result(g.Instances[0]).Fact(0))
	assert.Equal(t, 12, got.Result(called).Fact(0))
	assert.NotContains(t, got.Result(uncalled).Executable, true)
}
