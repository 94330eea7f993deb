package equations

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// FindGuards runs the guard pass on every instance. A callee comes before its
// callers, and the instances of one level of the call graph run in parallel.
func FindGuards(ctx context.Context, m *memory.Model, c *Calls, wants rules.Wants) ([]guard.Result, error) {
	shared := &guardRun{memory: m, calls: c, results: make([]guard.Result, len(m.Instances()))}
	passes := make([]guard.Pass, runtime.GOMAXPROCS(0))
	for _, level := range c.levels() {
		var group errgroup.Group
		var taken atomic.Int32
		for k := range min(len(passes), 1+len(level)/minShare) {
			pass := &passes[k]
			pass.Understands, pass.Names, pass.Successes = wants.Understands, wants.Names, wants.Successes
			group.Go(func() error {
				for next := int(taken.Add(1)); next <= len(level); next = int(taken.Add(1)) {
					if err := shared.run(pass, level[next-1]); err != nil {
						return err
					}
				}
				return ctx.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
	}
	return shared.results, nil
}

// minShare is how many instances make another goroutine worth its start.
const minShare = 16

// levels groups the instances so that each calls only those of earlier levels,
// and those in a recursion with it.
func (c *Calls) levels() (levels [][]pointer.InstanceID) {
	levelOf := make([]int, c.graph.NumRanks())
	for rank := range c.graph.NumRanks() {
		for _, i := range c.graph.Members(rank) {
			for _, callee := range c.graph.Callees(i) {
				if below := c.graph.Rank(callee); below != rank {
					levelOf[rank] = max(levelOf[rank], levelOf[below]+1)
				}
			}
		}
		if levelOf[rank] == len(levels) {
			levels = append(levels, nil)
		}
		levels[levelOf[rank]] = append(levels[levelOf[rank]], c.graph.Members(rank)...)
	}
	return levels
}

// guardRun is what the passes over all the instances share.
type guardRun struct {
	calls   *Calls
	results []guard.Result

	asking sync.Mutex // the model answers on demand, and so changes as it is read
	memory *memory.Model
}

func (r *guardRun) run(pass *guard.Pass, i pointer.InstanceID) error {
	fn := r.memory.Instances()[i].Func
	return rules.Guard(fn, func() error {
		r.results[i] = pass.Run(fn, r.calls.halts[i], &env{r, i})
		return nil
	})
}

// env answers the guard pass's questions about one instance.
type env struct {
	*guardRun
	instance pointer.InstanceID
}

func (e *env) site(in ir.Instr) memory.Site {
	return memory.Site{Instance: e.instance, Value: in.Value()}
}

func (e *env) Callee(call ir.Instr) (summary *guard.Summary, contract *model.Contract) {
	callee := e.calls.onlyCallee(e.site(call))
	if callee != pointer.NoInstance && e.calls.graph.Rank(callee) != e.calls.graph.Rank(e.instance) {
		summary = e.results[callee].Summary
	}
	return summary, e.calls.contract(call)
}

func (e *env) Version(load ir.Instr) (guard.Version, bool) {
	e.asking.Lock()
	defer e.asking.Unlock()
	version, known := e.memory.Version(e.site(load))
	return guard.Version{Variable: int32(version.Address), Write: int32(version.Memory)}, known
}

func (e *env) Stored(load ir.Instr) ir.Value {
	e.asking.Lock()
	defer e.asking.Unlock()
	return e.memory.Stored(e.site(load))
}

// maxTerms bounds the search for what a package variable may hold.
const maxTerms = 16

// NeverNil looks only at package variables, for errors such as errNotFound.
func (e *env) NeverNil(load ir.Instr) bool {
	if load.Arg(0).Op() != ir.OpGlobal {
		return false
	}
	e.asking.Lock()
	defer e.asking.Unlock()
	work, defined := e.memory.Definition(e.site(load))
	for seen := 0; defined && seen < len(work); seen++ {
		if at, isValue := work[seen].Term.Value(); isValue {
			in := e.memory.Instr(at)
			defined = guard.MakesNonNil(in, e.calls.contract(in))
			continue
		}
		equation := e.memory.Equation(work[seen].Term)
		work = append(work, equation.Inputs...)
		defined = equation.Form != memory.Transfer && len(work) <= maxTerms // that is zero, or unknown
	}
	return defined
}
