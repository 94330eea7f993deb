package analyzers

import (
	"go/types"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/analyses/nilness"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
)

// Nil reports a use that a nil can reach. A nil that is passed to a function of
// another package is reported at that call.
var Nil = &analysis.Analyzer{
	Name:      "nilderef",
	Doc:       "report a use of a pointer, a map, a function or an interface that a nil can reach",
	URL:       manual,
	Requires:  []*analysis.Analyzer{lowered},
	FactTypes: []analysis.Fact{new(nilness.Summary)},
	Run:       reportingFailure(runNil),
}

func runNil(pass *analysis.Pass) error {
	if provenance.IsStandard(dirOf(pass), pass.Pkg.Path()) || isDownloaded(pass) && !withDeps {
		return nil
	}
	imported := func(fn *types.Func) *nilness.Summary {
		if summary := new(nilness.Summary); pass.ImportObjectFact(fn, summary) {
			return summary
		}
		return nil
	}
	report, err := run(pass, check.Options{NilSummary: imported}, check.Nil, check.Condition)
	for fn, summary := range report.NilSummaries {
		pass.ExportObjectFact(fn, summary)
	}
	for _, f := range report.Findings {
		// [Condition] has no facts, so it misses a typed nil that another package returns.
		if f.Rule == check.Nil || len(f.Trace) > 0 && filepath.Dir(f.Trace[0].Position.Filename) != filepath.Dir(f.Position.Filename) {
			diagnose(pass, f)
		}
	}
	return err
}
