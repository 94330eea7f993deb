package driver

// A function in which the analysis panics or diverges is blanked: every fact in
// it becomes top, so nothing that depends on it is known, and the program is
// solved again. A failure that this cannot cure leaves function scope, which
// needs none of the stages.

import (
	"context"
	"errors"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// maxAttempts keeps the cost linear. Only failures that function scope does not
// show take an attempt each.
const maxAttempts = 16

// Failures holds what went wrong. Its zero value is ready to use.
type Failures struct {
	byFunc map[*ir.Func]error
	all    []error
}

// Of returns why nothing may be claimed about fn, or nil.
func (f *Failures) Of(fn *ir.Func) error { return f.byFunc[fn] }

// Err returns all that went wrong.
func (f *Failures) Err() error { return errlist.Join(f.all...) }

// blame records err against the function that it names, if there is a new one.
func (f *Failures) blame(err error) bool {
	var fn *ir.Func
	if e, ok := errors.AsType[*flow.PanicError](err); ok {
		fn = e.Func
	} else if e, ok := errors.AsType[*flow.DivergedError](err); ok {
		fn = e.At.Func()
	} else if e, ok := errors.AsType[*flow.TooLargeError](err); ok {
		fn = e.Func
	}
	if fn == nil || f.byFunc[fn] != nil {
		return false
	}
	if f.byFunc == nil {
		f.byFunc = map[*ir.Func]error{}
	}
	f.byFunc[fn], f.all = err, append(f.all, err)
	return true
}

// GiveUp records that program scope failed as a whole, unless err is nil.
func (f *Failures) GiveUp(err error) {
	if err != nil {
		f.blame(err)
		f.all = append(f.all, err, errors.New("program scope failed, so each function was analysed alone"))
	}
}

// Solve makes attempts to solve g, or a copy in which the functions that fail are blanked.
func Solve[T any](ctx context.Context, f *Failures, g *supergraph.Graph, a flow.Analysis[T], opts flow.Options, attempt func(*supergraph.Graph) error) error {
	for tried := 1; ; tried++ {
		err := attempt(g)
		if err == nil || tried == maxAttempts || !f.blame(err) {
			return err
		}
		if tried == 1 { // find the rest of its kind in one pass
			g = g.Clone()
			alone := sparse.New(a, opts)
			for _, instance := range g.Instances {
				if instance.FirstNode != defuse.None && f.Of(instance.Func) == nil {
					_, err := alone.Solve(ctx, instance.Func)
					f.blame(err)
				}
			}
		}
		for _, instance := range g.Instances {
			if instance.FirstNode != defuse.None && f.Of(instance.Func) != nil {
				blank(&g.Graph, instance)
			}
		}
	}
}

// blank keeps the branches, which then go both ways, so the calls still count.
func blank(g *defuse.Graph, instance defuse.Instance) {
	for b := range instance.Func.Blocks() {
		for n := g.Blocks[instance.Block(b)].FirstNode; n != defuse.None; n = g.Nodes[n].Next {
			if rule := g.Nodes[n].Rule; rule != flow.RuleNone && rule != flow.RuleBranch {
				g.Define(n, flow.RuleTop)
			}
		}
	}
}

// Join joins r, the result for one instance of a function, into all.
func Join[T any](all, r flow.Result[T]) {
	for v, fact := range r.Facts {
		all.Facts[v] = r.Analysis.Join(all.Facts[v], fact)
	}
	for b, executable := range r.Executable {
		all.Executable[b] = all.Executable[b] || executable
	}
}
