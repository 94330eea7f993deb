package analyzers

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
)

// Taint reports untrusted data that reaches a sink. A flow into a sink of
// another package is reported at the call that leads there.
//
// Its flag "config" names a file of models to use in place of the module's
// .sparseflow.yaml, and "deps" makes it analyse downloaded modules too.
var Taint = &analysis.Analyzer{
	Name:      "taint",
	Doc:       "report untrusted data that reaches a query, a command, a path, a URL or a page",
	URL:       manual,
	Requires:  []*analysis.Analyzer{lowered},
	FactTypes: []analysis.Fact{new(taint.Summary), new(taint.PackageSummary)},
	Run:       runTaint,
}

var (
	configFile string
	withDeps   bool
)

func init() {
	Taint.Flags.StringVar(&configFile, "config", "", "read models from this file, not from the module's .sparseflow.yaml")
	Taint.Flags.BoolVar(&withDeps, "deps", false, "look into the code of downloaded and vendored modules too")
}

func runTaint(pass *analysis.Pass) (any, error) {
	if isStandard(pass) || isDownloaded(pass) && !withDeps {
		return nil, nil // the models stand for them
	}
	imported := func(fn *types.Func) *taint.Summary {
		if summary := new(taint.Summary); pass.ImportObjectFact(fn, summary) {
			return summary
		}
		return nil
	}
	opts := taint.Options{Imported: imported, Summarize: true}
	for _, pkg := range slices.SortedFunc(slices.Values(pass.Pkg.Imports()), func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) }) {
		if summary := new(taint.PackageSummary); pass.ImportPackageFact(pkg, summary) {
			opts.Packages = append(opts.Packages, summary)
		}
	}
	report, err := run(pass, check.Options{Taint: opts}, check.TaintGroup)
	if err != nil {
		return nil, err
	}
	for fn, summary := range report.Summaries {
		pass.ExportObjectFact(fn, summary)
	}
	if report.Package != nil {
		pass.ExportPackageFact(report.Package)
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
	return nil, nil
}

// isStandard goes by where the package lies, since drivers do not say.
func isStandard(pass *analysis.Pass) bool {
	src, found := strings.CutSuffix(dirOf(pass), filepath.FromSlash("/"+pass.Pkg.Path()))
	return found && filepath.Base(src) == "src" && exists(filepath.Join(src, "runtime", "runtime.go"))
}

// isDownloaded leaves out a module that is replaced by a directory of the user's.
func isDownloaded(pass *analysis.Pass) bool {
	dir := filepath.ToSlash(dirOf(pass))
	return pass.Module != nil && pass.Module.Version != "" &&
		(strings.Contains(dir, "@v") || strings.HasSuffix(dir, "/vendor/"+pass.Pkg.Path()))
}

// moduleRoot returns the nearest directory with a go.mod, or "".
func moduleRoot(dir string) string {
	for ; !exists(filepath.Join(dir, "go.mod")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
