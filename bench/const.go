package main

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/tools/go/packages"
	peerssa "golang.org/x/tools/go/ssa"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/sparse"
	"github.com/sparseflow/sparseflow/ssa"
)

func wholeProcess(s *workspace) {
	header("`const --scope=func --format=json`", "Ours", "Peer pipeline", "Faster", "Smaller")
	for _, target := range []string{"std", "cmd"} {
		c := race(s.sparseflow("const", "--scope=func", "--format=json", target), child("pipeline", target))
		row(append([]string{"`" + target + "`"}, versus(c[0], c[1])...)...)
	}
}

// versus returns the cells that compare two processes.
func versus(ours, peer cost) []string {
	return []string{timeAndMemory(ours), timeAndMemory(peer), ratio(peer.wall, ours.wall), ratio(peer.memory, ours.memory)}
}

func timeAndMemory(c cost) string { return duration(c.wall) + ", " + mebibytes(c.memory) }

func syntaxToSSA(*workspace) {
	pkgs := loadSyntax("std")
	c := race(
		inProcess(func() []*ir.Package { return buildSSA(pkgs) }),
		inProcess(func() *peerssa.Program { return buildPeerSSA(pkgs) }))
	header("Typed syntax to SSA, `std`", "Ours", "`go/ssa`", "Ratio")
	row("CPU time", duration(c[0].cpu), duration(c[1].cpu), ratio(c[1].cpu, c[0].cpu))
	row("Memory kept", mebibytes(c[0].memory), mebibytes(c[1].memory), ratio(c[1].memory, c[0].memory))
	runtime.KeepAlive(pkgs)
}

func buildSSA(pkgs []*packages.Package) (built []*ir.Package) {
	var converter ssa.Converter
	for _, p := range pkgs {
		pkg := ir.NewPackage(p.Types, p.Fset, p.TypesSizes)
		check(lower.Package(pkg, p.Syntax, p.TypesInfo, func(fn *ir.Func) { check(converter.Convert(fn)) }))
		built = append(built, pkg)
	}
	return built
}

func loadFuncs(config sparseflow.Config, patterns ...string) []*ir.Func {
	return slices.Collect(must(sparseflow.Load(context.Background(), config, patterns...)).Funcs())
}

func solveAll[T any](solver flow.Solver[T], funcs []*ir.Func) contender {
	return timed(func() {
		for _, fn := range funcs {
			must(solver.Solve(context.Background(), fn))
		}
	})
}

// solveGraphs is solveAll with the def-use edges built beforehand.
func solveGraphs[T any](solver *sparse.Solver[T], funcs []*ir.Func) contender {
	graphs := make([]*defuse.Graph, len(funcs))
	for i, fn := range funcs {
		graphs[i] = defuse.FromSSA(fn)
	}
	return timed(func() {
		for _, g := range graphs {
			must(solver.SolveGraph(context.Background(), g))
		}
	})
}

func solveAlone(*workspace) {
	funcs, peerFuncs := loadFuncs(sparseflow.Config{}, "std"), buildPeerIR(loadSyntax("std"))
	solver := sparse.New(constprop.Analysis{}, flow.Options{})
	c := race(solveGraphs(solver, funcs), solveAll(solver, funcs), timed(func() {
		for _, fn := range peerFuncs {
			peerSolve(fn)
		}
	}))
	header("Constants on `std`, one thread", "Ours", "`dfa/sparse`", "Faster")
	row("The solve alone, as for the peer", duration(c[0].wall), duration(c[2].wall), ratio(c[2].wall, c[0].wall))
	row("With our def-use edges built too", duration(c[1].wall), duration(c[2].wall), ratio(c[2].wall, c[1].wall))
}

func dominators(s *workspace) {
	header("Dominators", "Lengauer-Tarjan", "Cooper-Harvey-Kennedy")
	for _, input := range [][2]string{{"`std`", "std"}, {"A goto machine of 20,000 statements", s.write("machine.go", gotoMachine(20_000))}} {
		funcs := loadFuncs(sparseflow.Config{}, input[1])
		var dom graph.Dominators[ir.BlockID]
		by := func(algorithm func(graph.Graph[ir.BlockID], ir.BlockID)) contender {
			return timed(func() {
				for _, fn := range funcs {
					algorithm(fn, ir.Entry)
				}
			})
		}
		c := race(by(dom.LengauerTarjan), by(dom.CooperHarveyKennedy))
		row(input[0], duration(c[0].wall), duration(c[1].wall))
	}
}
