package dense_test

import (
	"context"
	"fmt"
	"go/token"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
	"github.com/sparseflow/sparseflow/sparse"
)

// These tests hold all three solvers to the contract of flow.Solver.

func eachSolver[T any](t *testing.T, a flow.Analysis[T], opts flow.Options, test func(*testing.T, flow.Solver[T])) {
	t.Run("sparse", func(t *testing.T) { test(t, sparse.New(a, opts)) })
	t.Run("defuse", func(t *testing.T) { test(t, sparse.NewReaching(a, opts)) })
	t.Run("dense", func(t *testing.T) { test(t, dense.New(a, opts)) })
}

// function parses the body of f(n int), whose first line is line 2.
func function(t *testing.T, body string) *ir.Func {
	pkgs, err := irtext.Parse(token.NewFileSet(), "main.ir", []byte("func f(n int)\n"+body))
	require.NoError(t, err)
	return pkgs[0].Funcs[0]
}

// depth counts the operations behind a value, and so rises for ever in a loop.
type depth struct{ atAdd func() }

func (depth) Bottom() int         { return 0 }
func (depth) Top() int            { return math.MaxInt }
func (depth) Join(a, b int) int   { return max(a, b) }
func (depth) Equal(a, b int) bool { return a == b }

func (d depth) Transfer(in ir.Instr, args []int) int {
	if in.Op() != ir.OpAdd {
		return 1
	}
	if d.atAdd != nil {
		d.atAdd()
	}
	return args[0] + 1
}

const counter = "i = 0\nloop: builtin println, i\ni = add i, 1\njump loop"

func TestAnEndlessChainIsAnError(t *testing.T) {
	eachSolver(t, depth{}, flow.Options{}, func(t *testing.T, s flow.Solver[int]) {
		_, err := s.Solve(t.Context(), function(t, counter))
		var diverged *flow.DivergedError
		require.ErrorAs(t, err, &diverged)
		assert.Regexp(t, `^main\.ir:\d+:\d+: i .* in main\.f still changes after 10000 steps`, err.Error())
		solve(t, s, function(t, "n = add n, 1"))
	})
}

func TestAPanicIsAnError(t *testing.T) {
	eachSolver(t, depth{func() { panic("oops") }}, flow.Options{}, func(t *testing.T, s flow.Solver[int]) {
		_, err := s.Solve(t.Context(), function(t, counter))
		require.ErrorContains(t, err, "the analysis panicked in main.f: oops")
		solve(t, s, function(t, "builtin println, n"))
	})
}

func TestCancellingStopsARun(t *testing.T) {
	var cancel context.CancelFunc
	eachSolver(t, depth{func() { cancel() }}, flow.Options{}, func(t *testing.T, s flow.Solver[int]) {
		var ctx context.Context
		ctx, cancel = context.WithCancel(t.Context())
		defer cancel()
		_, err := s.Solve(ctx, function(t, counter))
		require.ErrorIs(t, err, context.Canceled)
		_, err = s.Solve(ctx, function(t, "return"))
		require.ErrorIs(t, err, context.Canceled)
	})
}

func TestAFunctionWithoutABodyHasNoFacts(t *testing.T) {
	eachSolver(t, depth{}, flow.Options{}, func(t *testing.T, s flow.Solver[int]) {
		fn := function(t, counter)
		fn.Discard()
		result := solve(t, s, fn)
		assert.Empty(t, result.Facts)
		assert.Empty(t, result.Unreachable())
	})
}

func TestSolvingAgainAllocatesNothing(t *testing.T) {
	eachSolver(t, interval.Analysis{}, flow.Options{}, func(t *testing.T, s flow.Solver[interval.Interval]) {
		fn, ctx := function(t, nestedLoops), t.Context()
		assert.Zero(t, testing.AllocsPerRun(5, func() { _, _ = s.Solve(ctx, fn) }))
	})
}

const nestedLoops = `i = 0
outer: if i < 100, start, after
start: j = 0
inner: if j < 50, body, next
body:  builtin println, i, j
       j = add j, 1
       jump inner
next:  i = add i, 1
       jump outer
after: if i > 100, never, last
never: builtin println, n
last:  builtin println, i`

func TestWideningThenNarrowingFindsLoopBounds(t *testing.T) {
	fn := function(t, nestedLoops)
	for _, s := range []flow.Solver[interval.Interval]{sparse.New(interval.Analysis{}, flow.Options{}), dense.New(interval.Analysis{}, flow.Options{})} {
		result, got := solve(t, s, fn), map[string]interval.Interval{}
		for read, fact := range result.Reads() {
			got[fmt.Sprint(read.VarName(), read.Position().Line)] = fact
		}
		assert.Equal(t, interval.Between(0, 99), got["i6"], "%T", s)
		assert.Equal(t, interval.Between(0, 49), got["j6"], "%T", s)
		assert.Equal(t, interval.Between(100, 100), got["i13"], "%T", s)
		assert.Len(t, result.Unreachable(), 1, "%T", s)
	}
}

func TestBaselinesRefuseWhatWouldNotFit(t *testing.T) {
	var body strings.Builder
	for i := range 300 {
		fmt.Fprintf(&body, "if n > 0, yes%d, no%[1]d\nyes%[1]d: x = add x, 1\nno%[1]d:\n", i)
	}
	fn := function(t, "x = 0\n"+body.String())
	a := constprop.Analysis{}
	for what, s := range map[string]flow.Solver[constprop.Fact]{
		"a fact for each variable":         dense.New(a, flow.Options{MaxBytes: 1 << 10}),
		"the sets of reaching definitions": sparse.NewReaching(a, flow.Options{MaxBytes: 1 << 10}),
		"the def-use edges":                sparse.NewReaching(a, flow.Options{MaxBytes: 1 << 19}),
	} {
		_, err := s.Solve(t.Context(), fn)
		var tooLarge *flow.TooLargeError
		require.ErrorAs(t, err, &tooLarge)
		assert.ErrorContains(t, err, "main.f is too large: "+what)
	}
}

// Before SSA construction there is no phi for a baseline to lean on.
func TestBaselinesNeedNoSSA(t *testing.T) {
	seeded.Long(t)
	a, opts := constprop.Analysis{}, flow.Options{AllEdges: true}
	bySSA, known := sparse.New(a, opts), 0
	for seed := range uint64(300) {
		src := gen.New(gen.Config{}, seed).Source()
		before, err := source.Lower(src)
		require.NoError(t, err)
		after, err := source.Build(src)
		require.NoError(t, err)
		for i, fn := range before.Funcs {
			want := solve(t, bySSA, after.Funcs[i])
			for _, s := range []flow.Solver[constprop.Fact]{dense.New(a, opts), sparse.NewReaching(a, opts)} {
				got := solve(t, s, fn)
				for read, fact := range want.Reads() {
					require.Equal(t, fact, got.Fact(read.Value()), "%T at %s in\n%s", s, read.Position(), src)
				}
			}
			for range want.Known() {
				known++
			}
		}
		_, err = bySSA.Solve(t.Context(), before.Init)
		require.ErrorContains(t, err, "not in SSA form")
	}
	assert.Greater(t, known, 300)
}
