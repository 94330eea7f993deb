package taint

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// The places in which a library's object keeps things.
const (
	written    = "written"    // the text of a buffer
	entries    = "entries"    // the values of a context or a map
	protection = "protection" // the content type of a response
	pattern    = "pattern"    // of a regular expression
)

// call is one whose body is not followed.
type call struct {
	*analysis
	*callee
	site           *label.Site
	sig            *types.Signature
	receiver, args []label.Value
	spread         bool
}

func (a *analysis) newCall(s *label.Site) *call {
	c := &call{analysis: a, callee: a.callee(s.Callee()), site: s, sig: s.Signature()}
	if receiver, exists := s.Receiver(); exists {
		c.receiver = []label.Value{receiver}
	}
	c.args, c.spread = s.Args()
	return c
}

// values returns those at some places.
func (c *call) values(places ...model.Place) (all []label.Value) {
	for _, place := range places {
		for _, v := range c.roots(place) {
			exists := true
			for i := 0; exists && i < len(place.Fields); i++ {
				v, exists = v.Field(place.Fields[i])
			}
			if exists {
				all = append(all, v)
			}
		}
	}
	return all
}

func (c *call) roots(place model.Place) []label.Value {
	list, index := c.args, place.Index
	switch {
	case place.Role == model.OfReceiver:
		return c.receiver
	case place.Role == model.OfResult:
		list = c.site.Results()
	case place.Name != "" || c.spread && index != model.Every:
		index = parameterIndex(c.sig, place)
		if index < 0 {
			return nil
		}
		if c.sig.Variadic() && index == c.sig.Params().Len()-1 {
			return list[index:]
		}
	}
	if index == model.Every {
		return list
	}
	return list[min(index, len(list)):min(index+1, len(list))]
}

// steering returns the facts that some conditions are about.
func (c *call) steering(conditions []model.Match) (data []label.Data) {
	for _, condition := range conditions {
		data = append(data, c.text(&condition.Arg))
	}
	return data
}

// text returns the fact of the text at a place, or of the pattern that it was compiled from.
func (c *call) text(place *model.Place) label.Data {
	var data []label.Data
	for i := 0; place != nil && i < len(c.values(*place)); i++ {
		v := c.values(*place)[i]
		if c.typeModel(v.Type()).holdsPattern {
			v = v.Hidden(pattern)
		}
		data = append(data, v.Fact())
	}
	return c.site.Join(data...).Steering()
}

func (c *call) describe() {
	s := c.site
	if c.sig == nil {
		return
	}
	if c.isGetter() {
		s.Getter()
	}
	c.seedOutputs()
	c.reachSinks("in " + s.Name())
	c.validate()
	for _, found := range c.protects {
		for _, writer := range c.values(*found.model.Protects) {
			state := writer.Hidden(protection)
			state.Put(s.Apply(label.Rule{Name: protect, Bits: found.index}, "", append([]label.Data{state.Fact()}, c.steering(found.model.If)...)...))
		}
	}
	switch {
	case c.flows != nil || c.puts != nil || c.gets != nil:
		for _, found := range c.flows {
			c.alias(found.model)
			c.propagate(found)
		}
		c.store()
	case c.compiles():
	case c.sinks != nil && c.protects == nil: // what a sink returns is not the data, but its error may quote that
		for _, result := range s.Results() {
			if isError(result.Type()) {
				result.Fill(c.through(0, 0, c.sinkData(c.sinks[0].model)))
			}
		}
	default:
		if name := s.Name(); strings.HasPrefix(name, "(reflect.Value).Call") || strings.HasPrefix(name, "(reflect.Value).Set") {
			s.Sink(label.Rule{Name: gap, Text: "untrusted data goes to " + name + ", which is not followed"}, "", s.Contents(c.args...))
		}
		s.Guess(passing(c.clears, 0), passing(0, 0)) // an error may repeat what a sanitiser was given
	}
}

// isGetter holds for a method that gives a string for a name, or a map for nothing.
func (c *call) isGetter() bool {
	if c.sig.Recv() == nil || c.sig.Results().Len() != 1 {
		return false
	}
	_, givesMap := c.sig.Results().At(0).Type().Underlying().(*types.Map)
	return len(c.args) == 0 && givesMap || len(c.args) == 1 && isString(c.args[0].Type()) && isString(c.sig.Results().At(0).Type())
}

func isString(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

// compiles describes a function that makes a regular expression or a replacer, if it is one.
func (c *call) compiles() bool {
	if c.sig.Recv() != nil || c.sig.Params().Len() != 1 || c.sig.Results().Len() == 0 || !c.typeModel(c.sig.Results().At(0).Type()).holdsPattern {
		return false
	}
	s, result := c.site, c.site.Result(0)
	result.Reset()
	if c.sig.Variadic() {
		result.Hidden(pattern).Put(s.Apply(label.Rule{Name: literal, Text: replacedBy(c.args)}, ""))
	} else {
		result.Hidden(pattern).Put(c.args[0].Fact())
	}
	for _, to := range s.Results() {
		if data := c.through(0, 0, s.Contents(c.args...)); isError(to.Type()) {
			to.Fill(data)
		} else if c.Carries(to.Type()) {
			to.Absorb(data)
		}
	}
	return true
}

func (c *call) through(clears, restores model.Kinds, data label.Data) label.Data {
	if data == (label.Data{}) {
		return data
	}
	return c.site.Apply(passing(clears, restores), "passes through "+c.site.Name(), data)
}

func (c *call) reachSinks(where string) {
	for _, found := range c.sinks {
		if data := c.sinkData(found.model); data != (label.Data{}) {
			c.reach(c.site, sink, found, where, slices.Concat([]label.Data{data}, c.steering(found.model.If), c.steering(found.model.Unless))...)
		}
	}
}

func (c *call) sinkData(m *model.Sink) label.Data {
	var data []label.Data
	for _, v := range c.values(m.Args...) {
		switch list, isList := v.Type().Underlying().(*types.Slice); {
		case m.Type == nil, m.Type.Match(typeNames(v.Type())...):
			data = append(data, v.Contents())
		case types.IsInterface(v.Type()): // it has a fact of its own only if it holds text
			data = append(data, v.Fact())
		case isList && types.IsInterface(list.Elem()):
			data = append(data, v.Elem().Fact())
		}
	}
	return c.site.Join(data...)
}

func (c *call) validate() {
	for _, found := range c.validators {
		v, results := found.model, c.site.Results()
		if v.Returns == model.Never {
			c.site.Halt()
			continue
		}
		for _, arg := range c.values(v.Arg) {
			switch {
			case len(results) == 0 || v.After != nil && !comesFrom(arg, v.After):
			case v.Returns == model.Valid:
				c.vouch(results[0], arg, v.Kinds)
			default:
				outcome, among := label.True, label.Data{}
				if v.Returns == model.False || v.Returns == model.Nil {
					outcome = label.False
				}
				if v.Among != nil {
					among = c.site.Contents(c.values(*v.Among)...)
				}
				steering := append([]label.Data{among, c.text(v.Regexp), c.text(v.Prefix)}, c.steering(v.If)...)
				results[len(results)-1].Proves(outcome, arg, label.Rule{Name: validate, Bits: found.index}, steering...)
			}
		}
	}
}

// vouch lets a check on a result cover an argument. Of a struct, the fields that vouch for it stand for it.
func (c *call) vouch(result, arg label.Value, kinds model.Kinds) {
	for _, witness := range c.representatives(result) {
		for _, subject := range c.representatives(arg) {
			witness.Vouches(subject, label.Rule{Name: vouch, Bits: uint64(kinds)})
		}
	}
}

func (c *call) representatives(v label.Value) (fields []label.Value) {
	s := structOf(v.Type())
	if s == nil {
		return []label.Value{v}
	}
	for f := range s.Fields() {
		if c.field(v.Type(), f).vouchers != nil {
			if part, exists := v.Field(f.Name()); exists {
				fields = append(fields, part)
			}
		}
	}
	return fields
}

func comesFrom(v label.Value, funcs model.Patterns) bool {
	in := v.Origin()
	if in.Func() != nil && in.Op() == ir.OpExtract {
		in = in.Arg(0)
	}
	return in.Func() != nil && in.Op() == ir.OpCall && funcs.Match(funcNames(in.Object().(*types.Func))...)
}
