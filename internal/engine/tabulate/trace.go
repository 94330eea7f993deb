package tabulate

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/summary"
)

// A tracer turns a path into steps. What happens in a body that no source file
// has, such as a wrapper, is shown at the call that leads there.
type tracer struct {
	steps   []Step
	passing bool  // the last step is a call, and nothing has been shown of the callee
	shown   int   // how many steps there were when the last one that is not only a move was added
	orphan  *Step // a seed that is still without a place
}

func flowOf(seed *link, by way) Flow {
	flow, t := Flow{Seed: seed.Nodes[seed.node].Rule, name: by}, tracer{}
	for l := seed; l != nil; l = l.next {
		switch n := &l.Nodes[l.node]; n.Kind {
		case summary.ResultNode:
			t.comeBack(&l.Nodes[n.Operands[0][0]])
		case summary.SinkNode:
			flow.Sink, flow.Fact, flow.Callers = n, l.fact, l.callingNotes
			t.end(n.Note)
		case summary.InputNode:
			t.add(n.Note)
		default:
			t.add(n.Note)
			if n.Note != nil {
				t.shown = len(t.steps)
			}
			if n.Note != nil && n.Note.Want != nil {
				flow.wants = append(flow.wants, *n.Note.Want)
			}
		}
		if l.via != nil {
			t.pass(l.via, l.next.Nodes[l.next.node].Index)
		}
	}
	flow.Steps, flow.Way = t.steps, len(t.steps)-1
	for i, step := range slices.Backward(t.steps) {
		if step.At == by.call {
			flow.Way = i
			break
		}
	}
	return flow
}

func (t *tracer) add(note *sketch.Note) {
	if note == nil || note.Verb == "" {
		return
	}
	step := Step{note, note.Verb + note.Noun, note.Guess}
	switch last := len(t.steps) - 1; {
	case note.IsWritten():
		t.passing = false
		if last < 0 || !sameLine(t.steps[last].At, note) || !note.Minor && t.steps[last].Text != step.Text {
			t.steps = append(t.steps, step)
		}
	case note.Minor:
	case t.passing:
		t.steps[last].Text, t.steps[last].Guess, t.passing = step.Text, step.Guess, false
	case last < 0 && t.orphan == nil:
		t.orphan = &step
	}
}

func (t *tracer) end(sink *sketch.Note) {
	switch last := len(t.steps) - 1; {
	case sink == nil:
	case sink.IsWritten():
		t.steps = append(t.steps, Step{At: sink, Text: sink.Verb + sink.Noun})
	case last >= 0:
		t.steps[last].Text = sink.Verb + sink.Noun
	}
}

func (t *tracer) pass(call *summary.Node, input int32) {
	callee := call.Callee
	text := "is passed to " + callee.Name
	if p := callee.Paths[callee.Inputs[input].Path]; p.Root == summary.ParamRoot && p.Key >= sketch.FirstParam && callee.Params != nil {
		if name := callee.Params[p.Key-sketch.FirstParam]; name != "" && name != "_" {
			text += " as " + name
		}
	}
	switch {
	case call.Note.IsWritten():
		t.steps, t.passing = append(t.steps, Step{At: call.Note, Text: text}), true
	case t.passing && callee.Name != "":
		t.steps[len(t.steps)-1].Text = text
	}
}

func (t *tracer) comeBack(call *summary.Node) {
	entered := slices.IndexFunc(t.steps[t.shown:], func(s Step) bool { return s.At == call.Note })
	switch last := len(t.steps) - 1; {
	case !call.Note.IsWritten():
	case entered >= 0: // the callee has only checked it
		t.steps, t.passing = t.steps[:t.shown+entered], false
	case t.orphan != nil && last < 0:
		t.steps = append(t.steps, Step{call.Note, t.orphan.Text, t.orphan.Guess})
	case last >= 0 && t.steps[last].At == call.Note:
		if t.passing && call.Callee.Name != "" {
			t.steps[last].Text = "passes through " + call.Callee.Name
		}
		t.passing = false
	case call.Callee.Name == "":
		t.steps, t.passing = append(t.steps, Step{At: call.Note, Text: "comes back from the call"}), false
	default:
		t.steps, t.passing = append(t.steps, Step{At: call.Note, Text: "comes back from " + call.Callee.Name}), false
	}
}

func sameLine(a, b *sketch.Note) bool {
	x, y := a.Where(), b.Where()
	return x.Line == y.Line && x.Filename == y.Filename
}

func (e *evaluation) callingNotes(yield func(*sketch.Note) bool) {
	seen := map[*evaluation]bool{e: true}
	for work := []*evaluation{e}; len(work) > 0; work = work[1:] {
		for _, c := range work[0].callers {
			if note := c.from.Nodes[c.node].Note; note.IsWritten() && !yield(note) {
				return
			}
			if !seen[c.from] {
				seen[c.from], work = true, append(work, c.from)
			}
		}
	}
}
