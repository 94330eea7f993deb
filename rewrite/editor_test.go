package rewrite_test

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// An editor makes random edits, with no regard for what the function means.
type editor struct {
	*watched
	*rand.Rand
	t *rapid.T
}

func newEditor(t *rapid.T, w *watched) *editor {
	return &editor{w, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "edits"), uint64(w.fn.NumValues()))), t}
}

var errNoChance = errors.New("nothing to edit")

// pick returns an operation that suits, or else any.
func (e *editor) pick(suits func(ir.Instr) bool) ir.Instr {
	all := slices.Collect(e.fn.Instrs())
	if some := slices.DeleteFunc(slices.Clone(all), func(in ir.Instr) bool { return !suits(in) }); len(some) > 0 {
		all = some
	}
	return all[e.IntN(len(all))]
}

func (e *editor) any() ir.Instr { return e.pick(func(ir.Instr) bool { return true }) }

func (e *editor) with(op ir.Op) ir.Instr {
	return e.pick(func(in ir.Instr) bool { return in.Op() == op })
}

func (e *editor) like(other ir.Instr) ir.Instr {
	return e.pick(func(in ir.Instr) bool { return in.TypeID() == other.TypeID() })
}

// scalar returns an operation and a constant of its type.
func (e *editor) scalar() (ir.Instr, ir.Constant) {
	in := e.pick(func(in ir.Instr) bool { return in.Kind().IsInteger() || in.Kind() == ir.KindBool })
	if in.Kind().IsInteger() {
		return in, ir.Int(in.Kind(), e.Int64N(4)-1)
	}
	return in, ir.Bool(e.IntN(2) == 0)
}

func (e *editor) movePoint() {
	switch in := e.any(); e.IntN(5) {
	case 0:
		e.SetBefore(in.Value())
	case 1:
		e.SetAfter(in.Value())
	case 2:
		e.SetStartOf(e.fn.Block(in.Block()))
	case 3:
		e.SetEndOf(e.fn.Block(in.Block()))
	}
}

var edits = []struct {
	name  string
	apply func(*editor) error
}{
	{"insert a clone", func(e *editor) error {
		e.movePoint()
		clone, err := e.Clone(e.any().Value())
		return errors.Join(err, e.Insert(clone))
	}},
	{"move", func(e *editor) error {
		e.movePoint()
		v := e.any().Value()
		clone, err := e.Clone(v)
		return errors.Join(err, e.Replace(v, clone))
	}},
	{"erase", func(e *editor) error {
		return e.Erase(e.pick(func(in ir.Instr) bool { return e.IntN(9) == 0 || !e.Edges().IsUsed(in.Value()) }).Value())
	}},
	{"update to a constant", func(e *editor) error {
		in, c := e.scalar()
		return e.Update(in.Value(), func(d *ir.Draft) { d.Op, d.Args, d.Const = ir.OpConst, nil, c })
	}},
	{"update an operator", func(e *editor) error {
		in := e.pick(func(in ir.Instr) bool { return in.Op().IsBinary() && in.Arg(0).Kind().IsInteger() })
		return e.Update(in.Value(), func(d *ir.Draft) { d.Op = ir.OpAdd + ir.Op(e.IntN(int(ir.OpGe-ir.OpAdd)+1)) })
	}},
	{"update an operand", func(e *editor) error {
		in := e.pick(func(in ir.Instr) bool { return in.Op() == ir.OpPhi || e.IntN(9) == 0 })
		return e.Update(in.Value(), func(d *ir.Draft) {
			if len(d.Args) > 0 {
				i := e.IntN(len(d.Args))
				d.Args[i] = e.like(in.Arg(i)).Value()
			}
		})
	}},
	{"replace uses", func(e *editor) error {
		in := e.any()
		return e.ReplaceUses(in.Value(), e.like(in).Value())
	}},
	{"replace by a constant", func(e *editor) error {
		in, c := e.scalar()
		e.SetStartOf(e.fn.Block(in.Block()))
		return e.Replace(in.Value(), e.Make().Const(in.TypeID(), c))
	}},
	{"decide a branch", func(e *editor) error {
		branch := e.with(ir.OpIf)
		targets := append([]ir.BlockID{e.any().Block()}, branch.Succs()...)
		return e.Replace(branch.Value(), e.Make().Jump(targets[e.IntN(len(targets))]))
	}},
	{"swap a branch", func(e *editor) error {
		if branch := e.with(ir.OpIf); branch.Op() == ir.OpIf {
			return e.Replace(branch.Value(), e.Make().If(branch.Args()[0], branch.Succs()[1], branch.Succs()[0]))
		}
		return errNoChance
	}},
	{"erase blocks", func(e *editor) error {
		var search graph.DFS[ir.BlockID]
		search.Compute(e.fn, ir.Entry)
		dead := slices.DeleteFunc(slices.Collect(e.fn.Blocks()), func(b ir.BlockID) bool { return search.Reached(b) != (e.IntN(60) == 0) })
		if len(dead) == 0 {
			return errNoChance
		}
		return e.EraseBlocks(dead...)
	}},
	{"go before a loop", func(e *editor) error {
		loop, found := e.Tree().LoopOf(e.with(ir.OpPhi).Block())
		if !found {
			return errNoChance
		}
		if err := e.SetBeforeLoop(loop); err != nil {
			return err
		}
		require.Equal(e.t, []ir.BlockID{loop.Header()}, e.fn.Succs(e.Block()))
		requireFreshTree(e.t, e.fn, e.Tree())
		return nil
	}},
	{"raw: move a constant", func(e *editor) error {
		in, raw := e.with(ir.OpConst), ir.NewBuilder(e.fn)
		if in.Op() != ir.OpConst {
			return errNoChance
		}
		raw.SetStartOf(e.fn)
		raw.Remove(in.Value())
		raw.Insert(in.Value())
		return nil
	}},
	{"raw: add an edge", (*editor).addEdge},
}

// addEdge turns a jump into a branch to a dominator, which keeps SSA form and
// often makes a new loop.
func (e *editor) addEdge() error {
	jump, to := e.with(ir.OpJump), e.with(ir.OpPhi).Block()
	from := jump.Block()
	if jump.Op() != ir.OpJump || to == ir.Entry || to == jump.Succs()[0] || !e.Tree().Dominates(to, from) {
		return errNoChance
	}
	next, raw := jump.Succs()[0], ir.Builder{Point: ir.Before(jump)}
	cond := raw.Const(ir.BoolType, ir.Bool(e.IntN(2) == 0))
	raw.Remove(jump.Value())
	e.SetBefore(raw.If(cond, next, to))
	for phi := range e.fn.Phis(to) {
		raw.SetArgs(phi.Value(), append(slices.Clone(phi.Args()), phi.Value())...)
	}
	return nil
}
