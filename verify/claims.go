package verify

import (
	"errors"
	"go/token"
	"iter"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Claims are what one analysis says about a program.
type Claims struct {
	name  string
	reads []readClaim
	dead  []sparseflow.Range
	calls iter.Seq[pointer.Edge]
	err   error
}

type readClaim struct {
	at             token.Position
	variable, text string
	kind           ir.Kind
	allows         func(ir.Constant) bool
}

// Facts returns the facts and the unreachable code in the result of an
// analysis, which must be a [flow.Matcher]. The name is for the report.
func Facts[T any](name string, analysis flow.Analysis[T], result *sparseflow.Result[T]) Claims {
	matcher, ok := analysis.(flow.Matcher[T])
	if !ok {
		return Claims{err: errors.New("the analysis " + name + " cannot be verified: it has no Contains method")}
	}
	if result == nil {
		return Claims{err: errors.New("the result of " + name + " is nil")}
	}
	c := Claims{name: name, dead: result.Unreachable}
	for _, fact := range result.Facts {
		allows := func(value ir.Constant) bool { return matcher.Contains(fact.Value, value) }
		c.reads = append(c.reads, readClaim{fact.Position, fact.Name, fact.Text, fact.Read.Kind(), allows})
	}
	return c
}

// Calls returns the claim that the edges, as from [pointer.Result.Calls], hold
// every call that one function of the targets makes to another.
func Calls(edges iter.Seq[pointer.Edge]) Claims { return Claims{name: "calls", calls: edges} }
