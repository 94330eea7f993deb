package taint

import (
	"go/types"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// This file says where untrusted data enters.

const archiveData = "data from an archive" // the label of those sources

// seeder labels the sources.
type seeder struct {
	library
	seeded   atomic.Bool // some target has one
	services text.Memo[service, []*types.Interface]
	wrappers text.Memo[wrapper, []wrapped]
}

// distrusting returns the models without the sources of the inputs that are trusted.
func distrusting(models *model.Set, inputs model.Inputs) *model.Set {
	inputs |= models.Choice.Inputs
	chosen := *models
	chosen.Sources = slices.DeleteFunc(slices.Clone(models.Sources), func(s *model.Source) bool { return s.With != 0 && s.With&inputs == 0 })

	// A type that such a source names, as that of files does os.File, now holds untrusted data.
	isSource := func(p *model.Pattern) bool {
		return slices.ContainsFunc(chosen.Sources, func(s *model.Source) bool { return s.With != 0 && s.Type.Match(p.Text) })
	}
	chosen.Sanitizers = nil
	for _, s := range models.Sanitizers {
		rest := *s
		rest.Type = slices.DeleteFunc(slices.Clone(s.Type), isSource)
		chosen.Sanitizers = append(chosen.Sanitizers, &rest)
	}
	return &chosen
}

func (src *seeder) seed(s *label.Site, from *model.Source, how string) label.Data {
	if s.Instr().Func().Pkg.Source.Target {
		src.seeded.Store(true)
	}
	return s.Apply(label.Rule{Name: source, Bits: uint64(from.Kinds), Text: from.Label}, from.Label+how)
}

// Enter seeds a parameter that unseen code passes.
func (src *seeder) Enter(s *label.Site) {
	isSource, param := src.seedParameter(s, true), s.Result(0)
	if !isSource {
		src.seedWrapped(s)
	}
	if !isSource && !src.typeModel(param.Type()).holdsEntries || !s.Instr().Kind().IsNilable() {
		return
	}
	// What other handlers have put in a request's context may be in this one's.
	param.Hidden(entries).Add(s.Shared(entries))
	if !isSource {
		s.After(func() { s.Shared(entries).Add(param.Hidden(entries)) })
	}
}

func (src *seeder) seedParameter(s *label.Site, atEntry bool) (isSource bool) {
	var kinds model.Kinds
	for _, found := range src.parameterSources(s.Instr(), atEntry) {
		from := found.model
		// The generated code of a service calls its methods, but with what unseen code has decoded.
		if atEntry && (from.Service != nil || from.Exported && isNameable(s.Instr().Func().Object)) {
			s.Public()
		}
		if from.Kinds&^kinds != 0 {
			s.Result(0).Fill(src.seed(s, from, " enters as "+parameterName(s.Instr())))
		}
		kinds |= from.Kinds
	}
	return kinds != 0
}

func parameterName(param ir.Instr) string {
	if name := param.VarName(); name != "" && name != "_" {
		return "the parameter " + name
	}
	return "a parameter"
}

// readVariable seeds a load from a variable of a package.
func (src *seeder) readVariable(s *label.Site) {
	address := s.Instr().Arg(0)
	for address.Op() == ir.OpFieldAddr || address.Op() == ir.OpIndexAddr {
		address = address.Arg(0)
	}
	if address.Op() != ir.OpGlobal {
		return
	}
	v := address.Object()
	for _, from := range src.models.Sources {
		if from.Variable != nil && from.Variable.Match(qualified(v.Pkg(), v.Name())...) {
			s.Result(0).Fill(src.seed(s, from, " is read from "+v.Pkg().Name()+"."+v.Name()))
		}
	}
}

// seedOutputs seeds what a call returns or fills in.
func (c *call) seedOutputs() {
	for _, found := range c.sources {
		from := found.model
		if from.Label == archiveData && !c.site.Instr().Func().Pkg.Source.Target { // as for assets, or a document's format
			continue
		}
		data := c.seed(c.site, from, " comes from "+c.site.Name())
		for _, to := range c.values(from.To...) {
			if from.Tagged == nil || from.Tag != "" || !isStruct(to) {
				c.output(to, data, from.Tag)
			}
			if from.Tagged != nil && isStruct(to) {
				fillTagged(to, data, from.Tagged)
			}
		}
	}
}

func isStruct(v label.Value) bool { return structOf(v.Type()) != nil }

// fillTagged fills the fields that have a name under one of some keys, as a binder
// does that leaves all others alone. Such a binder looks into the structs that v holds.
func fillTagged(v label.Value, data label.Data, keys []string) {
	s := structOf(v.Type())
	for i := range s.NumFields() {
		f, tag := s.Field(i), reflect.StructTag(s.Tag(i))
		part, exists := v.Field(f.Name())
		_, isNested := f.Type().Underlying().(*types.Struct)
		switch {
		case !exists || !f.Exported() && !f.Embedded():
		case slices.ContainsFunc(keys, func(key string) bool { return tag.Get(key) != "" && tag.Get(key) != "-" }):
			part.Fill(data)
		case isNested && !v.IsResult():
			fillTagged(part, data, keys)
		}
	}
}
