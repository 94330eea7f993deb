package main

import (
	"bytes"
	"context"
	"os/exec"
	"strconv"
	"time"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// programScope measures what following memory and calls costs, and what it finds.
func programScope(s *workspace) {
	header("`const --format=json std`", "Whole process", "Constants", "Unreachable ranges")
	byFunc := []string{"const", "--scope=func", "--format=json", "std"}
	whole := []string{"const", "--scope=program", "--format=json", "std"}
	c := race(s.sparseflow(byFunc...), s.sparseflow(whole...))
	for i, args := range [][]string{byFunc, whole} {
		out := must(exec.Command(s.tool("sparseflow"), args...).Output())
		count := func(kind string) string { return strconv.Itoa(bytes.Count(out, []byte(`{"kind":"`+kind+`"`))) }
		row("`"+args[1]+"`", timeAndMemory(c[i]), count("value"), count("unreachable"))
	}
	row("Ratio", ratio(c[1].wall, c[0].wall)+", "+ratio(c[1].memory, c[0].memory), "", "")

	solversAtProgramScope()

	header("`const --deps`", "Instructions", "Whole process", "For a million instructions")
	for _, target := range []string{"cmd/gofmt", "cmd/link", "cmd/go", "cmd/compile"} {
		c, size := race(s.sparseflow("const", "--deps", target))[0], instructions(target)
		row("`"+target+"`", strconv.Itoa(size), timeAndMemory(c), duration(c.wall*1e6/time.Duration(size)))
	}
}

// solversAtProgramScope sets the sparse solver against the dense one where memory
// has a state too. Both get the stages before them ready made.
func solversAtProgramScope() {
	header("Constants at program scope", "Sparse, with its graph", "Dense", "Ratio")
	for _, target := range []string{"encoding/...", "go/...", "net/...", "cmd/gofmt"} {
		prog := must(sparseflow.Load(context.Background(), sparseflow.Config{Deps: target == "cmd/gofmt"}, target))
		solve := func(solver sparseflow.SolverName) contender {
			return timed(func() {
				must(sparseflow.SolveProgram(context.Background(), prog, unshared{}, sparseflow.Options{Solver: solver}))
			})
		}
		c := race(solve(sparseflow.Sparse), solve(sparseflow.Dense))
		row("`"+target+"`", duration(c[0].wall), duration(c[1].wall), ratio(c[1].wall, c[0].wall))
	}
}

// unshared is constant propagation for which a program keeps neither guards nor
// a graph, so that each run pays for its own.
type unshared struct{ constprop.Analysis }

func (unshared) Understands(ir.Instr) bool { return false }

func (unshared) Assume(_ flow.Guard, x constprop.Fact, _ []constprop.Fact, _ constprop.Fact) constprop.Fact {
	return x
}

// instructions returns the size of a command with its dependencies.
func instructions(target string) (n int) {
	for _, pkg := range must(sparseflow.Load(context.Background(), sparseflow.Config{Deps: true}, target)).Packages {
		for _, fn := range pkg.Funcs {
			n += fn.NumValues()
		}
	}
	return n
}
