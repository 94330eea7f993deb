package memory_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/baseline"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/sparse"
)

var (
	programs  = flag.Uint64("memory.programs", 400, "how many generated programs to check")
	firstSeed = flag.Uint64("memory.seed", 1, "the seed of the first")
)

// choices is an analysis whose facts are small sets of constants. A lost store
// shows in it where plain constant propagation would have reached top anyway.
type choices struct{ flat constprop.Analysis }

type choice = []constprop.Fact

const maxChoices = 6

func (choices) Bottom() choice { return nil }
func (c choices) Top() choice  { return choice{c.flat.Top()} }

func (choices) Equal(a, b choice) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(f constprop.Fact) bool { return !slices.Contains(b, f) })
}

func (c choices) Join(a, b choice) choice {
	a = slices.Clip(a)
	for _, f := range b {
		if f != c.flat.Bottom() && !slices.Contains(a, f) {
			a = append(a, f)
		}
	}
	if len(a) > maxChoices || slices.Contains(a, c.flat.Top()) {
		return c.Top()
	}
	return a
}

func (c choices) flatten(facts choice) (all constprop.Fact) {
	for _, f := range facts {
		all = c.flat.Join(all, f)
	}
	return all
}

func (c choices) Transfer(in ir.Instr, args []choice) (result choice) {
	if in.Kind().IsFloat() {
		return c.Top()
	}
	if in.Op().IsBinary() {
		for _, x := range args[0] {
			for _, y := range args[1] {
				result = c.Join(result, choice{c.flat.Transfer(in, []constprop.Fact{x, y})})
			}
		}
		return result
	}
	flat := make([]constprop.Fact, len(args))
	for i, arg := range args {
		flat[i] = c.flatten(arg)
	}
	return c.Join(nil, choice{c.flat.Transfer(in, flat)})
}

func (c choices) Decide(cond choice) (mayBeTrue, mayBeFalse bool) {
	return c.flat.Decide(c.flatten(cond))
}

// setting is one way to model a program.
type setting struct {
	name    string
	source  ir.Source
	pointer pointer.Options
	memory  memory.Options
	solver  flow.Options
}

var settings = []setting{
	{name: "plain"},
	{name: "cloned", pointer: pointer.Options{CloneDepth: 3, CloneBudget: 2000}},
	{name: "open to outside code", source: ir.Source{Foreign: true}},
	{name: "all edges", solver: flow.Options{AllEdges: true}},
}

// solve returns the results of the sparse solver by function, if the dense one agrees.
func solve(pkg *ir.Package, s setting) (map[*ir.Func][]flow.Result[choice], error) {
	pkg.Source = s.source
	pts, err := pointer.Analyze(context.Background(), []*ir.Package{pkg}, s.pointer)
	if err != nil {
		return nil, err
	}
	graph := supergraph.New(&equations.System{Memory: memory.New(pts, s.memory)})
	solution, err := sparse.New[choice](choices{}, s.solver).SolveGraph(context.Background(), &graph.Graph)
	if err != nil {
		return nil, err
	}
	oracle, _, err := baseline.Solve[choice](context.Background(), choices{}, &equations.System{Memory: memory.New(pts, s.memory)}, s.solver)
	results := map[*ir.Func][]flow.Result[choice]{}
	for i, want := range oracle {
		got := solution.Result(graph.Instances[i])
		if differences := flow.Differences(got, want); len(differences) > 0 {
			return nil, fmt.Errorf("sparse against dense: %s", differences[0])
		}
		results[got.Func] = append(results[got.Func], got)
	}
	return results, err
}

// check runs a program against its facts, and counts the values from memory or
// calls that a fact said something about.
func check(src string, s setting) (known int, err error) {
	pkg, err := source.Build(src)
	if err != nil {
		return 0, err
	}
	results, err := solve(pkg, s)
	if err != nil {
		return 0, err
	}
	var a choices
	var broken error
	_, err = interp.Run(pkg, interp.Config{
		MaxSteps: 200_000,
		Value: func(in ir.Instr, v interp.Value) {
			var facts choice
			for _, r := range results[in.Func()] {
				facts = a.Join(facts, r.Fact(in.Value()))
			}
			if broken == nil && !slices.ContainsFunc(facts, func(f constprop.Fact) bool { return a.flat.Contains(f, v.Constant) }) {
				broken = fmt.Errorf("%s: %s is %s, not one of %v", in.Position(), in, v.Constant, facts)
			}
			if op := in.Op(); (op == ir.OpLoad || op == ir.OpParam || op.IsCall()) && in.Kind().IsInteger() && !a.Equal(facts, a.Top()) {
				known++
			}
		},
	})
	if errors.Is(err, interp.ErrLimit) {
		err = nil
	}
	return known, errors.Join(broken, err)
}

// Each program is checked in the default setting, and in one other.
func TestGeneratedPrograms(t *testing.T) {
	known := make([]int, len(settings))
	for seed := *firstSeed; seed < *firstSeed+seeded.Cases(*programs); seed++ {
		program := gen.New(gen.Config{Mix: []gen.Mix{gen.Memory, gen.Balanced}[seed%2]}, seed)
		for _, i := range []int{0, 1 + int(seed/2)%(len(settings)-1)} {
			n, err := check(program.Source(), settings[i])
			known[i] += n
			if err == nil {
				continue
			}
			program.Shrink(func(src string) bool {
				_, err := check(src, settings[i])
				return err != nil
			})
			_, err = check(program.Source(), settings[i])
			require.NoError(t, err, "seed %d, %s:\n%s", seed, settings[i].name, program.Source())
		}
	}
	for i, n := range known {
		t.Logf("%s: %d integers from memory or calls were in a set of constants", settings[i].name, n)
		assert.True(t, n > 0 || seeded.Cases(*programs) < 100, "nothing was checked")
	}
}

// The dense solver has no state in code that never runs, so a skip must not lead there.
func TestSkippedCopiesInDeadCode(t *testing.T) {
	pkg, err := source.Build(expand(`type s struct { <<a# int; >> }
func stuck(a s, forever bool) s { a.a1 = 1; for forever {}; return a }
func main() { x := stuck(s{}, true); println(x.a0, x.a1) }`, 100))
	require.NoError(t, err)
	_, err = solve(pkg, setting{})
	require.NoError(t, err)
}
