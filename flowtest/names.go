package flowtest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// checkNames finds a fact that names a value, such as "less than len(s)", and has
// left the call that computed it. No run can show that: Contains sees one value.
//
// So it looks into the facts of program scope. An [ir.Instr], as in a
// [flow.Symbol], must be of the function that has the fact. Where a function
// starts, that and an [ir.Value] can only be a parameter: anything else has come
// from the caller, even if that is the same function.
func (c *checker[T]) checkNames(pkg *ir.Package, solutions [][]solution[T]) *fault {
	if !mayName(reflect.TypeFor[T](), map[reflect.Type]bool{}) {
		return nil
	}
	for _, group := range solutions {
		if !group[0].whole {
			continue
		}
		for _, fn := range pkg.Funcs {
			r := group[0].results[fn]
			for in := range fn.Instrs() {
				if leaks(r, in) {
					return broken("a fact that names a value has leaked into another call",
						"%s names a value that is not in scope here. Drop or translate it in Cross. To name a place in the code, hold its token.Pos",
						r.Text(in.Value())).at(in)
				}
			}
		}
	}
	return nil
}

func leaks[T any](r flow.Result[T], in ir.Instr) bool {
	if op := in.Op(); op != ir.OpParam && op != ir.OpLoad && op != ir.OpLookup && op != ir.OpRecv && op != ir.OpExtract && !op.IsCall() {
		return false // nothing else takes its fact from another call
	}
	fn, found := r.Func, names{seen: map[uintptr]bool{}}
	found.collect(reflect.ValueOf(&r.Facts[in.Value()]).Elem())
	if slices.ContainsFunc(found.funcs, func(other uintptr) bool { return other != reflect.ValueOf(fn).Pointer() }) {
		return true
	}
	return in.Op() == ir.OpParam && slices.ContainsFunc(found.values, func(v ir.Value) bool {
		return v > 0 && (int(v) >= fn.NumValues() || fn.Instr(v).Op() != ir.OpParam)
	})
}

var instrType, valueType = reflect.TypeFor[ir.Instr](), reflect.TypeFor[ir.Value]()

// isOpaque is for the types of the program itself, which lead to all of it.
func isOpaque(t reflect.Type) bool {
	return t.PkgPath() == instrType.PkgPath() || strings.HasPrefix(t.PkgPath(), "go/")
}

func mayName(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t == instrType || t == valueType {
		return true
	}
	if seen[t] || isOpaque(t) {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return mayName(f.Type, seen) })
	case reflect.Map:
		return mayName(t.Key(), seen) || mayName(t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return mayName(t.Elem(), seen)
	}
	return t.Kind() == reflect.Interface
}

// names are the values that a fact holds, and the addresses of their functions.
type names struct {
	values []ir.Value
	funcs  []uintptr
	seen   map[uintptr]bool
}

func (n *names) collect(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.IsZero():
	case v.Type() == valueType:
		n.values = append(n.values, ir.Value(v.Int()))
	case v.Type() == instrType:
		n.funcs = append(n.funcs, v.FieldByName("fn").Pointer())
		n.collect(v.FieldByName("id"))
	case isOpaque(v.Type()):
	case kind == reflect.Pointer && !n.seen[v.Pointer()]:
		n.seen[v.Pointer()] = true
		n.collect(v.Elem())
	case kind == reflect.Interface:
		n.collect(v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			n.collect(v.Field(i))
		}
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range v.Len() {
			n.collect(v.Index(i))
		}
	case kind == reflect.Map:
		for key, value := range v.Seq2() {
			n.collect(key)
			n.collect(value)
		}
	}
}
