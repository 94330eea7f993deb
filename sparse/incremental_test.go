package sparse_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// brittle panics on one constant. The properties of Incremental are tested in
// package rewrite, which makes the edits.
type brittle struct{ constprop.Analysis }

func (a brittle) Transfer(in ir.Instr, args []constprop.Fact) constprop.Fact {
	if in.Op() == ir.OpConst && in.Const().Int() == 13 {
		panic("unlucky")
	}
	return a.Analysis.Transfer(in, args)
}

func TestIncrementalRecoversFromErrors(t *testing.T) {
	pkg, err := source.Build("package main\nfunc main() { x := 1; for x < 0 { x++ }; println(x) }")
	require.NoError(t, err)
	fn := pkg.Funcs[0]
	current, raw := sparse.NewIncremental(brittle{}, fn, flow.Options{}), ir.NewBuilder(fn)
	start := func(n int64) (flow.Result[constprop.Fact], error) {
		require.NoError(t, raw.Update(fn.First(ir.Entry), ir.Draft{Op: ir.OpConst, Const: ir.Int(fn.Pkg.Kind(ir.IntType), n)}, nil))
		return current.Result(t.Context())
	}
	requireFresh := func(got flow.Result[constprop.Fact], err error) {
		require.NoError(t, err)
		want, err := sparse.Solve(t.Context(), brittle{}, fn)
		require.NoError(t, err)
		require.Equal(t, want.Facts, got.Facts)
		require.Equal(t, want.Executable, got.Executable)
	}

	requireFresh(start(-5))
	_, err = start(13)
	require.ErrorContains(t, err, "unlucky")
	requireFresh(start(2))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = current.Result(cancelled)
	require.ErrorIs(t, err, context.Canceled)

	current.Close()
	requireFresh(start(-1))
	requireFresh(start(3))
}
