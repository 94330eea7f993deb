package model

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// block is a piece of memory that a value leads to.
type block struct {
	value  reflect.Value // a pointer, a map, or a slice out to its capacity
	direct bool          // the value addresses it with no other block between
}

// blocksOf lists the memory that v leads to, through unexported fields too.
func blocksOf(v reflect.Value) (blocks []block) {
	type key struct {
		address unsafe.Pointer
		of      reflect.Type
	}
	seen := map[key]bool{}
	var visit func(v reflect.Value, direct bool)
	visit = func(v reflect.Value, direct bool) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			if v.Kind() == reflect.Slice {
				v = v.Slice(0, v.Cap())
			} else if v.Kind() == reflect.Pointer && !v.IsNil() {
				v = v.Elem().Addr() // not the place that holds it, which may change
			}
			if k := (key{v.UnsafePointer(), v.Type()}); !v.IsNil() && !seen[k] {
				seen[k], blocks = true, append(blocks, block{v, direct})
				for _, part := range contents(v) {
					visit(part, false)
				}
			}
		case reflect.Interface, reflect.Struct, reflect.Array:
			for _, part := range contents(v) {
				visit(part, direct)
			}
		}
	}
	visit(v, true)
	return blocks
}

func contents(v reflect.Value) (parts []reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			parts = append(parts, v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, v.Field(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, key, value)
		}
	default:
		for i := range v.Len() {
			parts = append(parts, v.Index(i))
		}
	}
	return parts
}

// snapshot returns what the block holds now, with addresses for its references.
func (b block) snapshot() []string {
	var words []string
	var write func(v reflect.Value)
	write = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Slice:
			words = append(words, fmt.Sprint(v.UnsafePointer(), v.Len(), v.Cap()))
		case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func, reflect.UnsafePointer:
			words = append(words, fmt.Sprint(v.UnsafePointer()))
		case reflect.Interface, reflect.Struct, reflect.Array:
			for _, part := range contents(v) {
				write(part)
			}
		default:
			words = append(words, fmt.Sprint(v))
		}
	}
	if b.value.Type() == reflect.TypeFor[[]byte]() {
		return []string{string(b.value.Bytes())}
	}
	for _, part := range contents(b.value) {
		write(part)
	}
	if b.value.Kind() == reflect.Map {
		slices.Sort(words)
	}
	return words
}

// span returns the addresses that the block covers.
func (b block) span() (start, end uintptr) {
	size := b.value.Type().Elem().Size()
	switch b.value.Kind() {
	case reflect.Slice:
		size *= uintptr(b.value.Len())
	case reflect.Map:
		size = 1
	}
	return b.value.Pointer(), b.value.Pointer() + size
}

// isCallers tells the memory that was drawn from what a library shares among all
// its values, such as the mark of an IPv6 address, and from sentinel errors.
func (b block) isCallers() bool {
	name := b.value.Type().String()
	return !strings.Contains(name, "netip.addrDetail") && name != "*errors.errorString"
}

func overlap(xs, ys []block) bool {
	for _, x := range xs {
		for _, y := range ys {
			xStart, xEnd := x.span()
			yStart, yEnd := y.span()
			if max(xStart, yStart) < min(xEnd, yEnd) && x.isCallers() {
				return true
			}
		}
	}
	return false
}
