// Package caption words facts briefly, for explanations and the report.
package caption

import (
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// Fact returns a fact abridged, and with the outcome of
// a condition that the analysis decides and does not print.
func Fact[T any](a flow.Analysis[T], fact T, kind ir.Kind) string {
	if a.Equal(fact, a.Bottom()) {
		return ""
	}
	text := flow.Format(a, fact, kind)
	if decider, decides := a.(flow.Decider[T]); decides && text == "" && kind == ir.KindBool {
		if mayBeTrue, mayBeFalse := decider.Decide(fact); mayBeTrue != mayBeFalse {
			return strconv.FormatBool(mayBeTrue)
		}
	}
	return Abridge(text)
}

// Abridge cuts a long fact or literal short.
func Abridge(text string) string {
	const width = 60
	if len(text) <= width {
		return text
	}
	return strings.ToValidUTF8(text[:width], "") + "…"
}
