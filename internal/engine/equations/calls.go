package equations

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// Calls says, for each call of a program, which contract it has and whether it returns.
type Calls struct {
	pointers *pointer.Result
	graph    *calls.Graph
	models   *model.Set
	halts    []guard.Halts // by instance
}

// maxHaltRounds bounds the passes over one recursion. A function that prints and
// exits is often in one, with every String method that calls it.
const maxHaltRounds = 6

// NewCalls finds the calls that never return, callees first. A call within a
// recursion is taken to return until its callee is known not to.
func NewCalls(pointers *pointer.Result, graph *calls.Graph, models *model.Set) *Calls {
	c := &Calls{pointers, graph, models, make([]guard.Halts, len(pointers.Instances()))}
	for rank := range graph.NumRanks() {
		members := graph.Members(rank)
		for round, learned := 0, true; learned && round < maxHaltRounds; round++ {
			learned = false
			for _, i := range members {
				neverReturns := func(call ir.Instr) bool { return c.neverReturns(i, call) }
				halts := guard.FindHalts(pointers.Instances()[i].Func, neverReturns, graph.MayRecover(i))
				learned = learned || len(members) > 1 && halts.Always != c.halts[i].Always
				c.halts[i] = halts
			}
		}
	}
	return c
}

// neverReturns reports whether all that a call may run halts, be it called by
// name or, as with "var exit = os.Exit", through a value.
func (c *Calls) neverReturns(i pointer.InstanceID, call ir.Instr) bool {
	callees, _ := c.pointers.Callees(i, call.Value())
	bodiless, unknown := c.pointers.Unseen(i, call.Value())
	return !unknown && len(callees)+len(bodiless) > 0 &&
		!slices.ContainsFunc(bodiless, c.returnsByContract) && !slices.ContainsFunc(callees, c.mayReturn)
}

func (c *Calls) mayReturn(i pointer.InstanceID) bool {
	fn := c.pointers.Instances()[i].Func
	return !c.halts[i].Always && (fn.Role != ir.Declared || c.returnsByContract(fn.Object))
}

// returnsByContract reports whether no contract keeps a function from returning.
func (c *Calls) returnsByContract(fn *types.Func) bool {
	contract := c.models.Contract(fn)
	return contract == nil || contract.Ending == model.Returns
}

// EndsInHalt reports whether control never leaves a block by its terminator.
func (c *Calls) EndsInHalt(i pointer.InstanceID, b ir.BlockID) bool {
	return c.halts[i].In(b) != ir.NoValue
}

// contract returns that of the function that an instruction calls by name, or nil.
func (c *Calls) contract(in ir.Instr) *model.Contract {
	if in.Op() != ir.OpCall {
		return nil
	}
	return c.models.Contract(in.Object().(*types.Func))
}

// onlyCallee returns the one instance that a call surely runs, or NoInstance.
func (c *Calls) onlyCallee(call memory.Site) pointer.InstanceID {
	if callees, outside := c.pointers.Callees(call.Instance, call.Value); len(callees) == 1 && !outside {
		return callees[0]
	}
	return pointer.NoInstance
}
