package sparseflow

import (
	"cmp"
	"go/token"
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// outermost sorts the ranges, and drops those of closures that lie in others.
func outermost(dead flow.Ranges) flow.Ranges {
	slices.SortFunc(dead, func(a, b flow.Range) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(b.End, a.End)) })
	kept := dead[:0]
	for _, e := range dead {
		if len(kept) == 0 || e.Pos >= kept[len(kept)-1].End {
			kept = append(kept, e)
		}
	}
	return kept
}

// endingAfter returns the sorted ranges from the first that ends after pos.
func endingAfter(ranges flow.Ranges, pos token.Pos) flow.Ranges {
	return ranges[sort.Search(len(ranges), func(i int) bool { return ranges[i].End > pos }):]
}

// deadInAll returns what is dead in every build that has the file, given what is dead in each.
func deadInAll(builds []*ir.Package, dead []flow.Ranges) flow.Ranges {
	var all flow.Ranges
	for i := range builds {
		common := dead[i]
		for j, other := range builds {
			if j != i {
				common = alsoDeadIn(common, other, dead[j])
			}
		}
		all = append(all, common...)
	}
	return outermost(all)
}

func alsoDeadIn(ranges flow.Ranges, build *ir.Package, dead flow.Ranges) flow.Ranges {
	var common flow.Ranges
	for _, e := range ranges {
		if !build.Source.HasFile(build.Position(e.Pos).Filename) {
			common = append(common, e)
			continue
		}
		for _, d := range endingAfter(dead, e.Pos) {
			if d.Pos >= e.End {
				break
			}
			common = append(common, flow.Range{Pos: max(e.Pos, d.Pos), End: min(e.End, d.End)})
		}
	}
	return common
}
