package analyzers

import (
	"context"
	"errors"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/sparse"
)

// New turns an analysis into an analyzer. It solves each function outside
// generated files, and hands the result to report, which must not keep it.
// A function that cannot be solved gets a diagnostic that says so.
func New[T any](name, doc string, a flow.Analysis[T], report func(*analysis.Pass, flow.Result[T])) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, Requires: []*analysis.Analyzer{lowered},
		Run: reportingFailure(func(pass *analysis.Pass) error {
			pkg, notLowered := packageOf(pass)
			generated := map[string]bool{}
			for _, file := range pkg.Source.Files {
				generated[file.Name] = file.Generated
			}
			errs := []error{notLowered}
			solver := sparse.New(a, flow.Options{})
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
			return errors.Join(errs...)
		}),
	}
}
