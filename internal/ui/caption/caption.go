// Package caption words facts briefly, for explanations and the report.
package caption

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// Fact returns a fact as [Shorten] leaves it, and with the outcome of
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
	return Shorten(text, kind)
}

// Shorten returns the text of a fact about a value of some kind, abridged. In a
// range, the limits of the kind get their names: [0, 9223372036854775806] is
// [0, max-1] for an int64.
func Shorten(text string, kind ir.Kind) string {
	if kind.IsInteger() && strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		if lo, hi, isRange := strings.Cut(text[1:len(text)-1], ", "); isRange {
			text = "[" + bound(lo, kind) + ", " + bound(hi, kind) + "]"
		}
	}
	return Abridge(text)
}

// bound writes a number by the limit that it is at or near. Zero stays zero.
func bound(number string, kind ir.Kind) string {
	const near = 99_999
	digits, negative := strings.CutPrefix(number, "-")
	name, towardsZero, limit := "max", "-", uint64(math.MaxUint64)>>(64-kind.Bits())
	if kind.IsSigned() {
		limit /= 2
	}
	if negative {
		name, towardsZero, limit = "min", "+", limit+1
	}
	magnitude, err := strconv.ParseUint(digits, 10, 64)
	switch {
	case err != nil || magnitude > limit || limit-magnitude > near:
		return number
	case magnitude == limit:
		return name
	}
	if relative := fmt.Sprint(name, towardsZero, limit-magnitude); len(relative) < len(digits) {
		return relative
	}
	return number
}

// Abridge takes the middle out of a long fact or literal, since either end may
// be the one that matters. A fact with a character for each of 64 bits stays whole.
func Abridge(text string) string {
	const head, tail = 48, 24
	if len(text) <= head+tail {
		return text
	}
	return strings.ToValidUTF8(text[:head], "") + "…" + strings.ToValidUTF8(text[len(text)-tail:], "")
}
