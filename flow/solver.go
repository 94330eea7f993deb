package flow

import (
	"context"
	"fmt"

	"github.com/sparseflow/sparseflow/ir"
)

// A Solver runs one analysis on one function after another. It reuses its
// memory, so it serves one goroutine, and a result is valid until the next
// call: see [Result.Clone].
type Solver[T any] interface {
	Solve(ctx context.Context, fn *ir.Func) (Result[T], error)
}

// Options are common to all solvers. The zero value suits most uses.
type Options struct {
	// AllEdges takes every branch both ways, whatever its condition.
	AllEdges bool
	// MaxChanges is how often one fact may rise before the solver gives up with
	// a [DivergedError]. Zero means 10,000.
	MaxChanges int
	// MaxBytes is how much memory a baseline may take for one function before it
	// refuses with a [TooLargeError]. Zero means 1 GiB.
	MaxBytes int64
}

// Work counts what a solver did.
type Work struct {
	Edges     int // that facts travel along: def-use edges, or control-flow edges for a dense solver
	Values    int // facts stored
	Transfers int // calls of Transfer, Refine and the hooks
	Joins     int // calls of Join
}

// Add adds other to w.
func (w *Work) Add(other Work) {
	w.Edges += other.Edges
	w.Values += other.Values
	w.Transfers += other.Transfers
	w.Joins += other.Joins
}

// DivergedError says that a fact kept rising.
type DivergedError struct {
	At      ir.Instr // the zero Instr if the fact belongs to no instruction
	Changes int
}

func (e *DivergedError) Error() string {
	what := "a value"
	if e.At.Func() != nil {
		what = describe(e.At)
	}
	return fmt.Sprintf("%s still changes after %d steps: a lattice with chains this long needs a Widen method that ends them", what, e.Changes)
}

// PanicError says that an analysis panicked.
type PanicError struct {
	Func    *ir.Func // nil if it was not at work on any
	Message string
	Stack   []byte
}

func (e *PanicError) Error() string {
	if e.Func == nil {
		return "the analysis panicked: " + e.Message
	}
	return fmt.Sprintf("%s: the analysis panicked in %s: %s", e.Func.Pkg.Position(e.Func.Pos), e.Func.Name(), e.Message)
}

// TooLargeError says that a baseline refused a function, because its tables
// grow faster than the function does. The sparse solver has no such limit.
type TooLargeError struct {
	Func         *ir.Func
	What         string // the table
	Bytes, Limit int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s: %s is too large: %s would take at least %d MiB, and the limit is %d MiB",
		e.Func.Pkg.Position(e.Func.Pos), e.Func.Name(), e.What, e.Bytes>>20, e.Limit>>20)
}

// describe names an instruction, with its position.
func describe(in ir.Instr) string {
	name := fmt.Sprintf("v%d (%s)", in.Value(), in.Op())
	if variable := in.VarName(); variable != "" {
		name = fmt.Sprintf("%s (v%d, %s)", variable, in.Value(), in.Op())
	}
	fn, pos := in.Func(), in.Pos()
	if !pos.IsValid() {
		pos = fn.Pos
	}
	return fmt.Sprintf("%s: %s in %s", fn.Pkg.Position(pos), name, fn.Name())
}
