package verify

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// allocationTests names the tests that call testing.AllocsPerRun. A probe can
// stop a function from being inlined, and so make it allocate.
func allocationTests(overlay ir.Overlay, targets []listed) (names []string) {
	for _, pkg := range targets {
		for _, name := range slices.Concat(pkg.TestGoFiles, pkg.XTestGoFiles) {
			file, err := parser.ParseFile(token.NewFileSet(), overlay.Actual(filepath.Join(pkg.Dir, name)), nil, parser.SkipObjectResolution)
			if err != nil {
				continue // go test reports it
			}
			for _, decl := range file.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && strings.HasPrefix(fn.Name.Name, "Test") && countsAllocations(fn) {
					names = append(names, fn.Name.Name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func countsAllocations(fn *ast.FuncDecl) bool {
	for node := range ast.Preorder(fn) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "AllocsPerRun" {
			return true
		}
	}
	return false
}
