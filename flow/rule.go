package flow

import "github.com/sparseflow/sparseflow/ir"

// A Rule says how a solver computes a fact from the facts of its operands.
type Rule uint8

// The rules.
const (
	RuleNone     Rule = iota // there is no value: the fact stays bottom
	RuleTransfer             // Analysis.Transfer, or bottom if an operand is bottom
	RuleRefine               // Refiner.Refine, or bottom if an operand is bottom
	RuleJoin                 // the join of the operands; with one, a copy
	RuleBranch               // no value: the operand decides which edges leave the block
	RuleTop                  // nothing is known
	RuleHook                 // the method that a Hook names, or bottom if an operand is bottom
)

func (r Rule) String() string {
	return [...]string{"none", "transfer", "refine", "join", "branch", "top", "hook"}[r]
}

var ruleOfOp = func() (rules [ir.NumOps]Rule) {
	for op := range rules {
		rules[op] = RuleTransfer
	}
	rules[ir.OpGet], rules[ir.OpSet], rules[ir.OpCopy], rules[ir.OpPhi] = RuleJoin, RuleJoin, RuleJoin, RuleJoin
	rules[ir.OpAssume], rules[ir.OpIf] = RuleRefine, RuleBranch
	return rules
}()

// RuleOf returns the rule of an instruction within its own function.
func RuleOf(in ir.Instr) Rule {
	if in.Kind() == ir.KindVoid && in.Op() != ir.OpIf {
		return RuleNone
	}
	return ruleOfOp[in.Op()]
}
