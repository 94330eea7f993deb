package check

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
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
	// WayIn is the step of the trace that tells apart the flows into a shared sink:
	// the call that takes the data from the function that obtains it. Each way in is
	// a finding of its own. It is zero if there is no such call.
	WayIn Place
	// Fingerprint tells a finding from the others of its run. It stays the same
	// when the code around it changes or the checkout moves.
	Fingerprint string
}

// A Place is a position in the source, and what happens there.
type Place struct {
	Position token.Position
	// End is just past the code that is meant, on the same line. A rule may leave it
	// to [Run], which takes one token or pair of brackets, if it can read the file.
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
	Position token.Position // not valid if it is about the whole run
	Message  string
	Limit    bool // it is about a limit of the analysis, not about the user's models
}

// declaration returns the declared function around p. Closures are renumbered by every new one.
func (p Place) declaration() string {
	declared, _, _ := strings.Cut(p.Func, "$")
	return declared
}

// identity says what is at p, in words that outlive changes around it.
func (p Place) identity() string {
	return fmt.Sprintf(" %q %q %q", filepath.Base(p.Position.Filename), p.declaration(), strings.Join(strings.Fields(p.Source), ""))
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
		return cmp.Or(position.Compare(a.Position, b.Position), cmp.Compare(a.Rule, b.Rule), position.Compare(a.WayIn.Position, b.WayIn.Position))
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return order(a, b) == 0 })
}

func fingerprint(findings []Finding) {
	seen := map[[sha256.Size]byte]int{}
	for i, f := range findings {
		text := strconv.Quote(f.Rule) + f.identity()
		if f.WayIn.Position.IsValid() {
			text += f.WayIn.identity()
		}
		sum := sha256.Sum256([]byte(text))
		seen[sum]++
		findings[i].Fingerprint = fmt.Sprintf("%x:%d", sum[:12], seen[sum])
	}
}
