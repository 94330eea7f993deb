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
		return min(len(p.buffer), p.size)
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
