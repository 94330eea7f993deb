package interp

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

func (m *machine) builtin(fr *frame, in ir.Instr, args []Value) Value {
	switch in.Builtin() {
	case ir.BuiltinAppend:
		return m.append(fr, in, window(args[0]), elements(args[1]))
	case ir.BuiltinCopy:
		n := min(length(args[0]), length(args[1]))
		storeAll(window(args[0]).cells(), elements(args[1])[:n])
		return scalar(in.Kind(), uint64(n))
	case ir.BuiltinClear:
		if args[0].Kind == ir.KindMap {
			as[*table](args[0]).remove(func(*entry) bool { return true })
		} else {
			storeAll(window(args[0]).cells(), slices.Repeat(parts{m.zero(elemType(fr.typeOf(in.Arg(0))))}, length(args[0])))
		}
	case ir.BuiltinDelete:
		t := as[*table](args[0])
		doomed := t.find(args[1])
		t.remove(func(e *entry) bool { return e == doomed })
	case ir.BuiltinClose:
		m.synchronize()
		c := as[*channel](args[0])
		if c == nil || c.closed {
			panic(runtimeError("close of nil or closed channel"))
		}
		c.closed = true
	case ir.BuiltinPanic:
		panic(raise(args[0]))
	case ir.BuiltinRecover:
		if p := fr.recoverable; p != nil && !p.recovered && !p.goexit {
			p.recovered = true
			return p.value
		}
		return scalar(ir.KindInterface, 0)
	case ir.BuiltinPrint:
		m.print(args, "", "")
	case ir.BuiltinPrintln:
		m.print(args, " ", "\n")
	default:
		panic(unsupported(in.Builtin().String()))
	}
	return Value{}
}

func (m *machine) append(fr *frame, in ir.Instr, s slice, more parts) Value {
	old := s.cells()
	if s.len += len(more); s.len > s.cap {
		s = newSlice(in, m.zeroArray(elemType(fr.typeOf(in)), int64(max(s.len, 2*s.cap))), s.len)
		storeAll(s.cells(), loadAll(old))
	}
	storeAll(s.cells()[len(old):], more)
	return s.value()
}

func (m *machine) print(args []Value, separator, end string) {
	for i, arg := range args {
		s, ok := printed(arg)
		if !ok {
			panic(unsupported("printing an address or a complex number"))
		}
		if i > 0 {
			m.output.WriteString(separator)
		}
		m.output.WriteString(s)
	}
	m.output.WriteString(end)
}

// printed returns what println writes for a boolean, a real number or a string.
func printed(v Value) (string, bool) {
	if v.Kind == ir.KindString {
		return v.Text, true
	}
	return v.String(), v.Kind == ir.KindBool || v.Kind.IsInteger() || v.Kind.IsFloat()
}
