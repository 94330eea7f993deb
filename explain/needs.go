package explain

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// Needs explains the result of a backward analysis. The reasons for a need are
// the uses that need something of the value, as far as memory, a return or unseen
// code. It is for one goroutine.
type Needs[T any] struct {
	prog     *sparseflow.Program
	analysis backward.Analysis[T]
	result   *backward.Result[T]

	bodies map[types.Object]*ir.Func
	uses   map[*ir.Func]map[ir.Value][]operand
	steps  map[ir.Instr]*Step
	todo   []*Step
}

type operand struct {
	of    ir.Instr
	index int
}

// NewNeeds returns an explainer of what [backward.Analyze] found in prog.
func NewNeeds[T any](prog *sparseflow.Program, a backward.Analysis[T], result *backward.Result[T]) *Needs[T] {
	n := &Needs[T]{
		prog: prog, analysis: a, result: result,
		bodies: map[types.Object]*ir.Func{}, uses: map[*ir.Func]map[ir.Value][]operand{}, steps: map[ir.Instr]*Step{},
	}
	for _, pkg := range prog.Packages {
		for _, fn := range pkg.Funcs {
			if fn.Role == ir.Declared && fn.HasBody() {
				n.bodies[fn.Object] = fn
			}
		}
	}
	return n
}

// At explains the variable or operator at a place, as [Explainer.At] does.
func (n *Needs[T]) At(at token.Position) ([]*Step, error) {
	return stepsAt(n.prog, at, func(*ir.Package, token.Position) (*Step, error) { return nil, nil },
		func(in ir.Instr) (*Step, error) { return n.Why(in), nil })
}

// Why explains what is needed of an instruction's value.
func (n *Needs[T]) Why(in ir.Instr) *Step {
	root := n.step(in)
	for ; len(n.todo) > 0; n.todo = n.todo[1:] {
		n.addReasons(n.todo[0])
	}
	return root
}

func (n *Needs[T]) step(in ir.Instr) *Step {
	if n.steps[in] == nil {
		n.steps[in] = &Step{Position: in.Position(), At: in, Subject: spelling(in), Fact: n.text(n.result.Need(in), in.Kind())}
		n.todo = append(n.todo, n.steps[in])
	}
	return n.steps[in]
}

func (n *Needs[T]) text(need T, kind ir.Kind) string {
	return cmp.Or(backward.Format(n.analysis, need, kind), "everything")
}

// addReasons leaves out each use that needs no more than the earlier ones do.
func (n *Needs[T]) addReasons(step *Step) {
	covered, seen := n.analysis.Bottom(), map[ir.Instr]bool{}
	for uses := slices.Clone(n.usesOf(step.At)); len(uses) > 0 && !n.analysis.Equal(covered, n.result.Need(step.At)); uses = uses[1:] {
		user, need := uses[0].of, n.result.Operand(uses[0].of, uses[0].index)
		switch op := user.Op(); {
		case seen[user] && op == ir.OpPhi, lattice.Leq(n.analysis, need, covered):
		case op == ir.OpGet || op == ir.OpPhi || op == ir.OpAssume || op == ir.OpCopy || op == ir.OpSet && user.VarName() == "":
			seen[user], uses = true, append(uses, n.usesOf(user)...)
		default:
			covered, step.Because = n.analysis.Join(covered, need), append(step.Because, n.reason(uses[0], n.text(need, step.At.Kind())))
		}
	}
	switch {
	case n.analysis.Equal(n.result.Need(step.At), n.analysis.Bottom()):
		step.Reason = "no use needs any of it"
	case !lattice.Leq(n.analysis, n.result.Need(step.At), covered):
		step.Reason = "the analysis itself asks for that"
	}
}

func (n *Needs[T]) reason(use operand, need string) *Step {
	user := use.of
	cause := func(reason string) *Step {
		at := user.Position()
		if !at.IsValid() {
			at = user.Arg(use.index).Position()
		}
		return &Step{Position: at, At: user, Reason: reason + " " + need}
	}
	switch op := user.Op(); {
	case op == ir.OpReturn:
		return cause("it is returned, and the callers need")
	case op == ir.OpIf:
		return cause("it decides a branch, which needs")
	case op == ir.OpStore && use.index == 1, op == ir.OpAlloc:
		return cause("it is stored, and what may read it needs")
	case op == ir.OpCall && n.bodies[user.Object().(*types.Func).Origin()] != nil:
		for in := range n.bodies[user.Object().(*types.Func).Origin()].Code(ir.Entry) {
			if in.Op() == ir.OpParam && in.Index() == use.index {
				return &Step{Position: user.Position(), At: user, Reason: "it is passed to " + spelling(user), Because: []*Step{n.step(in)}}
			}
		}
	case op.IsCall(), user.Kind() == ir.KindVoid:
	case n.analysis.Equal(n.result.Operand(user, use.index), n.analysis.Top()) && !n.analysis.Equal(n.result.Need(user), n.analysis.Top()):
		return cause("it is an operand of " + spelling(user) + ", which needs")
	default:
		return n.step(user)
	}
	if user.Op().IsCall() {
		return cause("it is passed to " + spelling(user) + ", which needs")
	}
	return cause("it is an operand of a " + user.Op().String() + ", which needs")
}

func (n *Needs[T]) usesOf(in ir.Instr) []operand {
	fn := in.Func()
	if n.uses[fn] == nil {
		n.uses[fn] = map[ir.Value][]operand{}
		for user := range fn.Instrs() {
			for i, v := range user.Args() {
				n.uses[fn][v] = append(n.uses[fn][v], operand{user, i})
			}
		}
	}
	return n.uses[fn][in.Value()]
}
