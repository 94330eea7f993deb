package ir

import (
	"bytes"
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Listing returns the package as a program that package irtext reads: its
// functions, and a declaration of all that they mention. If show is not nil,
// only the functions that it accepts and their closures have bodies, and a
// listing that lacks one says that it is incomplete.
func (p *Package) Listing(show func(*Func) bool) []byte {
	l := &lister{newPrinter(p), p}
	l.names.seen = map[types.Object]bool{}
	shown, touched := map[*Func]bool{}, map[*Func]bool{}
	whole := true
	for _, f := range p.Funcs {
		switch {
		case f.Role == Wrapper && f.Parent == nil || f.initialisesNothing():
		case f.HasBody() && (show == nil || shown[f.Parent] || show(f)):
			shown[f], touched[f.outermost()] = true, true
			if f.Role == Declared {
				l.names.seen[f.Object] = true
			}
		default:
			whole = whole && !f.HasBody()
			touched[f] = f.Role == Initializer
		}
	}
	// A closure is numbered among those of its function, so they all have a line.
	for _, f := range p.Funcs {
		switch {
		case !touched[f.outermost()]:
		case shown[f]:
			l.header(f)
			l.body()
			l.text("\n")
		case f.Role == Declared:
			l.names.mention(f.Object, nil)
		default:
			l.header(f)
			l.text("\n")
		}
	}
	code := l.take()
	if whole {
		l.mentionAll()
	}
	own, foreign := l.declarations()
	l.preamble(!whole)
	preamble := l.take()
	if whole {
		l.tested()
	}
	sections := slices.DeleteFunc([][]byte{preamble, own, bytes.TrimSuffix(code, []byte("\n")), foreign, l.take()}, func(s []byte) bool { return len(s) == 0 })
	return bytes.Join(sections, []byte("\n"))
}

func (f *Func) initialisesNothing() bool {
	return f.Role == Initializer && f.HasBody() && f.First(Entry) != NoValue && f.Instr(f.First(Entry)).Op() == OpReturn
}

// A lister writes what stands around the functions of a listing.
type lister struct {
	*printer
	pkg *Package
}

func (l *lister) take() []byte {
	text := l.out
	l.out = nil
	return text
}

// mentionAll adds what the package declares and its code does not use, since
// other packages may.
func (l *lister) mentionAll() {
	scope := l.pkg.Types.Scope()
	for _, name := range scope.Names() {
		switch object := scope.Lookup(name).(type) {
		case *types.Var, *types.Func:
			l.names.mention(object, nil)
		case *types.TypeName:
			if !object.IsAlias() {
				l.names.mention(object, nil)
			}
		}
	}
}

// declarations returns, sorted, those of the package's own objects and those of others'.
func (l *lister) declarations() (own, foreign []byte) {
	type line struct {
		pkg, text string
		rank      int
	}
	discarded := map[types.Object]bool{}
	for _, f := range l.pkg.Funcs {
		if f.Role == Declared && f.lost {
			discarded[f.Object] = true
		}
	}
	var lines []line
	for i := 0; i < len(l.names.mentioned); i++ { // a declaration mentions more
		m := l.names.mentioned[i]
		l.out, l.home = l.out[:0], m.object.Pkg()
		l.names.enter(m.in)
		rank := l.declare(m)
		l.mark(discarded[m.object], "discarded").mark(l.pkg.Source.LinkedVars[m.object], "linked").text("\n")
		pkg := ""
		if l.home != l.own {
			pkg = l.names.ofPackage(l.home)
		}
		lines = append(lines, line{pkg, string(l.out), rank})
	}
	l.out, l.home = nil, l.own
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(strings.Compare(a.pkg, b.pkg), cmp.Compare(a.rank, b.rank), strings.Compare(a.text, b.text))
	})
	for _, line := range lines {
		if line.pkg == "" {
			own = append(own, line.text...)
		} else {
			foreign = append(foreign, line.text...)
		}
	}
	return own, foreign
}

// declare writes a declaration, and returns where its kind stands among the others.
func (l *lister) declare(m mention) (rank int) {
	switch object := m.object.(type) {
	case *types.TypeName:
		l.typeDeclaration(object.Type().(*types.Named), m.in)
		return 0
	case *types.Func:
		l.names.declare(object.Signature().RecvTypeParams())
		l.names.declare(object.Signature().TypeParams())
		l.declaration(object)
		return 2
	}
	l.text("var ").object(m.object).text(" ").typ(m.object.Type())
	return 1
}

func (l *lister) typeDeclaration(t *types.Named, in *Func) {
	l.names.declare(t.TypeParams())
	l.text("type ").named(t, l.home != l.own)
	l.typeParams(t.TypeParams())
	if in != nil {
		l.mark(true, "in ").function(in)
	}
	l.text(" ").typ(t.Underlying())
	for _, method := range slices.SortedFunc(t.Methods(), func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }) {
		l.names.mention(method, nil)
	}
}

func (l *lister) preamble(partial bool) {
	pkg, src := l.pkg.Types, &l.pkg.Source
	l.clause("package", pkg, pkg.Name() != "main" && pkg.Path() != pkg.Name())
	l.mark(l.pkg.Sizes.Sizeof(types.Typ[types.Int]) == 4, "32bit")
	l.mark(src.Standard, "standard").mark(src.Foreign, "foreign").mark(src.Dynamic, "dynamic")
	l.mark(src.Incomplete || partial, "incomplete").mark(src.IncompleteImports, "incompleteimports")
	l.mark(src.UnseenTests, "tests").mark(strings.HasSuffix(src.ID, ".test]"), "testbuild").text("\n")

	for _, imported := range slices.SortedFunc(slices.Values(pkg.Imports()), func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) }) {
		l.names.ofPackage(imported)
	}
	for _, other := range slices.SortedFunc(maps.Keys(l.names.packages), func(a, b *types.Package) int { return strings.Compare(l.names.packages[a], l.names.packages[b]) }) {
		if other != pkg {
			l.clause("import", other, other.Path() != other.Name()).text("\n")
		}
	}
	l.symbols("linked", src.Linked)
	l.symbols("noescape", src.NoEscape)
}

// tested lists the names that the tests which are left out use, if those are known.
func (l *lister) tested() {
	if src := &l.pkg.Source; src.UnseenTests && src.TestNames != nil {
		l.text("tested")
		for _, name := range slices.Sorted(maps.Keys(src.TestNames)) {
			l.text(" ").text(name)
		}
		l.text("\n")
	}
}

func (l *lister) clause(keyword string, pkg *types.Package, withPath bool) *printer {
	l.text(keyword).text(" ").text(l.names.ofPackage(pkg))
	if withPath {
		l.text(" ").text(strconv.Quote(pkg.Path()))
	}
	return l.printer
}

func (l *lister) symbols(keyword string, set map[string]bool) {
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if set[name] {
			l.text(keyword).text(" ").text(strconv.Quote(name)).text("\n")
		}
	}
}
