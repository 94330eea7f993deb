package explain

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
)

// describe returns the step for r, and the steps behind it.
func (g *graph[T]) describe(r ref) (step Step, because []ref) {
	node, fact := &g.graph.Nodes[r.node], g.factAt(r.node, r.when)
	step = Step{At: g.placeOf(r), Subject: "the value", Fact: g.format(fact, r.kind)}
	if r.load != defuse.None {
		step.Subject = spelling(g.graph.Instr(r.load))
	}
	in := g.graph.Instr(r.node)
	switch {
	case r.via != memory.Everywhere:
		step.Subject, step.Reason = passage(step.At, in, step.Subject)
		r.via = memory.Everywhere
		because = g.inlineAt(step.At, g.behind(r), r.node)
	case r.halts:
		return Step{At: in, Reason: spellWriter(in) + " never returns"}, nil
	case r.when == 0 && !g.solution.Executable[node.Block]:
		return Step{At: in, Reason: "this never runs"}, g.addBranches(nil, node.Block)
	case node.Rule == flow.RuleBranch:
		return g.branch(r.node)
	case node.Rule == flow.RuleTop:
		step.Reason = "it comes from a function that could not be solved"
	case node.Rule == flow.RuleNone:
		return Step{At: in, Reason: "this may run, and has no value"}, nil
	case g.isBottom(fact):
		return g.impossible(r.node)
	case r.when != 0 && g.isPlumbing(r.node):
		if !g.isMemory(r) {
			step.Subject = spelling(in)
		}
	case node.Rule == flow.RuleJoin:
		because = g.joined(&step, r)
	case node.Rule == flow.RuleRefine:
		step.Subject, step.Reason = spelling(in), "on this path, "+spellAssumption(in)
		because = g.operands(r.node, func(ref) bool { return true })
	case node.Rule == flow.RuleHook:
		because = g.revised(&step, r.node)
	default:
		because = g.computed(&step, r)
	}
	if r.when != 0 {
		step.Reason, because = strings.TrimSuffix("at first, "+step.Reason, ", "), nil
	}
	return step, because
}

// placeOf returns the instruction of the program that a step is shown at, if any.
func (g *graph[T]) placeOf(r ref) ir.Instr {
	if r.via != memory.Everywhere {
		return g.world.model.Instr(r.via)
	}
	if in := g.graph.Instr(r.node); in.Func() != nil && !g.isSample(r.node) {
		return in
	}
	return ir.Instr{}
}

// isSample reports whether n stands for a zero or unknown value that no instruction computes.
func (g *graph[T]) isSample(n defuse.NodeID) bool {
	instance := g.graph.Nodes[n].Instance
	return instance != defuse.None && g.graph.Instances[instance].FirstNode == defuse.None
}

// compare orders steps as the source does. Pos would order files as they happened to be parsed.
func (g *graph[T]) compare(a, b ref) int {
	x, y := g.placeOf(a).Position(), g.placeOf(b).Position()
	return cmp.Or(strings.Compare(x.Filename, y.Filename), x.Offset-y.Offset)
}

// behind returns the steps that explain an operand, which its user has already named.
func (g *graph[T]) behind(r ref) []ref {
	if g.isPlumbing(r.node) && !g.isBottom(g.solution.Facts[r.node]) {
		if s := g.sourcesOf(r); len(s.values) == 1 && len(s.branches) == 0 && s.meeting == 0 {
			return s.values
		}
	} else if g.isLiteral(r) {
		return nil
	}
	return []ref{r}
}

// isLiteral reports whether r is a constant in the source that speaks for itself.
func (g *graph[T]) isLiteral(r ref) bool {
	in := g.placeOf(r)
	return in.Func() != nil && in.Op() == ir.OpConst && !g.isUnknown(g.solution.Facts[r.node], r.kind)
}

// operands returns the steps behind those operands of n that matter.
func (g *graph[T]) operands(n defuse.NodeID, matters func(ref) bool) (because []ref) {
	for use := range g.graph.Operands(n) {
		if r := g.refTo(use.Def); matters(r) {
			for _, source := range g.behind(r) {
				if len(because) > maxLookedThrough || !slices.Contains(because, source) {
					because = append(because, source)
				}
			}
		}
	}
	return because
}

func (g *graph[T]) branch(n defuse.NodeID) (Step, []ref) {
	in := g.graph.Instr(n)
	instance, succs := g.graph.Instances[g.graph.Nodes[n].Instance], in.Func().Succs(in.Block())
	taken := func(i int) bool { return g.solution.Taken[instance.Edge(in.Block(), succs[i])] }
	outcome := "may be true or false"
	switch yes, no := taken(0), taken(1); {
	case yes != no:
		outcome = fmt.Sprintf("is always %t", yes)
	case !yes:
		outcome = "is never decided"
	}
	if in.Arg(0).Op() == ir.OpConst && taken(0) != taken(1) {
		return Step{At: in.Arg(0), Reason: "the condition is a constant, and " + outcome}, nil
	}
	cond := g.refTo(instance.Node(in.Args()[0]))
	return Step{At: in.Arg(0), Reason: "the condition " + spelling(in.Arg(0)) + " " + outcome}, g.inline(g.behind(cond), cond.node)
}

// inline replaces the step for an operator, which its user spells out, by those for its operands.
func (g *graph[T]) inline(because []ref, operand defuse.NodeID) []ref {
	if len(because) != 1 || because[0].node != operand || g.graph.Nodes[operand].Rule != flow.RuleTransfer {
		return because
	}
	if step, inner := g.describe(because[0]); step.Reason == "" {
		return inner
	}
	return because
}

// inlineAt is inline, if the node is an operand of user.
func (g *graph[T]) inlineAt(user ir.Instr, because []ref, n defuse.NodeID) []ref {
	if !g.isBeside(n) && isOperand(g.graph.Instr(n), user) {
		return g.inline(because, n)
	}
	return because
}

// impossible explains a fact of bottom in a block that runs.
func (g *graph[T]) impossible(n defuse.NodeID) (Step, []ref) {
	in, rule := g.graph.Instr(n), g.graph.Nodes[n].Rule
	step := Step{At: in, Reason: spelling(in) + " never has a value"}
	var because []ref
	for use := range g.graph.Operands(n) {
		def := g.placeOf(g.follow(use, ir.KindVoid))
		switch {
		case !g.isOpen(use):
			because = g.addBranches(because, g.gateOf(use))
		case def.Func() != nil && !g.isBeside(use.Def) && g.isBottom(g.solution.Facts[use.Def]):
			because = append(because, g.follow(use, def.Kind()))
		}
	}
	switch {
	case len(because) > 0:
		return step, because
	case rule == flow.RuleJoin:
		step.Reason += ": none ever gets here"
		return step, nil
	case rule == flow.RuleRefine:
		step.Reason = spellAssumption(in) + " cannot hold here"
	case rule == flow.RuleHook:
		because = g.revised(&step, n)
		step.Subject, step.Reason = "", spelling(in)+" never has a value: "+step.Reason
		return step, because
	default:
		step.Reason += ": the analysis rules out every result"
	}
	return step, g.operands(n, func(ref) bool { return true })
}

// joined completes the step for a node that takes its value from others.
func (g *graph[T]) joined(step *Step, r ref) []ref {
	in, first := step.At, g.graph.Uses[g.graph.Nodes[r.node].FirstOperand]
	switch {
	case in.Func() == nil:
	case g.isBeside(r.node) && in.Op() == ir.OpStore && first.NextOperand == defuse.None:
		step.Subject, step.Reason = passage(in, g.graph.Instr(first.Def), step.Subject)
		r.node = first.Def
		return g.inlineAt(in, g.behind(r), r.node)
	case g.isBeside(r.node) && writes(in) && first.NextOperand == defuse.None:
		step.Reason = "as " + spellWriter(in) + " leaves it"
	case g.isBeside(r.node) && writes(in):
		step.Reason = spellWriter(in) + " may change it"
	case g.isBeside(r.node):
	case in.Op() == ir.OpSet && in.VarName() != "":
		operand := g.refTo(first.Def)
		step.Subject, step.Reason = spelling(in), "assigned "+spelling(in.Arg(0))
		if in.Arg(0).Op() == ir.OpConst && step.Fact == spelling(in.Arg(0)) {
			step.Reason = "assigned a constant"
		}
		return g.inline(g.behind(operand), operand.node)
	default:
		step.Subject = spelling(in)
	}
	s := g.sourcesOf(r)
	if met := g.meeting(s, r, in); met != "" {
		step.Reason = strings.TrimPrefix(step.Reason+"; "+met, "; ")
	}
	return s.all()
}

// meeting says which different facts come together in a join, if any do.
func (g *graph[T]) meeting(s sources, r ref, here ir.Instr) string {
	const shown = 3
	var facts []T
	var parts []string
	all := g.bottom
	for _, source := range s.values {
		fact := g.factAt(source.node, source.when)
		all = g.analysis.Join(all, fact)
		if len(facts) > shown || slices.ContainsFunc(facts, func(f T) bool { return g.analysis.Equal(f, fact) }) {
			continue
		}
		facts = append(facts, fact)
		parts = append(parts, cmp.Or(g.format(fact, r.kind), "an unknown value")+g.origin(source, here))
	}
	if len(parts) > shown {
		parts[shown] = "others"
	}
	text := ""
	if len(parts) > 1 {
		text = parts[0] + " meets " + strings.Join(parts[1:], " and ")
	}
	final := g.solution.Facts[r.node]
	if len(parts) > 0 && !g.analysis.Equal(all, final) && !g.isUnknown(all, r.kind) {
		return cmp.Or(text, parts[0]) + ", and it keeps growing, so it is widened"
	}
	return text
}

func (g *graph[T]) origin(source ref, here ir.Instr) string {
	switch at := g.placeOf(source); {
	case at.Func() != nil && at.Pos().IsValid():
		return " from " + line(at, here)
	case g.isSample(source.node):
		return " from the zero value"
	}
	return ""
}

// line says where an instruction is, to a reader who is looking at here.
func line(in, here ir.Instr) string {
	at := in.Position()
	if here.Func() != nil && here.Position().Filename == at.Filename {
		return fmt.Sprintf("line %d", at.Line)
	}
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}

// computed completes the step for a node whose fact is what Transfer gave.
func (g *graph[T]) computed(step *Step, r ref) []ref {
	in := g.graph.Instr(r.node)
	unknown := g.isUnknown(g.solution.Facts[r.node], r.kind)
	isKnown := func(operand ref) bool { return !g.isUnknown(g.solution.Facts[operand.node], operand.kind) }
	if g.isSample(r.node) {
		switch {
		case in.Op() != ir.OpLoad:
			step.Reason = "the zero value, as of fresh memory, a missing key or a closed channel"
		case r.load == defuse.None:
			step.Reason = "it comes from code or memory that is not followed"
		default:
			step.At = g.graph.Instr(r.load)
			step.Subject, step.Reason = spelling(step.At), g.cause(r.load)
		}
		return nil
	}
	step.Subject = spelling(in)
	if step.Reason = g.cause(r.node); step.Reason != "" {
		if unknown {
			return nil
		}
		return g.operands(r.node, isKnown)
	}
	switch {
	case in.Op() == ir.OpConst && unknown:
		step.Reason = "the analysis says nothing about this constant"
		return nil
	case in.Op() == ir.OpConst:
		step.Reason = "a constant"
		return nil
	case !unknown:
		return g.operands(r.node, func(ref) bool { return true })
	}
	lost := g.lostAt(r.node, r.kind)
	if because := g.operands(r.node, func(operand ref) bool {
		t := g.lostAt(operand.node, operand.kind)
		return t != 0 && t < lost
	}); len(because) > 0 {
		return because
	}
	step.Reason = "the analysis says nothing about this operation"
	if len(in.Args()) > 0 {
		step.Reason = "the analysis cannot tell the result from what it knows of the operands"
	}
	// In a loop, an operand may have risen further since, because of this very result.
	var risen []ref
	because := g.operands(r.node, func(operand ref) bool {
		if g.analysis.Equal(g.factAt(operand.node, lost), g.solution.Facts[operand.node]) {
			return true
		}
		operand.when = lost
		risen = append(risen, operand)
		return false
	})
	return append(risen, because...)
}
