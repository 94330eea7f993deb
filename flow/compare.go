package flow

import (
	"fmt"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// A Mismatch is a place where two results for one function disagree.
type Mismatch struct {
	// At is the instruction, or the first of a block that only one result reaches.
	At   ir.Instr
	A, B string // what each result says there
}

func (m Mismatch) String() string { return fmt.Sprintf("%s: %s against %s", describe(m.At), m.A, m.B) }

// Differences returns where a and b are not equal. It compares every block,
// and every definition and use but the phis, which only SSA form has.
func Differences[T any](a, b Result[T]) []Mismatch {
	return compare(a, b, a.Analysis.Equal, func(x, y bool) bool { return x == y })
}

// LessPrecise is like [Differences], but returns only where a allows something
// that b rules out.
func LessPrecise[T any](a, b Result[T]) []Mismatch {
	below := func(x, y T) bool { return lattice.Leq(a.Analysis, x, y) }
	return compare(a, b, below, func(x, y bool) bool { return !x || y })
}

func compare[T any](a, b Result[T], factsAgree func(T, T) bool, blocksAgree func(bool, bool) bool) (found []Mismatch) {
	fn := a.Func
	for block := range fn.Blocks() {
		if x, y := a.Executable[block], b.Executable[block]; !blocksAgree(x, y) {
			found = append(found, Mismatch{fn.Instr(fn.First(block)), reachability(x), reachability(y)})
			continue
		}
		for in := range fn.Code(block) {
			if v := in.Value(); in.Op() != ir.OpPhi && !factsAgree(a.Facts[v], b.Facts[v]) {
				found = append(found, Mismatch{in, a.Text(v), b.Text(v)})
			}
		}
	}
	return found
}

func reachability(executable bool) string {
	if executable {
		return "reachable"
	}
	return "unreachable"
}

// Text returns the fact about v for a diagnostic. Unlike [Format], it has
// something to say about every fact.
func (r Result[T]) Text(v ir.Value) string {
	a, fact := r.Analysis, r.Facts[v]
	switch {
	case a.Equal(fact, a.Bottom()):
		return "⊥"
	case a.Equal(fact, a.Top()):
		return "⊤"
	}
	if text := Format(a, fact, r.Func.Instr(v).Kind()); text != "" {
		return text
	}
	return fmt.Sprint(fact)
}
