package pointer

import "github.com/sparseflow/sparseflow/ir"

// cloning decides which calls get an instance of their own. A call is told
// apart by the last maxDepth calls that led to it, as in Shivers's k-CFA.
type cloning struct {
	maxDepth    int32
	targetsOnly bool
	budget      budget
	chains      map[chainLink]chainID
}

// A chainID stands for a list of calls, whichever instances made them.
type chainID int32

const noChain chainID = 0

// A chainLink puts an earlier call before a chain.
type chainLink struct {
	call  ir.Instr
	later chainID
}

func newCloning(opts Options) *cloning {
	return &cloning{
		maxDepth: int32(min(opts.CloneDepth, 1<<30)), targetsOnly: opts.CloneTargetsOnly,
		budget: newBudget(opts.CloneBudget), chains: map[chainLink]chainID{},
	}
}

// skips reports whether a call is made by code that nobody asked about.
func (c *cloning) skips(is *instances, site callSite) bool {
	if !c.targetsOnly || site == noCaller {
		return c.targetsOnly
	}
	source := &is.all[site.caller].Func.Pkg.Source
	return !source.Target && source.ID != "" // wrappers and functions built by hand have no ID
}

// lastCalls returns the chain of the calls that lead to a site, up to the greatest depth.
func (c *cloning) lastCalls(is *instances, site callSite) chainID {
	chain := noChain
	for n := int32(0); n < c.maxDepth && site != noCaller; n++ {
		caller := &is.all[site.caller]
		link := chainLink{caller.Func.Instr(site.call), chain}
		if c.chains[link] == noChain {
			c.chains[link] = chainID(len(c.chains) + 1)
		}
		chain, site = c.chains[link], callSite{caller.Caller, caller.Site}
	}
	return chain
}

// reserveThird holds back a third of what is left, until release is called.
func (c *cloning) reserveThird() (release func()) {
	held := c.budget.left / 3
	c.budget.left -= held
	return func() { c.budget.left += held }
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
