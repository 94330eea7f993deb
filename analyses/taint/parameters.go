package taint

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// This file says which parameters the models of sources describe.

// parameterSources returns the sources that a parameter is, when unseen code passes it or else always.
func (src *seeder) parameterSources(in ir.Instr, atEntry bool) []numbered[model.Source] {
	fn, index := in.Func(), in.Index()
	if fn.Sig.Recv() != nil {
		index--
	}
	if index < 0 || fn.Role == ir.RangeBody {
		return nil
	}
	v, declared := fn.Sig.Params().At(index), fn // a literal counts as the function that it stands in
	for declared.Object == nil && declared.Parent != nil {
		declared = declared.Parent
	}
	return matching(src.models.Sources, func(s *model.Source) bool {
		switch {
		case s.Entry != atEntry, s.Parameter == nil && s.Type == nil:
		case s.Type != nil && !s.Type.Match(src.typeModel(v.Type()).names...):
		case s.Type != nil && s.Entry && declares(fn.Pkg.Types, v.Type()):
		case s.Parameter != nil && !s.Parameter.Match(v.Name()):
		case s.In != nil && (declared.Object == nil || !s.In.Match(funcNames(declared.Object)...)):
		case s.Exported && (!isExported(fn) || !src.Carries(v.Type()) || in.Kind() == ir.KindFunc):
		case s.Overrides != nil && !src.overrides(fn.Object, s.Overrides):
		case s.Service != nil && !src.serves(fn.Object, s):
		case s.Beside != nil && !mentions(fn.Sig, s.Beside):
		case s.Except != nil && (mentions(fn.Sig, s.Except) || isSent(in)):
		default:
			return true
		}
		return false
	})
}

// isSent reports whether a function that has no response to write gives a parameter to an HTTP client.
func isSent(param ir.Instr) bool {
	for v := range param.Func().Sig.Params().Variables() {
		if hasMethod(v.Type(), "WriteHeader") {
			return false
		}
	}
	for in := range param.Func().Instrs() {
		if fn := calleeOf(in); fn != nil && (fn.Name() == "Do" || fn.Name() == "RoundTrip") && len(in.Args()) == 2 && in.Arg(1).Origin() == param {
			return true
		}
	}
	return false
}

// declares reports whether pkg declares t. Such a package makes the values of t
// that come in and those that go out, so the type alone tells nothing there.
func declares(pkg *types.Package, t types.Type) bool {
	named, ok := withoutPointer(t).(*types.Named)
	return ok && named.Obj().Pkg() == pkg
}

// isExported reports whether another module may call a function of a target.
func isExported(fn *ir.Func) bool {
	pkg := fn.Pkg.Types
	return fn.Role == ir.Declared && fn.Object.Exported() && fn.Pkg.Source.Target && pkg.Name() != "main" &&
		!strings.Contains("/"+pkg.Path()+"/", "/internal/") && !strings.HasSuffix(fn.Pkg.Fset.Position(fn.Pos).Filename, "_test.go")
}

// isNameable reports whether an exported function needs no interface to be called from outside.
func isNameable(fn *types.Func) bool {
	recv := fn.Signature().Recv()
	if recv == nil {
		return true
	}
	named, ok := withoutPointer(recv.Type()).(*types.Named)
	return ok && named.Obj().Exported()
}

// overrides reports whether a method takes the place of one of an embedded type with one of the names.
func (src *seeder) overrides(method *types.Func, names model.Patterns) bool {
	if method == nil || method.Signature().Recv() == nil || structOf(method.Signature().Recv().Type()) == nil {
		return false
	}
	for f := range structOf(method.Signature().Recv().Type()).Fields() {
		if f.Embedded() && names.Match(src.typeModel(f.Type()).names...) && hasMethod(f.Type(), method.Name()) {
			return true
		}
	}
	return false
}

// serves reports whether a method implements one of a service that its package declares or imports.
func (src *seeder) serves(method *types.Func, from *model.Source) bool {
	if method == nil || !method.Exported() || method.Pkg() == nil || method.Signature().Recv() == nil {
		return false
	}
	server := types.NewPointer(withoutPointer(method.Signature().Recv().Type()))
	isServed := func(abstract *types.Interface) bool {
		return hasMethod(abstract, method.Name()) && types.Implements(server, abstract)
	}
	serves := func(pkg *types.Package) bool {
		return slices.ContainsFunc(src.services.Get(service{pkg, from}, func() []*types.Interface { return servicesOf(pkg, from.Service) }), isServed)
	}
	return serves(method.Pkg()) || slices.ContainsFunc(method.Pkg().Imports(), serves)
}

// A service stands for the interfaces of one package that one model describes.
type service struct {
	pkg  *types.Package
	from *model.Source
}

// servicesOf returns the interfaces of a package that declare one of some
// functions, or are in the signature of one.
func servicesOf(pkg *types.Package, funcs model.Patterns) (services []*types.Interface) {
	matches := func(fn *types.Func) bool { return funcs.Match(funcNames(fn)...) }
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.TypeName:
			if abstract, ok := object.Type().Underlying().(*types.Interface); ok && slices.ContainsFunc(slices.Collect(abstract.ExplicitMethods()), matches) {
				services = append(services, abstract)
			}
		case *types.Func:
			if !matches(object) {
				continue
			}
			for _, t := range mentioned(object.Signature()) {
				if abstract, ok := t.Underlying().(*types.Interface); ok && declares(pkg, t) && isRemote(abstract) {
					services = append(services, abstract)
				}
			}
		}
	}
	return services
}

// isRemote reports whether each exported method can fail and takes a context or a stream, as a remote call does.
func isRemote(abstract *types.Interface) bool {
	for method := range abstract.Methods() {
		all := mentioned(method.Signature())
		hasContext := slices.ContainsFunc(all, func(t types.Type) bool { return hasMethod(t, "Context") || hasMethod(t, "Deadline") })
		if method.Exported() && (!hasContext || !ir.IsError(all[len(all)-1])) {
			return false
		}
	}
	return true
}

// mentioned returns the types of the parameters and the results.
func mentioned(sig *types.Signature) (all []types.Type) {
	for _, list := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range list.Variables() {
			all = append(all, v.Type())
		}
	}
	return all
}

func mentions(sig *types.Signature, names model.Patterns) bool {
	return slices.ContainsFunc(mentioned(sig), func(t types.Type) bool { return names.Match(typeNames(t)...) })
}
