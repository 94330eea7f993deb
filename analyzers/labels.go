package analyzers

import (
	"context"
	"errors"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/label"
)

// Labels turns a label analysis into an analyzer. The summaries of each package
// are its fact, so flows are followed across packages. Each is handed to report in
// the last package that it needs, where [label.Flow.At] has a valid position.
//
// One driver can run only one analyzer for each type of analysis.
func Labels[T comparable, A label.Analysis[T]](name, doc string, a A, report func(*analysis.Pass, label.Flow[T])) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, Requires: []*analysis.Analyzer{lowered}, FactTypes: []analysis.Fact{new(summaries[A])},
		Run: reportingFailure(func(pass *analysis.Pass) error {
			if provenance.IsStandard(dirOf(pass), pass.Pkg.Path()) {
				return nil
			}
			return withSummaries[A](pass, func(imported []*label.Summaries) (*label.Summaries, error) {
				prog, notLowered := programOf(pass)
				result, err := label.Analyze(context.Background(), prog.Packages, a, label.Options{Imported: imported})
				if err != nil {
					return nil, errors.Join(notLowered, err)
				}
				for _, flow := range result.Flows {
					report(pass, flow)
				}
				return result.Summaries(), notLowered
			})
		}),
	}
}

// summaries is the fact of a package. Drivers want a type of its own for each analyzer.
type summaries[A any] struct{ Encoded []byte }

func (*summaries[A]) AFact() {}

func (*summaries[A]) String() string { return "summaries" }

// withSummaries gives analyze those of the imports, and exports those that it returns.
func withSummaries[A any](pass *analysis.Pass, analyze func(imported []*label.Summaries) (*label.Summaries, error)) error {
	var imported []*label.Summaries
	for _, pkg := range importsOf(pass) {
		if fact := new(summaries[A]); pass.ImportPackageFact(pkg, fact) {
			imported = append(imported, new(label.Summaries))
			if err := imported[len(imported)-1].UnmarshalBinary(fact.Encoded); err != nil {
				return err
			}
		}
	}
	own, err := analyze(imported)
	if own == nil || pass.Pkg.Name() == "main" {
		return err
	}
	encoded, notEncoded := own.MarshalBinary()
	if notEncoded == nil {
		pass.ExportPackageFact(&summaries[A]{encoded})
	}
	return errors.Join(err, notEncoded)
}

func importsOf(pass *analysis.Pass) []*types.Package {
	return slices.SortedFunc(slices.Values(pass.Pkg.Imports()), func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
}
