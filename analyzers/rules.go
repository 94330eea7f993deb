// Package analyzers offers the rules of package check, and any analysis of your
// own, to the drivers of go/analysis, such as go vet.
//
// A driver shows an analyzer one package at a time. [Taint], [Nil], [Leak], [Lock]
// and those of [For] pass summaries on as facts, and the others see only the package itself.
package analyzers

import (
	"context"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
)

const manual = "https://github.com/sparseflow/sparseflow/blob/main/docs/check.md"

// The analyzers for the rules other than taint.
var (
	DivZero   = valueRule("divzero", check.DivZero, "report an integer division by zero")
	Bounds    = valueRule("bounds", check.Bounds, "report an index, a slice bound or a size that is always out of range")
	Condition = valueRule("condition", check.Condition, "report a condition that is always true or always false")
	Unused    = valueRule("unusedvalue", check.Unused, "report a value that is stored and never read")
	Ignore    = valueRule("ignore", check.Ignore, "report a malformed sparseflow:ignore comment")
)

// All returns an analyzer for every rule.
func All() []*analysis.Analyzer {
	return []*analysis.Analyzer{Taint, DivZero, Bounds, Nil, Condition, Unused, Leak, Lock, Ignore}
}

var valueFindings = prerequisite("sparseflowvalues", "run the rules about values", func(pass *analysis.Pass) (*check.Result, error) {
	return run(pass, check.Options{}, check.ValueGroup, check.Ignore)
}, lowered)

func valueRule(name, rule, doc string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, URL: manual, Requires: []*analysis.Analyzer{valueFindings},
		Run: reportingFailure(func(pass *analysis.Pass) error {
			report, err := pass.ResultOf[valueFindings].(lazy[*check.Result])()
			for _, f := range report.Findings {
				if f.Rule == rule {
					diagnose(pass, f)
				}
			}
			return err
		}),
	}
}

// run never returns a nil result. With an error, it holds what was found in the rest.
func run(pass *analysis.Pass, cfg check.Options, rules ...string) (_ *check.Result, err error) {
	if cfg.Taint.Models, err = modelsOf(pass); err != nil {
		return new(check.Result), err
	}
	if cfg.Rules, err = check.Select(append(check.Rules(cfg.Taint.Models), cfg.Custom.Rules...), rules, nil); err != nil {
		return new(check.Result), err
	}
	if cfg.Rules, err = check.Chosen(cfg.Rules, cfg.Taint.Models); err != nil || len(cfg.Rules) == 0 {
		return new(check.Result), err
	}
	prog, notLowered := programOf(pass)
	result, err := check.Run(context.Background(), prog, cfg)
	return result, errlist.Join(notLowered, err)
}

// modelsOf looks for the user's file from the root of the module, so that all
// its packages agree on the kinds that their summaries speak of.
func modelsOf(pass *analysis.Pass) (taint.Models, error) {
	if configFile != "" || isDownloaded(pass) {
		return taint.ReadModels(configFile)
	}
	return taint.ReadModels(taint.FindModels(provenance.Root(dirOf(pass))))
}

func diagnose(pass *analysis.Pass, f check.Finding) {
	d := analysis.Diagnostic{Pos: f.Pos, Category: f.Rule, Message: f.Message + " [" + f.Rule + "]", URL: pass.Analyzer.URL}
	if !d.Pos.IsValid() {
		d.Pos = standIn(pass.Fset, f.Position)
	}
	for _, step := range f.Trace {
		if step.Position.IsValid() {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: standIn(pass.Fset, step.Position), Message: step.Message})
		}
	}
	pass.Report(d)
}

// standIn returns a Pos that prints as at, which may lie in another package.
func standIn(fset *token.FileSet, at token.Position) token.Pos {
	file := fset.AddFile(at.Filename, -1, 1)
	file.AddLineColumnInfo(0, at.Filename, at.Line, at.Column)
	return file.Pos(0)
}
