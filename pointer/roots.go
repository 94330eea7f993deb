package pointer

import (
	"context"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

func (a *analysis) mainOf(pkg *ir.Package) *ir.Func {
	if pkg.Types.Name() != "main" {
		return nil
	}
	main, _ := pkg.Types.Scope().Lookup("main").(*types.Func)
	return a.bodies[main]
}

// isCommand reports whether nothing imports pkg. When it is built for its
// tests, the code that go test generates does.
func (a *analysis) isCommand(pkg *ir.Package) bool {
	return a.mainOf(pkg) != nil && !pkg.Source.Dynamic && !strings.HasSuffix(pkg.Source.ID, ".test]")
}

// canBeLookedUp reports whether the host of a plugin can ask for a name. Any
// command can be built as a plugin, and nothing in its source need say so.
func canBeLookedUp(object types.Object) bool {
	switch object.(type) {
	case *types.Func, *types.Var:
		return object.Exported() && object.Pkg().Name() == "main"
	}
	return false
}

// isWholeProgram reports whether pkgs are commands and all that those import,
// with all their Go code in sight. A plugin shares the packages of its host.
func (a *analysis) isWholeProgram(pkgs []*ir.Package) bool {
	for _, pkg := range pkgs {
		if pkg.Source.Target && !a.isCommand(pkg) || failedToLower(pkg) || pkg.Types.Path() == "plugin" {
			return false
		}
		for _, imported := range pkg.Types.Imports() {
			if a.packages[imported] == nil && imported != types.Unsafe && imported.Path() != "C" {
				return false
			}
		}
	}
	return slices.ContainsFunc(pkgs, isTarget)
}

func isTarget(pkg *ir.Package) bool { return pkg.Source.Target }

// addRoots starts the analysis at what the runtime, importers, tests, assembly
// and the linker can reach by name.
func (a *analysis) addRoots(pkgs []*ir.Package) {
	whole := a.isWholeProgram(pkgs)
	a.incomplete = !a.Optimistic && slices.ContainsFunc(pkgs, func(pkg *ir.Package) bool {
		return pkg.Source.Incomplete || pkg.Source.IncompleteImports
	})
	a.untyped = whole && a.Bodiless == nil
	isLibrary := !slices.ContainsFunc(pkgs, func(pkg *ir.Package) bool { return a.mainOf(pkg) != nil })
	for _, pkg := range pkgs {
		for _, fn := range []*ir.Func{pkg.Init, a.mainOf(pkg)} {
			if fn != nil && fn.HasBody() {
				id := a.instanceFor(function{fn: fn}, noSite, 0)
				a.instances[id].Entry = true
			}
		}
		if !a.Optimistic {
			a.shareNames(pkg, whole)
		} else if isLibrary {
			a.shareVariables(pkg)
		}
		for _, fn := range pkg.Funcs {
			if a.Enter != nil && fn.Role == ir.Declared && a.Enter(fn) {
				a.enter(a.declared(fn.Object, nil, nil), 0, 0)
			}
		}
	}
}

// shareVariables lets importers set the exported variables.
func (a *analysis) shareVariables(pkg *ir.Package) {
	for _, name := range pkg.Types.Scope().Names() {
		if v, ok := pkg.Types.Scope().Lookup(name).(*types.Var); ok && v.Exported() {
			a.shareWithGo(v)
		}
	}
}

// unseenUsers is the code of a package, or linked to it, that has no body here.
type unseenUsers struct {
	*ir.Source
	tests, unlowered, foreign bool
}

func unseenUsersOf(pkg *ir.Package) unseenUsers {
	// The compiler calls into the runtime where no source says so.
	return unseenUsers{&pkg.Source, pkg.Source.UnseenTests, failedToLower(pkg), pkg.Source.Foreign || pkg.Types.Path() == "runtime"}
}

// inGo reports whether Go code among them may use a name.
func (u unseenUsers) inGo(name string) bool {
	return u.unlowered || u.tests && (u.TestNames == nil || u.TestNames[name])
}

// bySymbol reports whether assembly or the linker may.
func (u unseenUsers) bySymbol(name string) bool { return u.foreign || u.Linked[name] }

// SharedVariables yields the variables of pkg that its unloaded tests, assembly
// or the linker can use. Importers can use the exported ones too.
func SharedVariables(pkg *ir.Package) iter.Seq[*types.Var] {
	return func(yield func(*types.Var) bool) {
		users, scope := unseenUsersOf(pkg), pkg.Types.Scope()
		for _, name := range scope.Names() {
			if !users.inGo(name) && !users.bySymbol(name) {
				continue
			}
			if v, ok := scope.Lookup(name).(*types.Var); ok && !yield(v) {
				return
			}
		}
	}
}

func (a *analysis) shareNames(pkg *ir.Package, whole bool) {
	importable, users := !whole && !a.isCommand(pkg), unseenUsersOf(pkg)
	users.tests = users.tests && (!whole || pkg.Source.Target)

	scope := pkg.Types.Scope()
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		if users.inGo(name) || importable && token.IsExported(name) || canBeLookedUp(object) {
			a.shareWithGo(object)
		} else if v, ok := object.(*types.Var); ok && users.bySymbol(name) {
			a.letEscape(a.global(v))
			a.show(a.layouts.of(v.Type()))
		}
	}
	for _, fn := range pkg.Funcs {
		if fn.Role != ir.Declared || fn.Object.Name() == "_" {
			continue
		}
		isMethod := fn.Sig.Recv() != nil
		if isMethod && users.inGo(fn.Object.Name()) {
			a.openMethod(fn.Object)
		}
		// The runtime links to main, but only to start it.
		started := !isMethod && fn.Object.Name() == "init" || fn == a.mainOf(pkg)
		if (users.foreign || fn.IsLinked()) && !started {
			a.enter(a.declared(fn.Object, nil, nil), 0, 0)
		}
	}
}

// failedToLower reports whether pkg lacks code that neither assembly nor the
// linker supplies.
func failedToLower(pkg *ir.Package) bool {
	return pkg.Source.Incomplete || slices.ContainsFunc(pkg.Funcs, func(fn *ir.Func) bool {
		return !fn.HasBody() && (fn.Discarded() || !pkg.Source.Foreign && !fn.IsLinked())
	})
}

// shareWithGo lets Go code that we cannot see use a package-level name.
func (a *analysis) shareWithGo(object types.Object) {
	switch object := object.(type) {
	case *types.Func:
		f := a.declared(object, nil, nil)
		typ := a.layoutIn(f.env, object.Type())
		a.letEscape(a.funcValue(f, typ))
		a.expose(typ)
	case *types.Var:
		a.letEscape(a.global(object))
		a.expose(a.layouts.of(object.Type()))
	case *types.TypeName:
		a.expose(a.layouts.of(object.Type()))
	case *types.Const:
		a.expose(a.layouts.of(types.Default(object.Type())))
	}
}

// enterUnreached lets outside code call the functions that nothing else does.
// It starts with those that no code names, so that the rest get their real arguments.
func (a *analysis) enterUnreached(ctx context.Context, pkgs []*ir.Package) {
	if slices.ContainsFunc(pkgs, isTarget) {
		pkgs = slices.DeleteFunc(slices.Clone(pkgs), func(pkg *ir.Package) bool { return !isTarget(pkg) })
	}
	named := map[*types.Func]bool{}
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			for in := range fn.Instrs() {
				if in.Op() == ir.OpCall || in.Op() == ir.OpFunc {
					object, _ := in.Object().(*types.Func)
					named[object.Origin()] = named[object.Origin()] || object.Origin() != fn.Object
				}
			}
		}
	}
	for _, due := range []func(*ir.Func) bool{
		func(fn *ir.Func) bool { return !named[fn.Object] && fn.Sig.Recv() == nil },
		func(fn *ir.Func) bool { return !named[fn.Object] },
		func(*ir.Func) bool { return true },
	} {
		for _, pkg := range pkgs {
			for _, fn := range pkg.Funcs {
				if fn.Role == ir.Declared && len(a.instancesOf[fn]) == 0 && due(fn) {
					a.enter(a.declared(fn.Object, nil, nil), 0, 0)
				}
			}
		}
		a.settle(ctx)
	}
	// Entering closures can make more of them.
	for done := 0; done < len(a.objects); a.settle(ctx) {
		for end := len(a.objects); done < end; done++ {
			if o := &a.objects[done]; o.Kind == Closure && len(a.instancesOf[o.code.fn]) == 0 && slices.Contains(pkgs, o.code.fn.Pkg) {
				a.enter(o.code.function, ObjectID(done), 0)
			}
		}
	}
}
