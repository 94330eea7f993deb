package pointer

import (
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// roots finds where a run can start: at what the runtime, importers, tests,
// assembly and the linker can reach by name.
type roots struct {
	pkgs       []*ir.Package
	outside    *outside
	reflection *reflection

	whole   bool // see isWholeProgram
	hasMain bool
}

func newRoots(pkgs []*ir.Package, o *outside, reflect *reflection) *roots {
	r := &roots{pkgs: pkgs, outside: o, reflection: reflect}
	r.whole = r.isWholeProgram()
	r.hasMain = slices.ContainsFunc(pkgs, func(pkg *ir.Package) bool { return r.mainOf(pkg) != nil })
	o.exposed.wholeProgram = r.whole
	return r
}

func (r *roots) mainOf(pkg *ir.Package) *ir.Func {
	if pkg.Types.Name() != "main" {
		return nil
	}
	main, _ := pkg.Types.Scope().Lookup("main").(*types.Func)
	return r.outside.functions.bodies[main]
}

// isCommand reports whether nothing imports pkg. When it is built for its
// tests, the code that go test generates does.
func (r *roots) isCommand(pkg *ir.Package) bool {
	return r.mainOf(pkg) != nil && !pkg.Source.Dynamic && !strings.HasSuffix(pkg.Source.ID, ".test]")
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

// isWholeProgram reports whether the packages are commands and all that those import,
// with all their Go code in sight. A plugin shares the packages of its host.
func (r *roots) isWholeProgram() bool {
	for _, pkg := range r.pkgs {
		if pkg.Source.Target && !r.isCommand(pkg) || failedToLower(pkg) || pkg.Types.Path() == "plugin" {
			return false
		}
		for _, imported := range pkg.Types.Imports() {
			if !r.outside.functions.isLoaded(imported) && imported != types.Unsafe && imported.Path() != "C" {
				return false
			}
		}
	}
	return slices.ContainsFunc(r.pkgs, isTarget)
}

func isTarget(pkg *ir.Package) bool { return pkg.Source.Target }

// enter starts the analysis at the roots.
func (r *roots) enter() {
	for _, pkg := range r.pkgs {
		for _, fn := range []*ir.Func{pkg.Init, r.mainOf(pkg)} {
			if fn != nil && fn.HasBody() {
				id := r.outside.instances.reach(function{body: fn}, noCaller, noClosure)
				r.outside.instances.all[id].Entry = true
			}
		}
		r.shareNames(pkg)
	}
}

// unseenUsers is the code of a package, or linked to it, that has no body here.
type unseenUsers struct {
	*ir.Source
	tests, unlowered, foreign bool
}

func unseenUsersOf(pkg *ir.Package) unseenUsers {
	foreign := pkg.Source.Foreign
	switch pkg.Types.Path() {
	case "runtime": // the compiler calls into it where no source says so
		foreign = true
	case "net", "os/user": // their C code only calls the C library
		foreign = foreign && !pkg.Source.Standard
	}
	return unseenUsers{&pkg.Source, pkg.Source.UnseenTests, failedToLower(pkg), foreign}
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

// shareNames hands outside code the names of pkg that it can use.
func (r *roots) shareNames(pkg *ir.Package) {
	importable, users := !r.whole && !r.isCommand(pkg), unseenUsersOf(pkg)
	users.tests = users.tests && (!r.whole || pkg.Source.Target)

	scope := pkg.Types.Scope()
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		if users.inGo(name) || importable && token.IsExported(name) || canBeLookedUp(object) {
			r.shareWithGo(object)
		} else if v, ok := object.(*types.Var); ok && users.bySymbol(name) {
			r.outside.heap.letEscape(r.outside.global(v))
			r.outside.exposed.addStatic(r.outside.heap.layouts.Of(v.Type()))
		}
	}
	for _, fn := range pkg.Funcs {
		if fn.Role != ir.Declared || fn.Object.Name() == "_" {
			continue
		}
		isMethod := fn.Sig.Recv() != nil
		if isMethod && users.inGo(fn.Object.Name()) {
			r.reflection.makeCallable(fn.Object)
		}
		// The runtime links to main, but only to start it.
		started := !isMethod && fn.Object.Name() == "init" || fn == r.mainOf(pkg)
		// A generic function has no symbol until Go code instantiates it.
		generic := fn.Sig.TypeParams().Len()+fn.Sig.RecvTypeParams().Len() > 0
		if (users.foreign && !generic || fn.IsLinked()) && !started {
			r.outside.enterDeclared(fn.Object)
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
func (r *roots) shareWithGo(object types.Object) {
	switch object := object.(type) {
	case *types.Func:
		f := r.outside.functions.declared(object, nil, nil)
		typ := r.outside.heap.layouts.In(f.env, object.Type())
		r.outside.heap.letEscape(r.outside.heap.funcValue(f, typ))
		r.outside.exposed.add(typ)
	case *types.Var:
		r.outside.heap.letEscape(r.outside.global(object))
		r.reflection.expose(object.Type())
	case *types.TypeName:
		r.reflection.expose(object.Type())
	case *types.Const:
		r.reflection.expose(types.Default(object.Type()))
	}
}

// enterUnreached lets outside code call the functions that nothing else does.
// It starts with those that no code names, so that the rest get their real arguments.
func (r *roots) enterUnreached(settle func()) {
	pkgs, h, instancesOf := r.pkgs, r.outside.heap, r.outside.instances.byFunc
	if slices.ContainsFunc(pkgs, isTarget) {
		pkgs = slices.DeleteFunc(slices.Clone(pkgs), func(pkg *ir.Package) bool { return !isTarget(pkg) })
	}
	named := map[*types.Func]bool{}
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			for in := range fn.Instrs() {
				if in.Op() == ir.OpCall || in.Op() == ir.OpFunc {
					object := calledObject(in).Origin()
					named[object] = named[object] || object != fn.Object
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
				if fn.Role == ir.Declared && len(instancesOf[fn]) == 0 && due(fn) {
					r.outside.enterDeclared(fn.Object)
				}
			}
		}
		settle()
	}
	// Entering closures can make more of them.
	for done := 0; done < len(h.objects); settle() {
		for end := len(h.objects); done < end; done++ {
			if o := &h.objects[done]; o.Kind == Closure && len(instancesOf[o.code.body]) == 0 && slices.Contains(pkgs, o.code.body.Pkg) {
				r.outside.enter(o.code.function, ObjectID(done))
			}
		}
	}
}
