package check

import (
	"context"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/leak"
	"github.com/sparseflow/sparseflow/analyses/lock"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state"
)

// The names of the rules about resources, and of their group.
const (
	ResourceGroup = "resource"

	Leak = "resource/leak"
	Lock = "resource/lock"
)

var resourceRules = []struct {
	name    string
	analyze func(context.Context, []*ir.Package, state.Options) ([]state.Finding, *state.Report, error)
}{
	{Leak, leak.Analyze},
	{Lock, lock.Analyze},
}

// resources runs the rules about resources that are selected.
func (r *Result) resources(ctx context.Context, prog *sparseflow.Program, opts Options) (findings []Finding, _ error) {
	var errs []error
	for _, rule := range resourceRules {
		if !r.runs(rule.name) {
			continue
		}
		engine := opts.States
		engine.Models = opts.engine().Models
		found, report, err := rule.analyze(ctx, prog.Packages, engine)
		errs, r.States = append(errs, err), report.Summaries
		for _, f := range found {
			finding := Finding{Rule: rule.name, Pos: f.At.Pos(), Place: placeOf(f.At, f.Message)}
			for _, step := range f.Trace {
				if step.Position.IsValid() {
					finding.Trace = append(finding.Trace, Place{Position: step.Position, Func: step.Func, Message: step.Message})
				}
			}
			findings = append(findings, finding)
		}
	}
	return findings, errlist.Join(errs...)
}
