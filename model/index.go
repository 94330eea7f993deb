package model

import (
	"go/types"
	"slices"
	"strings"
	"sync"
)

// index finds the entries that name a function.
type index struct {
	exact    map[string][]*function
	starred  []*function
	bindings sync.Map // from a name to its latest *binding
}

// binding is a contract, and the signature that its places were looked up in.
// Only the latest is kept, so that a process that loads many programs does not
// hold on to them.
type binding struct {
	sig      *types.Signature
	contract *Contract
}

func newIndex(functions []*function) *index {
	x := &index{exact: map[string][]*function{}}
	for _, f := range functions {
		if slices.ContainsFunc(f.names, func(p *Pattern) bool { return slices.ContainsFunc(p.globs, hasStar) }) {
			x.starred = append(x.starred, f)
			continue
		}
		for _, p := range f.names {
			for _, glob := range p.globs {
				x.exact[glob[0]] = append(x.exact[glob[0]], f)
			}
		}
	}
	return x
}

func hasStar(glob []string) bool { return len(glob) > 1 }

func (x *index) contract(fn *types.Func) *Contract {
	if x == nil {
		return nil
	}
	fn = fn.Origin()
	name, sig := concreteName(fn), fn.Signature()
	if name == "" {
		return nil
	}
	entries := x.entries(name)
	if short := inMain(fn.Pkg(), name); short != name {
		entries = slices.Concat(entries, x.entries(short))
	}
	if entries == nil {
		return nil
	}
	if latest, ok := x.bindings.Load(name); ok && latest.(*binding).sig == sig {
		return latest.(*binding).contract
	}
	c := bind(entries, sig)
	x.bindings.Store(name, &binding{sig, c})
	return c
}

func (x *index) entries(name string) []*function {
	entries := slices.Clip(x.exact[name])
	for _, f := range x.starred {
		if f.names.Match(name) {
			entries = append(entries, f)
		}
	}
	return entries
}

// inMain returns the second spelling of a name in a command: "main.run".
func inMain(pkg *types.Package, name string) string {
	if pkg.Name() != "main" {
		return name
	}
	return "main" + strings.TrimPrefix(name, pkg.Path())
}

// concreteName is "os.Open" or "os.File.Close", and "" for an interface's method.
func concreteName(fn *types.Func) string {
	recv := fn.Signature().Recv()
	if recv == nil {
		return fn.Pkg().Path() + "." + fn.Name()
	}
	t := types.Unalias(recv.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, ok := t.(*types.Named)
	if !ok || types.IsInterface(named) {
		return ""
	}
	return fn.Pkg().Path() + "." + named.Obj().Name() + "." + fn.Name()
}
