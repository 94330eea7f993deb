package flowtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// maxSamples bounds the facts kept of each kind, since the laws cost its cube.
const maxSamples = 6

// samples holds distinct facts, top first, by the kind of value that they
// describe. No solver joins facts of different kinds, so neither do the checks.
type samples[T any] [ir.KindGeneric + 1][]T

// harvest collects the facts of a program: those that a solver computed, which
// are the more varied, and then those of its constants, which are there even
// if it failed.
func (c *checker[T]) harvest(pkg *ir.Package, solutions [][]solution[T]) *samples[T] {
	var all samples[T]
	keep := func(kind ir.Kind, fact T) {
		if all[kind] == nil {
			all[kind] = []T{c.Top()}
		}
		if len(all[kind]) < maxSamples && !c.isBottom(fact) &&
			!slices.ContainsFunc(all[kind], func(kept T) bool { return c.Equal(kept, fact) }) {
			all[kind] = append(all[kind], fact)
		}
	}
	for _, constants := range []bool{false, true} {
		for _, fn := range pkg.Funcs {
			var facts []T
			if solutions != nil {
				facts = solutions[0][0].results[fn].Facts
			}
			for in := range fn.Instrs() {
				switch {
				case in.Kind() == ir.KindVoid || constants != (in.Op() == ir.OpConst):
				case constants:
					keep(in.Kind(), c.Transfer(in, nil))
				case facts != nil:
					keep(in.Kind(), facts[in.Value()])
				default:
					keep(in.Kind(), c.Top())
				}
			}
		}
	}
	return &all
}

func (c *checker[T]) checkLaws(all *samples[T]) *fault {
	for kind, facts := range all {
		if facts == nil {
			continue
		}
		facts = append(slices.Clip(facts), c.Bottom())
		// Each law may rely on those with fewer facts.
		for _, a := range facts {
			if rule, equation, got := c.lawOfOne(a); rule != "" {
				return c.lawless(rule, equation, ir.Kind(kind), got, a)
			}
		}
		for _, a := range facts {
			for _, b := range facts {
				if rule, equation, got := c.lawOfTwo(a, b); rule != "" {
					return c.lawless(rule, equation, ir.Kind(kind), got, a, b)
				}
			}
		}
		for i, a := range facts {
			for j, b := range facts {
				// With Join commutative, the other half are mirror images.
				for _, d := range facts[i:] {
					if x, y := c.Join(c.Join(a, b), d), c.Join(a, c.Join(b, d)); i != j && !c.Equal(x, y) {
						return c.lawless("Join is not associative", "Join(Join(a, b), c) = %s, but Join(a, Join(b, c)) = %s", ir.Kind(kind), []T{x, y}, a, b, d)
					}
				}
			}
		}
	}
	return nil
}

// lawOfOne returns a law that a breaks, and a format and facts to show how.
func (c *checker[T]) lawOfOne(a T) (rule, equation string, got []T) {
	if !c.Equal(a, a) {
		return "Equal is not reflexive", "Equal(a, a) is false", nil
	}
	if x := c.Join(a, a); !c.Equal(x, a) {
		return "Join is not idempotent", "Join(a, a) = %s", []T{x}
	}
	if x := c.Join(c.Bottom(), a); !c.Equal(x, a) {
		return "Bottom is not the least fact", "Join(⊥, a) = %s", []T{x}
	}
	if x := c.Join(c.Top(), a); !c.Equal(x, c.Top()) {
		return "Top is not the greatest fact", "Join(⊤, a) = %s", []T{x}
	}
	return "", "", nil
}

// lawOfTwo is lawOfOne for a pair.
func (c *checker[T]) lawOfTwo(a, b T) (rule, equation string, got []T) {
	if c.Equal(a, b) && !c.Equal(b, a) {
		return "Equal is not symmetric", "Equal(a, b) is true, but not Equal(b, a)", nil
	}
	both := c.Join(a, b)
	if x := c.Join(b, a); !c.Equal(both, x) {
		return "Join is not commutative", "Join(a, b) = %s, but Join(b, a) = %s", []T{both, x}
	}
	if !c.leq(a, both) {
		return "Join is not an upper bound", "Join(a, b) = %s, which is not above a", []T{both}
	}
	if c.isBottom(a) {
		return "", "", nil // no solver widens or narrows it
	}
	if w, ok := c.Analysis.(lattice.Widener[T]); ok {
		if x := w.Widen(a, both); !c.leq(both, x) {
			return "Widen is not an upper bound", "Widen(a, %s) = %s", []T{both, x}
		}
	}
	if n, ok := c.Analysis.(lattice.Narrower[T]); ok {
		if x := n.Narrow(both, a); !c.leq(a, x) || !c.leq(x, both) {
			return "Narrow is not between its arguments", "Narrow(%s, a) = %s", []T{both, x}
		}
	}
	return "", "", nil
}

func (c *checker[T]) lawless(rule, equation string, kind ir.Kind, got []T, given ...T) *fault {
	for _, fact := range got {
		equation = strings.Replace(equation, "%s", c.show(fact, kind), 1)
	}
	names := make([]string, len(given))
	for i, fact := range given {
		names[i] = fmt.Sprintf("%c = %s", 'a'+i, c.show(fact, kind))
	}
	return broken(rule, "with %s: %s", strings.Join(names, ", "), equation)
}

// checkMonotone tries each instruction with one operand raised, while the
// others have their solved facts.
func (c *checker[T]) checkMonotone(pkg *ir.Package, all *samples[T], solutions [][]solution[T]) *fault {
	var args []T
	for _, fn := range pkg.Funcs {
		var facts []T
		if solutions != nil {
			facts = solutions[0][0].results[fn].Facts
		}
		for in := range fn.Instrs() {
			if rule := flow.RuleOf(in); rule != flow.RuleTransfer && rule != flow.RuleRefine {
				continue
			}
			args = args[:0]
			for i, arg := range in.Args() {
				if facts != nil && !c.isBottom(facts[arg]) {
					args = append(args, facts[arg])
				} else {
					others := all[in.Arg(i).Kind()]
					args = append(args, others[len(others)-1])
				}
			}
			if found := c.checkOperands(in, args, all); found != nil {
				return found
			}
		}
	}
	return c.checkDecide(all[ir.KindBool])
}

func (c *checker[T]) checkOperands(in ir.Instr, args []T, all *samples[T]) *fault {
	for i, solved := range args {
		with := func(fact T) T {
			args[i] = fact
			return c.apply(in, args)
		}
		atSolved := with(solved)
		for _, other := range all[in.Arg(i).Kind()] {
			high := c.Join(solved, other)
			atHigh := with(high)
			low, atLow := solved, atSolved
			if c.leq(atLow, atHigh) {
				low, atLow = other, with(other)
			}
			if !c.leq(atLow, atHigh) {
				method := "Transfer"
				if in.Op() == ir.OpAssume {
					method = "Refine"
				}
				return broken(method+" is not monotone", "%s gives %s, but the higher %s gives %s",
					c.showOperands(in, args, i, low), c.show(atLow, in.Kind()),
					c.showOperands(in, args, i, high), c.show(atHigh, in.Kind())).at(in)
			}
		}
		args[i] = solved
	}
	return nil
}

// showOperands prints args with fact in place i.
func (c *checker[T]) showOperands(in ir.Instr, args []T, i int, fact T) string {
	texts := make([]string, len(args))
	for j, arg := range args {
		if j == i {
			arg = fact
		}
		texts[j] = c.show(arg, in.Arg(j).Kind())
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

func (c *checker[T]) checkDecide(conditions []T) *fault {
	for _, a := range conditions {
		for _, b := range conditions {
			lowTrue, lowFalse := c.decide(a)
			if highTrue, highFalse := c.decide(c.Join(a, b)); lowTrue && !highTrue || lowFalse && !highFalse {
				return broken("Decide is not monotone", "%s allows a branch that the higher %s does not",
					c.show(a, ir.KindBool), c.show(c.Join(a, b), ir.KindBool))
			}
		}
	}
	return nil
}
