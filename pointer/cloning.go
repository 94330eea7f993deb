package pointer

import "github.com/sparseflow/sparseflow/ir"

// cloning decides which calls get an instance of their own.
type cloning struct {
	maxDepth int32
	budget   budget

	focus       func(*ir.Func) bool // see [Options.Focus]
	focusBudget budget
}

func newCloning(maxDepth, instrs int) *cloning {
	return &cloning{maxDepth: int32(min(maxDepth, 1<<30)), budget: newBudget(instrs)}
}

// allows reports whether a clone of some size may be made, and pays for it if so.
func (c *cloning) allows(depth int32, size int, inFocus bool) bool {
	if inFocus {
		return depth <= c.maxDepth && c.focusBudget.spend(size)
	}
	return depth <= c.maxDepth && c.budget.spend(size)
}

// reserveThird holds back a third of what is left, until release is called.
func (c *cloning) reserveThird() (release func()) {
	held, heldInFocus := c.budget.left/3, c.focusBudget.left/3
	c.budget.left -= held
	c.focusBudget.left -= heldInFocus
	return func() {
		c.budget.left += held
		c.focusBudget.left += heldInFocus
	}
}

// budget counts the instructions that clones may still add. Large functions may
// have only half of them: small ones, such as constructors, gain most from being cloned.
type budget struct{ left, forLarge int }

// smallFunction is the most instructions that a small function has.
const smallFunction = 96

func newBudget(instrs int) budget { return budget{instrs, instrs / 2} }

// spend takes size instructions from the budget, if it has them.
func (b *budget) spend(size int) bool {
	large := size > smallFunction
	if size > b.left || large && size > b.forLarge {
		return false
	}
	b.left -= size
	if large {
		b.forLarge -= size
	}
	return true
}
