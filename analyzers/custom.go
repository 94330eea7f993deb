package analyzers

import (
	"context"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

// New turns a value analysis into an analyzer that reports by itself, with no
// facts across packages and no ignore comments: for those, see [For]. It solves each package at program
// scope, and hands report the result for each function outside generated files.
// A function that cannot be solved gets a diagnostic that says so.
func New[T any](name, doc string, a flow.Analysis[T], report func(*analysis.Pass, flow.Result[T])) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, Requires: []*analysis.Analyzer{lowered},
		Run: reportingFailure(func(pass *analysis.Pass) error {
			prog, notLowered := programOf(pass)
			pkg := prog.Packages[0]
			generated := map[string]bool{}
			for _, file := range pkg.Source.Files {
				generated[file.Name] = file.Generated
			}
			solver, unsolved := sparseflow.SolveProgram(context.Background(), prog, a, sparseflow.Options{})
			if solver == nil {
				return unsolved
			}
			errs := []error{notLowered, unsolved}
			for _, fn := range pkg.Funcs {
				if !fn.HasBody() || generated[pkg.Position(fn.Pos).Filename] {
					continue
				}
				if result, err := solver.Solve(context.Background(), fn); err != nil {
					errs = append(errs, err)
				} else {
					report(pass, result)
				}
			}
			return errlist.Join(errs...)
		}),
	}
}
