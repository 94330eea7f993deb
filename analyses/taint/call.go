package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// The places in which a library's object keeps things.
const (
	written  = "written"  // the text of a buffer
	entries  = "entries"  // the values of a context or a map
	progress = "progress" // the headers of a response, and where its page has got to
	pattern  = "pattern"  // of a regular expression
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
				v, exists = partOf(v, place.Fields[i])
			}
			if exists {
				all = append(all, v)
			}
		}
	}
	return all
}

// partOf returns a field, or the keys of a map.
func partOf(v label.Value, name string) (label.Value, bool) {
	if isKeys(v.Type(), name) {
		return v.Keys(), true
	}
	return v.Field(name)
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
	if s.Calls("net/http.ServeFile") { // it refuses a request whose path has ".."
		s.Given(part(part(c.args[1], "URL"), "Path"), label.Rule{Name: matched, Bits: 1}, func() { c.reachSinks("in " + s.Name()) })
	} else {
		c.reachSinks("in " + s.Name())
	}
	c.validate()
	c.protect()
	switch {
	case c.edit != "":
		c.describeEdit()
	case c.described != nil:
		c.described(c)
	case c.test != "" && c.flows == nil:
	case c.flows != nil || c.puts != nil || c.gets != nil:
		for _, found := range c.flows {
			c.alias(found.model)
			c.propagate(found)
		}
		c.store()
	case c.compiles():
	case c.sinks != nil && c.protects == nil: // what a sink returns is not the data, but its error may quote that
		for _, result := range s.Results() {
			if ir.IsError(result.Type()) {
				result.Fill(c.quote(c.sinkData(c.sinks[0].model)))
			}
		}
	default:
		c.guess()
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

func (c *call) through(clears, restores model.Kinds, data label.Data) label.Data {
	if data == (label.Data{}) {
		return data
	}
	return c.site.Apply(passing(clears, restores), "passes through "+c.site.Name(), data)
}

// cleared applies what the user's sanitisers say of a function that is described in Go.
func (c *call) cleared(data label.Data) label.Data {
	if c.clears == 0 {
		return data
	}
	return c.site.Apply(passing(c.clears, 0), "", data)
}

func (c *call) reachSinks(where string) {
	for _, found := range c.sinks {
		if c.locatesCreation(found.model) {
			continue
		}
		if data := c.sinkData(found.model); data != (label.Data{}) {
			c.reach(c.site, sink, found, where, slices.Concat([]label.Data{data}, c.steering(found.model.If), c.steering(found.model.Unless))...)
		}
	}
}

func (c *call) sinkData(m *model.Sink) label.Data {
	var data []label.Data
	values := c.values(m.Args...)
	if len(m.Args) == 1 && slices.ContainsFunc(c.roots(m.Args[0]), func(v label.Value) bool { return c.typeModel(v.Type()).keySinks != nil }) && m.Args[0].Fields != nil {
		return label.Data{} // its keys were reported where they were put in
	}
	if c.spread && m.Function[0].Origin.Builtin && m.Type != nil && c.sig.Params().Len() == 1 && m.Args[0].Index == 0 {
		return label.Data{} // the query is in one list with its parameters
	}
	if m.Context == "argument" {
		values = possibleOptions(values)
	}
	for _, v := range values {
		switch list, isList := v.Type().Underlying().(*types.Slice); {
		case m.Type == nil, m.Type.Match(typeNames(v.Type())...):
			data = append(data, c.unconverted(v).Contents())
		case types.IsInterface(v.Type()): // it has a fact of its own only if it holds text
			data = append(data, v.Fact())
		case isList && types.IsInterface(list.Elem()):
			data = append(data, v.Elem().Fact())
		}
	}
	return c.site.Join(data...)
}
