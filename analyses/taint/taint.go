// Package taint finds untrusted data that reaches a place where it does harm.
package taint

import (
	"context"
	"errors"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/analyses/taint/model"
	"github.com/sparseflow/sparseflow/ir"
)

// Config configures [Analyze]. The zero value uses the built-in models.
type Config struct {
	Models *model.Set

	// Imported returns the summary of a function that is declared outside the
	// analysed packages, or nil. A model of the function wins over it.
	Imported func(*types.Func) *Summary
	// Summarize asks for [Result.Summaries].
	Summarize bool
}

// Result is what [Analyze] found. Its slices are sorted by position.
type Result struct {
	Findings []Finding
	Gaps     []Gap
	// Unmatched lists the names in the user's models that match nothing in the
	// packages or their imports.
	Unmatched []model.Origin
	// Summaries has an entry for each exported function or method.
	Summaries map[*types.Func]*Summary
}

// Finding is a sink that untrusted data reaches.
type Finding struct {
	Rule     string // "taint/" and the kind
	Pos      token.Pos
	Position token.Position
	Func     string // the function that holds the sink
	Message  string
	Trace    []Step // from the source to the sink
}

// Step is one move of the data. It has no [token.Pos], as it may lie in a
// package that is known only by its summaries.
type Step struct {
	Position      token.Position
	Func, Message string
}

// Gap is a place where the analysis gave up, so that it may miss a flow or
// report one that cannot happen.
type Gap struct {
	Pos      token.Pos
	Position token.Position
	Message  string
}

// Summary says what a function does with untrusted data.
type Summary struct{ Func string }

// AFact makes a summary a fact of package go/analysis.
func (*Summary) AFact() {}

func (s *Summary) String() string { return s.Func }

// Analyze follows untrusted data through packages in SSA form.
func Analyze(context.Context, []*ir.Package, Config) (*Result, error) {
	return nil, errors.New("taint analysis is not implemented yet")
}
