package main

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"honnef.co/go/tools/analysis/dfa"
	peerdense "honnef.co/go/tools/analysis/dfa/dense"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
	"github.com/sparseflow/sparseflow/ssa"
)

// convertAll times SSA construction alone, on functions lowered afresh.
func convertAll(pattern string) contender {
	return func() cost {
		funcs := loadFuncs(sparseflow.Config{NoSSA: true}, pattern)
		var converter ssa.Converter
		return timed(func() {
			for _, fn := range funcs {
				check(converter.Convert(fn))
			}
		})()
	}
}

// transferAll is what no solver can do without: one call of Transfer for each operation.
func transferAll[T any](a flow.Analysis[T], funcs []*ir.Func) contender {
	var operands, values int
	for _, fn := range funcs {
		values = max(values, fn.NumValues())
		for in := range fn.Instrs() {
			operands = max(operands, len(in.Args()))
		}
	}
	unknown, facts := slices.Repeat([]T{a.Top()}, operands), make([]T, values)
	return timed(func() {
		for _, fn := range funcs {
			for in := range fn.Instrs() {
				if flow.RuleOf(in) == flow.RuleTransfer {
					facts[in.Value()] = a.Transfer(in, unknown[:len(in.Args())])
				}
			}
		}
	})
}

func sparseAgainstDense(*workspace) {
	funcs, constants := loadFuncs(sparseflow.Config{}, "std"), constprop.Analysis{}
	solver := sparse.New(constants, flow.Options{})
	c := race(
		solveAll(dense.New(constants, flow.Options{}), funcs),
		solveGraphs(solver, funcs),
		solveAll(solver, funcs),
		convertAll("std"),
		solveAll(sparse.NewReaching(constants, flow.Options{}), funcs),
		solveAll(dense.New(constants, flow.Options{AllEdges: true}), funcs),
		timed(func() {
			for _, fn := range funcs {
				peerDenseSolve(fn)
			}
		}),
		transferAll(constants, funcs))
	header("Constants on `std`, one thread", "Time", "Dense / this")
	for _, r := range []struct {
		name string
		time time.Duration
	}{
		{"Dense", c[0].wall},
		{"Sparse, the solve alone", c[1].wall},
		{"Sparse, with def-use edges", c[2].wall},
		{"Sparse, with def-use edges and SSA construction", c[2].wall + c[3].wall},
		{"Def-use by reaching definitions", c[4].wall},
		{"Dense, all edges taken", c[5].wall},
		{"staticcheck's `dfa/dense`, same IR and lattice, all edges taken", c[6].wall},
		{"No solver: one call of `Transfer` for each operation", c[7].wall},
	} {
		row(r.name, duration(r.time), ratio(c[0].wall, r.time))
	}
}

// growth also draws docs/growth.svg.
func growth(s *workspace) {
	header("Variables", "Dense", "Sparse, the solve alone", "With edges and SSA", "Dense / solve", "Dense / all")
	var lines [3]plotter.XYs
	for _, variables := range []int{20, 60, 200, 600, 2000} {
		file := s.write("growth.go", branches(4*variables))
		funcs, solver := loadFuncs(sparseflow.Config{}, file), sparse.New(constprop.Analysis{}, flow.Options{})
		c := race(solveAll(dense.New(constprop.Analysis{}, flow.Options{}), funcs), solveGraphs(solver, funcs), solveAll(solver, funcs), convertAll(file))
		all := c[2].wall + c[3].wall
		row(fmt.Sprint(variables), duration(c[0].wall), duration(c[1].wall), duration(all), ratio(c[0].wall, c[1].wall), ratio(c[0].wall, all))
		for i, d := range []time.Duration{c[0].wall, all, c[1].wall} {
			lines[i] = append(lines[i], plotter.XY{X: float64(variables), Y: d.Seconds() * 1e3})
		}
	}

	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "Constant propagation in one function", "variables, with a branch for each", "milliseconds"
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.LogTicks{Prec: -1}, plot.LogTicks{Prec: -1}
	p.Legend.Top, p.Legend.Left = true, true
	check(plotutil.AddLinePoints(p, "dense", lines[0], "sparse, with edges and SSA", lines[1], "sparse, the solve alone", lines[2]))
	check(p.Save(16*vg.Centimeter, 10*vg.Centimeter, "../docs/growth.svg"))
}

// peerConstants is our lattice as staticcheck wants it.
type peerConstants struct{ constprop.Analysis }

func (l peerConstants) Ident() constprop.Fact                    { return l.Bottom() }
func (l peerConstants) Equals(a, b constprop.Fact) bool          { return l.Equal(a, b) }
func (l peerConstants) Merge(a, b constprop.Fact) constprop.Fact { return l.Join(a, b) }

// peerGraph is our control-flow graph as staticcheck wants it.
type peerGraph struct{ *ir.Func }

func (g peerGraph) NumNodes() int                         { return len(slices.Collect(g.Blocks())) }
func (g peerGraph) Nodes() iter.Seq[ir.BlockID]           { return g.Blocks() }
func (g peerGraph) Out(b ir.BlockID) iter.Seq[ir.BlockID] { return slices.Values(g.Succs(b)) }

// peerDenseSolve gives the peer the easier job: it evaluates a block once for
// both its edges, and does not track the temporaries that cross blocks.
func peerDenseSolve(fn *ir.Func) {
	type state = []constprop.Fact
	var a constprop.Analysis
	values := make(state, fn.NumValues())
	var args, out state
	entry := map[ir.BlockID]state{ir.Entry: make(state, len(fn.Vars()))}
	peerdense.Forward[dfa.DenseMapLattice[constprop.Fact, peerConstants]](peerGraph{fn}, entry, func(from, to ir.BlockID, in state) state {
		if to != fn.Succs(from)[0] {
			return out
		}
		out = make(state, len(fn.Vars()))
		copy(out, in)
		for instr := range fn.Code(from) {
			rule, fact := flow.RuleOf(instr), a.Bottom()
			if instr.Op() == ir.OpPhi || rule == flow.RuleNone || rule == flow.RuleBranch {
				continue
			}
			args = args[:0]
			for _, arg := range instr.Args() {
				args = append(args, values[arg])
			}
			switch {
			case instr.Op() == ir.OpGet:
				fact = out[instr.Var()]
			case slices.Contains(args, a.Bottom()):
			case rule == flow.RuleJoin:
				fact = args[0]
			case rule == flow.RuleRefine:
				fact = a.Refine(instr, args[0], args[1])
			default:
				fact = a.Transfer(instr, args)
			}
			values[instr.Value()] = fact
			if v := instr.Defines(); v != ir.NoVar {
				out[v] = fact
			}
		}
		return out
	})
}
