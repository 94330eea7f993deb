// Package kit is what a tool can do, whatever its kind and the type of its facts.
// Package tool fills a kit in. The command line, the analyzers and the tests use it.
package kit

import (
	"context"
	"errors"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/internal/ui/compare"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/report"
	"github.com/sparseflow/sparseflow/verify"
)

// A Kit has a nil function for what its tool cannot do.
type Kit struct {
	Name, Summary string
	Wording
	Rules  []check.Rule
	Flows  bool // see [check.Custom]
	Solves bool // it heeds all of [sparseflow.Options], and not just the models

	// Find applies the rules. With a store, the program is one package.
	Find    func(context.Context, *sparseflow.Program, sparseflow.Options, Store) ([]check.Finding, error)
	Facts   func(context.Context, *sparseflow.Program, sparseflow.Options) (*Facts, error)
	HasFact func(ir.Instr) bool // whether Facts looks at an instruction
	Explain func(context.Context, *sparseflow.Program, sparseflow.Options, token.Position) ([]*explain.Step, error)
	Report  func(context.Context, *sparseflow.Program, report.Options) (*report.Page, error)
	Compare compare.Func
	Claims  func(context.Context, *sparseflow.Program, sparseflow.Options) (verify.Claims, error)
	// Lacks says why there is no "check", "report", "compare" or "verify".
	Lacks map[string]string

	NewSummary func() Summary
	Err        error // what is wrong with the tool as it was written
}

// Wording is how a command prints facts.
type Wording struct {
	Verb     string // between a variable and its fact: "x = 1"
	Noun     string // what the summary counts: "3 constants"
	Place    string // where it looked for them: "variable read"
	Lines    string // what the help says that a line is
	Explains string // the line of explain in the help
}

// Facts are those of any analysis, as text.
type Facts = sparseflow.Result[struct{}]

// Custom returns the tool's rules for [check.Run]. The store may be nil.
func (k *Kit) Custom(opts sparseflow.Options, store Store) check.Custom {
	return check.Custom{Rules: k.Rules, Flows: k.Flows, Find: func(ctx context.Context, prog *sparseflow.Program) ([]check.Finding, error) {
		if err := ir.RequireTarget(prog.Packages); err != nil {
			return nil, err
		}
		return k.Find(ctx, prog, opts, store)
	}}
}

// A Store takes summaries from a package to its importers, when each is analysed alone.
type Store interface {
	// Func returns the summary of a function of another package, or nil.
	Func(*types.Func) []byte
	// Imports returns the summaries of the packages that this one imports.
	Imports() [][]byte
	// IsImportable is false for a command, whose summaries are dropped.
	IsImportable() bool
	SetFunc(*types.Func, []byte)
	SetPackage([]byte)
}

// WithLabels gives a label analysis the summaries of the imports, and stores those
// that it returns, if any.
func WithLabels(store Store, analyze func(imported []*label.Summaries) (*label.Summaries, error)) error {
	var imported []*label.Summaries
	for _, encoded := range store.Imports() {
		imported = append(imported, new(label.Summaries))
		if err := imported[len(imported)-1].UnmarshalBinary(encoded); err != nil {
			return err
		}
	}
	own, err := analyze(imported)
	if own == nil || !store.IsImportable() {
		return err
	}
	encoded, notEncoded := own.MarshalBinary()
	if notEncoded == nil {
		store.SetPackage(encoded)
	}
	return errors.Join(err, notEncoded)
}

// A Summary is a fact of go/analysis.
type Summary interface {
	AFact()
	Bytes() *[]byte
}

// SummaryOf is the [Summary] of an analysis. Drivers want a type of its own for each analyzer.
type SummaryOf[Analysis any] struct{ Encoded []byte }

// AFact marks the type as a fact.
func (*SummaryOf[Analysis]) AFact() {}

// Bytes returns where the summary is kept.
func (s *SummaryOf[Analysis]) Bytes() *[]byte { return &s.Encoded }

func (*SummaryOf[Analysis]) String() string { return "summaries" }

// Holder is for tool.Tool to embed. It gives that no exported method.
type Holder struct{ kit *Kit }

// Hold returns a holder of k.
func Hold(k *Kit) Holder { return Holder{k} }

func (h Holder) holds() *Kit { return h.kit }

// Of returns the kit of a tool. Look at its Err first.
func Of(tool interface{ holds() *Kit }) *Kit {
	if tool.holds() == nil {
		return &Kit{Err: errors.New("the tool is empty: make one with tool.Value, tool.Label, tool.State or tool.Backward")}
	}
	return tool.holds()
}
