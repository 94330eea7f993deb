package model

import (
	"go/types"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Resource is something that must be released once it has been acquired.
// Entries with one name add up.
type Resource struct {
	Name    string // such as "file"
	Acquire Patterns
	In      []Place // the results that hold it
	// Type is that of such a result. An unseen function that returns just one and
	// an error acquires it, unless it is among Except.
	Type, Except Patterns

	Release Patterns // each releases its receiver or any of its arguments
	Drain   Patterns // each releases its receiver if it returns false
	Called  bool     // it is a function, and calling it releases it
}

func (r *reader) resource(n *yaml.Node) {
	res := new(Resource)
	ok := r.entry(n, keys{
		"name": r.text(&res.Name), "acquire": r.patterns(&res.Acquire), "in": r.places(&res.In),
		"type": r.patterns(&res.Type), "except": r.patterns(&res.Except),
		"release": r.patterns(&res.Release), "drain": r.patterns(&res.Drain), "called": r.flag(&res.Called),
	}, "name | acquire in type except release drain called")
	if res.In == nil {
		res.In = []Place{{Role: OfResult}}
	}
	switch {
	case !ok:
	case res.Name == "":
		r.fail(n, "a resource needs a name")
	case slices.ContainsFunc(res.In, func(p Place) bool { return p.Role != OfResult || p.Index == Every }):
		r.fail(lookup(n, "in"), `"in" takes a result, such as result, result1 or result.Body`)
	case res.Acquire == nil && res.Type == nil && res.Release == nil && res.Drain == nil:
		r.fail(n, "this entry needs one of the keys acquire, type, release, drain")
	}
	r.set.Resources = append(r.set.Resources, res)
}

// MatchFunc reports whether the patterns name a function or a method, which may
// be that of an interface.
func (ps Patterns) MatchFunc(fn *types.Func) bool {
	if len(ps) == 0 || fn.Pkg() == nil {
		return false
	}
	name := concreteName(fn)
	if name == "" {
		name = goSpelling.ReplaceAllString(fn.FullName(), "$1.")
	}
	return ps.Match(name, inMain(fn.Pkg(), name))
}

// MatchType reports whether the patterns name a type, or the one that it points to.
func (ps Patterns) MatchType(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || len(ps) == 0 || named.Obj().Pkg() == nil {
		return false
	}
	name := named.Obj().Pkg().Path() + "." + named.Obj().Name()
	return ps.Match(name, inMain(named.Obj().Pkg(), name))
}

// MatchMethod reports whether the patterns name a method so called, of any type.
func (ps Patterns) MatchMethod(method string) bool {
	return slices.ContainsFunc(ps, func(p *Pattern) bool {
		return slices.ContainsFunc(p.globs, func(parts []string) bool {
			whole := strings.Join(parts, "*")
			return matchGlob(strings.Split(whole[strings.LastIndex(whole, ".")+1:], "*"), method)
		})
	})
}
