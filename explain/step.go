// Package explain says why a fact holds, or why a value is unknown, for any
// analysis. Start at [New].
//
// It solves a def-use graph while noting when each fact changed, and then walks
// the edges backwards. The order of the changes tells a cause from its effects:
// in a loop, i + 1 is unknown because i is, and i because 0 met 1.
package explain

import (
	"go/token"
	"iter"

	"github.com/sparseflow/sparseflow/ir"
)

// A Step is one link of an explanation. Steps are shared, and those of a loop
// form a cycle. Do not modify them.
type Step struct {
	Position token.Position // invalid if the step has no place in the source
	At       ir.Instr       // the instruction there, or the zero Instr
	Subject  string         // what it is about, as in "x + 1"; empty if that is no value
	Fact     string         // what is known about Subject; empty if nothing is
	Reason   string         // may be empty, where Because says it all
	Because  []*Step        // none for a cause
}

// Text returns the step as a sentence. The verb stands between subject and fact.
func (s *Step) Text(verb string) string {
	claim := s.Subject + " " + verb + " " + s.Fact
	switch {
	case s.Subject == "":
		return s.Reason
	case s.Fact == "":
		claim = s.Subject + " is unknown"
	case s.Fact == s.Subject:
		claim = s.Fact
	case verb == "in" && (s.Fact == "true" || s.Fact == "false"):
		claim = s.Subject + " is " + s.Fact
	}
	if s.Reason == "" {
		return claim
	}
	return claim + ": " + s.Reason
}

// All yields s and each step behind it once, depth first.
func (s *Step) All() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		seen := map[*Step]bool{}
		for stack := []*Step{s}; len(stack) > 0; {
			step := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; seen[step] {
				continue
			}
			if seen[step] = true; !yield(step) {
				return
			}
			for i := range step.Because {
				stack = append(stack, step.Because[len(step.Because)-1-i])
			}
		}
	}
}
