package flow

import (
	"fmt"
	"go/token"
	"iter"
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/ir"
)

// Result is what an analysis found in one function. Its slices may be windows
// on a solution for a whole program.
type Result[T any] struct {
	Func     *ir.Func
	Analysis Analysis[T]
	// Facts is indexed by ir.Value. It is bottom for an instruction that has no
	// value or never yields one. The baselines leave phis at bottom.
	Facts []T
	// Executable is indexed by ir.BlockID.
	Executable []bool
	Work       Work
}

// Clone returns a copy that outlives the solver's next run.
func (r Result[T]) Clone() Result[T] {
	r.Facts, r.Executable = slices.Clone(r.Facts), slices.Clone(r.Executable)
	return r
}

// Fact returns the fact about v.
func (r Result[T]) Fact(v ir.Value) T { return r.Facts[v] }

// Operand returns the fact about operand i of an instruction, or about
// argument i of a call, counted as in [Call.Args].
func (r Result[T]) Operand(in ir.Instr, i int) T { return r.Facts[Operands(in)[i].Value()] }

// Reads yields, by Value, each read of a variable in the source that may
// happen, with its fact.
func (r Result[T]) Reads() iter.Seq2[ir.Instr, T] {
	return func(yield func(ir.Instr, T) bool) {
		bottom := r.Analysis.Bottom()
		for in := range r.Func.Instrs() {
			if in.IsRead() && !r.Analysis.Equal(r.Facts[in.Value()], bottom) && !yield(in, r.Facts[in.Value()]) {
				return
			}
		}
	}
}

// Known yields the [Result.Reads] about which something is known, with the
// fact as text.
func (r Result[T]) Known() iter.Seq2[ir.Instr, string] {
	return func(yield func(ir.Instr, string) bool) {
		format := formatter(r.Analysis)
		for in, fact := range r.Reads() {
			if text := format(fact, in.Kind()); text != "" && !yield(in, text) {
				return
			}
		}
	}
}

// Format returns a fact about a value of the given kind as users see it, or ""
// if it says nothing.
func Format[T any](a Analysis[T], fact T, kind ir.Kind) string { return formatter(a)(fact, kind) }

func formatter[T any](a Analysis[T]) func(T, ir.Kind) string {
	if f, ok := a.(Formatter[T]); ok {
		return f.Format
	}
	top := a.Top()
	return func(fact T, _ ir.Kind) string {
		if a.Equal(fact, top) {
			return ""
		}
		return fmt.Sprint(fact)
	}
}

// Range is the source text from Pos up to End.
type Range struct{ Pos, End token.Pos }

// Ranges are disjoint and in source order.
type Ranges []Range

// Contains reports whether pos lies in one of the ranges.
func (rs Ranges) Contains(pos token.Pos) bool {
	i := sort.Search(len(rs), func(i int) bool { return rs[i].End > pos })
	return i < len(rs) && rs[i].Pos <= pos
}

// Unreachable returns the longest runs of whole statements that never start.
// A closure whose Pos they contain is never made, so its own result, and those
// of the closures in it, are not worth showing.
func (r Result[T]) Unreachable() Ranges {
	if r.Func == nil {
		return nil
	}
	var dead Ranges
	spans := r.Func.Spans()
	openDepth := -1 // that of the last range, until a live statement follows it
	for i := 0; i < len(spans); i++ {
		span := spans[i]
		if span.Block != ir.NoBlock && r.Executable[span.Block] {
			openDepth = -1
			continue
		}
		if int(span.Depth) == openDepth && !span.First {
			dead[len(dead)-1].End = span.End()
		} else {
			dead = append(dead, Range{span.Pos(), span.End()})
		}
		openDepth = int(span.Depth)
		for i+1 < len(spans) && spans[i+1].Pos() < span.End() {
			i++
		}
	}
	slices.SortFunc(dead, func(a, b Range) int { return int(a.Pos - b.Pos) })
	return dead
}
