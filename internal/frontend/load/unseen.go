package load

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// testNames returns the identifiers in the package's test files, or nil if one
// cannot be read.
func (n *node) testNames(overlay ir.Overlay) map[string]bool {
	names := map[string]bool{}
	for _, name := range n.testFiles() {
		text, err := overlay.ReadFile(filepath.Join(n.Dir, name))
		if err != nil {
			return nil
		}
		external := slices.Contains(n.XTestGoFiles, name)
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(name, -1, len(text)), text, nil, 0)
		for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
			if tok == token.IDENT && (!external || token.IsExported(literal)) {
				names[literal] = true
			}
		}
	}
	return names
}

// noEscape returns the functions that files mark go:noescape.
func noEscape(files []*ast.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if ok && fn.Body == nil && fn.Recv == nil && fn.Doc != nil &&
				slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:noescape" }) {
				names[fn.Name.Name] = true
			}
		}
	}
	return names
}
