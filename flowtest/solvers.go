package flowtest

import (
	"context"
	"errors"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/sparse"
)

const panicked = "the analysis panicked"

// A setting is a group of solvers that answer the same question. The rest are
// compared with the first.
type setting[T any] []solver[T]

// results holds one for each function of a program.
type results[T any] map[*ir.Func]flow.Result[T]

// solver is one way to analyse a program.
type solver[T any] struct {
	name   string
	solve  func(*ir.Package) (results[T], error)
	coarse bool // it may be less precise than the first of its setting
	whole  bool // its facts come through memory and calls, so one function's do not make a fixpoint
}

type solution[T any] struct {
	solver[T]
	results[T]
}

// settingsFor lists all that is checked. The first solver is the default one.
func settingsFor[T any](a flow.Analysis[T]) []setting[T] {
	var conditional flow.Options
	allEdges := flow.Options{AllEdges: true}
	return []setting[T]{{
		{name: "sparse", solve: eachFunc(sparse.New(a, conditional))},
		{name: "dense", solve: eachFunc(dense.New(a, conditional))},
		{name: "def-use", solve: eachFunc(sparse.NewReaching(a, conditional)), coarse: true},
	}, {
		{name: "sparse on all edges", solve: eachFunc(sparse.New(a, allEdges))},
		{name: "dense on all edges", solve: eachFunc(dense.New(a, allEdges))},
		{name: "def-use on all edges", solve: eachFunc(sparse.NewReaching(a, allEdges))},
	}, {
		wholeProgram("sparse at program scope", a, sparseflow.Options{Solver: sparseflow.Sparse}),
		wholeProgram("dense at program scope", a, sparseflow.Options{Solver: sparseflow.Dense}),
	}}
}

// wholeProgram follows values through memory and calls.
func wholeProgram[T any](name string, a flow.Analysis[T], options sparseflow.Options) solver[T] {
	return solver[T]{name: name, whole: true, solve: func(pkg *ir.Package) (results[T], error) {
		prog := &sparseflow.Program{Packages: []*ir.Package{pkg}}
		solution, err := sparseflow.SolveProgram(context.Background(), prog, a, options)
		if err != nil {
			return nil, err
		}
		return eachFunc[T](solution)(pkg)
	}}
}

// eachFunc analyses the functions of a program one by one.
func eachFunc[T any](s flow.Solver[T]) func(*ir.Package) (results[T], error) {
	return func(pkg *ir.Package) (results[T], error) {
		all := make(results[T], len(pkg.Funcs))
		for _, fn := range pkg.Funcs {
			result, err := s.Solve(context.Background(), fn)
			if err != nil {
				return nil, err
			}
			all[fn] = result.Clone()
		}
		return all, nil
	}
}

// solve returns the solutions by setting, or none and the reason.
func (c *checker[T]) solve(pkg *ir.Package) ([][]solution[T], *fault) {
	solutions := make([][]solution[T], len(c.settings))
	for i, group := range c.settings {
		for _, s := range group {
			all, err := s.solve(pkg)
			if err != nil {
				return nil, unsolved(s.name, err)
			}
			solutions[i] = append(solutions[i], solution[T]{s, all})
		}
	}
	return solutions, nil
}

func unsolved(solver string, err error) *fault {
	if diverged, ok := errors.AsType[*flow.DivergedError](err); ok {
		return broken("a fact rises without end", "%s: %v", solver, &flow.DivergedError{Changes: diverged.Changes}).at(diverged.At)
	}
	if cause, ok := errors.AsType[*flow.PanicError](err); ok {
		return broken(panicked, "%s\n%s", cause.Message, cause.Stack)
	}
	return broken(engineFault, "%s: %v", solver, err)
}

// widens reports whether the order of a solver's work may change its result.
func (c *checker[T]) widens() bool {
	_, ok := c.Analysis.(lattice.Widener[T])
	return ok
}

// checkAgreement compares the solutions of one setting. With widening they may
// differ, and each need only be a post-fixpoint.
func (c *checker[T]) checkAgreement(pkg *ir.Package, group []solution[T]) *fault {
	first := group[0]
	for _, fn := range pkg.Funcs {
		for _, other := range group[1:] {
			compare := flow.Differences[T]
			if other.coarse {
				compare = flow.LessPrecise[T]
			}
			if c.widens() {
				if found := c.checkStable(other, fn); found != nil {
					return found
				}
			} else if all := compare(first.results[fn], other.results[fn]); len(all) > 0 {
				return broken("the solvers disagree", "%s says %s, and %s says %s", first.name, all[0].A, other.name, all[0].B).at(all[0].At)
			}
		}
		if found := c.checkStable(first, fn); found != nil {
			return found
		}
	}
	return nil
}
