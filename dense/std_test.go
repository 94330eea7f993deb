package dense_test

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/load"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

var std = sync.OnceValues(func() ([]*ir.Package, error) {
	return load.Load(context.Background(), load.Config{}, "std")
})

func stdFuncs(t testing.TB) (funcs []*ir.Func) {
	pkgs, err := std()
	require.NoError(t, err)
	for _, pkg := range pkgs {
		funcs = append(funcs, pkg.Funcs...)
	}
	return funcs
}

func solve[T any](t testing.TB, s flow.Solver[T], fn *ir.Func) flow.Result[T] {
	result, err := s.Solve(context.Background(), fn)
	require.NoError(t, err)
	return result
}

func TestSolversAgreeOnStd(t *testing.T) {
	seeded.Long(t)
	a := constprop.Analysis{}
	for _, opts := range []flow.Options{{}, {AllEdges: true}} {
		bySSA, byReaching, byState := sparse.New(a, opts), sparse.NewReaching(a, opts), dense.New(a, opts)
		known, weaker := 0, 0
		for _, fn := range stdFuncs(t) {
			want, reaching := solve(t, bySSA, fn), solve(t, byReaching, fn)
			require.Empty(t, flow.Differences(want, solve(t, byState, fn)))
			require.Empty(t, flow.LessPrecise(want, reaching))
			weaker += len(flow.Differences(want, reaching))
			for range want.Known() {
				known++
			}
		}
		t.Logf("%+v: %d constant reads; reaching definitions are weaker in %d places", opts, known, weaker)
		require.Greater(t, known, 500)
		require.Equal(t, opts.AllEdges, weaker == 0)
	}
}

func BenchmarkStd(b *testing.B) {
	funcs, a, opts := stdFuncs(b), constprop.Analysis{}, flow.Options{}
	run := func(name string, s flow.Solver[constprop.Fact]) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var work flow.Work
			for b.Loop() {
				work = flow.Work{}
				for _, fn := range funcs {
					result, err := s.Solve(b.Context(), fn)
					if err != nil {
						b.Fatal(err)
					}
					work.Add(result.Work)
				}
			}
			b.Logf("%+v", work)
		})
	}
	run("sparse", sparse.New(a, opts))
	run("defuse", sparse.NewReaching(a, opts))
	run("dense", dense.New(a, opts))
}
