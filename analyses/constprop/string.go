package constprop

import (
	"unicode/utf8"

	"github.com/sparseflow/sparseflow/ir"
)

// maxFoldedString caps the strings that folding makes, in bytes: "s += s"
// doubles one with every line.
const maxFoldedString = 4096

func binaryString(op ir.Op, x, y string) Fact {
	switch {
	case op == ir.OpMin:
		return Of(ir.String(min(x, y)))
	case op == ir.OpMax:
		return Of(ir.String(max(x, y)))
	case op == ir.OpAdd && len(x)+len(y) <= maxFoldedString:
		return Of(ir.String(x + y))
	}
	return top
}

// Here and below, a negative integer is out of range because its bits are a large number.
func runeToString(x ir.Constant) Fact {
	if x.Bits > utf8.MaxRune {
		return Of(ir.String(string(utf8.RuneError)))
	}
	return Of(ir.String(string(rune(x.Bits))))
}

func indexString(s, i Fact) Fact {
	switch {
	case s.kind != ir.KindString || !i.known():
		return top
	case i.bits >= uint64(len(s.text)):
		return Fact{}
	}
	return Of(ir.Int(ir.KindUint8, int64(s.text[i.bits])))
}

func sliceString(in ir.Instr, args []Fact) Fact {
	s, rest := args[0], args[1:]
	if s.kind != ir.KindString || in.Kind() != ir.KindString {
		return top
	}
	bounds := [3]uint64{0, uint64(len(s.text))}
	for i, given := range in.Bounds() {
		if given == ir.NoValue {
			continue
		}
		if !rest[0].known() {
			return top
		}
		bounds[i], rest = rest[0].bits, rest[1:]
	}
	low, high := bounds[0], bounds[1]
	if low > high || high > uint64(len(s.text)) {
		return Fact{}
	}
	return Of(ir.String(s.text[low:high]))
}
