package interp

import (
	"slices"
	"unicode/utf8"

	"github.com/sparseflow/sparseflow/ir"
)

// table is a map. It is a list, so that keys compare by equal and a range has one order.
type table struct {
	site    ir.Instr
	entries []*entry
}

type entry struct {
	key, value Value
	deleted    bool
}

// find returns the entry for key, or nil. The table may be nil.
func (t *table) find(key Value) *entry {
	equal(key, key) // panics if the key cannot be hashed
	for _, e := range t.list() {
		if equal(e.key, key) {
			return e
		}
	}
	return nil
}

func (t *table) list() []*entry {
	if t == nil {
		return nil
	}
	return t.entries
}

func (t *table) store(key, value Value) {
	if t == nil {
		panic(runtimeError("assignment to entry in nil map"))
	}
	if e := t.find(key); e != nil {
		e.key, e.value = key, value
	} else {
		t.entries = append(t.entries, &entry{key: key, value: value})
	}
}

func (t *table) remove(doomed func(*entry) bool) {
	if t != nil {
		t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool {
			e.deleted = doomed(e)
			return e.deleted
		})
	}
}

// iterator is the state of a range over a map or a string.
type iterator struct {
	entries []*entry
	text    string
	offset  int
}

// next returns whether there is an entry, with its key and value as parts.
func (it *iterator) next(intKind ir.Kind) Value {
	yield := func(key, value Value) Value { return Value{Constant: ir.Bool(true), rest: parts{key, value}} }
	if it.offset < len(it.text) {
		at := it.offset
		r, size := utf8.DecodeRuneInString(it.text[at:])
		it.offset += size
		return yield(scalar(intKind, uint64(at)), scalar(ir.KindInt32, uint64(r)))
	}
	for len(it.entries) > 0 {
		e := it.entries[0]
		if it.entries = it.entries[1:]; !e.deleted {
			return yield(e.key, e.value)
		}
	}
	return boolean(false)
}

// channel is a buffer. With one goroutine, what would block does so for ever.
type channel struct {
	site   ir.Instr
	buffer []Value
	size   int
	closed bool
}

func (c *channel) canSend() bool { return c != nil && (c.closed || len(c.buffer) < c.size) }

func (c *channel) canReceive() bool { return c != nil && (c.closed || len(c.buffer) > 0) }

func (c *channel) send(v Value) {
	if !c.canSend() {
		panic(unsupported("a send that blocks"))
	}
	if c.closed {
		panic(runtimeError("send on closed channel"))
	}
	c.buffer = append(c.buffer, v)
}

func (c *channel) receive(zero Value) Value {
	if !c.canReceive() {
		panic(unsupported("a receive that blocks"))
	}
	if len(c.buffer) == 0 {
		return zero
	}
	v := c.buffer[0]
	c.buffer, v.ok = c.buffer[1:], true
	return v
}

// choose takes the first case of a select that is ready.
func (m *machine) choose(fr *frame, in ir.Instr) Value {
	received := make(parts, len(in.Args()))
	for i := range in.Args() {
		operands := fr.operands(in.Arg(i))
		switch c := as[*channel](operands[0]); {
		case len(operands) == 2 && c.canSend():
			c.send(operands[1])
		case len(operands) == 1 && c.canReceive():
			received[i] = c.receive(m.zero(elemType(fr.typeOf(in.Arg(i).Arg(0)))))
		default:
			continue
		}
		return Value{Constant: ir.Constant{Kind: in.Kind(), Bits: uint64(i)}, rest: received, ok: received[i].ok}
	}
	if !in.HasDefault() {
		panic(unsupported("a select that blocks"))
	}
	return scalar(in.Kind(), ^uint64(0))
}

func length(x Value) int {
	switch p := x.rest.(type) {
	case parts:
		return len(p)
	case *slice:
		return p.len
	case *cell:
		return len(p.parts)
	case *table:
		return len(p.entries)
	case *channel:
		return len(p.buffer)
	}
	return len(x.Text)
}

func capacity(x Value) int {
	switch p := x.rest.(type) {
	case *slice:
		return p.cap
	case *channel:
		return p.size
	}
	return length(x)
}
