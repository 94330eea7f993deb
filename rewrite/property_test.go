package rewrite_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
)

func drawProgram(t *rapid.T) *ir.Package {
	pkg, err := source.Build(gen.Programs(gen.Config{}).Draw(t, "program"))
	require.NoError(t, err)
	return pkg
}

// Passes keep the meaning. Meanwhile the oracles check what listens to them,
// and a widening analysis is held against the run.
func TestPassesKeepOutputAndPanics(t *testing.T) {
	var total rewrite.Counts
	seeded.Check(t, 250, func(t *rapid.T) {
		pkg := drawProgram(t)
		want, err := interp.Run(pkg, interp.Config{})
		if errors.Is(err, interp.ErrLimit) {
			t.Skip(err)
		}
		require.NoError(t, err)
		memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{})
		require.NoError(t, err)

		passes := rapid.SliceOfN(rapid.SampledFrom(rewrite.Passes()), 1, 6).Draw(t, "passes")
		ranges := map[*ir.Func]flow.Result[interval.Interval]{}
		for _, fn := range pkg.Funcs {
			w := watch(t, fn)
			w.Memory = memory
			fn.Listen(&total)
			widening := sparse.NewIncremental(interval.Analysis{}, fn, flow.Options{})
			for _, pass := range passes {
				_, err = widening.Result(t.Context())
				require.NoError(t, errors.Join(err, w.Run(t.Context(), pass)))
				w.check(t)
			}
			ranges[fn], err = widening.Result(t.Context())
			require.NoError(t, err)
		}

		got, err := interp.Run(pkg, interp.Config{Value: func(in ir.Instr, v interp.Value) {
			if r := ranges[in.Func()]; !(interval.Analysis{}).Contains(r.Fact(in.Value()), v.Constant) {
				t.Fatalf("%s is %s, outside %s", in, v, r.Text(in.Value()))
			}
		}})
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
	require.NotContains(t, total, 0, "every action must have happened")
}

// Edits are drawn blindly, so many are misuse: that must change nothing.
func TestEditsKeepEdgesAndResultsCurrent(t *testing.T) {
	seeded.Long(t)
	made, refused := map[string]int{}, 0
	seeded.Check(t, 80, func(t *rapid.T) {
		pkg := drawProgram(t)
		fn := slices.MaxFunc(pkg.Funcs, func(f, g *ir.Func) int { return f.NumValues() - g.NumValues() })
		e := newEditor(t, watch(t, fn))
		widening := sparse.NewIncremental(interval.Analysis{}, fn, flow.Options{})
		for range 40 {
			edit := edits[e.IntN(len(edits))]
			before, heard := fn.String(), e.counts
			if err := edit.apply(e); err != nil {
				require.Equal(t, before, fn.String(), "%s: %v", edit.name, err)
				require.Equal(t, heard, e.counts)
				refused++
				continue
			}
			made[edit.name]++
			if e.IntN(3) > 0 { // else the solvers get several edits at once
				e.check(t)
				result, err := widening.Result(t.Context())
				require.NoError(t, err)
				requirePostFixpoint(t, result)
			}
		}
		e.check(t)
	})
	t.Log(made, refused)
	require.Positive(t, refused)
	require.Len(t, made, len(edits))
}
