package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file infers which calls return an error that is never nil.

// errorMakers are the library functions that do so.
var errorMakers = []string{"errors.New", "fmt.Errorf", "github.com/pkg/errors.New", "github.com/pkg/errors.Errorf"}

// alwaysFails reports whether an error is the only result of a call that never returns nil.
func (c *checker) alwaysFails(call site) bool {
	in := c.instr(call)
	if !in.Op().IsCall() || in.Op() == ir.OpBuiltin {
		return false
	}
	if in.Op() == ir.OpCall && slices.Contains(errorMakers, in.Object().(*types.Func).FullName()) {
		return true
	}
	fails, known := c.failing[call]
	if known || c.depth >= maxDepth {
		return fails
	}
	c.failing[call] = false // for a cycle
	c.depth++
	callees, outside := c.pts.Callees(call.Instance, call.Value)
	fails = !outside && len(callees) > 0 && !slices.ContainsFunc(callees, func(callee pointer.InstanceID) bool { return c.maySucceed(call, callee) })
	c.depth--
	c.failing[call] = fails
	return fails
}

// maySucceed reports whether a callee may return nil. A wrapper that does so only
// for a nil argument cannot, at a call that gives it a real error.
func (c *checker) maySucceed(call site, callee pointer.InstanceID) bool {
	params, args := c.parameters(callee), c.instr(call).Args()
	var realErrors []site
	for k, param := range params {
		if i := len(args) - len(params) + k; i >= 0 && isError(c.instr(param).Type()) && !c.mayBe(within(call, args[i]), true) {
			realErrors = append(realErrors, param)
		}
	}
	return slices.ContainsFunc(c.returns(callee), func(ret site) bool {
		result := c.operand(ret, 0)
		return c.runs(ret) && c.mayBe(result, true) && !slices.ContainsFunc(realErrors, func(param site) bool {
			return c.local(result) == param || c.knowledge(callee).at(c.instr(ret)).about(c.node(param)) == allSafe
		})
	})
}
