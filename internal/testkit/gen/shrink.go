package gen

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
)

// Shrink makes p as short as it can while fails holds for its source. It
// offers fails only programs that keep the promises of this package.
func (p *Program) Shrink(fails func(src string) bool) {
	best := p.size()
	rejected := map[string]bool{}
	replace := func(n, by *node) bool {
		old := *n
		*n = *by
		if size := p.size(); size < best {
			src := p.Source()
			if !rejected[src] && compiles(src) && fails(src) {
				best = size
				return true
			}
			rejected[src] = true
		}
		*n = old
		return false
	}

	for before := 0; before != best; {
		before = best
		// The list goes stale with each success, so it is made afresh.
		for i, nodes := 0, p.nodes(); i < len(nodes); i++ {
			for _, by := range p.simpler(nodes[i]) {
				if replace(nodes[i], by) {
					nodes = p.nodes()
					i--
					break
				}
			}
		}
	}
}

// size is the length of the text, less the uses that only please the compiler:
// removing a real use adds those, and is still a step forward.
func (p *Program) size() (size int) {
	_, decls := p.reach()
	for _, decl := range decls {
		decl.walk(func(n *node) {
			if n.ifUnused == nil {
				size += len(n.text)
			}
		})
	}
	return size
}

// nodes lists what can be replaced, parents first.
func (p *Program) nodes() []*node {
	var all []*node
	_, decls := p.reach()
	for _, decl := range decls {
		decl.walk(func(n *node) {
			if n.kind != "" {
				all = append(all, n)
			}
		})
	}
	return all
}

// simpler lists what might stand in place of n, the boldest first.
func (p *Program) simpler(n *node) []*node {
	var candidates []*node
	wanted := n.kind
	switch {
	case n == p.body:
		for _, inner := range p.nodes()[1:] {
			if inner.kind == block {
				candidates = append(candidates, inner)
			}
		}
		return candidates
	case n.kind == statement || n.kind == block:
		candidates, wanted = []*node{{}}, block
	case n.kind.isScalar():
		for _, s := range n.kind.plainLiterals() {
			candidates = append(candidates, &node{text: s, kind: n.kind})
		}
	}
	n.walk(func(inner *node) {
		if inner != n && inner.kind == wanted {
			candidates = append(candidates, inner)
		}
	})
	return candidates
}

func compiles(src string) bool { return typeCheck(src) == nil }

func typeCheck(src string) error {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "main.go", src, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	_, err = (&types.Config{Importer: source.Importer(file)}).Check("main", fset, []*ast.File{file}, nil)
	return err
}
