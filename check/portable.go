package check

import (
	"context"
	"go/types"
	"math"
	"regexp"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// portable forgets what holds only in this build, or only until someone flips a
// switch. A condition that it still decides is not constant on purpose.
type portable struct {
	values
	solver flow.Solver[fact]
	sets   []int32 // how many assignments each variable of the current function has
}

func newPortable() *portable {
	a := &portable{values: exact}
	a.solver = sparse.New(a, flow.Options{})
	return a
}

// Solve makes the analysis its own solver, for one goroutine.
func (a *portable) Solve(ctx context.Context, fn *ir.Func) (result, error) {
	a.sets = append(a.sets[:0], make([]int32, len(fn.Vars()))...)
	for in := range fn.Instrs() {
		if in.Op() == ir.OpSet {
			a.sets[in.Var()]++
		}
	}
	return a.solver.Solve(ctx, fn)
}

func (a *portable) Transfer(in ir.Instr, args []fact) fact {
	if in.Op() == ir.OpConst && a.isSetting(in) {
		return a.Top()
	}
	f := a.values.Transfer(in, args)
	if dependsOnWordSize(in, args, f) {
		return a.Top()
	}
	// A list that happens to have an entry today is still worth testing for being empty.
	if in.Op() != ir.OpConst && interval.HasLength(in.Kind()) && !isBottom(f) {
		f.First = a.Top().First
	}
	return f
}

var switchName = regexp.MustCompile(`(?i)debug|verbos|trace|tracing|loglevel`)

// isSetting reports whether a constant is there to be changed: a named one,
// unless it only serves to compare a variable with, or the value of a flag.
func (a *portable) isSetting(c ir.Instr) bool {
	use := nearUse(c)
	switch op := use.Op(); {
	case c.IsNamed():
		return c.Kind() == ir.KindBool || !op.IsComparison() || use.Arg(0).Op() == use.Arg(1).Op()
	case op == ir.OpSet:
		return a.sets[use.Var()] == 1 && (c.Kind() == ir.KindBool || switchName.MatchString(use.VarName()))
	default:
		return op == ir.OpIf
	}
}

// nearUse returns the user of a constant if it follows closely, as that of a
// flag or a comparison does, and otherwise the constant itself.
func nearUse(c ir.Instr) ir.Instr {
	const reach = 12
	for in, n := c, 0; n < reach && in.Next() != ir.NoValue; n++ {
		if in = c.Func().Instr(in.Next()); len(in.Args()) <= 2 && slices.Contains(in.Args(), c.Value()) {
			return in
		}
	}
	return c
}

// dependsOnWordSize reports whether f would be different if int had another width.
func dependsOnWordSize(in ir.Instr, args []fact, f fact) bool {
	if !in.Kind().IsInteger() || !interval.IsOperator(in) || isBottom(f) {
		return false
	}
	toWord, fromWord := isWord(in.Type()), isWord(in.Arg(0).Type())
	switch op := in.Op(); {
	case op == ir.OpConvert && fromWord && !toWord:
		x := in.Arg(0).Kind()
		return x.Bits() < in.Kind().Bits() && rangeOf(args[0]).Meet(interval.Whole(x)) != rangeOf(args[0]).Meet(interval.Between(math.MinInt32+1, math.MaxInt32-1))
	case op == ir.OpConvert && !fromWord, op == ir.OpAdd, op == ir.OpMul, op == ir.OpShl:
		narrow := ir.KindUint32
		if in.Kind().IsSigned() {
			narrow = ir.KindInt32
		}
		return toWord && rangeOf(f).Meet(interval.Whole(narrow)) != rangeOf(f)
	}
	return false
}

func isWord(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Int || basic.Kind() == types.Uint || basic.Kind() == types.Uintptr)
}
