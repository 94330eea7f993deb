package taint

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// library finds the models of functions, fields and types, once for each.
type library struct {
	domain
	callees text.Memo[*types.Func, *callee]
	fields  text.Memo[*types.Var, *field]
	types   text.Memo[types.Type, *typeModel]
}

// numbered is a model with its index in its section, which is how a rule names it.
type numbered[M any] struct {
	model *M
	index uint64
}

func matching[M any](section []*M, matches func(*M) bool) (found []numbered[M]) {
	for i, m := range section {
		if matches(m) {
			found = append(found, numbered[M]{m, uint64(i)})
		}
	}
	return found
}

// callee is all that the models say of one function.
type callee struct {
	sources    []numbered[model.Source]
	sinks      []numbered[model.Sink]
	protects   []numbered[model.Sanitizer]
	validators []numbered[model.Validator]
	flows      []numbered[model.Propagation]
	puts, gets []numbered[model.Store]
	clears     model.Kinds
	gives      string // an expression that its result matches
	// Unless the user says how data flows through it, one of these may.
	edit, test    string
	like          string // what it does to text, where the user says how data flows
	described     func(*call)
	givesVariable bool           // of a route
	finds         *regexp.Regexp // see [finderOf]
	// replaced is set if the models take the place of the function's body.
	replaced bool
}

var unmodelled = new(callee)

func (lib *library) callee(fn *types.Func) *callee {
	if fn == nil {
		return unmodelled
	}
	return lib.callees.Get(fn, func() *callee {
		c, names, isMethod := new(callee), funcNames(fn), fn.Signature().Recv() != nil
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
		c.sources = matching(lib.models.Sources, func(s *model.Source) bool { return matches(s.Function) })
		c.sinks = matching(lib.models.Sinks, func(s *model.Sink) bool { return matches(s.Function) })
		c.validators = matching(lib.models.Validators, func(v *model.Validator) bool { return matches(v.Function) })
		c.puts = matching(lib.models.Stores, func(s *model.Store) bool { return matches(s.Put) })
		c.gets = matching(lib.models.Stores, func(s *model.Store) bool { return matches(s.Get) })
		c.flows = matching(lib.models.Propagation, func(p *model.Propagation) bool { return !p.Function[0].Origin.Builtin && matches(p.Function) })
		c.finds = finderOf(names[0])
		c.givesVariable = routers.MatchString(names[0])
		if name := textName(fn); text.Tests[name] != nil {
			c.test, c.replaced = name, true
		}
		if name := textName(fn); c.flows != nil && slices.Contains(text.Unary(), name) {
			c.like = name
		}
		if c.flows == nil {
			c.described = described[names[0]]
			if name := textName(fn); text.Functions[name].Edits != nil && fn.Signature().Results().Len() > 0 && !ir.IsError(fn.Signature().Results().At(0).Type()) {
				c.edit = name
			}
			c.replaced = c.replaced || c.edit != "" || c.described != nil
			c.flows = matching(lib.models.Propagation, func(p *model.Propagation) bool { return matches(p.Function) })
		}
		for _, s := range matching(lib.models.Sanitizers, func(s *model.Sanitizer) bool { return matches(s.Function) }) {
			if s.model.Protects != nil {
				c.protects = append(c.protects, s)
			} else {
				c.clears, c.gives = c.clears|s.model.Kinds, cmp.Or(s.model.Text, c.gives)
				if s.model.Text != "" {
					c.clears |= lib.clearedBy(s.model.Function)
				}
			}
		}
		return c
	})
}

// field is all that the models say of one field.
type field struct {
	name, short, full string     // as a message spells it, by itself, and as a model does
	guarantee         label.Rule // what is made sure of in it, if anything
	sources           []numbered[model.Source]
	sinks             []numbered[model.Sink]
	vouchers          []numbered[model.Validator]
	clean             bool
}

func (lib *library) field(owner types.Type, v *types.Var) *field {
	return lib.fields.Get(v, func() *field {
		names := memberNames(owner, v.Name())
		f := &field{
			name: v.Name(), short: v.Name(), full: names[0],
			sources:  matching(lib.models.Sources, func(s *model.Source) bool { return s.Field.Match(names...) }),
			sinks:    matching(lib.models.Sinks, func(s *model.Sink) bool { return s.Field.Match(names...) }),
			vouchers: matching(lib.models.Validators, func(s *model.Validator) bool { return s.Field.Match(names...) }),
			clean:    slices.ContainsFunc(lib.models.Sanitizers, func(s *model.Sanitizer) bool { return s.Field.Match(names...) }),
		}
		if f.guarantee = guaranteeOf(owner, v, f.full); f.clean || f.sources != nil {
			f.guarantee = label.Rule{}
		}
		if _, named := withoutPointer(owner).(*types.Named); named && f.sources != nil || f.sinks != nil {
			f.name = shortType(withoutPointer(owner)) + "." + f.name
		}
		return f
	})
}

var plainField = new(field)

// selected returns the field of an OpField or an OpFieldAddr.
func (lib *library) selected(in ir.Instr) *field {
	if op := in.Op(); op != ir.OpField && op != ir.OpFieldAddr || structOf(in.Arg(0).Type()) == nil {
		return plainField
	}
	return lib.field(in.Arg(0).Type(), structOf(in.Arg(0).Type()).Field(in.Index()))
}

// typeModel is all that the models say of one type, and of pointers to it.
type typeModel struct {
	names        []string
	inert        bool                   // it never holds untrusted data
	writerSinks  []numbered[model.Sink] // that writing to it is
	keySinks     []numbered[model.Sink] // that the keys of a map are
	isPlain      bool                   // it is those only once a page is declared
	isBuffer     bool                   // what is written to it stays there
	holdsPattern bool                   // some method matches or removes by it
	holdsEntries bool                   // some method puts a value in it
}

var plainType = new(typeModel)

func (lib *library) typeModel(t types.Type) *typeModel {
	if t == nil {
		return plainType
	}
	t = withoutPointer(t)
	return lib.types.Get(t, func() *typeModel {
		m := &typeModel{names: typeNames(t)}
		m.inert = slices.ContainsFunc(lib.models.Sanitizers, func(s *model.Sanitizer) bool { return s.Type.Match(m.names...) })
		m.isBuffer = slices.Contains(m.names, "strings.Builder") || slices.Contains(m.names, "bytes.Buffer")
		named, _ := t.(*types.Named)
		m.writerSinks = matching(lib.models.Sinks, func(s *model.Sink) bool {
			return s.PlainWriter.Match(m.names...) || s.WriterWith != nil && (named != nil || structOf(t) != nil || types.IsInterface(t)) &&
				!slices.ContainsFunc(s.WriterWith, func(name string) bool { return !hasMethod(t, name) })
		})
		m.isPlain = slices.ContainsFunc(m.writerSinks, func(s numbered[model.Sink]) bool { return s.model.PlainWriter != nil })
		if named == nil {
			return m
		}
		if isKeys(t, "keys") {
			m.keySinks = matching(lib.models.Sinks, func(s *model.Sink) bool { return s.Field.Match(memberNames(t, "keys")...) })
		}
		for _, method := range declaredMethods(named.Origin()) {
			names := funcNames(method)
			m.holdsEntries = m.holdsEntries || slices.ContainsFunc(lib.models.Stores, func(s *model.Store) bool { return s.Key != nil && s.Put.Match(names...) })
			m.holdsPattern = m.holdsPattern ||
				slices.ContainsFunc(lib.models.Validators, func(v *model.Validator) bool { return isReceiver(v.Regexp) && v.Function.Match(names...) }) ||
				slices.ContainsFunc(lib.models.Propagation, func(p *model.Propagation) bool { return isReceiver(p.Removes) && p.Function.Match(names...) })
		}
		return m
	})
}

func isReceiver(place *model.Place) bool { return place != nil && place.Role == model.OfReceiver }

func hasMethod(t types.Type, name string) bool {
	object, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	_, isMethod := object.(*types.Func)
	return isMethod
}

// Carries holds for text, for its characters, and for whatever may hold some.
func (lib *library) Carries(t types.Type) bool {
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		if lib.numbers {
			break
		}
		if t == types.Type(underlying) {
			return underlying.Info()&types.IsString != 0 || isCharacter(underlying)
		}
		if underlying.Info()&types.IsString == 0 && types.Unalias(t) != types.Type(underlying) {
			return false
		}
	case *types.Slice, *types.Map, *types.Signature:
		if _, named := types.Unalias(t).(*types.Named); !named {
			return true
		}
	}
	return !lib.typeModel(t).inert
}

func isCharacter(t types.Type) bool {
	basic, ok := t.(*types.Basic)
	return ok && (basic.Kind() == types.Byte || basic.Kind() == types.Rune)
}

// Isolates holds for the fields that a model calls clean, and for small numbers.
func (lib *library) Isolates(owner types.Type, v *types.Var) bool {
	return lib.field(owner, v).clean || !lib.numbers && isCharacter(v.Type()) && v.Type().String() != "byte" && v.Type().String() != "rune"
}
