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
			const edits = 20_000
			c := race(timed(func() {
				for range edits {
					b.SetBefore(k)
					clone := must(b.Clone(k))
					check(b.Replace(k, clone))
					k = clone
				}
			}))
			cells = append(cells, duration(c[0].cpu/edits))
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

// incrementalAgainstFresh adds one to each of many constants, spread evenly
// over the function, and brings the result up to date after each.
func incrementalAgainstFresh(s *workspace) {
	header("20,000 statements", "Fresh solve", "Median edit and update", "Ratio", "Mean", "Ratio", "First incremental solve")
	ctx, solver := context.Background(), sparse.New(constprop.Analysis{}, flow.Options{})
	all := append(slices.Clip(shapes), shape{"Counted loops", countedLoops}, shape{"Counted loops in a loop", loopsInLoop})
	for _, shape := range all {
		fn := s.largest(shape.write(20_000))
		c := race(timed(func() { must(solver.Solve(ctx, fn)) }), timed(func() {
			first := sparse.NewIncremental(constprop.Analysis{}, fn, flow.Options{})
			defer first.Close()
			must(first.Result(ctx))
		}))
		b, current := must(rewrite.NewBuilder(ir.StartOf(fn))), sparse.NewIncremental(constprop.Analysis{}, fn, flow.Options{})
		must(current.Result(ctx))
		constants := slices.DeleteFunc(slices.Collect(fn.Instrs()), func(in ir.Instr) bool { return in.Op() != ir.OpConst || !in.Kind().IsInteger() })
		const edits = 499
		var samples []cost
		var total time.Duration
		runtime.GC()
		for i := range edits {
			start := time.Now()
			check(b.Update(constants[i*len(constants)/edits].Value(), func(d *ir.Draft) { d.Const = ir.Int(d.Const.Kind, d.Const.Int()+1) }))
			must(current.Result(ctx))
			samples = append(samples, cost{wall: time.Since(start)})
			total += samples[i].wall
		}
		if wrong := flow.Differences(must(current.Result(ctx)), must(solver.Solve(ctx, fn))); len(wrong) > 0 {
			check(fmt.Errorf("the incremental result is stale: %s", wrong[0]))
		}
		fresh, typical := c[0].wall, median(samples, func(c cost) time.Duration { return c.wall })
		row(shape.name, duration(fresh), duration(typical), ratio(fresh, typical), duration(total/edits), ratio(fresh, total/edits), duration(c[1].wall))
	}
}

func passesAgainstLowering() {
	syntax := loadSyntax("std")
	var b rewrite.Builder
	// after gives work freshly lowered packages, and times only work.
	after := func(work func([]*ir.Package)) contender {
		return func() cost {
			pkgs := buildSSA(syntax)
			return timed(func() { work(pkgs) })()
		}
	}
	optimise := func(pkgs []*ir.Package) {
		for _, pkg := range pkgs {
			for _, fn := range pkg.Funcs {
				if fn.HasBody() {
					check(b.Reset(ir.Detached(fn)))
					check(b.Run(context.Background(), rewrite.Passes()...))
				}
			}
		}
	}
	c := race(timed(func() { buildSSA(syntax) }), after(optimise))
	loads := race(func() cost {
		pkgs := must(sparseflow.Load(context.Background(), sparseflow.Config{}, "std")).Packages
		return timed(func() { must(rewrite.AnalyzeMemory(context.Background(), pkgs)) })()
	})
	header("`std`", "CPU time", "Against lowering")
	row("Lowering to SSA form", duration(c[0].cpu), "")
	row("`fold`, `dce` and `licm`", duration(c[1].cpu), ratio(c[1].cpu, c[0].cpu))
	row("The pointer analysis that lets `licm` hoist loads", duration(loads[0].cpu), ratio(loads[0].cpu, c[0].cpu))
}
