package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// partition returns the groups of packages that untrusted data may get into.
// Data can go from a package to its importers, and from those to all that they
// import. Programs that have no source in common are kept apart, each with its own
// view of the libraries that they share. The standard library is known by its
// models, so each of its packages that is a target stands alone.
func partition(pkgs []*ir.Package, withSource map[*ir.Func]bool) (parts [][]*ir.Package) {
	index, imports := map[*types.Package]int{}, make([][]int, len(pkgs))
	leadsToSource, leader := make([]bool, len(pkgs)), make([]int, len(pkgs))
	find := func(i int) int {
		for ; leader[i] != i; i = leader[i] {
			leader[i] = leader[leader[i]]
		}
		return i
	}
	for i, pkg := range pkgs {
		leader[i], leadsToSource[i] = i, slices.ContainsFunc(pkg.Funcs, func(fn *ir.Func) bool { return withSource[fn] })
		for _, imported := range pkg.Types.Imports() {
			if j, analysed := index[imported]; analysed {
				if imports[i] = append(imports[i], j); leadsToSource[j] {
					leadsToSource[i], leader[find(j)] = true, i
				}
			}
		}
		if !pkg.Source.Standard {
			index[pkg.Types] = i
		}
	}

	groups := make([][]int, len(pkgs))
	for i := range pkgs {
		if leadsToSource[i] {
			groups[find(i)] = append(groups[find(i)], i)
		}
	}
	lastAddedTo := make([]int, len(pkgs)) // one more than the group
	for g, members := range groups {
		for k := 0; k < len(members); k++ {
			for _, j := range imports[members[k]] {
				if !leadsToSource[j] && lastAddedTo[j] != g+1 {
					lastAddedTo[j], members = g+1, append(members, j)
				}
			}
		}
		var part []*ir.Package
		for _, i := range slices.Sorted(slices.Values(members)) {
			part = append(part, pkgs[i])
		}
		if part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// sourceScan looks for sources without any analysis.
type sourceScan struct {
	*library
	isSource map[*types.Func]bool
	// onlyCalled is true for the functions that the code calls, and never takes
	// as a value. Unseen code does not supply their parameters.
	onlyCalled map[types.Object]bool
}

// findSources returns the functions in which untrusted data may enter.
func findSources(pkgs []*ir.Package, opts Options) map[*ir.Func]bool {
	s := sourceScan{newLibrary(opts), map[*types.Func]bool{}, map[types.Object]bool{}}
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			for in := range fn.Instrs() {
				if in.Op() == ir.OpFunc {
					s.onlyCalled[in.Object()] = false
				} else if in.Op() == ir.OpCall && in.Object() != fn.Object {
					if _, seen := s.onlyCalled[in.Object()]; !seen {
						s.onlyCalled[in.Object()] = true
					}
				}
			}
		}
	}
	found := map[*ir.Func]bool{}
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if s.hasSource(fn) {
				found[fn] = true
			}
		}
	}
	return found
}

func (s sourceScan) hasSource(fn *ir.Func) bool {
	if fn.Role == ir.Declared && s.yields(fn.Object) { // it may be called through an interface
		return true
	}
	for in := range fn.Instrs() {
		found := false
		switch in.Op() {
		case ir.OpParam:
			found = slices.ContainsFunc(s.parameterSources(in), func(source *model.Source) bool {
				return !source.Entry || fn.Role != ir.Declared || fn.Sig.Recv() != nil || !s.onlyCalled[fn.Object]
			})
		case ir.OpField, ir.OpFieldAddr:
			f := s.selected(in)
			found = f != nil && f.sources != nil
		case ir.OpCall, ir.OpInvoke, ir.OpFunc:
			object, _ := in.Object().(*types.Func)
			found = s.yields(object.Origin())
		}
		if found {
			return true
		}
	}
	return false
}

func (s sourceScan) yields(fn *types.Func) bool {
	is, known := s.isSource[fn]
	if !known {
		names := funcNames(fn)
		is = slices.ContainsFunc(s.models.Sources, func(source *model.Source) bool { return source.Function.Match(names...) })
		if !is && s.Imported != nil {
			summary := s.Imported(fn)
			is = summary != nil && summary.Sources != nil
		}
		s.isSource[fn] = is
	}
	return is
}
