package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// This file spells things as models and messages do. A name in package main has
// two spellings: with its import path, and with "main".

func qualified(pkg *types.Package, name string) []string {
	switch {
	case pkg == nil:
		return []string{name}
	case pkg.Name() == "main":
		return []string{pkg.Path() + "." + name, "main." + name}
	}
	return []string{pkg.Path() + "." + name}
}

func withoutPointer(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// typeNames ignores pointers and type arguments.
func typeNames(t types.Type) []string {
	switch t := withoutPointer(t).(type) {
	case *types.Named:
		return qualified(t.Obj().Pkg(), t.Obj().Name())
	case *types.Basic:
		return []string{t.Name()}
	case *types.Slice:
		names := typeNames(t.Elem())
		for i := range names {
			names[i] = "[]" + names[i]
		}
		return names
	}
	return nil
}

func memberNames(owner types.Type, member string) []string {
	if named, ok := withoutPointer(owner).(*types.Named); ok {
		return qualified(named.Obj().Pkg(), named.Obj().Name()+"."+member)
	}
	return []string{"interface." + member}
}

func funcNames(fn *types.Func) []string {
	if recv := fn.Signature().Recv(); recv != nil {
		return memberNames(recv.Type(), fn.Name())
	}
	return qualified(fn.Pkg(), fn.Name())
}

func shortType(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// structOf returns the struct that t is or points to, or nil.
func structOf(t types.Type) *types.Struct {
	core := ir.CoreType(t)
	if pointer, ok := core.(*types.Pointer); ok {
		core = ir.CoreType(pointer.Elem())
	}
	s, _ := core.(*types.Struct)
	return s
}

// isKeys reports whether a name within a place stands for the keys of a map.
func isKeys(t types.Type, name string) bool {
	if t == nil || name != "keys" {
		return false
	}
	_, isMap := t.Underlying().(*types.Map)
	return isMap
}

// fieldPath returns the indices that lead to a field, exported or not, or nil.
func fieldPath(t types.Type, name string) []int {
	s := structOf(t)
	if s == nil {
		return nil
	}
	for i := range s.NumFields() {
		if s.Field(i).Name() == name {
			return []int{i}
		}
	}
	if field, path, _ := types.LookupFieldOrMethod(t, true, nil, name); field != nil {
		if _, isField := field.(*types.Var); isField {
			return path
		}
	}
	return nil
}

// withImports returns the packages and all that they import.
func withImports(pkgs []*ir.Package) (all []*types.Package) {
	seen := map[*types.Package]bool{}
	add := func(pkg *types.Package) {
		if !seen[pkg] {
			seen[pkg], all = true, append(all, pkg)
		}
	}
	for _, pkg := range pkgs {
		add(pkg.Types)
	}
	for i := 0; i < len(all); i++ {
		for _, imported := range all[i].Imports() {
			add(imported)
		}
	}
	return all
}

// declaredMethods lists the methods that t declares, be it an interface.
func declaredMethods(t *types.Named) []*types.Func {
	if abstract, ok := t.Underlying().(*types.Interface); ok {
		return slices.Collect(abstract.ExplicitMethods())
	}
	return slices.Collect(t.Methods())
}

// parameterIndex returns the parameter that a place names, or -1.
func parameterIndex(sig *types.Signature, place model.Place) int {
	count := sig.Params().Len()
	switch {
	case place.Name != "":
		return slices.IndexFunc(slices.Collect(sig.Params().Variables()), func(v *types.Var) bool { return v.Name() == place.Name })
	case place.Index < count:
		return place.Index
	case sig.Variadic():
		return count - 1
	}
	return -1
}
