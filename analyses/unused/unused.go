// Package unused finds the values that are stored and never read.
//
// It is liveness, as a backward analysis, and some judgement: a dead store is a
// finding only if it throws work away, or changes a copy in place of the original.
package unused

import (
	"context"
	"slices"

	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/ir"
)

// Liveness says whether a value may be read. Every read counts, even if nothing
// comes of it: "_ = x" is how a program says that x is unused on purpose.
type Liveness struct{}

// Bottom is dead.
func (Liveness) Bottom() bool { return false }

// Top is live.
func (Liveness) Top() bool { return true }

// Join is live if either is.
func (Liveness) Join(a, b bool) bool { return a || b }

// Equal reports whether a == b.
func (Liveness) Equal(a, b bool) bool { return a == b }

// Transfer makes the operands of a live result live.
func (Liveness) Transfer(ir.Instr, int, bool) bool { return true }

// Seed makes every read live.
func (Liveness) Seed(in ir.Instr) bool { return in.Op() == ir.OpGet || in.Op() == ir.OpLoad }

// A Finding is an assignment whose value is never read.
type Finding struct {
	At      ir.Instr
	Message string
	// Copy is where the variable was made as a copy, if a part of that is assigned.
	// Otherwise its Func is nil.
	Copy ir.Instr
}

// Analyze returns the findings in one package, by function. It needs no other.
func Analyze(ctx context.Context, pkg *ir.Package) ([]Finding, error) {
	// A read under "if debug" counts: in another build it runs.
	live, err := backward.Analyze(ctx, []*ir.Package{pkg}, Liveness{}, backward.Options{AllEdges: true})
	var findings []Finding
	for _, fn := range pkg.Funcs {
		var dead []ir.Instr
		for in := range fn.Instrs() {
			if isAssignment(in) && isDead(live, in) {
				dead = append(dead, in)
			}
		}
		for _, in := range vainAppends(fn) {
			if !slices.ContainsFunc(dead, func(write ir.Instr) bool { return write.Var() == in.Var() }) {
				findings = append(findings, Finding{At: in, Message: "what is appended to " + in.VarName() + " is never read"})
			}
		}
		if len(dead) == 0 {
			continue
		}
		habits := habitsOf(fn, live)
		for _, in := range dead {
			if f, worthwhile := habits.judge(in); worthwhile {
				findings = append(findings, f)
			}
		}
	}
	return findings, err
}

func isAssignment(in ir.Instr) bool { return in.IsWrite() && in.Op() != ir.OpMapStore }

func isDead(live *backward.Result[bool], write ir.Instr) bool {
	return !live.Operand(write, len(write.Args())-1)
}

func assigned(write ir.Instr) ir.Instr { return write.Arg(len(write.Args()) - 1) }
