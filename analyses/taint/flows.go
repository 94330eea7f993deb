package taint

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// This file says how data moves through a call with a model.

// alias describes which objects the result is, or is a copy of.
func (c *call) alias(flow *model.Propagation) {
	for _, v := range c.values(given(flow.Resets)...) {
		v.Reset()
	}
	if c.sig.Results().Len() == 0 {
		return
	}
	result := c.site.Result(0)
	// A result that is an object of its own has only the entries of what it wraps.
	isNew := flow.Copies != nil || slices.ContainsFunc(c.puts, func(put numbered[model.Store]) bool { return put.model.In.Role == model.OfResult })
	if isNew {
		result.Reset()
	}
	for _, original := range c.values(given(flow.Copies)...) {
		result.Elem().Set(original.Elem())
	}
	for _, inner := range c.values(flow.Wraps...) {
		switch _, isList := inner.Type().Underlying().(*types.Slice); {
		case isNew:
			result.Hidden(entries).Set(inner.Hidden(entries))
		case inner.IsResult():
			for _, other := range c.site.Results()[1:] {
				other.Add(inner)
			}
		case isList:
			result.Add(inner.Elem())
		default:
			result.Add(inner)
		}
	}
}

func (c *call) propagate(found numbered[model.Propagation]) {
	s, flow := c.site, found.model
	if flow.Selects {
		for _, to := range c.values(flow.To...) {
			if !to.IsResult() {
				to = to.Elem()
			}
			for _, from := range c.values(flow.From...) {
				to.Add(from)
			}
		}
		return
	}
	data := c.read(flow)
	if data == (label.Data{}) {
		return
	}
	if flow.Removes != nil {
		data = s.Apply(label.Rule{Name: remove, Bits: found.index}, "", append([]label.Data{data, c.replacement(flow), c.text(flow.Removes)}, c.steering(flow.If)...)...)
	}
	like := cmp.Or(flow.Like, c.like)
	isKnown := flow.Format != nil || flow.Removes != nil || flow.Via != nil || like != ""
	if like != "" && (like != "encoding/xml.EscapeText" || !slices.ContainsFunc(c.args, func(v label.Value) bool { return hasInnerXML(v.Type(), 0) })) {
		data = s.Apply(editing(like, 0, 0), "", data)
	}
	for _, to := range c.values(flow.To...) {
		clears := flow.Clears | c.clears
		switch {
		case to.Type() != nil && ir.IsError(to.Type()) && !isKnown && flow.Clears == 0: // it may repeat what a sanitiser was given
			to.Fill(c.quote(data))
		case (isKnown || c.isWriter(to)) && clears|flow.Restores == 0: // the text stays as it is
			c.output(to, s.Apply(label.Rule{}, "passes through "+s.Name(), data), flow.Tag)
		case !flow.Function[0].Origin.Builtin && !isKnown: // the user says only that data flows
			rule := passing(clears, flow.Restores)
			rule.Name = rearrange
			c.output(to, s.Apply(rule, "passes through "+s.Name(), data), flow.Tag)
		default:
			c.output(to, c.through(clears, flow.Restores, data), flow.Tag)
		}
	}
}

// replacement returns what takes the place of the text that a model removes. Only
// package regexp and a replacer are known to have one.
func (c *call) replacement(flow *model.Propagation) label.Data {
	switch isBuiltin := flow.Function[0].Origin.Builtin; {
	case isBuiltin && len(c.args) == 2:
		return c.unconverted(c.args[1]).Contents()
	case isBuiltin:
		return c.site.Contents(c.receiver...)
	}
	return c.site.Apply(label.Rule{Name: literal}, "")
}

// read returns the data that a model takes.
func (c *call) read(flow *model.Propagation) label.Data {
	var data []label.Data
	for _, from := range c.values(flow.From...) {
		if _, isFunc := from.Type().Underlying().(*types.Signature); isFunc {
			data = append(data, from.Call(label.Data{}))
		} else {
			data = append(data, c.readVia(c.unconverted(from), flow.Via))
		}
	}
	if fixed := c.sig.Params().Len() - 1; flow.Format != nil && c.sig.Variadic() {
		// The variadic arguments are the last that were read, if they all were.
		if layout, first := c.values(*flow.Format), len(data)-len(c.args[fixed:]); len(layout) == 1 && first >= 0 {
			formatted := c.site.Apply(label.Rule{Name: format, Bits: uint64(truth(c.spread))}, "", append([]label.Data{layout[0].Fact()}, data[first:]...)...)
			if first <= 1 {
				return formatted
			}
			return c.site.Join(append(data[:first], formatted)...)
		}
	}
	switch {
	case len(data) <= 1:
		return c.site.Join(data...)
	case !slices.ContainsFunc(data, func(d label.Data) bool { return d != label.Data{} }):
		return label.Data{}
	case flow.Via != nil && flow.Function[0].Origin.Builtin: // package fmt prints them in a row
		return c.site.Apply(label.Rule{Name: concat}, "", data...)
	}
	return c.site.Apply(passing(0, 0), "", data...)
}

// readVia reads a value by the first of some methods that it has.
func (c *call) readVia(v label.Value, methods []string) label.Data {
	switch {
	case len(methods) == 0 || !c.Carries(v.Type()):
		return v.Contents()
	case !types.IsInterface(v.Type()) && !hasMethod(v.Type(), methods[0]):
		return c.readVia(v, methods[1:])
	}
	return v.Invoke(methods[0], nil, func() label.Data { return c.readVia(v, methods[1:]) })
}

// isWriter reports whether data that goes to a value is added to what that has been given before.
func (c *call) isWriter(v label.Value) bool {
	if v.IsResult() || v.Type() == nil {
		return false
	}
	if in := v.Origin(); in.Func() != nil && c.receiver != nil && in == c.receiver[0].Origin() {
		return true
	}
	abstract, _ := v.Declared().Underlying().(*types.Interface)
	return abstract != nil && abstract.NumMethods() > 0
}

func (c *call) output(to label.Value, data label.Data, tag string) {
	pointer, isPointer := to.Type().Underlying().(*types.Pointer)
	switch _, isFunc := to.Type().Underlying().(*types.Signature); {
	case c.isWriter(to):
		c.pour(to, data)
	case isFunc && !to.IsResult():
		to.Call(data)
	case isPointer && !c.numbers && isCharacter(pointer.Elem()): // a number is scanned
	default:
		to.Decode(data, tag)
	}
}

// store describes a call that gets a value from a container, or puts one in.
func (c *call) store() {
	entry := func(m *model.Store, container label.Value) label.Value {
		if keys := c.values(given(m.Key)...); len(keys) == 1 {
			return container.Entry(keys[0])
		}
		return container.Entry(label.Value{})
	}
	for _, get := range c.gets {
		for _, container := range c.values(get.model.In) {
			for _, to := range c.values(*get.model.Value) {
				if found := entry(get.model, container.Hidden(entries)); to.IsResult() {
					to.Add(found)
				} else {
					to.Call(found.Contents())
				}
			}
		}
	}
	for _, put := range c.puts {
		for _, container := range c.values(put.model.In) {
			for _, v := range c.values(*put.model.Value) {
				if !container.IsResult() {
					entry(put.model, container.Hidden(entries)).Add(v)
					continue
				}
				entry(put.model, container.Hidden(entries)).Set(v)
				entry(put.model, c.site.Shared(entries)).Add(v)
			}
		}
	}
}
