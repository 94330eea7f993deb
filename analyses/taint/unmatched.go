package taint

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// universe is all that the names in models can refer to.
type universe struct {
	funcs                     []*types.Func
	funcNames                 [][]string
	fields, types, parameters []string
	variables                 []string
	missing                   []model.Origin
}

// unmatched returns the user's names that match nothing. A function does not
// count as a match if it lacks a place that its entry mentions.
func unmatched(models *model.Set, pkgs []*ir.Package) (lines []token.Position) {
	if models == builtin() {
		return nil
	}
	u := newUniverse(pkgs)
	u.missing = models.Unused(u.funcs)
	for _, s := range models.Sources {
		u.needFuncs(s.Function, s.To...)
		u.needFuncs(s.In)
		u.need(s.Field, u.fields)
		u.need(s.Type, u.types)
		u.need(s.Parameter, u.parameters)
		u.need(s.Overrides, u.types)
		u.need(s.Beside, u.types)
		u.need(s.Variable, u.variables)
		u.needFuncs(s.Service)
	}
	for _, s := range models.Sinks {
		u.needFuncs(s.Function, slices.Concat(s.Args, conditioned(s.If), conditioned(s.Unless))...)
		u.need(s.Field, u.fields)
		u.need(s.Within, u.fields)
		u.need(s.Conversion, u.types)
		u.need(s.PlainWriter, u.types)
	}
	for _, s := range models.Sanitizers {
		u.needFuncs(s.Function, append(conditioned(s.If), given(s.Protects)...)...)
		u.need(s.Field, u.fields)
		u.need(s.Type, u.types)
	}
	for _, v := range models.Validators {
		u.needFuncs(v.Function, append(conditioned(v.If), given(&v.Arg, v.Among, v.Regexp, v.Prefix)...)...)
		u.needFuncs(v.After)
		u.need(v.Field, u.fields)
	}
	for _, p := range models.Propagation {
		u.needFuncs(p.Function, slices.Concat(p.From, p.To, p.Wraps, conditioned(p.If), given(p.Format, p.Copies, p.Resets, p.Removes))...)
	}
	for _, s := range models.Stores {
		u.needFuncs(slices.Concat(s.Put, s.Get), given(&s.In, s.Key, s.Value)...)
	}
	slices.SortFunc(u.missing, func(a, b model.Origin) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	for _, origin := range slices.Compact(u.missing) {
		lines = append(lines, token.Position{Filename: origin.File, Line: origin.Line})
	}
	return lines
}

func given(optional ...*model.Place) (places []model.Place) {
	for _, place := range optional {
		if place != nil {
			places = append(places, *place)
		}
	}
	return places
}

func conditioned(conditions []model.Match) (places []model.Place) {
	for _, c := range conditions {
		places = append(places, c.Arg)
	}
	return places
}

func newUniverse(pkgs []*ir.Package) *universe {
	u := &universe{types: types.Universe.Names(), parameters: []string{"_"}}
	for _, pkg := range withImports(pkgs) {
		for _, name := range pkg.Scope().Names() {
			switch object := pkg.Scope().Lookup(name).(type) {
			case *types.Func:
				u.funcs = append(u.funcs, object)
			case *types.Var:
				u.variables = append(u.variables, qualified(pkg, name)...)
			case *types.TypeName:
				if t, named := object.Type().(*types.Named); named {
					u.addType(t)
				}
			}
		}
	}
	for _, name := range u.types {
		u.types = append(u.types, "[]"+name)
	}
	for _, fn := range u.funcs {
		u.funcNames = append(u.funcNames, funcNames(fn))
	}
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			for v := range fn.Sig.Params().Variables() {
				u.parameters = append(u.parameters, v.Name())
			}
		}
	}
	return u
}

func (u *universe) addType(t *types.Named) {
	if isKeys(t, "keys") {
		u.fields = append(u.fields, memberNames(t, "keys")...)
	}
	u.types = append(u.types, typeNames(t)...)
	u.funcs = append(u.funcs, declaredMethods(t)...)
	if s, ok := t.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			u.fields = append(u.fields, memberNames(t, f.Name())...)
		}
	}
}

func (u *universe) need(patterns model.Patterns, names []string) {
	for _, p := range patterns {
		if !p.Origin.Builtin && !slices.ContainsFunc(names, p.Match) {
			u.missing = append(u.missing, p.Origin)
		}
	}
}

func (u *universe) needFuncs(patterns model.Patterns, places ...model.Place) {
	for _, p := range patterns {
		found := p.Origin.Builtin
		for i := 0; i < len(u.funcs) && !found; i++ {
			found = slices.ContainsFunc(u.funcNames[i], p.Match) &&
				!slices.ContainsFunc(places, func(place model.Place) bool { return !hasPlace(u.funcs[i].Signature(), place) })
		}
		if !found {
			u.missing = append(u.missing, p.Origin)
		}
	}
}

func hasPlace(sig *types.Signature, place model.Place) bool {
	var v *types.Var
	switch index := parameterIndex(sig, place); {
	case place.Index == model.Every:
		return true
	case place.Role == model.OfReceiver:
		v = sig.Recv()
	case place.Role == model.OfResult && place.Index < sig.Results().Len():
		v = sig.Results().At(place.Index)
	case place.Role == model.OfArgument && index >= 0:
		v = sig.Params().At(index)
	}
	if v == nil {
		return false
	}
	t := v.Type()
	for _, name := range place.Fields {
		if name == "keys" && (isKeys(t, name) || types.IsInterface(t)) {
			return true
		}
		path := fieldPath(t, name)
		if path == nil {
			return false
		}
		for _, index := range path {
			t = structOf(t).Field(index).Type()
		}
	}
	return true
}
