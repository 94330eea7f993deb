package load

import (
	"context"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/frontend/decls"
)

// A dependency that compiles is always used in the form that the cache holds,
// even by the run that checks it and with the cache off. So the state of the cache
// cannot change a result. One with an error is checked again by every run.

// isCacheable is final once n has been checked.
func (n *node) isCacheable() bool {
	return !n.lowered && n.Error == nil && len(n.errs) == 0 && !n.incompleteImports && n.path() != types.Unsafe.Path()
}

// recall takes the declarations of n from the cache, and reports whether it could.
func (l *loader) recall(ctx context.Context, n *node, sources []source) bool {
	if !n.isCacheable() {
		return false
	}
	entry, found := l.cache.Get(n.key)
	if !found {
		return false
	}
	n.awaitImports()
	return n.isCacheable() && ctx.Err() == nil && l.decode(n, sources, entry)
}

// declare sets what the importers of a checked package use. It returns the entry
// for the cache, if there is one.
func (l *loader) declare(n *node, sources []source) (entry []byte) {
	n.decls = &decls.Package{Types: n.types, Imports: n.importedDecls()}
	for _, s := range sources {
		n.decls.Files = append(n.decls.Files, s.file)
	}
	if !n.isCacheable() {
		return nil
	}
	for _, sym := range n.linked {
		n.decls.Notes = append(n.decls.Notes, sym.pkg+" "+sym.name)
	}
	entry, err := decls.Encode(n.decls)
	if err != nil || !l.decode(n, sources, entry) {
		return nil
	}
	return entry
}

func (l *loader) decode(n *node, sources []source, entry []byte) bool {
	bases := make([]int, len(sources))
	for i, s := range sources {
		bases[i] = s.base
	}
	pkg, err := decls.Decode(entry, n.importedDecls(), bases)
	if err != nil {
		return false
	}
	n.decls, n.types, n.linked = pkg, pkg.Types, nil
	for i, file := range pkg.Files {
		pkg.Files[i] = l.addFile(file) // or a first run would keep two tables of lines
	}
	for _, note := range pkg.Notes {
		gap := strings.LastIndexByte(note, ' ')
		n.linked = append(n.linked, symbol{note[:gap], note[gap+1:]})
	}
	return true
}

func (n *node) importedDecls() (imports []*decls.Package) {
	for _, path := range slices.Sorted(maps.Keys(n.imports)) {
		imports = append(imports, n.imports[path].decls)
	}
	return imports
}
