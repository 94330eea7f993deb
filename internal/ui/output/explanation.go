package output

import (
	"bytes"
	"fmt"
	"go/token"
	"strings"

	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/ir"
)

const (
	maxIndent = 24  // deeper steps are drawn at this depth
	maxSteps  = 200 // of the rest, only some causes are shown
	maxCauses = 10
)

// ExplanationText returns a step and those behind it as a tree, with their
// source lines. The only reason for a step follows it at the same depth.
func ExplanationText(root *explain.Step, overlay ir.Overlay, verb string, colour Colour) []byte {
	type entry struct {
		step         *explain.Step
		lead, indent string // before its first line, and before the others
		depth        int
	}
	var out bytes.Buffer
	var quoted token.Position
	files, shown := map[string][]string{}, map[*explain.Step]bool{}
	for stack := []entry{{step: root}}; len(stack) > 0; {
		if len(shown) == maxSteps {
			if rest := summary(root, shown); rest != nil {
				out.Write(ExplanationText(rest, overlay, verb, colour))
			}
			break
		}
		e := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		at, because, text := e.step.Position, e.step.Because, displayed(e.step.Text(verb))
		switch {
		case shown[e.step] && len(because) > 0:
			because, text = nil, text+colour.dim(" (as above)")
		case len(because) == 0:
			text = colour.fact(text)
		}
		if at.IsValid() {
			text = colour.bold(displayed(Path(at.String()))+":") + " " + text
		}
		fmt.Fprintln(&out, colour.dim(e.lead)+text)

		if at.IsValid() && !shown[e.step] && (at.Line != quoted.Line || at.Filename != quoted.Filename) {
			if _, read := files[at.Filename]; !read {
				files[at.Filename], _ = readLines(overlay, at.Filename) // the steps stand without their quotes
			}
			bar := " "
			if len(because) > 0 {
				bar = "│"
			}
			if lines := files[at.Filename]; at.Line <= len(lines) {
				fmt.Fprintln(&out, colour.dim(e.indent+bar+"     "+abridged(displayed(strings.TrimSpace(lines[at.Line-1])))))
			}
			quoted = at
		}
		shown[e.step] = true

		for i := len(because) - 1; i >= 0; i-- {
			next := entry{because[i], e.indent + "├─ ", e.indent + "│  ", e.depth + 1}
			switch {
			case len(because) == 1:
				next = entry{because[i], e.indent, e.indent, e.depth}
			case i == len(because)-1:
				next.lead, next.indent = e.indent+"└─ ", e.indent+"   "
			}
			if next.depth > maxIndent {
				next.indent = e.indent
			}
			stack = append(stack, next)
		}
	}
	return out.Bytes()
}

// summary returns a step that stands for all that were not shown, or nil if there are none.
func summary(root *explain.Step, shown map[*explain.Step]bool) *explain.Step {
	rest, count := new(explain.Step), 0
	for step := range root.All() {
		if shown[step] {
			continue
		}
		if count++; len(step.Because) == 0 && step.Position.IsValid() && len(rest.Because) < maxCauses {
			rest.Because = append(rest.Because, step)
		}
	}
	if count == 0 {
		return nil
	}
	rest.Reason = "... and " + Count(count, "more step") + ", which --format=json lists"
	if len(rest.Because) > 0 {
		rest.Reason += ". Some end in:"
	}
	return rest
}

type stepRecord struct {
	Kind string `json:"kind"`
	ID   int    `json:"id"`
	location
	Subject string `json:"subject,omitempty"`
	Value   string `json:"value,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Because []int  `json:"because"`
}

// ExplanationJSON returns a line of JSON for each step, with root as number 0.
func ExplanationJSON(root *explain.Step) []byte {
	ids := map[*explain.Step]int{}
	for step := range root.All() {
		ids[step] = len(ids)
	}
	var out bytes.Buffer
	encoder := JSONLines(&out)
	for step := range root.All() {
		at, because := step.Position, make([]int, len(step.Because))
		for i, reason := range step.Because {
			because[i] = ids[reason]
		}
		// Neither this record nor a buffer can make the encoder fail.
		_ = encoder.Encode(&stepRecord{"step", ids[step], locationOf(at), step.Subject, step.Fact, step.Reason, because})
	}
	return out.Bytes()
}
