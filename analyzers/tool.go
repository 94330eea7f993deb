package analyzers

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/tool"
)

// For turns a tool of any kind into an analyzer, which reports the findings of its
// rules and heeds ignore comments. What it learns of a package goes on to the
// importers as facts. It shares the flags "config" and "deps" with [Taint].
//
// One driver can run only one analyzer for each type of analysis.
func For(t tool.Tool) *analysis.Analyzer {
	k := kit.Of(t)
	if _, err := t.Rules(sparseflow.Options{}); err != nil {
		return &analysis.Analyzer{Name: "tool", Doc: err.Error(), Run: reportingFailure(func(*analysis.Pass) error { return err })}
	}
	a := &analysis.Analyzer{
		Name: strings.ReplaceAll(k.Name, "-", "_"), Doc: k.Summary,
		Requires: []*analysis.Analyzer{lowered}, FactTypes: []analysis.Fact{k.NewSummary()},
		Run: reportingFailure(func(pass *analysis.Pass) error { return runTool(pass, k) }),
	}
	addFlags(a)
	return a
}

func runTool(pass *analysis.Pass, k *kit.Kit) error {
	if provenance.IsStandard(dirOf(pass), pass.Pkg.Path()) || isDownloaded(pass) && !withDeps {
		return nil
	}
	models, err := modelsOf(pass)
	if err != nil {
		return err
	}
	var engine sparseflow.Options
	if models != (taint.Models{}) {
		engine.Models = models.Set()
	}
	report, err := run(pass, check.Options{Custom: k.Custom(engine, store{pass, k.NewSummary})}, k.Name)
	for _, f := range report.Findings {
		diagnose(pass, f)
	}
	return err
}
