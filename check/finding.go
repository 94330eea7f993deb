package check

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// A Level grades a severity, a precision or a confidence.
type Level = model.Level

// The levels, in rising order. Only a severity can be Critical.
const (
	Low      = model.Low
	Medium   = model.Medium
	High     = model.High
	Critical = model.Critical
)

// A Finding is a likely bug.
type Finding struct {
	Rule string
	Pos  token.Pos
	Place
	// A rule may leave these two zero, for its own severity and precision. A guess
	// in the trace lowers the confidence.
	Severity, Confidence Level
	CWE                  int
	// Trace leads from where the value arose to the finding. It may be empty.
	Trace []Place
	// Fingerprint tells a finding from the others of its run. It stays the same
	// when the code around it changes or the checkout moves.
	Fingerprint string
}

// A Place is a position in the source, and what happens there.
type Place struct {
	Position token.Position
	// End is just past the code that is meant. A rule may leave it to [Run]. It
	// is not valid if the file cannot be read.
	End     token.Position
	Func    string // the function that holds it, if any
	Message string
	Source  string // its whole line, or "" if the file cannot be read
	// Guess is set on a step that the analysis assumed, as through a call that has
	// neither a body nor a model.
	Guess bool
}

// A Note is something to know about a run that is no fault of the code.
type Note struct {
	Position token.Position
	Message  string
}

func placeOf(in ir.Instr, message string) Place {
	return Place{Position: in.Position(), Func: in.Func().Name(), Message: message}
}

// graded fills in what a finding takes from its rule.
func graded(f Finding, rule Rule) Finding {
	f.Severity, f.Confidence, f.CWE = cmp.Or(f.Severity, rule.Severity), cmp.Or(f.Confidence, rule.Precision), cmp.Or(f.CWE, rule.CWE)
	for _, step := range f.Trace {
		if step.Guess {
			f.Confidence = max(f.Confidence-1, Low)
		}
	}
	return f
}

// WorstFirst orders findings by falling severity, and then by falling confidence.
func WorstFirst(a, b Finding) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Confidence, a.Confidence))
}

// distinct sorts findings, and keeps one of those that several builds share.
func distinct(findings []Finding) []Finding {
	order := func(a, b Finding) int {
		return cmp.Or(position.Compare(a.Position, b.Position), cmp.Compare(a.Rule, b.Rule))
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return order(a, b) == 0 })
}

func fingerprint(findings []Finding) {
	seen := map[[sha256.Size]byte]int{}
	for i, f := range findings {
		declared, _, _ := strings.Cut(f.Func, "$") // closures are renumbered by every new one
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", f.Rule, filepath.Base(f.Position.Filename), declared, strings.Join(strings.Fields(f.Source), "")))
		seen[sum]++
		findings[i].Fingerprint = fmt.Sprintf("%x:%d", sum[:12], seen[sum])
	}
}
