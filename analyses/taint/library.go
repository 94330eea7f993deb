package taint

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// library finds the models of functions, fields and types. It serves one goroutine.
type library struct {
	Options
	models  *model.Set
	callees map[*types.Func]*callee
	fields  map[*types.Var]*field
	inert   map[types.Type]bool
	names   map[types.Type][]string
}

func newLibrary(opts Options) *library {
	return &library{opts, opts.Models.Set(), map[*types.Func]*callee{}, map[*types.Var]*field{}, map[types.Type]bool{}, map[types.Type][]string{}}
}

// callee is all that the models say of one function.
type callee struct {
	name       string // for messages
	sources    []*model.Source
	sinks      []*model.Sink
	clears     model.Kinds
	protects   []*model.Sanitizer
	validators []*model.Validator
	flows      []*model.Propagation
	puts, gets []*model.Store
	summary    *Summary
	// replaced is set if the models take the place of the function's body.
	replaced bool
}

func (c *callee) hasFlows() bool { return len(c.flows)+len(c.puts)+len(c.gets) > 0 }

func (l *library) callee(fn *types.Func) *callee {
	c := l.callees[fn]
	if c != nil {
		return c
	}
	c = &callee{name: shortName(fn)}
	l.callees[fn] = c
	names, isMethod := funcNames(fn), fn.Signature().Recv() != nil
	matches := func(patterns model.Patterns) (found bool) {
		for _, p := range patterns {
			// A built-in "*.Write" is a convention among methods, which a body overrules.
			convention := p.Origin.Builtin && strings.HasPrefix(p.Text, "*")
			if (isMethod || !convention) && slices.ContainsFunc(names, p.Match) {
				found, c.replaced = true, c.replaced || !convention
			}
		}
		return found
	}
	c.sources = filter(l.models.Sources, func(s *model.Source) bool { return matches(s.Function) })
	c.sinks = filter(l.models.Sinks, func(s *model.Sink) bool { return matches(s.Function) })
	c.validators = filter(l.models.Validators, func(v *model.Validator) bool { return matches(v.Function) })
	c.puts = filter(l.models.Stores, func(s *model.Store) bool { return matches(s.Put) })
	c.gets = filter(l.models.Stores, func(s *model.Store) bool { return matches(s.Get) })
	c.flows = filter(l.models.Propagation, func(p *model.Propagation) bool { return matches(p.Function) })
	if own := filter(c.flows, func(p *model.Propagation) bool { return !p.Function[0].Origin.Builtin }); own != nil {
		c.flows = own
	}
	for _, s := range l.models.Sanitizers {
		switch {
		case !matches(s.Function):
		case s.Protects != nil:
			c.protects = append(c.protects, s)
		default:
			c.clears |= s.Kinds
		}
	}
	if l.Imported != nil && !c.replaced {
		c.summary = l.Imported(fn)
	}
	return c
}

func filter[E model.Source | model.Sink | model.Validator | model.Store | model.Propagation](all []*E, keep func(*E) bool) (kept []*E) {
	for _, e := range all {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// field is all that the models say of one field.
type field struct {
	name    string
	sources []*model.Source
	sinks   []*model.Sink
	clean   bool
	decides model.Kinds // its struct is harmless in these ways if it is
}

func (l *library) field(owner types.Type, index int) *field {
	v := structOf(owner).Field(index)
	f := l.fields[v]
	if f != nil {
		return f
	}
	names := memberNames(owner, v.Name())
	f = &field{
		name:    v.Name(),
		sources: filter(l.models.Sources, func(s *model.Source) bool { return s.Field.Match(names...) }),
		sinks:   filter(l.models.Sinks, func(s *model.Sink) bool { return s.Field.Match(names...) }),
		clean:   slices.ContainsFunc(l.models.Sanitizers, func(s *model.Sanitizer) bool { return s.Field.Match(names...) }),
	}
	if _, named := withoutPointer(owner).(*types.Named); named {
		f.name = shortType(withoutPointer(owner)) + "." + f.name
	}
	for _, validator := range l.models.Validators {
		if validator.Field.Match(names...) {
			f.decides |= validator.Kinds
		}
	}
	l.fields[v] = f
	return f
}

// selected returns the field of an OpField or an OpFieldAddr, and otherwise nil.
func (l *library) selected(in ir.Instr) *field {
	if op := in.Op(); op != ir.OpField && op != ir.OpFieldAddr || structOf(in.Arg(0).Type()) == nil {
		return nil
	}
	return l.field(in.Arg(0).Type(), in.Index())
}

func (l *library) namesOf(t types.Type) []string {
	t = withoutPointer(t)
	names, known := l.names[t]
	if !known {
		names = typeNames(t)
		l.names[t] = names
	}
	return names
}

// isInert reports whether values of a type never hold untrusted data.
func (l *library) isInert(t types.Type) bool {
	inert, known := l.inert[t]
	if !known {
		names := l.namesOf(t)
		inert = slices.ContainsFunc(l.models.Sanitizers, func(s *model.Sanitizer) bool { return s.Type.Match(names...) })
		l.inert[t] = inert
	}
	return inert
}

// parameter returns the variable that an OpParam declares, and whether that is a receiver.
func parameter(in ir.Instr) (v *types.Var, isReceiver bool) {
	sig, index := in.Func().Sig, in.Index()
	if sig.Recv() == nil {
		return sig.Params().At(index), false
	}
	if index == 0 {
		return sig.Recv(), true
	}
	return sig.Params().At(index - 1), false
}

// parameterSources returns the sources that an OpParam is.
func (l *library) parameterSources(in ir.Instr) []*model.Source {
	fn := in.Func()
	v, isReceiver := parameter(in)
	if isReceiver || fn.Role == ir.RangeBody {
		return nil
	}
	declared := fn // a literal counts as the function that it stands in
	for declared.Object == nil && declared.Parent != nil {
		declared = declared.Parent
	}
	names := l.namesOf(v.Type())
	return filter(l.models.Sources, func(s *model.Source) bool {
		switch {
		case s.Parameter == nil && s.Type == nil:
		case s.Type != nil && !s.Type.Match(names...):
		case s.Type != nil && s.Entry && declares(fn.Pkg.Types, v.Type()):
		case s.Parameter != nil && !s.Parameter.Match(v.Name()):
		case s.In != nil && (declared.Object == nil || !s.In.Match(funcNames(declared.Object)...)):
		case s.Overrides != nil && !l.overrides(fn, s.Overrides):
		case mentions(fn.Sig, s.Except), l.isInert(v.Type()):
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

// overrides reports whether fn takes the place of a method of an embedded type with one of the names.
func (l *library) overrides(fn *ir.Func, names model.Patterns) bool {
	if fn.Sig.Recv() == nil || structOf(fn.Sig.Recv().Type()) == nil {
		return false
	}
	for f := range structOf(fn.Sig.Recv().Type()).Fields() {
		if f.Embedded() && names.Match(l.namesOf(f.Type())...) && slices.Contains(methodNames(f.Type()), fn.Object.Name()) {
			return true
		}
	}
	return false
}

func mentions(sig *types.Signature, names model.Patterns) bool {
	for _, list := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range list.Variables() {
			if names != nil && names.Match(typeNames(v.Type())...) {
				return true
			}
		}
	}
	return false
}
