package check

import (
	"cmp"
	"context"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/analyses/nilness"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/sparse"
)

// A proof is what the rules about panics know of a value: its range, and whether it is nil.
type proof = lattice.Pair[bounds.Fact, nilness.Fact]

// panics finds the operations that panic whenever they run, the indices that are
// off by one, and the uses of nil. They share one solve.
func panics(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, ex func() *exits, nils *nilRule) ([]Finding, error) {
	maySlip := map[*ir.Func]bool{}
	for fn := range prog.Funcs() {
		if bounds.MaySlip(fn) {
			maySlip[fn] = true
		}
	}
	analysis := flow.Product[bounds.Fact, nilness.Fact]{
		First: bounds.Analysis{Within: func(fn *ir.Func) bool { return maySlip[fn] }}, Second: nilness.Analysis{},
	}.Analysis()
	newSolver := func() flow.Solver[proof] { return sparse.New(analysis, flow.Options{}) }
	var failures error
	if opts.Scope != sparseflow.FuncScope {
		var solution *sparseflow.Solution[proof]
		if solution, failures = sparseflow.SolveProgram(ctx, prog, analysis, opts); solution == nil {
			return nil, failures
		}
		newSolver = func() flow.Solver[proof] { return solution }
	}
	found, err := inTargets(ctx, prog, func(pkg *ir.Package) ([]Finding, error) {
		p := &prover{exits: ex(), maySlip: maySlip}
		err := solveEach(ctx, pkg, newSolver(), p.visit)
		return p.found, err
	})
	nilUses, nilErr := nils.find(ctx, prog, newSolver, ex())
	return append(found, nilUses...), errlist.Join(failures, cmp.Or(err, nilErr))
}

// A prover looks for panics in the functions of one package.
type prover struct {
	flow.Result[proof]
	maySlip map[*ir.Func]bool
	found   []Finding
	exits   *exits

	excuses *excuses // of the current function, once it has a finding
}

func (p *prover) visit(r flow.Result[proof]) {
	p.Result, p.excuses = r, nil
	defer p.addSlips(len(p.found))
	for block := range r.Func.Blocks() {
		if !r.Executable[block] {
			continue
		}
		for in := range r.Func.Code(block) {
			if rule, message, culprit := p.judge(in); message != "" && !p.excusesHere().cover(in, culprit) {
				if rule != Bounds {
					message += fromWhom(culprit)
				}
				p.found = append(p.found, Finding{Rule: rule, Pos: in.Pos(), Place: placeOf(in, message), Trace: explain(culprit)})
				break // the rest of the block never runs
			}
		}
	}
}

func (p *prover) excusesHere() *excuses {
	if p.excuses == nil {
		p.excuses = excusesIn(p.Result, p.exits)
	}
	return p.excuses
}

func (p *prover) judge(in ir.Instr) (rule, message string, culprit ir.Instr) {
	switch in.Op() {
	case ir.OpDiv, ir.OpRem:
		if y := in.Arg(1); y.Kind().IsInteger() && p.rangeOf(y) == exactly(0) {
			return DivZero, "division by zero: " + cmp.Or(y.VarName(), "the divisor") + " is always 0 here", y
		}
	case ir.OpIndex, ir.OpIndexAddr:
		message, culprit = p.index(in)
	case ir.OpSlice:
		message, culprit = p.slice(in)
	case ir.OpMakeSlice, ir.OpMakeChan:
		message, culprit = p.size(in)
	case ir.OpConvert:
		message, culprit = p.toArray(in)
	}
	return Bounds, message, culprit
}

// fromWhom says so if a value that is always wrong is a parameter.
func fromWhom(culprit ir.Instr) string {
	if culprit.Definition().Op() == ir.OpParam {
		return ", from every caller"
	}
	return ""
}

// explain returns where a variable got its value, if that is one place.
func explain(read ir.Instr) []Place {
	switch def := read.Definition(); {
	case def.VarName() == "" || !def.Pos().IsValid():
	case def.Op() == ir.OpSet:
		return []Place{placeOf(def, def.VarName()+" is set here")}
	case def.Op() == ir.OpAssume:
		return []Place{placeOf(def.Arg(0), def.VarName()+" is tested here")}
	}
	return nil
}
