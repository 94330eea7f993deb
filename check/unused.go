package check

import (
	"context"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/unused"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
)

func unusedValues(ctx context.Context, prog *sparseflow.Program) ([]Finding, error) {
	return inTargets(ctx, prog, func(pkg *ir.Package) (findings []Finding, _ error) {
		var found []unused.Finding
		err := rules.Guard(nil, func() (err error) {
			found, err = unused.Analyze(ctx, pkg)
			return err
		})
		for _, f := range found {
			finding := Finding{Rule: Unused, Pos: f.At.Pos(), Place: placeOf(f.At, f.Message)}
			if f.Copy.Position().Line > 0 {
				finding.Trace = []Place{placeOf(f.Copy, "the copy is made here")}
			}
			findings = append(findings, finding)
		}
		return findings, err
	})
}
