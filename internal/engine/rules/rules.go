// Package rules applies an analysis. Every solver goes through it, so that
// they differ only in where they keep facts and in what order they visit them.
package rules

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

const (
	defaultMaxChanges = 10_000
	defaultMaxBytes   = 1 << 30
	// widenDelay is how many changes a cycle may bring before they are widened.
	widenDelay = 2
	// widenAnyway is how many changes of any origin a fact may have before they
	// are widened: each of a thousand callers may raise a parameter a little.
	widenAnyway = 64
	// NarrowRounds bounds the descent after widening. It is sound to stop at any point.
	NarrowRounds = 4
	// PollEvery is how many steps a solver takes between looks at its context.
	PollEvery = 1024
)

// Evaluator is an analysis with its optional parts looked up.
type Evaluator[T any] struct {
	Analysis    flow.Analysis[T]
	Bottom, Top T
	Work        flow.Work
	Optional    flow.Optional[T]
	Wants       Wants

	allEdges   bool
	maxChanges int
}

// New returns the evaluator of a. Call Start before each use.
func New[T any](a flow.Analysis[T], opts flow.Options) Evaluator[T] {
	optional := flow.OptionalOf(a)
	return Evaluator[T]{Analysis: a, Optional: optional, Wants: WantsOf(optional), allEdges: opts.AllEdges, maxChanges: cmp.Or(max(0, opts.MaxChanges), defaultMaxChanges)}
}

// Start begins a run. It is apart from New because it calls the analysis, which may panic.
func (e *Evaluator[T]) Start() {
	e.Bottom, e.Top, e.Work = e.Analysis.Bottom(), e.Analysis.Top(), flow.Work{}
}

// IsBottom reports whether fact allows no value.
func (e *Evaluator[T]) IsBottom(fact T) bool { return e.Analysis.Equal(fact, e.Bottom) }

// Apply evaluates RuleTransfer or RuleRefine on operands of which none is
// bottom. It also reports whether the result is above bottom.
func (e *Evaluator[T]) Apply(rule flow.Rule, in ir.Instr, args []T) (fact T, live bool) {
	switch {
	case rule == flow.RuleTransfer:
		fact = e.Analysis.Transfer(in, args)
	case e.Optional.Refiner != nil:
		fact = e.Optional.Refiner.Refine(in, args[0], args[1])
	default:
		return args[0], true
	}
	e.Work.Transfers++
	return fact, !e.Analysis.Equal(fact, e.Bottom)
}

// Decide reports which ways a branch may go. Live says that cond is above bottom.
func (e *Evaluator[T]) Decide(cond T, live bool) (mayBeTrue, mayBeFalse bool) {
	switch {
	case e.allEdges:
		return true, true
	case !live || e.Optional.Decider == nil:
		return live, live
	}
	return e.Optional.Decider.Decide(cond)
}

// Join counts a join.
func (e *Evaluator[T]) Join(a, b T) T {
	e.Work.Joins++
	return e.Analysis.Join(a, b)
}

// History is how a fact has risen so far.
type History struct {
	Changes int32
	cyclic  uint8
	Widened bool // widening took it higher than a join would have
}

// Raise joins next into *fact and reports whether that changed it. Cyclic says
// that next came against the solver's order, as it does somewhere on every
// cycle. Only such changes are widened: what an outer loop feeds to an inner
// one is widened by the outer loop, where its bound is known.
func (e *Evaluator[T]) Raise(fact *T, next T, h *History, cyclic bool) bool {
	next = e.Join(*fact, next)
	if e.Analysis.Equal(*fact, next) {
		return false
	}
	h.Changes++
	switch {
	case e.Optional.Widener == nil:
	case cyclic && h.cyclic == widenDelay || h.Changes > widenAnyway:
		wide := e.Optional.Widener.Widen(*fact, next)
		h.Widened = h.Widened || !e.Analysis.Equal(wide, next)
		next = wide
	case cyclic:
		h.cyclic++
	}
	*fact = next
	return true
}

// Diverged reports whether a fact has risen too often.
func (e *Evaluator[T]) Diverged(h *History) bool { return int(h.Changes) > e.maxChanges }

// DivergedAt returns the error for a fact that has [Evaluator.Diverged].
func (e *Evaluator[T]) DivergedAt(in ir.Instr) error {
	return &flow.DivergedError{At: in, Changes: e.maxChanges}
}

// Narrows reports whether the analysis can narrow what it widened.
func (e *Evaluator[T]) Narrows() bool { return e.Optional.Narrower != nil }

// Lower brings *fact down towards next, which is what its rule now gives, and
// reports whether that changed it.
func (e *Evaluator[T]) Lower(fact *T, next T, widened bool) bool {
	if e.Analysis.Equal(*fact, next) || !lattice.Leq(e.Analysis, next, *fact) {
		return false
	}
	if widened && !e.IsBottom(next) {
		if next = e.Optional.Narrower.Narrow(*fact, next); e.Analysis.Equal(*fact, next) {
			return false
		}
	}
	*fact = next
	return true
}

// Guard runs work, and returns a panic of it as an error that names fn, which may be nil.
func Guard(fn *ir.Func, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Panicked(fn, cause)
		}
	}()
	return work()
}

// Panicked turns what recover returned into an error.
func Panicked(fn *ir.Func, value any) error {
	return &flow.PanicError{Func: fn, Message: fmt.Sprint(value), Stack: debug.Stack()}
}

// CheckSize returns a [flow.TooLargeError] if a baseline's table is beyond opts.MaxBytes.
func CheckSize(opts flow.Options, fn *ir.Func, what string, bytes int64) error {
	if limit := cmp.Or(max(0, opts.MaxBytes), defaultMaxBytes); bytes > limit {
		return &flow.TooLargeError{Func: fn, What: what, Bytes: bytes, Limit: limit}
	}
	return nil
}

// RequireAsLoaded refuses packages with a function that is edited, or not in SSA form.
func RequireAsLoaded(pkgs []*ir.Package) error {
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if err := cmp.Or(fn.RequireUnedited(), RequireSSA(fn)); err != nil {
				return err
			}
		}
	}
	return nil
}

// RequireSSA refuses a function that has a body in any other form.
func RequireSSA(fn *ir.Func) error {
	if fn.HasBody() && !fn.InSSA() {
		return fmt.Errorf("%s is not in SSA form: give it to ssa.Convert first", fn.Name())
	}
	return nil
}

// Ready returns why a solver cannot start on fn, or nil.
func (e *Evaluator[T]) Ready(fn *ir.Func) error {
	switch {
	case e.Analysis == nil:
		return errors.New("the solver has no analysis: give one to New")
	case fn == nil:
		return errors.New("the function is nil")
	}
	return nil
}
