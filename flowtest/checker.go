package flowtest

import (
	"errors"
	"runtime/debug"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/ssa"
)

// engineFault is the rule for what no analysis can be to blame for.
const engineFault = "sparseflow itself is at fault: please report this program"

// checker checks one program after another, on one goroutine.
type checker[T any] struct {
	flow.Analysis[T]
	optional flow.Optional[T]
	build    func(src string) (*ir.Package, error)
	settings []setting[T]
}

func newChecker[T any](a flow.Analysis[T]) *checker[T] {
	return &checker[T]{Analysis: a, optional: flow.OptionalOf(a), build: source.Build, settings: settingsFor(a)}
}

func (c *checker[T]) leq(a, b T) bool { return lattice.Leq(c.Analysis, a, b) }

func (c *checker[T]) isBottom(fact T) bool { return c.Equal(fact, c.Bottom()) }

// check returns the first fault that a program shows. Causes come before their
// effects: a broken law also makes solvers disagree.
func (c *checker[T]) check(src string) (covered Coverage, found *fault) {
	pkg, err := c.build(src)
	if err == nil {
		for _, fn := range pkg.Funcs {
			err = errors.Join(err, ssa.Verify(fn))
		}
	}
	if err != nil {
		return covered, broken(engineFault, "%v", err)
	}
	defer func() {
		if cause := recover(); cause != nil {
			found = broken(panicked, "%v\n%s", cause, debug.Stack())
		}
	}()

	solutions, unsolved := c.solve(pkg)
	samples := c.harvest(pkg, solutions)
	if found := c.checkLaws(samples); found != nil {
		return covered, found
	}
	if found := c.checkMonotone(pkg, samples, solutions); found != nil {
		return covered, found
	}
	if unsolved != nil {
		return covered, unsolved
	}
	for _, group := range solutions {
		if found := c.checkAgreement(pkg, group); found != nil {
			return covered, found
		}
	}
	if found := c.checkNames(pkg, solutions); found != nil {
		return covered, found
	}
	covered = c.cover(pkg, solutions[0][0])
	return covered, c.checkRun(pkg, solutions, &covered)
}
