package verify

// Probes are spliced into the text, and hold no line break. So every line keeps
// its number, and every comment and directive its place.

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/version"
	"slices"
	"sort"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
)

// probeName is what instrumented files call package probe.
const probeName = "_sparseflowProbe"

// A file is a Go file, and the places in it where probes can go. All are byte offsets.
type file struct {
	name string
	text []byte

	imports    int         // the end of the package clause
	starts     map[int]int // from a name to the start of the operand: the package in "pkg.Name"
	statements []statement // in order
	bodies     map[int]int // from the end of a function or range body to just inside its brace
	reads      map[int]*site
	constraint int  // the //go:build line, or -1
	tooOld     bool // its language has no generics
	relined    bool // it has //line directives

	edits []edit
}

type statement struct {
	start int
	probe int // where a probe runs whenever it starts
	body  int // just inside the brace of its function
}

// An edit inserts text. Those at one offset go in by rank.
type edit struct {
	offset int
	rank   rank
	text   string
}

type rank uint8

const (
	closesRead rank = iota
	isStatement
	opensRead
)

func parseFile(overlay ir.Overlay, name, language string) (*file, error) {
	text, err := overlay.ReadFile(name)
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		return nil, err
	}
	offset := fset.File(syntax.Package).Offset
	f := &file{
		name: name, text: text, imports: offset(syntax.Name.End()), constraint: -1,
		starts: map[int]int{}, bodies: map[int]int{}, reads: map[int]*site{},
		tooOld: syntax.GoVersion == "" && language != "" && version.Compare(language, "go1.18") < 0,
	}
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if comment.Pos() < syntax.Package && constraint.IsGoBuild(comment.Text) {
				f.constraint = offset(comment.Pos())
			}
			f.relined = f.relined || fset.PositionFor(comment.End()+1, true) != fset.PositionFor(comment.End()+1, false)
		}
	}
	f.survey(syntax, offset)
	return f, nil
}

func (f *file) survey(syntax *ast.File, offset func(token.Pos) int) {
	var functions []*ast.BlockStmt // the bodies that enclose the node, and perhaps some that have ended
	addBody := func(body *ast.BlockStmt) { f.bodies[offset(body.End())] = offset(body.Lbrace) + 1 }
	for node := range ast.Preorder(syntax) {
		for len(functions) > 0 && functions[len(functions)-1].End() <= node.Pos() {
			functions = functions[:len(functions)-1]
		}
		var list []ast.Stmt
		var function *ast.BlockStmt
		switch node := node.(type) {
		case *ast.SelectorExpr:
			f.starts[offset(node.Sel.Pos())] = offset(node.Pos())
		case *ast.FuncDecl:
			function = node.Body
		case *ast.FuncLit:
			function = node.Body
		case *ast.RangeStmt:
			addBody(node.Body)
		case *ast.BlockStmt:
			list = node.List
		case *ast.CaseClause:
			list = node.Body
		case *ast.CommClause:
			list = node.Body
		}
		if function != nil {
			addBody(function)
			functions = append(functions, function)
		}
		for _, stmt := range list {
			if at := probePoint(stmt); at.IsValid() {
				f.statements = append(f.statements, statement{offset(stmt.Pos()), offset(at), offset(functions[len(functions)-1].Lbrace) + 1})
			}
		}
	}
	slices.SortFunc(f.statements, func(a, b statement) int { return a.start - b.start })
}

// probePoint returns where a probe can go before stmt. That is after its labels,
// where a goto lands, unless break or continue may need them.
func probePoint(stmt ast.Stmt) token.Pos {
	at := stmt.Pos()
	for {
		switch s := stmt.(type) {
		case *ast.LabeledStmt:
			at, stmt = s.Pos(), s.Stmt
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return at
		case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
			return token.NoPos
		default:
			return s.Pos()
		}
	}
}

// probeFor names the function of package probe for a kind, if it has one.
func probeFor(kind ir.Kind) string {
	switch {
	case kind.IsSigned():
		return "Signed"
	case kind.IsInteger():
		return "Unsigned"
	case kind.IsFloat():
		return "Float"
	case kind.IsNilable():
		return "Nilable"
	case kind == ir.KindBool:
		return "Bool"
	case kind == ir.KindString:
		return "String"
	}
	return ""
}

// probeRead returns the site of a read, which all analyses share.
func (p *plan) probeRead(f *file, read readClaim) (*site, error) {
	at := read.at.Offset
	if s := f.reads[at]; s != nil {
		return s, nil
	}
	if at > len(f.text) || !bytes.HasPrefix(f.text[at:], []byte(read.variable)) {
		return nil, fmt.Errorf("%s: %s is not there: the file changed after it was analysed", read.at, read.variable)
	}
	id, s := p.newSite(site{kind: read.kind})
	f.reads[at] = s
	f.edits = append(f.edits,
		edit{cmp.Or(f.starts[at], at), opensRead, fmt.Sprintf("(*%s.%s(%d, &", probeName, probeFor(read.kind), id)},
		edit{at + len(read.variable), closesRead, "))"})
	return s, nil
}

// probeRange returns the sites that tell whether any statement of a range
// starts, and whether its function does.
func (p *plan) probeRange(f *file, r sparseflow.Range) (inside, around *site, err error) {
	if r.End.Offset > len(f.text) {
		return nil, nil, fmt.Errorf("%s: the file changed after it was analysed", r.Start)
	}
	from := func(offset int) int {
		return sort.Search(len(f.statements), func(i int) bool { return f.statements[i].start >= offset })
	}
	insideID, inside := p.newSite(site{})
	aroundID, around := p.newSite(site{})
	for i, stmt := range f.statements[from(r.Start.Offset):from(r.End.Offset)] {
		if i == 0 {
			f.addStatement(stmt.body, fmt.Sprintf("Reached(%d)", aroundID))
		}
		f.addStatement(stmt.probe, fmt.Sprintf("Reached(%d)", insideID))
	}
	return inside, around, nil
}

// probeEntry returns the site that records the callers of the function whose
// body ends at the offset, or nil if there is none.
func (p *plan) probeEntry(f *file, end int) *site {
	body, found := f.bodies[end]
	if !found {
		return nil
	}
	id, s := p.newSite(site{entry: true})
	f.addStatement(body, fmt.Sprintf("Enter(%d, %s.Anchor{})", id, probeName))
	return s
}

func (f *file) addStatement(offset int, call string) {
	f.edits = append(f.edits, edit{offset, isStatement, probeName + "." + call + "; "})
}

// instrumented returns the file's text with its probes.
func (f *file) instrumented(probePath string) []byte {
	edits := append(f.edits, edit{f.imports, isStatement, fmt.Sprintf("; import %s %q", probeName, probePath)})
	var out bytes.Buffer
	done := 0
	if f.tooOld {
		// Go 1.21 has generics and still shares loop variables. The go command has
		// chosen this file already, so its own constraint can go.
		fmt.Fprintf(&out, "//go:build go1.21\n\n//line %s:1:1\n", f.name)
		done = len(f.text) - len(bytes.TrimPrefix(f.text, []byte("\ufeff")))
		if f.constraint >= 0 {
			edits = append(edits, edit{f.constraint, isStatement, "// "})
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.offset-b.offset, cmp.Compare(a.rank, b.rank)) })
	for _, e := range edits {
		out.Write(f.text[done:e.offset])
		out.WriteString(e.text)
		done = e.offset
	}
	out.Write(f.text[done:])
	return out.Bytes()
}
