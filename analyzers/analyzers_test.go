package analyzers_test

import (
	"fmt"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/sparseflow/sparseflow/analyzers"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/flow"
)

func TestValueRules(t *testing.T) {
	// analysistest holds one analyzer to all the marks of a file.
	parts := []*analysis.Analyzer{analyzers.DivZero, analyzers.Bounds, analyzers.Nil, analyzers.Condition, analyzers.Unused, analyzers.Ignore}
	all := *parts[0]
	all.Requires = append(slices.Clone(all.Requires), analyzers.Nil.Requires...)
	all.FactTypes = analyzers.Nil.FactTypes
	all.Run = func(pass *analysis.Pass) (any, error) {
		for _, a := range parts {
			if _, err := a.Run(pass); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
	analysistest.Run(t, analysistest.TestData(), &all, "./values")
}

func TestNilAcrossPackages(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), analyzers.Nil, "./nils")
}

var parityAnalyzer = analyzers.New("parity", "report odd and even variables", parity.Analysis{},
	func(pass *analysis.Pass, r flow.Result[parity.Fact]) {
		for read, fact := range r.Known() {
			pass.Reportf(read.Pos(), "%s is %s", read.VarName(), fact)
		}
	})

func TestNew(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), parityAnalyzer, "./parity")
}

// This is all of a command that also runs under go vet.
func ExampleNew() {
	singlechecker.Main(analyzers.New("odd", "report odd variables", parity.Analysis{},
		func(pass *analysis.Pass, r flow.Result[parity.Fact]) {
			for read, fact := range r.Known() {
				if fact == "odd" {
					pass.Reportf(read.Pos(), "%s is odd", read.VarName())
				}
			}
		}))
}

// Give them to a driver, such as multichecker.Main.
func ExampleAll() {
	for _, a := range analyzers.All() {
		fmt.Print(a.Name, " ")
	}
	// Output: taint divzero bounds nilderef condition unusedvalue leak lock ignore
}
