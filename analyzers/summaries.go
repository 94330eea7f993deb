package analyzers

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/internal/ui/kit"
)

// store keeps the summaries of a tool as the facts of a pass.
type store struct {
	pass       *analysis.Pass
	newSummary func() kit.Summary
}

func (s store) Func(fn *types.Func) []byte {
	summary := s.newSummary()
	s.pass.ImportObjectFact(fn, summary)
	return *summary.Bytes()
}

func (s store) Imports() (all [][]byte) {
	for _, pkg := range importsOf(s.pass) {
		if summary := s.newSummary(); s.pass.ImportPackageFact(pkg, summary) {
			all = append(all, *summary.Bytes())
		}
	}
	return all
}

func (s store) holding(encoded []byte) kit.Summary {
	summary := s.newSummary()
	*summary.Bytes() = encoded
	return summary
}

func (s store) IsImportable() bool { return s.pass.Pkg.Name() != "main" }

func (s store) SetFunc(fn *types.Func, encoded []byte) {
	if s.IsImportable() {
		s.pass.ExportObjectFact(fn, s.holding(encoded))
	}
}

func (s store) SetPackage(encoded []byte) { s.pass.ExportPackageFact(s.holding(encoded)) }

func importsOf(pass *analysis.Pass) []*types.Package {
	return slices.SortedFunc(slices.Values(pass.Pkg.Imports()), func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
}
