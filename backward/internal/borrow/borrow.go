// Package borrow finds every instruction that can get at a local variable, and when.
//
// A function sees a variable through a [Root]: the allocation itself, a binding
// of a closure, or a parameter. It may access the variable, lend it to another
// function's root, or let the address escape to where it is not followed.
//
//	func run(do func()) { do() }
//
//	func f() {
//		var a, b, c, d int
//		set(&a)                    // lent to the parameter of set, Once
//		run(func() { b++ })        // lent to the closure, Repeatedly: run only calls it
//		later(func() { c++ })      // lent Anytime: later is unseen, and may keep it
//		saved = &d                 // escapes
//	}
//
// Points-to sets would say which stores a load may see. They do not say that the
// list of readers is complete, or that a closure has finished when a call returns.
package borrow

import (
	"encoding/binary"
	"strings"

	"github.com/sparseflow/sparseflow/backward/internal/code"
	"github.com/sparseflow/sparseflow/ir"
)

// A Path leads from a variable to a part of it. That of a part starts with that of the whole.
type Path string

// element is the step to any element of an array. No step to a field holds this byte.
const element = "\x00"

func (p Path) field(index int) Path { return Path(binary.AppendUvarint([]byte(p), uint64(index)+1)) }

// Covers reports whether q is p or a part of it.
func (p Path) Covers(q Path) bool { return strings.HasPrefix(string(q), string(p)) }

// IsExact reports whether p names one part, and not any element of an array.
func (p Path) IsExact() bool { return !strings.Contains(string(p), element) }

// A Root is a variable as one function sees it.
type Root struct {
	Func *code.Func
	// Alloc makes the variable. It is NoValue if the variable is borrowed.
	Alloc ir.Value
	// Open says that it may be borrowed from a lender that is not in Lenders.
	Open bool

	Loads, Stores  []Access   // an allocation is a store
	Escapes        []ir.Value // the instructions after which any code may have the address
	Loans, Lenders []*Loan
}

// An Access reads or writes a part of a variable.
type Access struct {
	At   ir.Value
	Path Path
}

// A Loan makes a part of one root the whole of another.
type Loan struct {
	Access   // in From.Func
	From, To *Root
	Term     Term
}

// A Term says when the borrower may use the variable.
type Term uint8

// The terms.
const (
	Once       Term = iota // in one run, which is the call
	Repeatedly             // in any number of runs, during the call
	Recovered              // the same, and the call may return after a run has panicked
	Deferred               // when the lender ends
	Anytime                // from then on, in any goroutine
)

// Outlasts reports whether the borrower may run after the instruction that lends.
func (t Term) Outlasts() bool { return t >= Deferred }

// Variables holds the roots of a program.
type Variables struct {
	prog    *code.Program
	roots   map[rootKey]*Root
	ordered []*Root
	callers map[rootKey]Term // what becomes of a function that is passed to a parameter
}

// A rootKey has the value of an allocation or a parameter, or else the index of a binding.
type rootKey struct {
	fn      *code.Func
	value   ir.Value
	binding int
}

// Find follows the addresses in the executable code of a program.
func Find(prog *code.Program) *Variables {
	v := &Variables{prog: prog, roots: map[rootKey]*Root{}, callers: map[rootKey]Term{}}
	for _, f := range prog.Funcs {
		v.scan(f)
	}
	for _, root := range v.ordered {
		root.shareAliases()
	}
	v.spreadLeaks()
	return v
}

// Roots returns every root, in a fixed order.
func (v *Variables) Roots() []*Root { return v.ordered }

func (v *Variables) root(key rootKey) *Root {
	root := v.roots[key]
	if root == nil {
		root = &Root{Func: key.fn, Alloc: ir.NoValue}
		switch {
		case key.value == ir.NoValue:
		case key.fn.Instr(key.value).Op() == ir.OpAlloc:
			root.Alloc = key.value
		default:
			root.Open = key.fn.Open
		}
		v.roots[key], v.ordered = root, append(v.ordered, root)
	}
	return root
}

// shareAliases covers f(&x, &x), where each borrower may see the stores of the
// other. The loans of one instruction are neighbours.
func (r *Root) shareAliases() {
	for i := 1; i < len(r.Loans); i++ {
		if a, b := r.Loans[i-1], r.Loans[i]; a.At == b.At {
			a.Term, b.Term = Anytime, Anytime
		}
	}
}

// spreadLeaks tells the lenders of each borrower that lets the variable outlast its run.
func (v *Variables) spreadLeaks() {
	v.spread(func(r *Root) bool { return len(r.Escapes) > 0 }, func(l *Loan) {
		l.Term, l.From.Escapes = Anytime, append(l.From.Escapes, l.At)
	})
	v.spread((*Root).lendsAnytime, func(l *Loan) { l.Term = Anytime })
}

func (r *Root) lendsAnytime() bool {
	for _, loan := range r.Loans {
		if loan.Term == Anytime {
			return true
		}
	}
	return false
}

// spread marks each loan to a root that leaks, which makes the lender leak too.
func (v *Variables) spread(leaks func(*Root) bool, mark func(*Loan)) {
	var work []*Root
	seen := map[*Root]bool{}
	for _, root := range v.ordered {
		if len(root.Lenders) > 0 && leaks(root) {
			seen[root], work = true, append(work, root)
		}
	}
	for next := 0; next < len(work); next++ {
		for _, loan := range work[next].Lenders {
			mark(loan)
			if !seen[loan.From] {
				seen[loan.From], work = true, append(work, loan.From)
			}
		}
	}
}
