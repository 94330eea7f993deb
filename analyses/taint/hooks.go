package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// A hook stands for the fields of function type that a sink names, among the imports
// of one package. Which functions are stored in them is judged by the type alone, so
// that it holds for a method or the result of a factory too.
type hook struct {
	pkg  *types.Package
	sink *model.Sink
}

// storedPart returns what counts of a value that is stored in the field of a sink.
func (a *analysis) storedPart(s *label.Site, sink *model.Sink, stored label.Value) (part label.Value, counts bool) {
	if fn := s.Instr().Func(); sink.Within != nil {
		h := hook{fn.Pkg.Types, sink}
		if !slices.ContainsFunc(a.hooks.Get(h, h.signatures), func(sig *types.Signature) bool { return types.Identical(sig, fn.Sig) }) {
			return stored, false
		}
	}
	if sink.Part == "" {
		return stored, true
	}
	return stored.Field(sink.Part)
}

func (h hook) signatures() (found []*types.Signature) {
	for _, pkg := range append([]*types.Package{h.pkg}, h.pkg.Imports()...) {
		for _, name := range pkg.Scope().Names() {
			object, isType := pkg.Scope().Lookup(name).(*types.TypeName)
			if !isType || structOf(object.Type()) == nil {
				continue
			}
			for f := range structOf(object.Type()).Fields() {
				if sig, ok := f.Type().Underlying().(*types.Signature); ok && h.sink.Within.Match(memberNames(object.Type(), f.Name())...) {
					found = append(found, sig)
				}
			}
		}
	}
	return found
}
