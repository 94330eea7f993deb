package analyzers

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// Taint reports untrusted data that reaches a sink. A flow into a sink of
// another package is reported at the call that leads there.
//
// Its flag "config" names a file of models to use in place of the module's
// .sparseflow.yaml, "deps" makes it analyse downloaded modules too, and "sources"
// lists the [model.Inputs] to distrust.
var Taint = &analysis.Analyzer{
	Name:      "taint",
	Doc:       "report untrusted data that reaches a query, a command, a path, a URL or a page",
	URL:       manual,
	Requires:  []*analysis.Analyzer{lowered},
	FactTypes: []analysis.Fact{newTaintSummary(), new(failures)},
	Run:       reportingFailure(runTaint),
}

func newTaintSummary() kit.Summary { return new(kit.SummaryOf[taint.Options]) }

var (
	configFile string
	withDeps   bool
	sources    model.Inputs
)

func init() {
	addFlags(Taint)
	Taint.Flags.Var(&sources, "sources", model.InputsUsage)
}

// addFlags gives an analyzer the settings that all of them share.
func addFlags(a *analysis.Analyzer) {
	a.Flags.StringVar(&configFile, "config", "", "read models from this file, not from the module's .sparseflow.yaml")
	a.Flags.BoolVar(&withDeps, "deps", false, "look into the code of downloaded and vendored modules too")
}

func runTaint(pass *analysis.Pass) error {
	if provenance.IsStandard(dirOf(pass), pass.Pkg.Path()) || isDownloaded(pass) && !withDeps {
		return nil // the models stand for them
	}
	var errs []error
	for _, pkg := range importsOf(pass) {
		if failed := new(failures); pass.ImportPackageFact(pkg, failed) {
			for _, cause := range failed.Causes {
				errs = append(errs, errors.New(cause))
			}
		}
	}
	report := new(check.Result)
	errs = append(errs, kit.WithLabels(store{pass, newTaintSummary}, func(imported []*label.Summaries) (_ *label.Summaries, err error) {
		report, err = run(pass, check.Options{Taint: taint.Options{Sources: sources, Imported: imported, Summarize: true}}, check.TaintGroup)
		return report.Summaries, err
	}))
	err := errlist.Join(errlist.Split(errors.Join(errs...))...)
	if err != nil && isDownloaded(pass) {
		pass.ExportPackageFact(failuresOf(err))
	}
	for _, note := range report.Notes {
		// A driver has no way to show a note without failing. One package says
		// nothing of whether the models match.
		if filepath.Ext(note.Position.Filename) == ".go" {
			fmt.Fprintf(os.Stderr, "%s: note: %s\n", note.Position, note.Message)
		}
	}
	for _, f := range report.Findings {
		diagnose(pass, f)
	}
	return err
}

func isDownloaded(pass *analysis.Pass) bool {
	return pass.Module != nil && provenance.IsDownloaded(dirOf(pass), pass.Pkg.Path(), pass.Module.Version)
}
