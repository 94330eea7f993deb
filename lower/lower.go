// Package lower turns typed Go syntax into [ir], in one pass over each function.
//
// It makes everything explicit that Go leaves implicit: conversions, embedded
// fields, the address that a method call takes, the order of an assignment's
// steps. It does not decide which variables live in memory. It reads and writes
// them all by name and notes where an address is taken, and package ssa does
// the rest.
package lower

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// NewInfo returns a types.Info with just the maps that [Package] reads.
func NewInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Instances:    map[*ast.Ident]types.Instance{},
		FileVersions: map[*ast.File]string{},
	}
}

// unit is the state that the functions of one package share.
type unit struct {
	pkg  *ir.Package
	info *types.Info
	done func(*ir.Func)
	lost map[ast.Node]bool // see [Partial]
	// sharedLoopVars holds the files from before Go 1.22.
	sharedLoopVars map[*token.File]bool
	idle           []*lowerer
	numbers        *[1024]ir.Value // see elementValue; an entry is checked before use
}

// Package adds the functions of the files, which must be free of type errors,
// to pkg. Unless it is nil, done gets each function as its body is finished,
// while that is still in the processor's cache. A file that has the directive
// "go:cgo_unsafe_args" must be parsed with its comments.
//
// If lowering or done panics, the declaration and its closures are left without
// bodies and the error names it. The other functions are still good.
func Package(pkg *ir.Package, files []*ast.File, info *types.Info, done func(*ir.Func)) error {
	return Partial(pkg, files, info, nil, done)
}

// Partial is [Package] for files whose errors all lie within the nodes of lost:
// function declarations, function literals, and the initialisers of package
// variables. Each becomes a function that is [ir.Func.Discarded]. For sound
// facts, the package's [ir.Source] must say that it is incomplete.
func Partial(pkg *ir.Package, files []*ast.File, info *types.Info, lost map[ast.Node]bool, done func(*ir.Func)) error {
	u := &unit{pkg: pkg, info: info, done: done, lost: lost, numbers: new([1024]ir.Value), sharedLoopVars: map[*token.File]bool{}}
	for _, file := range files {
		if v := info.FileVersions[file]; version.IsValid(v) && version.Compare(v, "go1.22") < 0 {
			u.sharedLoopVars[pkg.Fset.File(file.FileStart)] = true
		}
	}

	var errs []error
	var inits []*types.Func
	for _, file := range files {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok {
				continue
			}
			object, _ := info.Defs[decl.Name].(*types.Func)
			if object == nil || object.Type() == nil { // as when it is declared twice
				object = types.NewFunc(decl.Name.Pos(), pkg.Types, decl.Name.Name, noSignature)
			}
			fn := pkg.NewFunc(ir.Declared, object, object.Signature(), nil)
			fn.Pos, fn.End = decl.Name.Pos(), decl.End()
			if decl.Recv == nil && decl.Name.Name == "init" && !lost[decl] {
				inits = append(inits, object)
			}
			if lost[decl] {
				u.abandon(fn, decl)
			} else if decl.Body != nil && !sharesFrame(decl) {
				errs = append(errs, u.guard(fn, func(l *lowerer) { l.function(decl.Body) }))
			}
		}
	}

	pkg.Init = pkg.NewFunc(ir.Initializer, nil, noSignature, nil)
	if len(files) > 0 {
		pkg.Init.Pos, pkg.Init.End = files[0].Package, files[0].Name.End()
	}
	errs = append(errs, u.guard(pkg.Init, func(l *lowerer) { l.initializer(inits) }))
	pkg.Shrink()
	return errors.Join(errs...)
}

// guard builds fn, the newest function, and turns a panic into an error.
func (u *unit) guard(fn *ir.Func, body func(*lowerer)) (err error) {
	first := len(u.pkg.Funcs) - 1
	defer func() {
		if cause := recover(); cause != nil {
			for _, broken := range u.pkg.Funcs[first:] {
				broken.Discard()
			}
			err = fmt.Errorf("%s: cannot analyse %s: %v", u.pkg.Position(fn.Pos), fn.Name(), cause)
		}
	}()
	l := u.begin(fn, nil)
	body(l)
	l.finish()
	return nil
}

func (l *lowerer) initializer(inits []*types.Func) {
	for _, init := range l.info.InitOrder {
		l.betweenInitialisers()
		if l.lost[init.Rhs] {
			l.abandonNested(l.fn, init.Rhs)
			continue
		}
		places := make([]place, len(init.Lhs))
		for i, object := range init.Lhs {
			places[i] = blank
			if object.Name() != "_" {
				places[i] = l.variablePlace(object, object.Pos())
			}
		}
		l.assign(places, []ast.Expr{init.Rhs})
	}
	for _, init := range inits {
		l.betweenInitialisers()
		l.Pos = init.Pos()
		l.Call(ir.Now, ir.NoType, init, nil)
	}
	l.betweenInitialisers()
	l.Emit(ir.OpReturn, ir.NoType)
}

// betweenInitialisers lets unseen code run if the package is incomplete. What is
// lost may hold initialisers, and may change the order of the others.
func (l *lowerer) betweenInitialisers() {
	l.sequencePoint()
	if l.pkg.Source.Incomplete {
		l.Pos = l.fn.Pos
		l.callUnseen(nil, nil)
	}
}

// sharesFrame reports whether a function hands all its arguments and results to
// foreign code through the address of one, as the stubs of cgo do. Its body does
// not say what it does, so it is left without one.
func sharesFrame(decl *ast.FuncDecl) bool {
	return decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:cgo_unsafe_args" })
}
