// Package salvage finds what can still be trusted in a package that does not compile.
//
// The type checker goes on after an error, but says nothing of what follows from
// it: a name gets an invalid type, or a constant a wrong value. So a part of the
// package is kept only on evidence: it has no error, each of its names was
// resolved, and to an object whose own declaration is kept. In
//
//	type Server struct {
//		db   *missing.DB
//		port int
//	}
//
//	func (s *Server) Open() { s.db.Ping() }
//	func (s *Server) Port() int { return s.port }
//	func main() { new(Server).Open() }
//
// the field db is spoilt, since "DB" was not resolved. The body of Open names db,
// and is lost. Its signature is good, so main is kept, and calls unseen code.
package salvage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Damage is what cannot be trusted in one package.
type Damage struct {
	// Spoilt holds the objects whose type or value may be wrong.
	Spoilt map[types.Object]bool
	// Lost holds the code that cannot be lowered: function declarations, function
	// literals, and the initialisers of package variables.
	Lost map[ast.Node]bool
}

// A part is a piece of the package that is kept or given up as one.
type part struct {
	code     []ast.Node
	declares []types.Object
	users    []*part
	failed   bool
}

type survey struct {
	info    *types.Info
	doubts  []token.Pos // sorted
	claimed []bool      // by doubt: a part has answered for it
	users   map[types.Object][]*part
	failed  []*part // whose users have yet to fail
}

// Survey returns the damage to files, given the positions of their errors and
// which objects of other packages are spoilt. It returns false if an error lies
// in no declaration, and so may bear on all. A function body that the type
// checker skipped counts as lost.
func Survey(files []*ast.File, info *types.Info, doubts []token.Pos, isSpoilt func(types.Object) bool) (Damage, bool) {
	s := &survey{info: info, doubts: slices.Sorted(slices.Values(doubts)), claimed: make([]bool, len(doubts)), users: map[types.Object][]*part{}}
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				s.function(decl)
			case *ast.GenDecl:
				s.group(decl)
			}
		}
	}
	for object, users := range s.users {
		if isSpoilt(object) {
			s.fail(users...)
		}
	}
	damage := Damage{map[types.Object]bool{}, map[ast.Node]bool{}}
	for len(s.failed) > 0 {
		p := s.failed[0]
		s.failed = s.failed[1:]
		s.fail(p.users...)
		for _, object := range p.declares {
			damage.Spoilt[object] = true
			s.fail(s.users[object]...)
		}
		for _, node := range p.code {
			damage.Lost[node] = true
		}
	}
	return damage, !slices.Contains(s.claimed, false)
}

func (s *survey) fail(parts ...*part) {
	for _, p := range parts {
		if !p.failed {
			p.failed, s.failed = true, append(s.failed, p)
		}
	}
}

// claim fails p for the errors in a node that no part inside it has claimed.
func (s *survey) claim(p *part, node ast.Node) {
	for i, _ := slices.BinarySearch(s.doubts, node.Pos()); i < len(s.doubts) && s.doubts[i] <= node.End(); i++ {
		if !s.claimed[i] {
			s.claimed[i] = true
			s.fail(p)
		}
	}
}

// declaring returns a part that the objects of the names depend on.
func (s *survey) declaring(names ...*ast.Ident) *part {
	p := new(part)
	for _, name := range names {
		object := s.info.Defs[name]
		if object != nil {
			p.declares = append(p.declares, object)
		}
		if object == nil || object.Type() == nil || object.Type().Underlying() == types.Typ[types.Invalid] {
			s.fail(p)
		}
	}
	return p
}

func (s *survey) function(decl *ast.FuncDecl) {
	signature, body := s.declaring(decl.Name), &part{code: []ast.Node{decl}}
	signature.users = []*part{body}
	for _, object := range signature.declares { // a namesake may spoil it too
		s.use(body, object)
	}
	if decl.Recv != nil {
		s.visit(signature, decl.Recv)
		signature.declares = append(signature.declares, s.namesakes(decl)...)
	}
	s.visit(signature, decl.Type)
	if decl.Body != nil {
		s.visit(body, decl.Body)
		s.claim(body, decl.Body)
	}
	s.claim(signature, decl)
}

// namesakes returns the method of the receiver's type that has the name of decl,
// if that is another. Of two declarations the type checker blames only the second,
// and lets every call mean the first.
func (s *survey) namesakes(decl *ast.FuncDecl) []types.Object {
	method, _ := s.info.Defs[decl.Name].(*types.Func)
	if method == nil || method.Signature().Recv() == nil {
		return nil
	}
	first, _, _ := types.LookupFieldOrMethod(method.Signature().Recv().Type(), true, method.Pkg(), method.Name())
	if first, isMethod := first.(*types.Func); isMethod && first.Origin() != method {
		return []types.Object{first.Origin()}
	}
	return nil
}

func (s *survey) group(decl *ast.GenDecl) {
	whole := new(part)
	var repeated *part // a constant without a value repeats the last that has one
	for _, spec := range decl.Specs {
		p := new(part)
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			p = s.typeSpec(spec)
		case *ast.ValueSpec:
			p = s.valueSpec(spec, decl.Tok)
			if len(spec.Values) > 0 {
				repeated = p
			} else if decl.Tok == token.CONST && repeated != nil {
				repeated.users = append(repeated.users, p)
			}
		}
		s.claim(p, spec)
		whole.users = append(whole.users, p)
	}
	s.claim(whole, decl)
}

// typeSpec lets each named field of a struct fail alone. An embedded one
// cannot, since it decides what every selector means.
func (s *survey) typeSpec(spec *ast.TypeSpec) *part {
	p := s.declaring(spec.Name)
	if spec.TypeParams != nil {
		s.visit(p, spec.TypeParams)
	}
	structure, isStruct := spec.Type.(*ast.StructType)
	if !isStruct || spec.Assign.IsValid() {
		s.visit(p, spec.Type)
		return p
	}
	for _, field := range structure.Fields.List {
		owner := p
		if len(field.Names) > 0 {
			owner = s.declaring(field.Names...)
		}
		s.visit(owner, field.Type)
		s.claim(owner, field)
	}
	return p
}

// valueSpec keeps a variable whose initialiser is lost, if its type is still certain.
func (s *survey) valueSpec(spec *ast.ValueSpec, keyword token.Token) *part {
	p := s.declaring(spec.Names...)
	if spec.Type != nil {
		s.visit(p, spec.Type)
	}
	for _, value := range spec.Values {
		initialiser := &part{code: []ast.Node{value}}
		p.users = append(p.users, initialiser)
		switch decisive := s.decidesType(value); {
		case keyword == token.CONST || spec.Type == nil && decisive == nil:
			initialiser.users = []*part{p}
		case spec.Type == nil:
			s.visit(p, decisive)
			s.claim(p, decisive)
		}
		s.visit(initialiser, value)
		s.claim(initialiser, value)
	}
	return p
}

// decidesType returns the part of e that alone gives its type, or nil.
func (s *survey) decidesType(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if literal, ok := e.X.(*ast.CompositeLit); ok && e.Op == token.AND {
			return s.decidesType(literal)
		}
	case *ast.CompositeLit:
		if array, ok := e.Type.(*ast.ArrayType); !ok || array.Len == nil {
			return e.Type
		}
	case *ast.CallExpr:
		if fn, ok := s.callee(e).(*types.Func); ok && fn.Signature().TypeParams() == nil {
			return e.Fun
		}
	}
	return nil
}

func (s *survey) callee(call *ast.CallExpr) types.Object {
	switch fun := ast.Unparen(call.Fun).(type) {
	case *ast.Ident:
		return s.info.Uses[fun]
	case *ast.SelectorExpr:
		return s.info.Uses[fun.Sel]
	}
	return nil
}

// visit makes p depend on all that a node names. The body of a function literal
// is a part of its own.
func (s *survey) visit(p *part, node ast.Node) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BadExpr:
			s.fail(p)
		case *ast.Ident:
			if object := s.info.Uses[node]; object != nil {
				s.use(p, object)
			} else if !s.onlyDeclares(node) {
				s.fail(p)
			}
		case *ast.FuncLit:
			body := &part{code: []ast.Node{node}}
			s.visit(p, node.Type)
			s.visit(body, node.Body)
			s.claim(body, node.Body)
			return false
		case *ast.CompositeLit:
			s.visitUnkeyed(p, node)
		case *ast.CallExpr:
			s.visitMeasure(p, node)
		}
		return true
	})
}

// onlyDeclares reports whether a name needs no object to refer to. That of an
// embedded field both declares and refers.
func (s *survey) onlyDeclares(name *ast.Ident) bool {
	object, declares := s.info.Defs[name]
	if field, ok := object.(*types.Var); ok && field.Embedded() {
		return false
	}
	return declares || name.Name == "_"
}

func (s *survey) use(p *part, object types.Object) {
	switch instance := object.(type) {
	case *types.Var:
		object = instance.Origin()
	case *types.Func:
		object = instance.Origin()
	}
	if users := s.users[object]; len(users) == 0 || users[len(users)-1] != p {
		s.users[object] = append(users, p)
	}
}

// visitUnkeyed finds the fields that a literal sets without naming them.
func (s *survey) visitUnkeyed(p *part, literal *ast.CompositeLit) {
	t := s.info.TypeOf(literal)
	if t == nil || len(literal.Elts) == 0 {
		return
	}
	_, keyed := literal.Elts[0].(*ast.KeyValueExpr)
	if structure, ok := withoutPointer(t).Underlying().(*types.Struct); ok && !keyed {
		for field := range structure.Fields() {
			s.use(p, field)
		}
	}
}

// visitMeasure finds the fields on which a size or an offset depends.
func (s *survey) visitMeasure(p *part, call *ast.CallExpr) {
	builtin, ok := s.callee(call).(*types.Builtin)
	if !ok || len(call.Args) != 1 {
		return
	}
	switch builtin.Name() {
	case "Sizeof", "Alignof", "Offsetof":
		seen := map[types.Type]bool{}
		s.useLayout(p, s.info.TypeOf(call.Args[0]), seen)
		if field, ok := ast.Unparen(call.Args[0]).(*ast.SelectorExpr); ok && s.info.Selections[field] != nil {
			s.useLayout(p, withoutPointer(s.info.Selections[field].Recv()), seen)
		}
	}
}

func (s *survey) useLayout(p *part, t types.Type, seen map[types.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Array:
		s.useLayout(p, t.Elem(), seen)
	case *types.Struct:
		for field := range t.Fields() {
			s.use(p, field)
			s.useLayout(p, field.Type(), seen)
		}
	}
}

func withoutPointer(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
