package check

import (
	"context"
	"go/types"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/nilness"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// nilRule reads the nil half of the facts that the rules about panics share.
type nilRule struct {
	result   *Result
	models   *model.Set
	imported func(*types.Func) *nilness.Summary
}

func (n *nilRule) find(ctx context.Context, prog *sparseflow.Program, newSolver func() flow.Solver[proof], ex *exits) (found []Finding, err error) {
	if !n.result.runs(Nil, Condition) {
		return nil, nil
	}
	solver := newSolver()
	finder := nilness.NewFinder(prog.Packages, func(fn *ir.Func) flow.Result[nilness.Fact] {
		r, err := solver.Solve(ctx, fn)
		if err != nil {
			return flow.Result[nilness.Fact]{} // solveEach names the function
		}
		return nilHalf(r)
	}, nilness.Options{Models: n.models, Imported: n.imported})

	visit := func(r flow.Result[proof]) {
		var excuses *excuses
		for _, f := range finder.Findings(r.Func) {
			if excuses == nil {
				excuses = excusesIn(r, ex)
			}
			if !excuses.coverEvidence(f.From, f.Value) && (len(f.Trace) > 0 || !comesWithError(f.Value)) {
				found = append(found, nilFinding(f))
			}
		}
		if fn := r.Func; n.imported != nil && fn.Role == ir.Declared && fn.Object.Exported() {
			n.result.NilSummaries[fn.Object] = finder.Summary(fn)
		}
	}
	if n.imported != nil {
		n.result.NilSummaries = map[*types.Func]*nilness.Summary{}
	}
	for _, pkg := range prog.Packages {
		if pkg.Source.Target {
			err = errlist.Join(err, solveEach(ctx, pkg, newSolver(), visit))
		}
	}
	return found, err
}

func nilHalf(r flow.Result[proof]) flow.Result[nilness.Fact] {
	half := flow.Result[nilness.Fact]{Func: r.Func, Analysis: nilness.Analysis{}, Facts: make([]nilness.Fact, len(r.Facts)), Executable: append([]bool(nil), r.Executable...)}
	for v := range r.Facts {
		half.Facts[v] = r.Facts[v].Second
	}
	return half
}

func nilFinding(f nilness.Finding) Finding {
	finding := Finding{Rule: Nil, Pos: f.At.Pos(), Place: placeOf(f.At, f.Message)}
	if f.TypedNil {
		finding.Rule = Condition
	} else if !f.Always {
		finding.Confidence = Medium // no run may take the path
	}
	if len(f.Trace) == 0 {
		finding.Message += fromWhom(f.Value)
		finding.Trace = explain(f.Value)
	}
	for _, step := range f.Trace {
		finding.Trace = append(finding.Trace, Place{Position: step.Position, Func: step.Func, Message: step.Message})
	}
	return finding
}
