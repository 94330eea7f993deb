package taint

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// This file says where untrusted data enters.

// Enter seeds a parameter that unseen code passes.
func (a *analysis) Enter(s *label.Site) {
	isSource, param := a.seedParameter(s, true), s.Result(0)
	if !isSource && !a.typeModel(param.Type()).holdsEntries || !s.Instr().Kind().IsNilable() {
		return
	}
	// What other handlers have put in a request's context may be in this one's.
	param.Hidden(entries).Add(s.Shared(entries))
	if !isSource {
		s.After(func() { s.Shared(entries).Add(param.Hidden(entries)) })
	}
}

func (a *analysis) seedParameter(s *label.Site, atEntry bool) (isSource bool) {
	what := "a parameter"
	if name := s.Instr().VarName(); name != "" && name != "_" {
		what = "the parameter " + name
	}
	for _, found := range a.parameterSources(s.Instr()) {
		if found.model.Entry == atEntry {
			s.Result(0).Fill(seed(s, found.model, " enters as "+what))
			isSource = true
		}
	}
	return isSource
}

func seed(s *label.Site, from *model.Source, how string) label.Data {
	return s.Apply(label.Rule{Name: source, Bits: uint64(from.Kinds), Text: from.Label}, from.Label+how)
}

// parameterSources returns the sources that a parameter is.
func (a *analysis) parameterSources(in ir.Instr) []numbered[model.Source] {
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
	return matching(a.models.Sources, func(s *model.Source) bool {
		switch {
		case s.Parameter == nil && s.Type == nil:
		case s.Type != nil && !s.Type.Match(a.typeModel(v.Type()).names...):
		case s.Type != nil && s.Entry && declares(fn.Pkg.Types, v.Type()):
		case s.Parameter != nil && !s.Parameter.Match(v.Name()):
		case s.In != nil && (declared.Object == nil || !s.In.Match(funcNames(declared.Object)...)):
		case s.Overrides != nil && !a.overrides(fn.Object, s.Overrides):
		case s.Except != nil && mentions(fn.Sig, s.Except):
		default:
			return true
		}
		return false
	})
}

// declares reports whether pkg declares t. Such a package makes the values of t
// that come in and those that go out, so the type alone tells nothing there.
func declares(pkg *types.Package, t types.Type) bool {
	named, ok := withoutPointer(t).(*types.Named)
	return ok && named.Obj().Pkg() == pkg
}

// overrides reports whether a method takes the place of one of an embedded type with one of the names.
func (a *analysis) overrides(method *types.Func, names model.Patterns) bool {
	if method == nil || method.Signature().Recv() == nil || structOf(method.Signature().Recv().Type()) == nil {
		return false
	}
	for f := range structOf(method.Signature().Recv().Type()).Fields() {
		if f.Embedded() && names.Match(a.typeModel(f.Type()).names...) && hasMethod(f.Type(), method.Name()) {
			return true
		}
	}
	return false
}

func mentions(sig *types.Signature, names model.Patterns) bool {
	for _, list := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range list.Variables() {
			if names.Match(typeNames(v.Type())...) {
				return true
			}
		}
	}
	return false
}
