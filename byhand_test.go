package sparseflow_test

import (
	"go/token"
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/ssa"
)

// byHand builds "x := 20; y := x + x; return y", with no position, source or initializer.
func byHand() *ir.Func {
	pkg := ir.NewPackage(types.NewPackage("p", "p"), token.NewFileSet(), types.SizesFor("gc", "amd64"))
	sig := types.NewSignatureType(nil, nil, nil, nil, types.NewTuple(types.NewParam(token.NoPos, nil, "", types.Typ[types.Int])), false)
	fn := pkg.NewFunc(ir.Declared, types.NewFunc(token.NoPos, pkg.Types, "f", sig), sig, nil)
	b := ir.NewBuilder(fn)
	x, y := b.NewVar(ir.Var{Name: "x", Type: ir.IntType}), b.NewVar(ir.Var{Name: "y", Type: ir.IntType})
	b.Declare(x, b.Const(ir.IntType, ir.Int(ir.KindInt64, 20)))
	read := b.Get(x, true)
	b.Declare(y, b.Emit(ir.OpAdd, ir.IntType, read, read))
	b.Emit(ir.OpReturn, ir.NoType, b.Get(y, true))
	return fn
}

func TestAFunctionBuiltByHandGivesItsFacts(t *testing.T) {
	for _, scope := range []sparseflow.Scope{sparseflow.ProgramScope, sparseflow.FuncScope} {
		for _, solver := range sparseflow.Solvers() {
			fn, opts := byHand(), sparseflow.Options{Scope: scope, Solver: solver}
			_, err := sparseflow.Analyze(t.Context(), &sparseflow.Program{Packages: []*ir.Package{fn.Pkg}}, constprop.Analysis{}, opts)
			if solver == sparseflow.Sparse || scope == sparseflow.ProgramScope { // the baselines can do without
				require.ErrorContains(t, err, "ssa.Convert")
			}

			require.NoError(t, ssa.Convert(fn))
			result, err := sparseflow.Analyze(t.Context(), &sparseflow.Program{Packages: []*ir.Package{fn.Pkg}}, constprop.Analysis{}, opts)
			require.NoError(t, err)
			var facts []string
			for _, fact := range result.Facts {
				facts = append(facts, fact.Name+" = "+fact.Text)
			}
			assert.Equal(t, []string{"x = 20", "y = 40"}, facts, "%+v", opts)
			assert.Equal(t, [2]int{1, 2}, [2]int{result.Funcs, result.Reads})
		}
	}
}
