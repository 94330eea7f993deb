// Package interp runs a program in SSA form, as an oracle for the analyses and
// the optimiser.
//
// It computes with Go's own operators on Go's own types, and calls none of the
// arithmetic that the analyses use. It runs one package, without complex numbers
// or unsafe, and its goroutines one at a time. Calls of the library go to the real
// functions, never to their models. It trusts nothing that it can check: an
// operand that was not computed, or an assumption that is false, is an error.
package interp

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"log"
	"reflect"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// The reasons why a run stops short. Any other error means that the IR is wrong.
var (
	ErrUnsupported = errors.New("not supported by the interpreter")
	ErrLimit       = errors.New("the run exceeded a limit")
)

const (
	defaultSteps = 5_000_000
	maxDepth     = 5_000
	maxLength    = 1 << 20 // of a string, an array or a slice
)

// Config holds the limit of a run and the hooks that watch it. Each is optional.
type Config struct {
	MaxSteps int    // instructions to run; 0 means five million
	Schedule uint64 // seeds the choice of where goroutines take turns

	// Block hears of each block entered. From is NoBlock for the entry.
	Block func(fn *ir.Func, from, to ir.BlockID)
	// Value hears of each value computed, phis too.
	Value func(in ir.Instr, v Value)
	// Change replaces each boolean, number and string computed, before Value hears of it.
	// Assumptions are then not checked, since they are no part of what a program does.
	Change func(in ir.Instr, c ir.Constant) ir.Constant
	// Address hears of each pointer, slice, map and channel computed, but nil.
	Address func(in ir.Instr, a Address)
	// Call hears of each call as it starts; for a deferred one, site is the
	// defer. An OpInvoke reaches the declared method, never a wrapper. It does
	// not hear of calls to the library, or from it.
	Call func(site ir.Instr, callee *ir.Func)
}

// Result is what a run did.
type Result struct {
	Output string // of print, println, fmt and log
	// Panic is empty if main returned. Otherwise it is "runtime error: " and the
	// cause, or "panic: " and the value.
	Panic string
	// Exited says that the program called os.Exit or log.Fatal, and with what Status.
	Exited bool
	Status int
}

// Run initialises pkg and calls its function main. With an error, the result
// holds the output so far.
func Run(pkg *ir.Package, cfg Config) (result Result, err error) {
	m := &machine{
		Config:  cfg,
		steps:   cmp.Or(cfg.MaxSteps, defaultSteps),
		funcs:   map[types.Object]*ir.Func{},
		globals: map[types.Object]*cell{},
		sizes:   pkg.Sizes,
		twins:   map[*cell]reflect.Value{},
	}
	m.chance.Seed(cfg.Schedule, 0)
	defer m.stopAll()
	for _, fn := range pkg.Funcs {
		if fn.Role == ir.Declared {
			m.funcs[fn.Object] = fn
		}
	}
	main := m.funcs[pkg.Types.Scope().Lookup("main")]
	if main == nil {
		return result, fmt.Errorf("package %s has no function main", pkg.Types.Path())
	}

	defer func() {
		result.Output = m.output.String()
		switch r := recover().(type) {
		case nil:
		case *panicking:
			if r.goexit {
				err = unsupported("Goexit in main").error
			} else {
				result.Panic = r.String()
			}
		case abort:
			if exit, ok := errors.AsType[exited](r.error); ok {
				result.Exited, result.Status = true, exit.status
			} else if crash, ok := errors.AsType[crashed](r.error); ok {
				result.Panic = crash.String()
			} else {
				err = fmt.Errorf("%s: in %s: %s: %w", m.at.Position(), m.at.Func().Name(), m.at, r.error)
			}
		default:
			panic(r)
		}
	}()
	if pkg.Init != nil && pkg.Init.HasBody() {
		m.run(&frame{closure: &closure{fn: pkg.Init}})
	}
	m.run(&frame{closure: &closure{fn: main}})
	return result, nil
}

type machine struct {
	Config
	steps, depth int
	at           ir.Instr // for errors
	sizes        types.Sizes
	funcs        map[types.Object]*ir.Func
	globals      map[types.Object]*cell
	output       strings.Builder
	scheduler

	// The state of the library.
	twins   map[*cell]reflect.Value
	errors  []*errorProxy
	log     *log.Logger
	aborted any // what ended the run while the library was calling the program
}

// abort ends a run, past the program's own deferred calls.
type abort struct{ error }

func invalid(format string, args ...any) abort { return abort{fmt.Errorf(format, args...)} }

func unsupported(what string) abort { return abort{fmt.Errorf("%s: %w", what, ErrUnsupported)} }

func limitLength(n int64) {
	if n > maxLength {
		panic(abort{ErrLimit})
	}
}

// execute runs a frame from the edge between two blocks until it returns.
func (m *machine) execute(fr *frame, from, block ir.BlockID) []Value {
	fn := fr.fn
	for {
		if m.Block != nil {
			m.Block(fn, from, block)
		}
		in := m.enter(fr, from, block)
		for ; ; in = fn.Instr(in.Next()) {
			m.at = in
			if m.steps--; m.steps < 0 {
				panic(abort{ErrLimit})
			}
			if in.Op().IsTerminator() {
				break
			}
			m.define(fr, in, m.evaluate(fr, in))
		}

		successor := 0
		switch in.Op() {
		case ir.OpReturn:
			return fr.operands(in)
		case ir.OpPanic:
			panic(raise(fr.operand(in, 0)))
		case ir.OpCatch:
			fr.catch = block
		case ir.OpIf:
			if fr.operand(in, 0).Bits == 0 {
				successor = 1
			}
		}
		from, block = block, fn.Succs(block)[successor]
	}
}

// enter gives the phis of a block their values, all at once, and returns the
// instruction after them.
func (m *machine) enter(fr *frame, from, block ir.BlockID) ir.Instr {
	first := fr.fn.Instr(fr.fn.First(block))
	if first.Op() != ir.OpPhi {
		return first
	}
	edge := 0
	for fr.fn.Preds(block)[edge] != from {
		edge++
	}
	values := make([]Value, 0, 8)
	for in := first; in.Op() == ir.OpPhi; in = fr.fn.Instr(in.Next()) {
		m.at = in
		values = append(values, fr.operand(in, edge))
	}
	in := first
	for _, v := range values {
		m.define(fr, in, v)
		in = fr.fn.Instr(in.Next())
	}
	return in
}

func (m *machine) define(fr *frame, in ir.Instr, v Value) {
	if m.Change != nil && ir.KindBool <= v.Kind && v.Kind <= ir.KindString {
		v.Constant = m.Change(in, v.Constant)
	}
	fr.values[in.Value()] = v
	if in.Kind() == ir.KindVoid {
		return
	}
	if v.Kind != m.kindOf(fr, in) {
		m.at = in
		panic(invalid("the value %s is not of the instruction's type", v))
	}
	if m.Value != nil {
		m.Value(in, v)
	}
	if m.Address != nil {
		if a, ok := v.Address(); ok {
			m.Address(in, a)
		}
	}
}
