package irtext

import (
	"cmp"
	"go/token"
	"go/types"
	"path"

	"github.com/sparseflow/sparseflow/ir"
)

// A unit is one package of a file. It stands alone: it has its own copy of
// whatever it declares of other packages.
type unit struct {
	*file
	pkg      *ir.Package
	own      *types.Package
	clause   token.Pos // where it starts
	packages map[string]*types.Package
	imports  []*types.Package

	types map[key]*typeDecl
	funcs map[key]*funcDecl
	vars  map[key]*types.Var

	// The declarations in the order of the text.
	typeList   []*typeDecl
	funcList   []*funcDecl
	varList    []extent
	interfaces []placedInterface // those that are not yet complete

	created []*funcDecl // those of the package itself, each before its closures
}

// A key names a declaration. The name of a closure extends that of its function.
type key struct {
	pkg            *types.Package
	receiver, name string
}

// newUnit reads the package clause if the keyword opens one.
func newUnit(f *file, keyword word) *unit {
	name, importPath := word{"main", keyword.pos}, "main"
	src := ir.Source{Target: true, Files: []ir.SourceFile{{Name: f.filename}}}
	var narrow, testBuild bool
	if keyword.text == "package" {
		name, importPath = f.nameAndPath()
		f.flags(map[string]*bool{
			"32bit": &narrow, "standard": &src.Standard, "foreign": &src.Foreign, "dynamic": &src.Dynamic,
			"incomplete": &src.Incomplete, "incompleteimports": &src.IncompleteImports, "tests": &src.UnseenTests, "testbuild": &testBuild,
		})
	}
	src.ID = importPath
	if testBuild {
		src.ID += " [" + importPath + ".test]"
	}
	arch := "amd64"
	if narrow {
		arch = "386"
	}
	own := types.NewPackage(importPath, plain(name.text))
	u := &unit{
		file: f, clause: keyword.pos, own: own, pkg: ir.NewPackage(own, f.fset, types.SizesFor("gc", arch)),
		packages: map[string]*types.Package{name.text: own},
		types:    map[key]*typeDecl{}, funcs: map[key]*funcDecl{}, vars: map[key]*types.Var{},
	}
	src.Linked, src.NoEscape, src.LinkedVars = map[string]bool{}, map[string]bool{}, map[types.Object]bool{}
	u.pkg.Source = src
	return u
}

// nameAndPath reads a package's name, its path, or both.
func (f *file) nameAndPath() (word, string) {
	name := f.ident()
	importPath, _ := f.quoted()
	if name.text == "" && importPath != "" {
		name.text = path.Base(importPath)
	}
	f.required(name, "the name of a package")
	return name, cmp.Or(importPath, plain(name.text))
}

// note takes in the line that keyword opens, and returns its function if it has one.
func (u *unit) note(keyword word) *funcDecl {
	switch keyword.text {
	case "import":
		name, importPath := u.nameAndPath()
		if u.packages[name.text] != nil {
			failAt(name.pos, "there is a package %s already", name.text)
		}
		u.addPackage(name.text, importPath)
		u.expectEnd()
	case "linked":
		u.addSymbol(u.pkg.Source.Linked)
	case "noescape":
		u.addSymbol(u.pkg.Source.NoEscape)
	case "tested":
		u.pkg.Source.TestNames = map[string]bool{}
		for !u.atEnd() {
			name := u.required(u.ident(), "a name").text
			if u.touches('.') {
				u.at++
				name += "." + u.required(u.ident(), "a method").text
			}
			u.pkg.Source.TestNames[name] = true
		}
	case "type":
		u.typeList = append(u.typeList, &typeDecl{line: u.rest()})
	case "var":
		u.varList = append(u.varList, u.rest())
	case "func":
		line := u.rest()
		u.funcList = append(u.funcList, &funcDecl{line: line, body: extent{line.end, line.end}})
		return u.funcList[len(u.funcList)-1]
	}
	return nil
}

func (u *unit) addSymbol(to map[string]bool) {
	symbol, found := u.quoted()
	if !found {
		u.fail("expected a symbol in quotes, found %s", u.found())
	}
	to[symbol] = true
	u.expectEnd()
}

func (u *unit) addPackage(name, importPath string) {
	pkg := types.Unsafe
	if importPath != "unsafe" {
		pkg = types.NewPackage(importPath, plain(name))
	}
	u.packages[name], u.imports = pkg, append(u.imports, pkg)
}

// packageNamed takes a name that no import gives for the package of that path.
func (u *unit) packageNamed(name word) *types.Package {
	if u.packages[name.text] == nil {
		u.addPackage(name.text, plain(name.text))
	}
	return u.packages[name.text]
}

// reader returns a reader at the start of a part of a line.
func (u *unit) reader(at extent) typeReader {
	u.seek(at)
	return typeReader{cursor: &u.cursor, unit: u, home: u.own}
}

// homeOf returns the package of a declaration whose name has the qualifier pkg.
func (u *unit) homeOf(pkg *types.Package, name word) *types.Package {
	if pkg == types.Unsafe {
		failAt(name.pos, "nothing can be declared in package unsafe")
	}
	return cmp.Or(pkg, u.own)
}

// publish enters an object in the scope of its package, unless Go could not name it there.
func publish(object types.Object, name word) {
	if name.text == object.Name() && token.IsIdentifier(name.text) && name.text != "_" && name.text != "init" && object.Pkg().Scope().Insert(object) != nil {
		failAt(name.pos, "%s is declared twice", name.text)
	}
}

// build runs the phases. A type may mention any other, a method needs its type,
// and a constraint may be looked into only when its own type is defined.
func (u *unit) build() *ir.Package {
	for _, d := range u.funcList {
		u.nameFunc(d)
	}
	for _, d := range u.typeList {
		u.nameType(d)
	}
	for _, d := range u.typeList {
		u.defineType(d)
	}
	for _, d := range u.typeList {
		u.constrainType(d)
	}
	for _, d := range u.funcList {
		u.declareFunc(d)
	}
	for _, line := range u.varList {
		u.declareVar(line)
	}
	u.checkTypes()

	for _, d := range u.funcList {
		u.createFunc(d, 0)
	}
	u.ensureInit()
	b := newBody(u)
	for _, d := range u.created {
		b.compile(d)
	}
	u.completeInterfaces()
	u.own.SetImports(u.imports)
	u.own.MarkComplete()
	u.pkg.Shrink()
	return u.pkg
}

func (u *unit) declareVar(line extent) {
	r := u.reader(line)
	pkg, name := r.qualified("the name of a variable")
	r.home = u.homeOf(pkg, name)
	v, linked := types.NewVar(name.pos, r.home, plain(name.text), r.typ()), false
	r.flags(map[string]*bool{"linked": &linked})
	publish(v, name)
	u.vars[key{pkg: r.home, name: name.text}] = v
	if linked {
		u.pkg.Source.LinkedVars[v] = true
	}
}
