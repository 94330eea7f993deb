package backward

import (
	"context"
	"errors"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/backward/internal/code"
	"github.com/sparseflow/sparseflow/backward/internal/demand"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/sparse"
)

// A Result holds the needs of a program. Any number of goroutines may read it.
type Result[T any] struct {
	Work flow.Work

	analysis Analysis[T]
	graph    *demand.Graph // nil if nothing was solved
	needs    []T           // by node
}

// Analyze runs a on the functions of some packages. All other code is unseen.
//
// The result is never nil. With an error, it needs everything of the functions
// that could not be solved.
func Analyze[T any](ctx context.Context, pkgs []*ir.Package, a Analysis[T], opts Options) (*Result[T], error) {
	result := &Result[T]{analysis: a}
	if a == nil {
		return result, errors.New("the analysis is nil")
	}
	if len(pkgs) == 0 {
		return result, errors.New("there is no package to analyse")
	}
	funcs, skipped := executable(ctx, pkgs, opts)
	if err := ctx.Err(); err != nil {
		return result, err
	}
	err := rules.Guard(nil, func() error {
		reversed := reverse(a)
		graph := demand.New(code.New(funcs), reversed.classify, reversed.modeler != nil, opts.Dense)
		solve := reversed.solve
		if opts.Dense {
			solve = reversed.sweep
		}
		needs, work, err := solve(ctx, &graph.Graph)
		if err == nil {
			result.graph, result.needs, result.Work = graph, needs, work
		}
		return err
	})
	return result, errlist.Join(skipped, err)
}

// executable returns the functions that can be analysed, without their dead code.
func executable(ctx context.Context, pkgs []*ir.Package, opts Options) (funcs []*code.Func, _ error) {
	if opts.Constants == nil {
		opts.Constants = sparse.New(constprop.Analysis{}, flow.Options{})
	}
	var errs []error
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if !fn.HasBody() || ctx.Err() != nil {
				continue
			}
			f, err := prepare(ctx, fn, opts)
			if err != nil {
				errs = append(errs, err)
				continue
			}
			funcs = append(funcs, f)
		}
	}
	return funcs, errlist.Join(errs...)
}

func prepare(ctx context.Context, fn *ir.Func, opts Options) (*code.Func, error) {
	if err := errors.Join(rules.RequireSSA(fn), fn.RequireUnedited()); err != nil {
		return nil, err
	}
	f := code.NewFunc(fn)
	if opts.AllEdges {
		return f, nil
	}
	constants, err := opts.Constants.Solve(ctx, fn)
	if err != nil {
		return nil, err
	}
	f.Prune(constants.Executable, func(cond ir.Value) (mayBeTrue, mayBeFalse bool) {
		c, known := constants.Fact(cond).Constant()
		return !known || c.Bool(), !known || !c.Bool()
	})
	return f, nil
}

func (r *Result[T]) node(in ir.Instr) defuse.NodeID {
	if r.graph == nil {
		return defuse.None
	}
	return r.graph.Node(in)
}

// Need returns what is needed of an instruction's value. The baseline leaves
// phis and assumptions at bottom.
func (r *Result[T]) Need(in ir.Instr) T {
	if n := r.node(in); n != defuse.None {
		return r.needs[n]
	}
	return r.analysis.Top()
}

// Operand returns what an instruction needs of operand i. For the value of an
// assignment, that is what is needed of the variable afterwards.
func (r *Result[T]) Operand(in ir.Instr, i int) T {
	if r.node(in) == defuse.None {
		return r.analysis.Top()
	}
	switch from, transferred := r.graph.Operand(in, i); {
	case from == defuse.None || lattice.Leq(r.analysis, r.needs[from], r.analysis.Bottom()):
		return r.analysis.Bottom()
	case transferred:
		return reverse(r.analysis).Cross(flow.Crossing{At: in, Index: i}, r.needs[from])
	default:
		return r.needs[from]
	}
}
