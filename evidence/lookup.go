package evidence

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// AskedBefore returns the "_, ok := m[k]" that a plain m[k] repeats, if some way
// leads from its failure to the second and nothing on those ways may fill the map.
func (f *Func) AskedBefore(lookup ir.Instr) (earlier ir.Instr, found bool) {
	if lookup.Op() != ir.OpLookup || lookup.CommaOK() {
		return earlier, false
	}
	for _, branch := range f.branchesAbove(lookup.Block()) {
		ok := branch.Arg(0).Origin()
		if ok.Op() != ir.OpOK || ok.Arg(0).Op() != ir.OpLookup {
			continue
		}
		if earlier = ok.Arg(0); isSameValue(earlier.Arg(0), lookup.Arg(0)) && isSameValue(earlier.Arg(1), lookup.Arg(1)) {
			blocks := f.between(earlier.Block(), lookup.Block(), earlier)
			return earlier, blocks != nil && !slices.ContainsFunc(blocks, func(b ir.BlockID) bool { return f.mayWrite(b, earlier, lookup) })
		}
	}
	return earlier, false
}

// mayWrite reports whether the part of a block that lies between two instructions may write a map or a variable in memory.
func (f *Func) mayWrite(b ir.BlockID, after, before ir.Instr) bool {
	for in := range f.fn.Code(b) {
		if in == before {
			break
		}
		if (b != after.Block() || in.Value() > after.Value()) && (in.Op() == ir.OpMapStore || in.Op() == ir.OpStore || letsOthersRun(in)) {
			return true
		}
	}
	return false
}
