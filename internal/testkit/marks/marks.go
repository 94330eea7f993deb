// Package marks checks an analysis against comments in a Go file, for tests.
package marks

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/release"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// Check solves each function of the file. On a line that ends in "// want: X",
// the last read of a variable must have the fact X, "unknown" or "dead".
func Check[T any](t *testing.T, a flow.Analysis[T], file string) {
	t.Helper()
	check(t, a, file, source.Build, func(*ir.Package) flow.Solver[T] { return sparse.New(a, flow.Options{}) })
}

// CheckProgram is [Check] at program scope, with the given solver.
func CheckProgram[T any](t *testing.T, a flow.Analysis[T], solver sparseflow.SolverName, file string) {
	t.Helper()
	check(t, a, file, source.Build, func(pkg *ir.Package) flow.Solver[T] {
		prog := &sparseflow.Program{Packages: []*ir.Package{pkg}}
		solution, err := sparseflow.SolveProgram(t.Context(), prog, a, sparseflow.Options{Solver: solver})
		require.NoError(t, err)
		return solution
	})
}

// CheckWithDeps is [CheckProgram] with the code of the file's imports loaded.
func CheckWithDeps[T any](t *testing.T, a flow.Analysis[T], file string) {
	t.Helper()
	var prog *sparseflow.Program
	load := func(string) (_ *ir.Package, err error) {
		prog, err = sparseflow.Load(t.Context(), sparseflow.Config{Deps: true}, file)
		if err != nil {
			return nil, err
		}
		return prog.Packages[slices.IndexFunc(prog.Packages, func(pkg *ir.Package) bool { return pkg.Source.Target })], nil
	}
	check(t, a, file, load, func(*ir.Package) flow.Solver[T] {
		solution, err := sparseflow.SolveProgram(t.Context(), prog, a, sparseflow.Options{})
		require.NoError(t, err)
		return solution
	})
}

func check[T any](t *testing.T, a flow.Analysis[T], file string, load func(text string) (*ir.Package, error), solverFor func(*ir.Package) flow.Solver[T]) {
	t.Helper()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	release.SkipIfNewer(t, string(text))
	pkg, err := load(string(text))
	require.NoError(t, err)

	got, solver := map[int]string{}, solverFor(pkg)
	for _, fn := range pkg.Funcs {
		result, err := solver.Solve(t.Context(), fn)
		require.NoError(t, err)
		for in := range fn.Instrs() {
			if !in.IsRead() {
				continue
			}
			fact := flow.Format(a, result.Fact(in.Value()), in.Kind())
			if !result.Executable[in.Block()] {
				fact = "dead"
			} else if fact == "" {
				fact = "unknown"
			}
			got[in.Position().Line] = fact
		}
	}
	require.Contains(t, string(text), "// want: ")
	for i, line := range strings.Split(string(text), "\n") {
		if _, want, marked := strings.Cut(line, "// want: "); marked {
			assert.Equal(t, strings.TrimSpace(want), got[i+1], "%s:%d", file, i+1)
		}
	}
}
