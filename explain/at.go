package explain

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
)

// At explains the variable, field or operator at a place in a target's file, or
// why the code there never runs. With column 0 it explains each variable on the
// line. A file that is in several builds has steps for each.
func (e *Explainer[T]) At(ctx context.Context, at token.Position) ([]*Step, error) {
	return stepsAt(e.prog, at, func(pkg *ir.Package, at token.Position) (*Step, error) { return e.deadAt(ctx, pkg, at) },
		func(in ir.Instr) (*Step, error) { return e.Why(ctx, in) })
}

// stepsAt asks why about each value at a place, unless dead has a step for the code there.
func stepsAt(prog *sparseflow.Program, at token.Position, dead func(*ir.Package, token.Position) (*Step, error), why func(ir.Instr) (*Step, error)) ([]*Step, error) {
	name, err := prog.FileNamed(at.Filename)
	if err != nil {
		return nil, err
	}
	given := at
	at.Filename = name
	var steps []*Step
	var others []string
	for _, pkg := range prog.Packages {
		if !pkg.Source.HasFile(name) {
			continue
		}
		if step, err := dead(pkg, at); err != nil || step != nil {
			if steps = append(steps, step); err != nil {
				return nil, err
			}
			continue
		}
		found, named := valuesAt(pkg, at)
		for _, in := range found {
			step, err := why(in)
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

// deadAt returns why the outermost statement at a place never runs, or nil if it may.
func (e *Explainer[T]) deadAt(ctx context.Context, pkg *ir.Package, at token.Position) (*Step, error) {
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
				return &Step{Position: at, Reason: "this never runs: no path leads here from the start of the function"}, nil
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
			name := spelling(in)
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
