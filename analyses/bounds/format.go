package bounds

import (
	"fmt"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// Format returns a fact such as ">= 0, < len(s)", or "of length >= 4" for a string or a slice.
func (Analysis) Format(f Fact, kind ir.Kind) string {
	if !isMeasured(kind) || f.Range.IsEmpty() {
		return ""
	}
	ends := spanOf(valid(f, kind).Range)
	var parts []string
	if interval.HasLength(kind) && ends.lo == 0 {
		ends.lo = openLo
	}
	if kind.IsInteger() && ranges.Format(f.Range, kind) == "" {
		ends = anySpan
	}
	parts = describe(parts, ends, "")
	for _, t := range f.terms {
		if name := nameOf(t.symbol); name != "" && (t.span != same || interval.HasLength(t.symbol.Instr.Kind()) && kind.IsInteger()) {
			parts = describe(parts, t.span, name)
		}
	}
	if len(parts) > 0 && interval.HasLength(kind) {
		return "of length " + strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ")
}

// describe appends the ends of a span, as offsets from a name if there is one.
func describe(parts []string, s span, name string) []string {
	offset := func(n int32) string {
		switch {
		case name == "":
			return fmt.Sprint(n)
		case n == 0:
			return name
		}
		return fmt.Sprintf("%s%+d", name, n)
	}
	if s.lo == s.hi && name == "" {
		return append(parts, offset(s.lo))
	} else if s.lo == s.hi {
		return append(parts, "equal to "+offset(s.lo))
	}
	if s.lo == 1 && name != "" {
		parts = append(parts, "> "+name)
	} else if s.lo != openLo && s.lo < far-1 {
		parts = append(parts, ">= "+offset(s.lo))
	}
	if s.hi == -1 && name != "" {
		parts = append(parts, "< "+name)
	} else if s.hi != openHi && s.hi > 1-far {
		parts = append(parts, "<= "+offset(s.hi))
	}
	return parts
}

// nameOf returns the variable or the field that a symbol's value was first seen in, or "".
func nameOf(symbol *flow.Symbol) string {
	in, name := symbol.Instr, symbol.Instr.VarName()
	if source, isSource := flow.SourceOf(in); isSource && source.Var.IsField() {
		name = "." + source.Var.Name()
	}
	for next, n := in, 0; name == "" && n < 4 && next.Next() != ir.NoValue; n++ {
		if next = in.Func().Instr(next.Next()); next.Op() == ir.OpSet && next.Arg(0) == in {
			name = next.VarName()
		}
	}
	if name != "" && interval.HasLength(in.Kind()) {
		return "len(" + name + ")"
	}
	return name
}
