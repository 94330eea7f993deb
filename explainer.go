package sparseflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/position"
	"github.com/sparseflow/sparseflow/ir"
)

// An Explainer says why the facts that [Analyze] finds hold, or why it finds
// none. Any number of goroutines may use it.
type Explainer[T any] struct {
	prog     *Program
	analysis flow.Analysis[T]
	options  flow.Options
	whole    *explain.Graph[T] // nil at function scope

	mu    sync.Mutex // guards the steps of every graph
	alone sync.Map   // of *ir.Func to *explain.Graph[T]
}

// NewExplainer runs a on prog with the sparse solver, whatever opts.Solver is,
// and keeps what it needs to explain the result.
func NewExplainer[T any](ctx context.Context, prog *Program, a flow.Analysis[T], opts Options) (*Explainer[T], error) {
	e := &Explainer[T]{prog: prog, analysis: a, options: opts.Options}
	switch cmp.Or(opts.Scope, ProgramScope) {
	case FuncScope:
		return e, nil
	case ProgramScope:
		pts, err := prog.pointers(ctx)
		if err == nil {
			e.whole, err = explain.Program(ctx, a, pts, opts.Options)
		}
		if err != nil {
			return nil, err
		}
		return e, nil
	}
	return nil, fmt.Errorf("unknown scope %q", opts.Scope)
}

// graphOf falls back to function scope as [Solution.Solve] does.
func (e *Explainer[T]) graphOf(ctx context.Context, fn *ir.Func) (*explain.Graph[T], error) {
	if e.whole != nil && len(e.whole.Results(fn)) > 0 {
		return e.whole, nil
	}
	cached, _ := e.alone.Load(fn)
	if g, ok := cached.(*explain.Graph[T]); ok {
		return g, nil
	}
	g, err := explain.Func(ctx, e.analysis, fn, e.options)
	if err == nil {
		e.alone.Store(fn, g)
	}
	return g, err
}

// Solve returns what holds in fn, so an explainer is a [flow.Solver]. Do not modify the result.
func (e *Explainer[T]) Solve(ctx context.Context, fn *ir.Func) (flow.Result[T], error) {
	g, err := e.graphOf(ctx, fn)
	if err != nil {
		return flow.Result[T]{}, err
	}
	results := g.Results(fn)
	all := results[0]
	if len(results) > 1 {
		all = all.Clone()
	}
	for _, r := range results[1:] {
		joinInto(all, r)
	}
	return all, nil
}

// Result returns what [Analyze] would.
func (e *Explainer[T]) Result(ctx context.Context) (*Result[T], error) {
	return gather(ctx, e.prog, e.analysis, func() (flow.Solver[T], error) { return e, nil })
}

// Why explains the fact of an instruction, such as a [Fact.Read], or why it never runs.
func (e *Explainer[T]) Why(ctx context.Context, in ir.Instr) (*explain.Step, error) {
	g, err := e.graphOf(ctx, in.Func())
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return g.Why(in), nil
}

// At explains the variable, field or operator at a place in a target's file, or
// why the code there never runs. With column 0 it explains each variable on the
// line. A file that is in several builds has steps for each.
func (e *Explainer[T]) At(ctx context.Context, at token.Position) ([]*explain.Step, error) {
	name, err := e.prog.FileNamed(at.Filename)
	if err != nil {
		return nil, err
	}
	given := at
	at.Filename = name
	var steps []*explain.Step
	var others []string
	for _, pkg := range e.prog.Packages {
		if !hasFile(pkg, name) {
			continue
		}
		if step, err := e.deadAt(ctx, pkg, at); err != nil || step != nil {
			if steps = append(steps, step); err != nil {
				return nil, err
			}
			continue
		}
		found, named := valuesAt(pkg, at)
		for _, in := range found {
			step, err := e.Why(ctx, in)
			if err != nil {
				return nil, err
			}
			steps = append(steps, step)
		}
		others = named
	}
	switch {
	case len(steps) > 0:
		return steps, nil
	case len(others) > 0:
		return nil, fmt.Errorf("%s: no variable or operator is there; the line has %s", given, strings.Join(others, ", "))
	}
	return nil, fmt.Errorf("%s: no variable is read or set on that line", given)
}

// FileNamed returns the name that prog has for a Go file of one of its packages.
func (p *Program) FileNamed(path string) (string, error) {
	wanted, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	for _, pkg := range p.Packages {
		for _, file := range pkg.Source.Files {
			if info, err := os.Stat(file.Name); err == nil && os.SameFile(info, wanted) {
				return file.Name, nil
			}
		}
	}
	return "", errors.New(path + " is not part of the build: check the targets and the build tags")
}

// deadAt returns why the outermost statement at a place never runs, or nil if it may.
func (e *Explainer[T]) deadAt(ctx context.Context, pkg *ir.Package, at token.Position) (*explain.Step, error) {
	covers := func(pos, end token.Pos) bool {
		start, stop, here := pkg.Position(pos), pkg.Position(end), at
		if at.Column == 0 {
			return start.Filename == at.Filename && start.Line <= at.Line && at.Line <= stop.Line
		}
		return position.Compare(start, here) <= 0 && position.Compare(here, stop) < 0
	}
	for _, fn := range pkg.Funcs { // a function comes before its closures
		if !fn.HasBody() || !covers(fn.Pos, fn.End) {
			continue
		}
		r, err := e.Solve(ctx, fn)
		if err != nil {
			return nil, err
		}
		for _, span := range fn.Spans() {
			switch dead := span.Block == ir.NoBlock || !r.Executable[span.Block]; {
			case !dead || !covers(span.Pos(), span.End()):
			case span.Block == ir.NoBlock || fn.Removed(span.Block):
				return &explain.Step{Position: at, Reason: "this never runs: no path leads here from the start of the function"}, nil
			default:
				why, err := e.Why(ctx, fn.Instr(fn.Last(span.Block)))
				if err != nil {
					return nil, err
				}
				step := *why
				step.Position = at
				return &step, nil
			}
		}
	}
	return nil, nil
}

// valuesAt returns the instructions that a place means, and names those of its line.
func valuesAt(pkg *ir.Package, at token.Position) (found []ir.Instr, named []string) {
	var variables []ir.Instr
	var other ir.Instr
	for _, fn := range pkg.Funcs {
		if start := pkg.Position(fn.Pos); fn.Role == ir.Wrapper || fn.Role != ir.Initializer && (start.Filename != at.Filename || start.Line > at.Line) {
			continue
		}
		for in := range fn.Instrs() {
			p := in.Position()
			if p.Line != at.Line || p.Filename != at.Filename {
				continue
			}
			if in.Op() == ir.OpStore || in.Op() == ir.OpAlloc && len(in.Args()) > 0 && in.VarName() != "" {
				if p.Column <= at.Column && at.Column < p.Column+len(in.VarName()) {
					other = in.Arg(len(in.Args()) - 1)
				}
				continue
			}
			name := explain.Spell(in)
			switch op := in.Op(); {
			case in.IsRead(), (op == ir.OpSet || op == ir.OpParam) && in.VarName() != "":
				variables = append(variables, in)
			case in.Kind() == ir.KindVoid || op == ir.OpAssume || op == ir.OpPhi || op == ir.OpGet || op == ir.OpSet:
			case op == ir.OpLoad || op == ir.OpField:
				if field := name[strings.LastIndexByte(name, '.')+1:]; at.Column == p.Column || token.IsIdentifier(field) && p.Column < at.Column && at.Column < p.Column+len(field) {
					other = in
				}
			case p.Column == at.Column:
				other = in
			}
		}
	}
	// In x += 1 the read comes first, and is what the other commands print.
	slices.SortStableFunc(variables, func(a, b ir.Instr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	for _, in := range slices.CompactFunc(variables, func(a, b ir.Instr) bool { return a.Pos() == b.Pos() }) {
		column := in.Position().Column
		named = append(named, fmt.Sprintf("%s at column %d", in.VarName(), column))
		if at.Column == 0 || column <= at.Column && at.Column < column+len(in.VarName()) {
			found = append(found, in)
		}
	}
	if len(found) == 0 && other.Func() != nil {
		found = append(found, other)
	}
	return found, named
}
