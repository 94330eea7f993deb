package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
)

func rewriting(s *workspace) {
	editCosts(s)
	fmt.Println()
	incrementalAgainstFresh(s)
	fmt.Println()
	passesAgainstLowering()
}

// largest loads a program and returns its largest function.
func (s *workspace) largest(src string) *ir.Func {
	return slices.MaxFunc(loadFuncs(sparseflow.Config{}, s.write("edit.go", src)), func(f, g *ir.Func) int { return f.NumValues() - g.NumValues() })
}

// editCosts replaces a value that has some uses, in a function of some size.
func editCosts(s *workspace) {
	header("`Replace` of a value with", "In 2,000 statements", "In 20,000", "In 200,000")
	for _, uses := range []int{1, 10, 100, 1000} {
		cells := []string{fmt.Sprint(uses, " uses")}
		for _, statements := range []int{2_000, 20_000, 200_000} {
			fn := s.largest(function(1, func(w *strings.Builder) {
				w.WriteString("k := 7\n" + strings.Repeat("v0 += k\n", uses) + strings.Repeat("v0++\n", statements-uses))
			}))
			b := must(rewrite.NewBuilder(ir.StartOf(fn)))
			code := slices.Collect(fn.Instrs())
			k := code[slices.IndexFunc(code, func(in ir.Instr) bool { return in.VarName() == "k" })].Value()
			const count = 20_000
			c := race(timed(func() {
				for range count {
					b.SetBefore(k)
					clone := must(b.Clone(k))
					check(b.Replace(k, clone))
					k = clone
				}
			}))
			cells = append(cells, duration(c[0].cpu/count))
		}
		row(cells...)
	}
}

func countedLoops(statements int) string {
	return function(1, func(w *strings.Builder) {
		for i := range statements / 4 {
			fmt.Fprintf(w, "r%d := %[1]d\nfor i := 0; i < 10; i++ {\nr%[1]d += i * 3\n}\nprintln(r%[1]d, v0)\n", i)
		}
	})
}

func loopsInLoop(statements int) string {
	return strings.NewReplacer("v0 := 0\n", "v0 := 0\nfor range in {\n", "println(v0)\n", "}\n").Replace(countedLoops(statements))
}

// An edit is made at many operations, spread evenly over a function.
type edit struct {
	name string
	at   func(ir.Instr) bool
	// make returns what takes the edit back, if it must not stay.
	make func(b *rewrite.Builder, in ir.Instr) (undo func())
}

func isBranch(in ir.Instr) bool { return in.Op() == ir.OpIf }

var edits = []edit{
	{
		"A constant grows by one",
		func(in ir.Instr) bool { return in.Op() == ir.OpConst && in.Kind().IsInteger() },
		func(b *rewrite.Builder, in ir.Instr) func() {
			check(b.Update(in.Value(), func(d *ir.Draft) { d.Const = ir.Int(d.Const.Kind, d.Const.Int()+1) }))
			return nil
		},
	},
	{"A condition becomes false", isBranch, decide(false)},
	{"A condition becomes true", isBranch, decide(true)},
	{"A branch becomes a jump", isBranch, func(b *rewrite.Builder, in ir.Instr) func() {
		b.SetBefore(in.Value())
		check(b.Replace(in.Value(), b.Make().Jump(in.Succs()[1])))
		return nil
	}},
}

func decide(truth bool) func(*rewrite.Builder, ir.Instr) func() {
	return func(b *rewrite.Builder, branch ir.Instr) func() {
		test := func(v ir.Value) { check(b.Update(branch.Value(), func(d *ir.Draft) { d.Args[0] = v })) }
		old := branch.Arg(0)
		b.SetBefore(branch.Value())
		decided := b.Make().Const(old.TypeID(), ir.Bool(truth))
		check(b.Insert(decided))
		test(decided)
		return func() { test(old.Value()) }
	}
}

// incrementalAgainstFresh says how much sooner than a fresh solve the result is
// current after each kind of edit: by the median edit, and by the mean.
func incrementalAgainstFresh(s *workspace) {
	columns := []string{"20,000 statements", "Fresh solve", "First incremental solve"}
	for _, edit := range edits {
		columns = append(columns, edit.name)
	}
	header(columns...)
	ctx, solver := context.Background(), sparse.New(constprop.Analysis{}, flow.Options{})
	for _, shape := range append(slices.Clip(shapes), shape{"Counted loops", countedLoops}, shape{"Counted loops in a loop", loopsInLoop}) {
		fn := s.largest(shape.write(20_000))
		c := race(timed(func() { must(solver.Solve(ctx, fn)) }), timed(func() {
			first := sparse.NewIncremental(constprop.Analysis{}, fn, flow.Options{})
			defer first.Close()
			must(first.Result(ctx))
		}))
		cells := []string{shape.name, duration(c[0].wall), duration(c[1].wall)}
		for _, edit := range edits {
			typical, mean := timeUpdates(s.largest(shape.write(20_000)), edit, solver)
			cells = append(cells, ratio(c[0].wall, typical)+", "+ratio(c[0].wall, mean))
		}
		row(cells...)
	}
}

func timeUpdates(fn *ir.Func, edit edit, solver *sparse.Solver[constprop.Fact]) (typical, mean time.Duration) {
	const count = 199
	ctx := context.Background()
	b, current := must(rewrite.NewBuilder(ir.StartOf(fn))), sparse.NewIncremental(constprop.Analysis{}, fn, flow.Options{})
	must(current.Result(ctx))
	sites := slices.DeleteFunc(slices.Collect(fn.Instrs()), func(in ir.Instr) bool { return !edit.at(in) })
	var samples []cost
	var total time.Duration
	runtime.GC()
	for i := range count {
		start := time.Now()
		undo := edit.make(b, sites[(2*i+1)*len(sites)/(2*count)])
		result := must(current.Result(ctx))
		samples = append(samples, cost{wall: time.Since(start)})
		total += samples[i].wall
		if i == count-1 {
			if wrong := flow.Differences(result, must(solver.Solve(ctx, fn))); len(wrong) > 0 {
				check(fmt.Errorf("the incremental result is stale: %s", wrong[0]))
			}
		}
		if undo != nil {
			undo()
			must(current.Result(ctx))
		}
	}
	return median(samples, func(c cost) time.Duration { return c.wall }), total / count
}

func passesAgainstLowering() {
	syntax := loadSyntax("std")
	ctx := context.Background()
	// optimise does what opt does, on freshly loaded packages, and times only that.
	optimise := func(loads bool, opts rewrite.MemoryOptions) contender {
		return func() cost {
			prog := must(sparseflow.Load(ctx, sparseflow.Config{}, "std"))
			return timed(func() {
				var b rewrite.Builder
				if loads {
					b.Memory = must(rewrite.AnalyzeMemory(ctx, prog.Packages, opts))
				}
				for fn := range prog.Funcs() {
					check(b.Reset(ir.Detached(fn)))
					check(b.Run(ctx, rewrite.Passes()...))
				}
			})()
		}
	}
	c := race(timed(func() { buildSSA(syntax) }),
		optimise(true, rewrite.MemoryOptions{}), optimise(false, rewrite.MemoryOptions{}), optimise(true, rewrite.MemoryOptions{Pointers: true}))
	header("`std`", "CPU time", "Against lowering")
	row("Lowering to SSA form", duration(c[0].cpu), "")
	for i, name := range []string{"`fold`, `dce` and `licm`, with the search for stable loads", "With `--loads=false`", "With `--pointers`"} {
		row(name, duration(c[i+1].cpu), ratio(c[i+1].cpu, c[0].cpu))
	}
}
