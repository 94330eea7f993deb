package check

import (
	"context"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/unused"
	"github.com/sparseflow/sparseflow/ir"
)

func unusedValues(ctx context.Context, prog *sparseflow.Program) ([]Finding, error) {
	return inTargets(ctx, prog, func(pkg *ir.Package) (findings []Finding, _ error) {
		found, err := unused.Analyze(ctx, pkg)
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
