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
		var method methodScanner
		for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
			if declared := method.scan(tok, literal); declared != "" && !external {
				names[declared] = true
			}
			if tok == token.IDENT && (!external || token.IsExported(literal)) {
				names[literal] = true
			}
		}
	}
	return names
}

// methodScanner finds "func (r *T[P]) m" in a stream of tokens. It also takes
// "func(x T) m", with a result of type m, for that.
type methodScanner struct {
	last     token.Token
	depth    int    // of the brackets since "func", or 0 outside a receiver
	receiver string // the last name at depth 1
}

// scan returns "T.m" when it is given the name of a method.
func (s *methodScanner) scan(tok token.Token, literal string) (declared string) {
	switch {
	case s.depth == 0 && tok == token.IDENT && s.receiver != "":
		declared, s.receiver = s.receiver+"."+literal, ""
	case s.depth == 0 && (tok != token.LPAREN || s.last != token.FUNC):
		s.receiver = ""
	case tok == token.LPAREN, tok == token.LBRACK:
		s.depth++
	case tok == token.RPAREN, tok == token.RBRACK:
		s.depth--
	case tok == token.IDENT && s.depth == 1:
		s.receiver = literal
	}
	s.last = tok
	return declared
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
