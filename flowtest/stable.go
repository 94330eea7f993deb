package flowtest

import (
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// checkStable checks that a result is a post-fixpoint: one more step would
// raise no fact and reach no new block. It is an oracle for the solvers, and so
// shares no code with them.
func (c *checker[T]) checkStable(s solution[T], fn *ir.Func) *fault {
	const rule = "a result is not a fixpoint"
	if s.whole {
		return nil
	}
	solver, r := s.name, s.results[fn]
	facts := c.withPhis(r)
	var args []T
	for in := range fn.Instrs() {
		if !r.Executable[in.Block()] || in.Op() == ir.OpPhi {
			continue
		}
		if in.Op().IsTerminator() {
			for _, to := range fn.Succs(in.Block()) {
				if c.takes(r, in.Block(), to) && !r.Executable[to] {
					return broken(rule, "%s does not reach a block that this may lead to", solver).at(in)
				}
			}
			continue
		}
		args = args[:0]
		for _, arg := range in.Args() {
			args = append(args, facts[arg])
		}
		if next := c.revise(in, c.apply(in, args), facts); !c.leq(next, facts[in.Value()]) {
			return broken(rule, "%s says %s, but the operands give %s", solver, r.Text(in.Value()), c.show(next, in.Kind())).at(in)
		}
	}
	return nil
}

// apply returns the fact for an instruction that is no phi.
func (c *checker[T]) apply(in ir.Instr, args []T) T {
	refiner, refines := c.Analysis.(flow.Refiner[T])
	switch rule := flow.RuleOf(in); {
	case in.Kind() == ir.KindVoid || slices.ContainsFunc(args, c.isBottom):
		return c.Bottom()
	case rule == flow.RuleTransfer:
		return c.Transfer(in, args)
	case rule == flow.RuleRefine && refines:
		return refiner.Refine(in, args[0], args[1])
	}
	return args[0]
}

// revise returns the fact for an instruction once the analysis has modelled or seeded it.
func (c *checker[T]) revise(in ir.Instr, found T, facts []T) T {
	if c.isBottom(found) {
		return found
	}
	if source, isSource := flow.SourceOf(in); isSource && c.optional.Seeder != nil {
		return c.optional.Seeder.Seed(source, found)
	}
	result, isResult := flow.ResultOf(in)
	if !isResult || c.optional.CallModeler == nil {
		return found
	}
	var args []T
	for _, arg := range result.Args {
		args = append(args, facts[arg.Value()])
	}
	if slices.ContainsFunc(args, c.isBottom) {
		return c.Bottom()
	}
	return c.optional.CallModeler.ModelCall(result, args, found)
}

// takes reports whether the result must let control pass along an edge.
func (c *checker[T]) takes(r flow.Result[T], from, to ir.BlockID) bool {
	last := r.Func.Instr(r.Func.Last(from))
	if !r.Executable[from] || last.Op() != ir.OpIf {
		return r.Executable[from]
	}
	mayBeTrue, mayBeFalse := c.decide(r.Facts[last.Args()[0]])
	if to == r.Func.Succs(from)[0] {
		return mayBeTrue
	}
	return mayBeFalse
}

func (c *checker[T]) decide(cond T) (mayBeTrue, mayBeFalse bool) {
	decider, decides := c.Analysis.(flow.Decider[T])
	if live := !c.isBottom(cond); !live || !decides {
		return live, live
	}
	return decider.Decide(cond)
}

// withPhis returns the facts of r with each phi raised to cover its operands,
// since the baselines compute none. A phi that was too low shows at its reads.
func (c *checker[T]) withPhis(r flow.Result[T]) []T {
	facts := slices.Clone(r.Facts)
	var phis []ir.Instr
	for in := range r.Func.Instrs() {
		if in.Op() == ir.OpPhi {
			phis = append(phis, in)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			for i, from := range r.Func.Preds(phi.Block()) {
				fact, operand := &facts[phi.Value()], facts[phi.Args()[i]]
				if c.takes(r, from, phi.Block()) && !c.leq(operand, *fact) {
					*fact, changed = c.Join(*fact, operand), true
				}
			}
		}
	}
	return facts
}
