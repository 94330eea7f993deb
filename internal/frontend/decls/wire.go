package decls

import (
	"encoding/binary"
	"go/constant"
	"go/token"
	"math/big"
)

// A record is written field by field, and a reader takes them in the same order.
// A reader panics at anything that a record cannot have written.
type (
	record []byte
	reader struct {
		data []byte
		text string // the same bytes, which all the strings that are read share
		next int
	}
)

func (r *record) int64(n int64) { *r = binary.AppendVarint(*r, n) }
func (r *record) int(n int)     { r.int64(int64(n)) }

func (r *reader) int64() int64 {
	n, size := binary.Varint(r.data[r.next:])
	if size <= 0 {
		panic("a bad number")
	}
	r.next += size
	return n
}

func (r *reader) int() int { return int(r.int64()) }

func (r *record) bool(b bool) {
	if b {
		r.int(1)
	} else {
		r.int(0)
	}
}

func (r *reader) bool() bool { return r.int() != 0 }

func (r *record) string(s string) {
	r.int(len(s))
	*r = append(*r, s...)
}

func (r *reader) string() string {
	size := r.int()
	r.next += size
	return r.text[r.next-size : r.next]
}

// list reads a length, and as many elements.
func list[T any](r *reader, element func() T) []T {
	size := r.int()
	if size > len(r.data)-r.next {
		panic("a bad length")
	}
	if size == 0 {
		return nil
	}
	all := make([]T, size)
	for i := range all {
		all[i] = element()
	}
	return all
}

// The forms that go/constant gives a value. Each is kept as it is, so nothing is rounded.
const (
	unknownValue = iota
	boolValue
	stringValue
	smallValue
	intValue
	ratValue
	floatValue
	complexValue
)

func (r *record) value(v constant.Value) {
	number := func(form int, n interface{ GobEncode() ([]byte, error) }) {
		data, err := n.GobEncode()
		if err != nil {
			panic(err)
		}
		r.int(form)
		r.string(string(data))
	}
	switch x := constant.Val(v).(type) {
	case bool:
		r.int(boolValue)
		r.bool(x)
	case string:
		r.int(stringValue)
		r.string(x)
	case int64:
		r.int(smallValue)
		r.int64(x)
	case *big.Int:
		number(intValue, x)
	case *big.Rat:
		number(ratValue, x)
	case *big.Float:
		number(floatValue, x)
	default:
		if v.Kind() != constant.Complex {
			r.int(unknownValue)
			return
		}
		r.int(complexValue)
		r.value(constant.Real(v))
		r.value(constant.Imag(v))
	}
}

func (r *reader) value() constant.Value {
	number := func(n interface{ GobDecode([]byte) error }) constant.Value {
		if err := n.GobDecode([]byte(r.string())); err != nil {
			panic(err)
		}
		return constant.Make(n)
	}
	switch r.int() {
	case boolValue:
		return constant.MakeBool(r.bool())
	case stringValue:
		return constant.MakeString(r.string())
	case smallValue:
		return constant.MakeInt64(r.int64())
	case intValue:
		return number(new(big.Int))
	case ratValue:
		return number(new(big.Rat))
	case floatValue:
		return number(new(big.Float))
	case complexValue:
		return constant.BinaryOp(r.value(), token.ADD, constant.MakeImag(r.value()))
	}
	return constant.MakeUnknown()
}

// file writes the lines of f. It cannot ask for the //line directives, so it
// writes what they make of each of the offsets, which are sorted.
func (r *record) file(f *token.File, offsets []int) {
	r.string(f.Name())
	r.int(f.Size())
	r.int(f.LineCount())
	last := 0
	for _, start := range f.Lines() {
		r.int(start - last)
		last = start
	}
	for len(offsets) > 0 && f.Position(f.Pos(offsets[0])) == f.PositionFor(f.Pos(offsets[0]), false) {
		offsets = offsets[1:]
	}
	r.int(len(offsets))
	for _, offset := range offsets {
		at := f.Position(f.Pos(offset))
		r.int(offset)
		r.string(at.Filename)
		r.int(at.Line)
		r.int(at.Column)
	}
}

func (r *reader) file(base int) *token.File {
	f := token.NewFileSet().AddFile(r.string(), base, r.int())
	start := 0
	if !f.SetLines(list(r, func() int { start += r.int(); return start })) {
		panic("bad lines")
	}
	for range r.int() {
		f.AddLineColumnInfo(r.int(), r.string(), r.int(), r.int())
	}
	return f
}
