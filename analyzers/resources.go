package analyzers

import (
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/state"
)

// The analyzers for the rules about resources. Each passes a summary of every
// exported function on as a fact, and follows the flags of [Taint].
var (
	Leak = resourceRule[leakFact]("leak", check.Leak, "report a resource that is neither released nor handed on")
	Lock = resourceRule[lockFact]("lock", check.Lock, "report a lock that is kept by mistake, or taken twice")
)

// A type of fact can belong to only one analyzer.
type (
	leakFact struct{}
	lockFact struct{}
)

type stateFact[Rule leakFact | lockFact] struct{ Summary *state.Summary }

func (*stateFact[Rule]) AFact()           {}
func (f *stateFact[Rule]) String() string { return f.Summary.String() }

func resourceRule[Rule leakFact | lockFact](name, rule, doc string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, URL: manual, Requires: []*analysis.Analyzer{lowered}, FactTypes: []analysis.Fact{new(stateFact[Rule])},
		Run: reportingFailure(func(pass *analysis.Pass) error {
			if provenance.IsStandard(dirOf(pass), pass.Pkg.Path()) || isDownloaded(pass) && !withDeps {
				return nil
			}
			imported := func(fn *types.Func) *state.Summary {
				fact := new(stateFact[Rule])
				pass.ImportObjectFact(fn, fact)
				return fact.Summary
			}
			report, err := run(pass, check.Options{States: state.Options{Imported: imported, Summarize: true}}, rule)
			for fn, summary := range report.States {
				pass.ExportObjectFact(fn, &stateFact[Rule]{summary})
			}
			for _, f := range report.Findings {
				diagnose(pass, f)
			}
			return err
		}),
	}
}
