package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"net/url"
	"slices"
	"sort"
	"strings"
)

// A symbol is a package-level name as the linker knows it.
type symbol struct{ pkg, name string }

// linkedSymbols returns what the file's directives hand over to the linker.
func linkedSymbols(pkg string, file *ast.File) []symbol {
	var symbols []symbol
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if !strings.HasPrefix(comment.Text, "//go:") {
				continue
			}
			switch words := strings.Fields(comment.Text); {
			case words[0] == "//go:embed" || words[0] == "//go:wasmexport":
				symbols = append(symbols, symbol{pkg, nextDeclared(file, comment.Pos())})
			case strings.HasPrefix(words[0], "//go:linkname") && len(words) > 1:
				symbols = append(symbols, symbol{pkg, words[1]})
				if len(words) > 2 {
					symbols = append(symbols, parseSymbol(words[2]))
				}
			}
		}
	}
	return symbols
}

// LinkedNames returns the [ir.Source.Linked] of a package, as far as its own directives say.
func LinkedNames(pkg string, files []*ast.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		for _, sym := range linkedSymbols(pkg, file) {
			if sym.pkg == pkg {
				names[sym.name] = true
			}
		}
	}
	return names
}

// parseSymbol splits "a.b/c%2ev2.T.m" into "a.b/c.v2" and "T.m".
func parseSymbol(text string) symbol {
	last := strings.LastIndexByte(text, '/') + 1
	base, name, _ := strings.Cut(text[last:], ".")
	if unescaped, err := url.PathUnescape(base); err == nil {
		base = unescaped
	}
	return symbol{text[:last] + base, name}
}

// nextDeclared returns the name of the first function or variable after pos.
func nextDeclared(file *ast.File, pos token.Pos) string {
	for _, decl := range file.Decls[firstEndingAfter(file.Decls, pos):] {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			return decl.Name.Name
		case *ast.GenDecl:
			for _, spec := range decl.Specs[firstEndingAfter(decl.Specs, pos):] {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					return spec.Names[0].Name
				}
			}
		}
	}
	return ""
}

func firstEndingAfter[N ast.Node](nodes []N, pos token.Pos) int {
	return sort.Search(len(nodes), func(i int) bool { return nodes[i].End() > pos })
}

// links is what all the packages of a program hand over to the linker.
type links struct {
	names     map[string][]string // by the package that they are in
	variables map[types.Object]bool
}

func gatherLinks(nodes []*node) links {
	all := links{map[string][]string{}, map[types.Object]bool{}}
	for _, n := range nodes {
		for _, sym := range n.linked {
			// The runtime's link to main.main is how every program starts, and no second caller.
			if n.path() != "runtime" || sym != (symbol{"main", "main"}) {
				all.names[sym.pkg] = append(all.names[sym.pkg], sym.name)
			}
		}
	}
	for _, n := range nodes {
		if n.types == nil {
			continue
		}
		for _, name := range all.into(n) {
			if v, ok := n.types.Scope().Lookup(name).(*types.Var); ok {
				all.variables[v] = true
			}
		}
	}
	return all
}

// into returns the names in n that any package links to.
func (all links) into(n *node) []string {
	if n.Name == "main" {
		return slices.Concat(all.names[n.path()], all.names["main"])
	}
	return all.names[n.path()]
}
