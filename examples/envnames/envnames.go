// Package envnames lists the environment variables that a program can read: all
// the strings that can reach os.Getenv or os.LookupEnv.
//
// It shows how an analysis models library calls, asks for calling context, and
// hears of the calls that it cares about.
package envnames

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// Strings is a small set of strings, or all of them.
type Strings struct {
	Listed []string // sorted
	All    bool
}

// maxListed keeps the lattice's chains short.
const maxListed = 32

func setOf(texts ...string) Strings {
	slices.Sort(texts)
	if texts = slices.Compact(texts); len(texts) > maxListed {
		return Strings{All: true}
	}
	return Strings{Listed: texts}
}

// A Read is a call that reads the environment, and the names that it may ask for.
type Read struct {
	Position token.Position
	Names    Strings
}

// Analysis gathers the reads. Give sparseflow.Analyze a pointer to one.
type Analysis struct{ Reads []Read }

// Bottom returns the empty set.
func (*Analysis) Bottom() Strings { return Strings{} }

// Top returns the set of all strings, which is also the fact about any other value.
func (*Analysis) Top() Strings { return Strings{All: true} }

// Equal reports whether a and b are the same set.
func (*Analysis) Equal(a, b Strings) bool { return a.All == b.All && slices.Equal(a.Listed, b.Listed) }

// Join returns the union.
func (a *Analysis) Join(x, y Strings) Strings {
	if x.All || y.All {
		return a.Top()
	}
	return setOf(slices.Concat(x.Listed, y.Listed)...)
}

// Transfer follows constants and concatenation.
func (a *Analysis) Transfer(in ir.Instr, args []Strings) Strings {
	switch {
	case in.Kind() != ir.KindString:
	case in.Op() == ir.OpConst:
		return setOf(in.Const().Text)
	case in.Op() == ir.OpAdd:
		return combine(args, func(parts []string) string { return parts[0] + parts[1] })
	}
	return a.Top()
}

// ModelCall runs the real function on each choice of arguments.
func (*Analysis) ModelCall(result flow.CallResult, args []Strings, found Strings) Strings {
	switch name := result.Name(); {
	case name == "strings.ToUpper":
		return combine(args, func(parts []string) string { return strings.ToUpper(parts[0]) })
	case name == "strings.ToLower":
		return combine(args, func(parts []string) string { return strings.ToLower(parts[0]) })
	case name == "fmt.Sprintf" && !slices.ContainsFunc(result.Args, isNoPlainString):
		return combine(args, func(parts []string) string {
			operands := make([]any, len(parts)-1)
			for i, part := range parts[1:] {
				operands[i] = part
			}
			return fmt.Sprintf(parts[0], operands...)
		})
	}
	return found
}

// isNoPlainString rules out a named type too, since fmt would call its String method.
func isNoPlainString(arg ir.Instr) bool { return !types.Identical(arg.Type(), types.Typ[types.String]) }

// combine applies f to each way of choosing one string from every set.
func combine(sets []Strings, f func(parts []string) string) Strings {
	choices := [][]string{nil}
	for _, set := range sets {
		if set.All || len(choices)*len(set.Listed) > maxListed*maxListed {
			return Strings{All: true}
		}
		var longer [][]string
		for _, choice := range choices {
			for _, text := range set.Listed {
				longer = append(longer, append(slices.Clip(choice), text))
			}
		}
		choices = longer
	}
	results := make([]string, len(choices))
	for i, choice := range choices {
		results[i] = f(choice)
	}
	return setOf(results...)
}

// CallDepth keeps apart the calls of a helper that builds a name.
func (*Analysis) CallDepth() int { return 2 }

// Hear notes each call that reads the environment.
func (a *Analysis) Hear(effect flow.Effect[Strings]) {
	if name := effect.Call.Name(); name == "os.Getenv" || name == "os.LookupEnv" {
		a.Reads = append(a.Reads, Read{effect.Instr.Position(), effect.Args[0]})
	}
}

// Contains lets flowtest check facts against real runs.
func (*Analysis) Contains(fact Strings, value ir.Constant) bool {
	return fact.All || slices.Contains(fact.Listed, value.Text)
}
