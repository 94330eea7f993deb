package model

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file is the format: the keys of each entry, and which go together.

func (s *Set) read(origin Origin, data []byte) error {
	r := &reader{set: s, origin: origin}
	if root := r.parse(data); root != nil {
		r.file(root)
	}
	return errors.Join(r.errs...)
}

func (r *reader) file(root *yaml.Node) {
	version := lookup(root, "version")
	if version != nil && version.Value != strconv.Itoa(Version) {
		r.fail(version, "version %q is not supported: this sparseflow reads version %d", version.Value, Version)
		return
	}
	if kinds := lookup(root, "kinds"); kinds != nil { // first, for the entries above it
		each(r.newKind)(kinds)
	}
	done := func(*yaml.Node) {}
	if r.mapping(root, keys{
		"version": done, "kinds": done,
		"rules": r.ruleNames(&r.set.Choice.Rules), "skip": r.ruleNames(&r.set.Choice.Skip), "exclude": each(r.scalar(r.exclusion)),
		"sources": each(r.source), "sinks": each(r.sink), "sanitizers": each(r.sanitizer),
		"validators": each(r.validator), "propagation": each(r.propagation), "stores": each(r.store),
		"functions": each(r.function), "resources": each(r.resource),
	}) && version == nil {
		r.fail(root, `the file needs the line "version: %d"`, Version)
	}
}

// entry reads a mapping that must fit one of the forms. A form is the keys that
// it needs, and after "|" those that it may have; its first key identifies it.
func (r *reader) entry(n *yaml.Node, known keys, forms ...string) bool {
	if !r.mapping(n, known) {
		return false
	}
	var heads []string
	for _, form := range forms {
		needed, _, _ := strings.Cut(form, "|")
		head := strings.Fields(form)[0]
		if heads = append(heads, head); lookup(n, head) == nil {
			continue
		}
		for key := range strings.FieldsSeq(needed) {
			if value := lookup(n, key); value == nil || value.Kind == yaml.SequenceNode && len(value.Content) == 0 {
				r.fail(n, "this entry needs a value for %q", key)
				return false
			}
		}
		for pair := range slices.Chunk(n.Content, 2) {
			if !slices.Contains(strings.Fields(form), pair[0].Value) {
				r.fail(pair[0], "%q does not go with %q", pair[0].Value, head)
				return false
			}
		}
		return true
	}
	r.fail(n, "this entry needs one of the keys %s", strings.Join(heads, ", "))
	return false
}

var kindName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

func (r *reader) newKind(n *yaml.Node) {
	const improperInputValidation = 20
	k := Kind{Severity: High, CWE: improperInputValidation}
	ok := r.entry(n, keys{
		"name": r.text(&k.Name), "sink": r.text(&k.Sink), "characters": r.text(&k.Characters),
		"host-only": r.flag(&k.HostOnly), "numbers": r.flag(&k.Numbers), "severity": r.level(&k.Severity), "cwe": r.positive(&k.CWE),
	}, "name | sink characters host-only numbers severity cwe")
	switch {
	case !ok:
	case !kindName.MatchString(k.Name):
		r.fail(n, "bad kind %q: use lower-case letters, digits and hyphens", k.Name)
	case slices.ContainsFunc(r.set.Kinds, func(other Kind) bool { return other.Name == k.Name }):
		r.fail(n, "the kind %q exists already", k.Name)
	case len(r.set.Kinds) == MaxKinds:
		r.fail(n, "there can be at most %d kinds", MaxKinds)
	default:
		if k.Sink == "" {
			k.Sink = "a sink of kind " + k.Name
		}
		r.set.Kinds = append(r.set.Kinds, k)
	}
}

func (r *reader) sink(n *yaml.Node) {
	s := new(Sink)
	r.entry(n, keys{
		"kind": r.kind(func(i int) { s.Kind = i }), "context": r.text(&s.Context),
		"function": r.patterns(&s.Function), "args": r.places(&s.Args), "type": r.patterns(&s.Type),
		"if": r.conditions(&s.If), "unless": r.conditions(&s.Unless),
		"field": r.patterns(&s.Field), "conversion": r.patterns(&s.Conversion), "writer-with": r.texts(&s.WriterWith),
		"part": r.text(&s.Part), "within": r.patterns(&s.Within), "plain-writer": r.patterns(&s.PlainWriter),
	}, "function kind | args type if unless context", "field kind | part within context", "conversion kind | context", "writer-with kind", "plain-writer kind")
	if s.Args == nil {
		s.Args = []Place{{Index: Every}}
	}
	r.inputs(n, "args", s.Args...)
	r.set.Sinks = append(r.set.Sinks, s)
}

func (r *reader) inputs(n *yaml.Node, key string, places ...Place) {
	if slices.ContainsFunc(places, func(p Place) bool { return p.Role == OfResult }) {
		r.fail(lookup(n, key), "%q takes the receiver or arguments, not a result", key)
	}
}

func (r *reader) sanitizer(n *yaml.Node) {
	s := &Sanitizer{Kinds: AllKinds}
	r.entry(n, keys{
		"kinds": r.kinds(&s.Kinds), "function": r.patterns(&s.Function), "protects": r.place(&s.Protects), "if": r.conditions(&s.If),
		"unless": r.conditions(&s.Unless), "text": r.expression(&s.Text), "field": r.patterns(&s.Field), "type": r.patterns(&s.Type),
	}, "protects function | if unless kinds", "text function", "function | kinds", "field", "type")
	if s.Text != "" {
		s.Kinds = 0
	}
	r.set.Sanitizers = append(r.set.Sanitizers, s)
}

func (r *reader) validator(n *yaml.Node) {
	v, arg := &Validator{Kinds: AllKinds}, new(Place)
	r.entry(n, keys{
		"function": r.patterns(&v.Function), "field": r.patterns(&v.Field), "arg": r.place(&arg), "kinds": r.kinds(&v.Kinds), "if": r.conditions(&v.If),
		"returns": r.choice("outcome", []string{"true", "false", "nil", "index", "valid", "never"}, func(i int) { v.Returns = Outcome(i) }),
		"among":   r.place(&v.Among), "regexp": r.place(&v.Regexp), "prefix": r.place(&v.Prefix), "after": r.patterns(&v.After),
		"text": r.expression(&v.Text),
	}, "text function returns | arg if", "function returns | arg kinds if among regexp prefix after", "field | kinds")
	v.Arg = *arg
	r.inputs(n, "arg", v.Arg)
	r.set.Validators = append(r.set.Validators, v)
}

func (r *reader) propagation(n *yaml.Node) {
	p := new(Propagation)
	r.entry(n, keys{
		"function": r.patterns(&p.Function), "from": r.places(&p.From), "to": r.places(&p.To),
		"clears": r.kinds(&p.Clears), "restores": r.kinds(&p.Restores), "format": r.place(&p.Format), "tag": r.text(&p.Tag),
		"via": r.texts(&p.Via), "wraps": r.places(&p.Wraps), "copies": r.place(&p.Copies), "resets": r.place(&p.Resets),
		"selects": r.flag(&p.Selects), "removes": r.place(&p.Removes), "if": r.conditions(&p.If), "like": r.text(&p.Like),
	}, "removes from to function | if", "from to function | clears restores format tag via like selects wraps copies resets", "to from function", "function | wraps copies resets")
	r.inputs(n, "from", p.From...)
	r.set.Propagation = append(r.set.Propagation, p)
}

func (r *reader) store(n *yaml.Node) {
	s, in := new(Store), &Place{Role: OfReceiver}
	r.entry(n, keys{
		"put": r.patterns(&s.Put), "get": r.patterns(&s.Get), "in": r.place(&in), "key": r.place(&s.Key), "value": r.place(&s.Value),
	}, "put value | in key", "get | in key value")
	if s.In = *in; s.Value == nil {
		s.Value = &Place{Role: OfResult}
	}
	r.set.Stores = append(r.set.Stores, s)
}
