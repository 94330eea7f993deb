package pointer

import (
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/internal/frontend/dynamic"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
	"github.com/sparseflow/sparseflow/pointer/internal/limit"
	"github.com/sparseflow/sparseflow/ssa"
)

// function is what a call can reach.
type function struct {
	object *types.Func // nil for a function literal
	body   *ir.Func    // nil if it is outside code
	env    *layout.Env
}

// functions finds the code behind the name of a function or a method.
type functions struct {
	layouts *layout.Table
	exposed *exposure

	packages map[*types.Package]*ir.Package
	bodies   map[*types.Func]*ir.Func
	methods  map[methodKey]function
	wrappers *ir.Package // holds those made for promoted methods

}

// methodKey names a method of a type or, without a receiver, of any type.
type methodKey struct {
	receiver *Layout
	pkg      *types.Package // nil if the name is exported
	name     string
}

func keyOfMethod(receiver *Layout, m *types.Func) methodKey {
	if m.Exported() {
		return methodKey{receiver, nil, m.Name()}
	}
	return methodKey{receiver, m.Pkg(), m.Name()}
}

func newFunctions(pkgs []*ir.Package, fset *token.FileSet, sizes types.Sizes, layouts *layout.Table, exposed *exposure) *functions {
	fs := &functions{
		layouts: layouts, exposed: exposed,
		packages: map[*types.Package]*ir.Package{}, bodies: map[*types.Func]*ir.Func{}, methods: map[methodKey]function{},
		wrappers: ir.NewPackage(types.NewPackage("wrappers", "wrappers"), fset, sizes),
	}
	for _, pkg := range pkgs {
		fs.packages[pkg.Types] = pkg
		for _, fn := range pkg.Funcs {
			if fn.Role == ir.Declared && fn.HasBody() {
				fs.bodies[fn.Object] = fn
			}
		}
	}
	return fs
}

// isLoaded reports whether pkg is one of those that are analysed.
func (fs *functions) isLoaded(pkg *types.Package) bool { return fs.packages[pkg] != nil }

// declared returns a function or a concrete method. Its own type arguments, if
// any, are spelled in the scope of from. Outside code learns of the type
// arguments of a function without a body.
func (fs *functions) declared(object *types.Func, own *types.TypeList, from *layout.Env) function {
	f := function{object: object.Origin(), body: fs.bodies[object.Origin()]}
	args := layout.TypeArgs(object, own)
	if f.body != nil {
		f.env = fs.layouts.Bind(f.body.Object, args, from)
		return f
	}
	for _, arg := range args {
		fs.exposed.add(fs.layouts.In(from, arg))
	}
	return f
}

// method returns the function that takes a receiver of the given type and does
// the work of the abstract method. For a promoted method that is a wrapper.
func (fs *functions) method(receiver *Layout, abstract *types.Func) function {
	key := keyOfMethod(receiver, abstract)
	f, known := fs.methods[key]
	if known {
		return f
	}
	object, _, _ := types.LookupFieldOrMethod(dynamic.Receiver(receiver.Type), false, abstract.Pkg(), abstract.Name())
	concrete, found := object.(*types.Func)
	switch {
	case !found: // of a type parameter whose caller is outside
		f = function{object: abstract}
	case fs.layouts.Incomplete && !types.Identical(concrete.Type(), abstract.Type()):
		f = function{object: abstract}
	case fs.layouts.Of(concrete.Signature().Recv().Type()) == receiver:
		f = fs.declared(concrete, nil, nil)
	default:
		f = function{object: concrete, body: lower.MethodWrapper(fs.wrappers, receiver.Type, concrete)}
		if err := ssa.Convert(f.body); err != nil {
			limit.Exceed("%s", err)
		}
		f.body.Shrink()
	}
	fs.methods[key] = f
	return f
}

// calledObject returns the function that an OpCall, OpInvoke or OpFunc names.
func calledObject(in ir.Instr) *types.Func {
	object, _ := in.Object().(*types.Func)
	return object
}
