package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/taint/model"
	"github.com/sparseflow/sparseflow/ir"
)

// partition returns the packages that untrusted data may get into, in groups
// that share none. Data can go from a package to its importers, and from those
// to all that they import. The standard library is known by its models, so each
// of its packages that is a target stands alone.
func partition(pkgs []*ir.Package, withSource map[*ir.Func]bool, all bool) (parts [][]*ir.Package) {
	index, imports := map[*types.Package]int{}, make([][]int, len(pkgs))
	needed := make([]bool, len(pkgs))
	for i, pkg := range pkgs {
		for _, imported := range pkg.Types.Imports() {
			if j, analysed := index[imported]; analysed {
				imports[i], needed[i] = append(imports[i], j), needed[i] || needed[j]
			}
		}
		if !pkg.Source.Standard {
			index[pkg.Types] = i
		}
		needed[i] = needed[i] || all || slices.ContainsFunc(pkg.Funcs, func(fn *ir.Func) bool { return withSource[fn] })
	}

	leader := make([]int, len(pkgs))
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for ; leader[i] != i; i = leader[i] {
			leader[i] = leader[leader[i]]
		}
		return i
	}
	for i := range slices.Backward(pkgs) {
		for _, j := range imports[i] {
			if needed[i] {
				needed[j], leader[find(j)] = true, find(i)
			}
		}
	}

	partOf := map[int]int{}
	for i, pkg := range pkgs {
		if !needed[i] {
			continue
		}
		if _, started := partOf[find(i)]; !started {
			partOf[find(i)], parts = len(parts), append(parts, nil)
		}
		parts[partOf[find(i)]] = append(parts[partOf[find(i)]], pkg)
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
func findSources(pkgs []*ir.Package, cfg Config) map[*ir.Func]bool {
	s := sourceScan{newLibrary(cfg), map[*types.Func]bool{}, map[types.Object]bool{}}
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
		is = slices.ContainsFunc(s.Models.Sources, func(source *model.Source) bool { return source.Function.Match(names...) })
		if !is && s.Imported != nil {
			summary := s.Imported(fn)
			is = summary != nil && summary.Sources != nil
		}
		s.isSource[fn] = is
	}
	return is
}
