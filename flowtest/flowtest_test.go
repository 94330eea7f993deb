package flowtest

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

func TestCorrectAnalysesPass(t *testing.T) {
	assert.Positive(t, Check(t, signs{}).Values)
	Check(t, widenedDepth{}, Programs(200))
}

// catches checks that the default run finds a fault and shrinks its program.
func catches[T any](t *testing.T, rule string, newChecker func() *checker[T]) {
	t.Helper()
	_, found := search(newChecker, defaultPrograms)
	require.NotNil(t, found)
	t.Log(found)
	assert.Equal(t, rule, found.rule)
	assert.LessOrEqual(t, strings.Count(found.source, "\n"), 20)
}

func of[T any](a flow.Analysis[T]) func() *checker[T] {
	return func() *checker[T] { return newChecker(a) }
}

type leftJoin struct{ signs }

func (leftJoin) Join(a, b sign) sign {
	if a == zero && b == positive {
		return anySign
	}
	return a | b
}

func TestCatchesJoinThatIsNotCommutative(t *testing.T) {
	catches(t, "Join is not commutative", of(leftJoin{}))
}

// forgetful is sound, but knows less of x & y when it knows more of x.
type forgetful struct{ signs }

func (f forgetful) Transfer(in ir.Instr, args []sign) sign {
	if in.Op() == ir.OpAnd && args[0] == positive {
		return anySign
	}
	return f.signs.Transfer(in, args)
}

func TestCatchesTransferThatIsNotMonotone(t *testing.T) {
	catches(t, "Transfer is not monotone", of(forgetful{}))
}

// noOverflow claims that op gives a positive result if all its operands have one sign.
type noOverflow struct {
	signs
	op       ir.Op
	operands sign
}

func (n noOverflow) Transfer(in ir.Instr, args []sign) sign {
	if in.Op() == n.op && args[0] == n.operands && args[len(args)-1] == n.operands {
		return positive
	}
	return n.signs.Transfer(in, args)
}

func TestCatchesSignRuleThatIgnoresOverflow(t *testing.T) {
	seeded.Long(t)
	catches(t, "a fact is unsound", of(noOverflow{op: ir.OpAdd, operands: positive}))
	catches(t, "a fact is unsound", of(noOverflow{op: ir.OpMul, operands: negative}))
	catches(t, "a fact is unsound", of(noOverflow{op: ir.OpNeg, operands: negative}))
}

// dropPhi removes the first phi of fn that can go without upsetting the SSA verifier.
func dropPhi(fn *ir.Func) {
	var dom graph.Dominators[ir.BlockID]
	dom.Compute(fn, ir.Entry)
	b := ir.NewBuilder(fn)
	for phi := range fn.Instrs() {
		if phi.Op() != ir.OpPhi || phi.VarName() == "" {
			continue
		}
		if kept := phi.Arg(0); kept.Block() != phi.Block() && dom.Dominates(kept.Block(), phi.Block()) {
			for user := range fn.Instrs() {
				for i, arg := range user.Args() {
					if arg == phi.Value() {
						b.SetArg(user.Value(), i, kept.Value())
					}
				}
			}
			b.Remove(phi.Value())
			b.MarkSSA() // as if the conversion had left it so
			return
		}
	}
}

func TestCatchesDroppedPhi(t *testing.T) {
	catches(t, "the solvers disagree", func() *checker[sign] {
		c := newChecker(signs{})
		c.build = func(src string) (*ir.Package, error) {
			pkg, err := source.Build(src)
			if err == nil {
				dropPhi(pkg.Funcs[0])
			}
			return pkg, err
		}
		return c
	})
}

// edgeDropper is the sparse solver on a graph whose first phi lacks its last operand.
type edgeDropper[T any] struct{ *sparse.Solver[T] }

func (s edgeDropper[T]) Solve(ctx context.Context, fn *ir.Func) (flow.Result[T], error) {
	g := defuse.FromSSA(fn)
	inst := g.Instances[0]
	for in := range fn.Instrs() {
		if in.Op() == ir.OpPhi {
			n := inst.Node(in.Value())
			g.Define(n, flow.RuleJoin)
			for i, arg := range in.Args()[:len(in.Args())-1] {
				g.AddGatedOperand(n, inst.Node(arg), inst.Edge(fn.Preds(in.Block())[i], in.Block()))
			}
			break
		}
	}
	solved, err := s.SolveGraph(ctx, g)
	if err != nil {
		return flow.Result[T]{}, err
	}
	return solved.Result(inst), nil
}

func withDroppedEdge[T any](a flow.Analysis[T]) func() *checker[T] {
	return func() *checker[T] {
		c := newChecker(a)
		c.settings[0][0].solve = eachFunc(edgeDropper[T]{sparse.New(a, flow.Options{})})
		return c
	}
}

func TestCatchesDroppedDefUseEdge(t *testing.T) {
	catches(t, "the solvers disagree", withDroppedEdge(signs{}))
	catches(t, "a result is not a fixpoint", withDroppedEdge(widenedDepth{}))
}

// depth counts the operators that a value may have passed through.
type depth struct{}

func (depth) Bottom() int         { return 0 }
func (depth) Top() int            { return math.MaxInt }
func (depth) Join(a, b int) int   { return max(a, b) }
func (depth) Equal(a, b int) bool { return a == b }

func (depth) Transfer(_ ir.Instr, args []int) int {
	deepest := 0
	for _, arg := range args {
		deepest = max(deepest, arg)
	}
	return min(deepest, math.MaxInt-1) + 1
}

type widenedDepth struct{ depth }

func (widenedDepth) Widen(prev, next int) int {
	if next > prev {
		return math.MaxInt
	}
	return prev
}

func TestCatchesEndlessChain(t *testing.T) {
	catches(t, "a fact rises without end", of(depth{}))
}

type lowWiden struct{ depth }

func (lowWiden) Widen(prev, _ int) int { return prev }

type highNarrow struct{ widenedDepth }

func (highNarrow) Narrow(_, _ int) int { return math.MaxInt }

type alwaysTrue struct{ signs }

func (alwaysTrue) Decide(sign) (mayBeTrue, mayBeFalse bool) { return true, false }

type doubtful struct{ signs }

func (doubtful) Decide(cond sign) (mayBeTrue, mayBeFalse bool) { return true, cond != anySign }

type panicky struct{ signs }

func (panicky) Transfer(_ ir.Instr, args []sign) sign { return args[0] }

func TestCatchesFaultsOfOptionalMethods(t *testing.T) {
	seeded.Long(t)
	catches(t, "Widen is not an upper bound", of(lowWiden{}))
	catches(t, "Narrow is not between its arguments", of(highNarrow{}))
	catches(t, "code that ran was called unreachable", of(alwaysTrue{}))
	catches(t, "Decide is not monotone", of(doubtful{}))
	catches(t, panicked, of(panicky{}))
}

// recorder keeps a failure from the real test.
type recorder struct {
	testing.TB
	message string
}

func (r *recorder) Errorf(format string, args ...any) { r.message = fmt.Sprintf(format, args...) }

func TestReportShowsFactValueAndLine(t *testing.T) {
	r := &recorder{TB: t}
	Check(r, noOverflow{op: ir.OpAdd, operands: positive})
	assert.Regexp(t, `\(add\): sparse says \+, but a run computes the int\d* -\d+`, r.message)
	assert.Regexp(t, `> +\d+ .*\+`, r.message)
	assert.Contains(t, r.message, "-flowtest.seed=")
}

type mistypedWiden struct{ signs }

func (mistypedWiden) Widen(next sign) sign { return next }

type pointerWiden struct{ signs }

func (*pointerWiden) Widen(prev, next sign) sign { return prev | next }

func TestCatchesOptionalMethodThatIsNeverCalled(t *testing.T) {
	r := &recorder{TB: t}
	Check(r, mistypedWiden{})
	assert.Contains(t, r.message, "Widen is never called: its type must be func(flowtest.sign, flowtest.sign) flowtest.sign")
	Check(r, pointerWiden{})
	assert.Contains(t, r.message, "pointer receiver")
	Check(t, &pointerWiden{}, Programs(1))
}
