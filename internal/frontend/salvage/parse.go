package salvage

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A Fault is an error in the source.
type Fault struct {
	Pos token.Pos
	Msg string
}

// Parse parses a file with syntax errors, one declaration at a time. On its own
// the parser takes all that follows a missing brace for a part of one function.
//
// The text is that of file, and pkg the name of its package. Parse returns the
// first error of each broken declaration, and positions that tell [Survey] what
// not to trust: the body of a function whose signature is whole, or else the
// names declared.
func Parse(file *token.File, text []byte, pkg string) (syntax *ast.File, faults []Fault, doubts []token.Pos) {
	if len(text) > 0 {
		file.SetLinesForContent(text) // the parser may have given up halfway
	}
	cuts := cutsOf(text)
	syntax, fault := parseAt(file.Base(), text[:cuts[0].offset])
	syntax.FileStart, syntax.FileEnd = file.Pos(0), file.Pos(len(text))
	if fault != nil {
		faults = append(faults, *fault)
	}
	if syntax.Name.Name == "" { // not even its version of Go is known
		syntax.Package, syntax.Name = syntax.FileStart, &ast.Ident{NamePos: syntax.FileStart, Name: pkg}
		return syntax, faults, nil
	}
	if fault != nil {
		doubts = distrust(syntax, *fault)
	}

	const clause = "package p;" // no longer than the real one, so it fits before any cut
	for i := 0; i < len(cuts)-1; i = cuts[i].next {
		start, end := cuts[i].offset, cuts[cuts[i].next].offset
		part, fault := parseAt(file.Base()+start-len(clause), slices.Concat([]byte(clause), text[start:end]))
		if fault != nil {
			if end < len(text) {
				fault.Msg = strings.Replace(fault.Msg, "'EOF'", "the next declaration", 1)
			}
			faults, doubts = append(faults, *fault), append(doubts, distrust(part, *fault)...)
		}
		syntax.Decls = append(syntax.Decls, part.Decls...)
		syntax.Comments = append(syntax.Comments, part.Comments...)
	}
	return syntax, faults, doubts
}

// parseAt parses text as if it started at the position base.
func parseAt(base int, text []byte) (*ast.File, *Fault) {
	fset := token.NewFileSet()
	if base > fset.Base() {
		fset.AddFile("", base-1, 0)
	}
	// Without AllErrors the parser drops the whole tree after ten.
	syntax, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution|parser.ParseComments|parser.AllErrors)
	list, _ := errors.AsType[scanner.ErrorList](err)
	if len(list) == 0 {
		return syntax, nil
	}
	first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
	return syntax, &Fault{token.Pos(base + first.Pos.Offset), first.Msg}
}

// distrust keeps only the first declaration of a part that did not parse, since
// the rest may be its local ones. It returns the positions to doubt in that.
func distrust(part *ast.File, fault Fault) (doubts []token.Pos) {
	if len(part.Decls) == 0 {
		return nil
	}
	part.Decls = part.Decls[:1]
	switch decl := part.Decls[0].(type) {
	case *ast.FuncDecl:
		if decl.Body == nil || fault.Pos <= decl.Body.Lbrace {
			decl.Type = &ast.FuncType{Func: decl.Type.Func, Params: &ast.FieldList{Opening: decl.Name.End(), Closing: decl.Name.End()}}
			decl.Body = &ast.BlockStmt{Lbrace: decl.Name.End(), Rbrace: decl.Name.End()}
			return []token.Pos{decl.Name.Pos()}
		}
		decl.Body = &ast.BlockStmt{Lbrace: decl.Body.Lbrace, Rbrace: part.FileEnd - 1}
		return []token.Pos{decl.Body.Lbrace}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				spec.TypeParams, spec.Type = nil, badAfter(spec.Name)
			case *ast.ValueSpec:
				spec.Type, spec.Values = badAfter(spec.Names[len(spec.Names)-1]), nil
			}
			doubts = append(doubts, spec.Pos())
		}
	}
	return doubts
}

func badAfter(name *ast.Ident) ast.Expr { return &ast.BadExpr{From: name.End(), To: name.End()} }

// A cut is a place where a declaration seems to start, with its comment.
type cut struct {
	offset int
	depth  int // of the brackets that are open there
	next   int // the cut at which that declaration ends
	isFunc bool
}

// cutsOf returns a cut for each keyword of a declaration that starts a line,
// and one for the end of the text. A declaration runs to the first cut at which
// its brackets are closed, or to the very next if they are still open at a
// function or at the end.
func cutsOf(text []byte) (cuts []cut) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	depth, lead := 0, token.NoPos // where the comments before this token start
	for pos, tok, _ := s.Scan(); tok != token.EOF; pos, tok, _ = s.Scan() {
		offset := file.Offset(pos)
		startsLine := offset > 0 && text[offset-1] == '\n'
		if startsLine && !lead.IsValid() {
			lead = pos
		}
		switch tok {
		case token.COMMENT:
			continue
		case token.LBRACE, token.LPAREN, token.LBRACK:
			depth++
		case token.RBRACE, token.RPAREN, token.RBRACK:
			depth--
		case token.FUNC, token.TYPE, token.VAR, token.CONST, token.IMPORT:
			if startsLine {
				cuts = append(cuts, cut{file.Offset(lead), depth, len(cuts) + 1, tok == token.FUNC})
			}
		}
		lead = token.NoPos
	}
	cuts = append(cuts, cut{offset: len(text), depth: depth})

	var open []int
	for i, c := range cuts {
		for len(open) > 0 && c.depth <= cuts[open[len(open)-1]].depth {
			cuts[open[len(open)-1]].next, open = i, open[:len(open)-1]
		}
		if c.isFunc {
			open = open[:0]
		}
		open = append(open, i)
	}
	return cuts
}
