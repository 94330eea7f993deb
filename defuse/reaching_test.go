package defuse_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

// origins returns the definitions behind a read, looking through phis.
func origins(g *defuse.Graph, read defuse.NodeID) []defuse.NodeID {
	seen := map[defuse.NodeID]bool{}
	for stack := []defuse.NodeID{read}; len(stack) > 0; stack = stack[1:] {
		for use := range g.Operands(stack[0]) {
			if !seen[use.Def] && g.Instr(use.Def).Op() == ir.OpPhi {
				stack = append(stack, use.Def)
			}
			seen[use.Def] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(seen)), func(n defuse.NodeID) bool { return g.Instr(n).Op() == ir.OpPhi })
}

func TestReachingDefinitionsAreThoseBehindThePhis(t *testing.T) {
	var reaching defuse.Reaching
	var flat defuse.Graph
	seeded.Check(t, 300, func(t *rapid.T) {
		pkg, err := source.Build(gen.Programs(gen.Config{Size: 60}).Draw(t, "source"))
		require.NoError(t, err)
		for _, fn := range pkg.Funcs {
			require.NoError(t, reaching.Link(&flat, fn))
			withPhis := defuse.FromSSA(fn)
			for in := range fn.Instrs() {
				if n := defuse.NodeID(in.Value()); in.Op() == ir.OpGet {
					require.Equal(t, origins(withPhis, n), origins(&flat, n))
				}
			}
		}
	})
}

// fan has n definitions of a variable that each reach n reads.
func fan(t *testing.T, n int) *ir.Func {
	var cases strings.Builder
	for i := range n {
		fmt.Fprintf(&cases, "case %d: x = %d\n", i, i)
	}
	pkg, err := source.Build("package main\nfunc f(x, k int) {\nswitch k {\n" + cases.String() + "}\n" + strings.Repeat("println(x)\n", n) + "}")
	require.NoError(t, err)
	return pkg.Funcs[slices.IndexFunc(pkg.Funcs, func(fn *ir.Func) bool { return fn.Name() == "main.f" })]
}

func TestPhisMakeEdgesLinear(t *testing.T) {
	const n = 300
	fn := fan(t, n)
	var flat defuse.Graph
	require.NoError(t, new(defuse.Reaching).Link(&flat, fn))
	assert.Greater(t, flat.NumUses(), n*n)
	assert.Less(t, defuse.FromSSA(fn).NumUses(), 12*n)
}

func TestUsersMirrorOperandsThroughRedefinition(t *testing.T) {
	g := defuse.FromSSA(fan(t, 3))
	extra := g.AddNode(0, defuse.None)
	for n := defuse.NodeID(0); n < extra; n += 3 {
		g.Define(n, flow.RuleTransfer, extra, n+1)
	}
	var operands, users []defuse.Use
	for n := range defuse.NodeID(len(g.Nodes)) {
		operands, users = slices.AppendSeq(operands, g.Operands(n)), slices.AppendSeq(users, g.Users(n))
	}
	assert.ElementsMatch(t, operands, users)
	assert.Len(t, users, g.NumUses())
	assert.Equal(t, []defuse.NodeID{extra, 1}, []defuse.NodeID{operands[0].Def, operands[1].Def})
}
