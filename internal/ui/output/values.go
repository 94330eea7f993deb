package output

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
)

type valueRecord struct {
	Kind string `json:"kind"`
	location
	Name  string `json:"name"`
	Value string `json:"value"`
}

type unreachableRecord struct {
	Kind string `json:"kind"`
	location
	EndLine int `json:"endLine"`
	EndCol  int `json:"endCol,omitempty"`
}

// ValuesJSON returns a line of JSON for each fact and unreachable range.
func ValuesJSON[T any](result *sparseflow.Result[T]) []byte {
	var out bytes.Buffer
	encoder := JSONLines(&out)
	// Neither these records nor a buffer can make the encoder fail.
	inOrder(result, func(f *sparseflow.Fact[T]) {
		at := f.Position
		_ = encoder.Encode(&valueRecord{"value", locationOf(at), f.Name, f.Text})
	}, func(r *sparseflow.Range) {
		_ = encoder.Encode(&unreachableRecord{"unreachable", locationOf(r.Start), r.End.Line, r.End.Column})
	})
	return out.Bytes()
}

// ValuesText returns a line for each fact and unreachable range, for people.
// The verb stands between a variable and its fact.
func ValuesText[T any](result *sparseflow.Result[T], verb string) []byte {
	var out []byte
	inOrder(result, func(f *sparseflow.Fact[T]) {
		out = fmt.Appendf(out, "%s: %s %s %s\n", Path(f.Position.String()), f.Name, verb, abridged(f.Text))
	}, func(r *sparseflow.Range) {
		out = fmt.Appendf(out, "%s: unreachable", Path(r.Start.String()))
		if r.End.Line > r.Start.Line {
			out = fmt.Appendf(out, " through line %d", r.End.Line)
		}
		out = append(out, '\n')
	})
	return out
}

func abridged(text string) string {
	const width = 100
	if utf8.RuneCountInString(text) <= width {
		return text
	}
	return fmt.Sprintf("%.*s...", width, text)
}

// inOrder visits a result's facts and ranges together, by position.
func inOrder[T any](result *sparseflow.Result[T], fact func(*sparseflow.Fact[T]), unreachable func(*sparseflow.Range)) {
	facts, ranges := result.Facts, result.Unreachable
	for len(facts)+len(ranges) > 0 {
		if len(ranges) == 0 || len(facts) > 0 && position.Compare(facts[0].Position, ranges[0].Start) < 0 {
			fact(&facts[0])
			facts = facts[1:]
		} else {
			unreachable(&ranges[0])
			ranges = ranges[1:]
		}
	}
}
