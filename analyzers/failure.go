package analyzers

import (
	"errors"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

// reportingFailure turns each cause of an analyzer's error into a diagnostic.
//
// Given the error itself, go vet would drop the findings that came with it. It
// would also cache the run as a clean one, so that the next exits with 0.
func reportingFailure(run func(*analysis.Pass) error) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		for _, cause := range errlist.Split(run(pass)) {
			d := analysis.Diagnostic{Pos: pass.Files[0].Package, Category: "incomplete", Message: cause.Error(), URL: manual}
			if gap, ok := errors.AsType[*check.GapError](cause); ok && gap.Position.IsValid() {
				d.Pos, d.Message = standIn(pass.Fset, gap.Position), gap.Message
			}
			d.Message = fmt.Sprintf("%s: %s [incomplete]", pass.Analyzer.Name, d.Message)
			pass.Report(d)
		}
		return nil, nil
	}
}

// failures says what was left out of a downloaded package or of its imports. No
// driver shows the diagnostics of a dependency, so its importers repeat them.
type failures struct{ Causes []string }

func (*failures) AFact() {}

func failuresOf(err error) *failures {
	f := new(failures)
	for _, cause := range errlist.Split(err) {
		f.Causes = append(f.Causes, cause.Error())
	}
	return f
}
