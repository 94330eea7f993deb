package load

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/frontend/cache"
	"github.com/sparseflow/sparseflow/ir"
)

// A library is the [ir.Library] of a loader that has finished.
type library struct {
	loader  *loader
	links   links
	byPath  map[string]ir.Dependency
	volumes sync.Map // from each *types.Package, first or afresh, to its *volume
}

// A volume computes each of its parts once.
type volume struct {
	code func() (*ir.Package, error)
	key  func() cache.Key
}

func newLibrary(l *loader) *library {
	lib := &library{loader: l, links: gatherLinks(l.nodes), byPath: map[string]ir.Dependency{}}
	for _, n := range l.nodes {
		if n.types != nil {
			v := &volume{key: sync.OnceValue(func() cache.Key { return lib.keyOf(n) })}
			v.code = sync.OnceValues(func() (*ir.Package, error) { return lib.lower(n, v) })
			lib.volumes.Store(n.types, v)
			if _, listed := lib.byPath[n.path()]; !listed || n.lowered {
				lib.byPath[n.path()] = n.dependency()
			}
		}
	}
	return lib
}

func (n *node) dependency() ir.Dependency {
	dep := ir.Dependency{Types: n.types, Standard: n.isStandard(), Loaded: n.lowered}
	for _, file := range n.stamps {
		dep.Size += file.size
	}
	return dep
}

func (lib *library) Lookup(path string) (dep ir.Dependency, found bool) {
	dep, found = lib.byPath[path]
	return dep, found
}

// adopt tells the code of n about the rest of the program.
func (lib *library) adopt(n *node) {
	for _, name := range lib.links.into(n) {
		n.code.Source.Linked[name] = true
	}
	n.code.Source.LinkedVars, n.code.Source.Library = lib.links.variables, lib
}

func (lib *library) volume(pkg *types.Package) *volume {
	found, _ := lib.volumes.Load(pkg)
	v, _ := found.(*volume)
	return v
}

func (lib *library) Code(pkg *types.Package) (*ir.Package, error) {
	if v := lib.volume(pkg); v != nil {
		return v.code()
	}
	return nil, fmt.Errorf("%v is not part of the program", pkg)
}

func (lib *library) Recall(pkg *types.Package, name string, compute func() ([]byte, error)) ([]byte, error) {
	code, known := lib.key(pkg)
	if !known {
		return compute()
	}
	key := cache.NewKey("result", string(code[:]), name)
	if data, found := lib.loader.cache.Get(key); found {
		return data, nil
	}
	data, err := compute()
	if data != nil && err == nil {
		lib.loader.cache.Put(key, data)
	}
	return data, err
}

func (lib *library) key(pkg *types.Package) (key cache.Key, known bool) {
	if v := lib.volume(pkg); v != nil {
		return v.key(), true
	}
	return key, false
}

// lower builds a second node from the files of the first, this time with bodies.
func (lib *library) lower(first *node, v *volume) (*ir.Package, error) {
	if first.code != nil {
		return first.code, nil
	}
	l := lib.loader
	n := &node{listed: first.listed, imports: first.imports, withoutCgo: first.withoutCgo, lowered: true, checked: make(chan struct{})}
	sources := make([]source, len(first.stamps))
	for i, was := range first.stamps {
		now, text, err := l.settings.stamp(was.name)
		if err != nil || now != was {
			return nil, changedError(was.name)
		}
		sources[i] = source{stamp: was, text: text, pkg: n.Name, base: l.places[fileKey{was.name, false}].base}
	}
	l.build(context.Background(), n, sources)
	if n.code == nil {
		return nil, errlist.Join(append(n.errs, errors.New(n.path()+" has no code"))...)
	}
	n.code.Source.Incomplete = n.code.Source.Incomplete || first.incomplete
	lib.adopt(n)
	lib.volumes.Store(n.types, v)
	return n.code, errlist.Join(n.errs...)
}

// keyOf adds to the key of n's types what else its [ir.Source] holds.
func (lib *library) keyOf(n *node) cache.Key {
	s := lib.loader.settings
	assembly := &node{listed: n.listed}
	foreign := lib.loader.isForeign(assembly, nil)
	parts := []string{"code", string(n.key[:]), fmt.Sprint(
		foreign, assembly.linked, lib.links.into(n), s.dynamic, n.Standard, n.isTarget(), n.hasUnseenTests(), n.incomplete, n.incompleteImports)}
	if n.code != nil {
		parts = append(parts, slices.Sorted(maps.Keys(n.code.Source.TestNames))...)
	}
	for _, path := range slices.Sorted(maps.Keys(n.imports)) {
		key, _ := lib.key(n.imports[path].types) // zero if it did not load
		parts = append(parts, string(key[:]))
	}
	return cache.NewKey(parts...)
}
