package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// This file finds a source inside the type of a framework that has no model.
//
//	type Context struct{ In *http.Request; Out http.ResponseWriter }
//	type Exchange interface{ Request() *http.Request }
//
// When unseen code passes a Context, its field In is seeded. What a method such as
// Request reads is not known, so the seed of an Exchange is kept in a hidden place
// of the object, which each call of the method adds to its result. A Context or an
// Exchange that the program makes has only what the program puts in it.

// deepestWrapper is how many fields may lead to a source.
const deepestWrapper = 4

// wrapped is a source within a type.
type wrapped struct {
	from   *model.Source
	fields []string // that lead to it, or to the owner of its getter
	getter string
	// answers is set if there is a writer of responses on the way, so that it is surely incoming.
	answers bool
}

func (src *seeder) seedWrapped(s *label.Site) {
	param, fn := s.Instr(), s.Instr().Func()
	if fn.Role == ir.RangeBody {
		return
	}
	isReceiver := fn.Sig.Recv() != nil && param.Index() == 0
	for _, w := range src.wrappedIn(wrapper{param.Type(), deepestWrapper}) {
		// Most receivers that hold a request are clients, or are built by a handler in sight.
		if mentions(fn.Sig, w.from.Except) || isReceiver && !w.answers {
			continue
		}
		place, exists := s.Value(param), true
		for i := 0; exists && i < len(w.fields); i++ {
			place, exists = place.Field(w.fields[i])
		}
		if !exists || w.getter != "" && isByValue(place.Type()) {
			continue
		}
		if w.getter != "" {
			place = place.Hidden(w.getter)
		}
		place.Fill(src.seed(s, w.from, " enters within "+parameterName(param)))
		place.Hidden(entries).Add(s.Shared(entries))
	}
}

// isByValue holds for a struct, which is no object and so has no hidden places.
func isByValue(t types.Type) bool {
	_, isStruct := t.Underlying().(*types.Struct)
	return isStruct
}

// A wrapper is a type, and how many fields may yet be selected in it.
type wrapper struct {
	t     types.Type
	depth int
}

func (src *seeder) wrappedIn(w wrapper) []wrapped {
	if structOf(w.t) == nil && !types.IsInterface(w.t) {
		return nil
	}
	return src.wrappers.Get(w, func() []wrapped { return src.findWrapped(w.t, w.depth) })
}

func (src *seeder) findWrapped(t types.Type, depth int) (found []wrapped) {
	if !src.Carries(t) || src.wrappable(t) != nil {
		return nil
	}
	var parts []types.Type // of its fields, and of the results of its getters
	if s := structOf(t); s != nil && depth > 0 {
		for f := range s.Fields() {
			parts = append(parts, f.Type())
			if from := src.wrappable(f.Type()); from != nil {
				found = append(found, wrapped{from: from, fields: []string{f.Name()}})
			} else if f.Exported() || f.Embedded() {
				for _, w := range src.wrappedIn(wrapper{f.Type(), depth - 1}) {
					w.fields = append([]string{f.Name()}, w.fields...)
					found = append(found, w)
				}
			}
		}
	}
	for _, method := range methodsOf(t) {
		if result := gotten(method); result != nil {
			parts = append(parts, result)
			if from := src.wrappable(result); from != nil {
				found = append(found, wrapped{from: from, getter: method.Name()})
			}
		}
	}
	if found == nil {
		return nil
	}
	answers := slices.ContainsFunc(append(parts, t), func(part types.Type) bool { return src.typeModel(part).writerSinks != nil })
	for i := range found {
		found[i].answers = found[i].answers || answers
	}
	return slices.DeleteFunc(found, func(w wrapped) bool {
		return !w.answers && slices.ContainsFunc(append(parts, t), func(part types.Type) bool { return w.from.Except.Match(typeNames(part)...) })
	})
}

// wrappable returns the source that a value of some type is even within another, or nil.
func (src *seeder) wrappable(t types.Type) *model.Source {
	for _, from := range src.models.Sources {
		if from.Wrapped && from.Entry && from.Type.Match(src.typeModel(t).names...) {
			return from
		}
	}
	return nil
}

// methodsOf leaves out those that a struct has from its fields.
func methodsOf(t types.Type) []*types.Func {
	if abstract, ok := t.Underlying().(*types.Interface); ok {
		return slices.Collect(abstract.Methods())
	}
	if named, ok := withoutPointer(t).(*types.Named); ok && structOf(t) != nil {
		return slices.Collect(named.Origin().Methods())
	}
	return nil
}

// gotten returns the type that a method without parameters returns, if that is one pointer or interface.
func gotten(fn *types.Func) types.Type {
	if sig := fn.Signature(); sig.Recv() != nil && sig.Params().Len() == 0 && sig.Results().Len() == 1 {
		switch t := sig.Results().At(0).Type(); t.Underlying().(type) {
		case *types.Pointer, *types.Interface:
			return t
		}
	}
	return nil
}

// unwrap lets a call of a getter return the source that its receiver came with.
func (src *seeder) unwrap(s *label.Site) {
	if result := gotten(s.Callee()); result != nil && src.wrappable(result) != nil {
		if owner, exists := s.Receiver(); exists && src.Carries(owner.Declared()) && s.Instr().Arg(0).Kind().IsNilable() {
			s.Result(0).Add(owner.Hidden(s.Callee().Name()))
		}
	}
}
