package model

import (
	"fmt"
	"go/types"
	"slices"

	"go.yaml.in/yaml/v3"
)

// function is an entry of the section "functions". It becomes part of a
// [Contract] once a signature says what its names refer to.
type function struct {
	names   Patterns
	ending  Ending
	ensures []claim

	hasEffects                  bool
	uses                        []use
	via                         []string
	synchronizes, runsOtherCode bool
}

type use struct {
	place  Place
	access Access
}

// fmtMethods are those that package fmt calls.
var fmtMethods = []string{"Error", "Format", "GoString", "String"}

func (r *reader) function(n *yaml.Node) {
	f := new(function)
	effect := func(read func(*yaml.Node)) func(*yaml.Node) {
		return func(n *yaml.Node) { f.hasEffects = true; read(n) }
	}
	uses := func(access Access) func(*yaml.Node) {
		return effect(each(r.scalar(func(n *yaml.Node) {
			place := r.placeOf(n)
			switch {
			case place.Role == OfResult:
				r.fail(n, "expected the receiver or arguments, not a result")
			case len(place.Fields) > 1, len(place.Fields) == 1 && access != Calls:
				r.fail(n, `bad place %q: only "calls" selects from a parameter, and then one method`, n.Value)
			}
			f.uses = append(f.uses, use{place, access})
		})))
	}
	r.entry(n, keys{
		"function": r.patterns(&f.names),
		"ends":     r.choice("ending", []string{"exit", "goexit", "panic"}, func(i int) { f.ending = Exits + Ending(i) }),
		"ensures": each(r.scalar(func(n *yaml.Node) {
			claims, err := parseClaims(n.Value)
			if err != nil {
				r.fail(n, "bad claim %q: %v", n.Value, err)
			}
			f.ensures = append(f.ensures, claims...)
		})),
		"reads": uses(0), "writes": uses(Writes), "writes-deep": uses(WritesDeep), "calls": uses(Calls),
		"formats": uses(Formats), "returns": uses(Returned), "wraps": uses(Wraps), "reflects": uses(Reflects),
		"keeps": uses(Keeps), "via": r.texts(&f.via),
		"synchronizes": effect(r.flag(&f.synchronizes)), "runs-other-code": effect(r.flag(&f.runsOtherCode)),
	}, "function | ends ensures reads writes writes-deep calls formats via returns wraps reflects keeps synchronizes runs-other-code")
	r.set.functions = append(r.set.functions, f)
}

func (f *function) fits(pattern *Pattern, fn *types.Func) bool {
	name := concreteName(fn)
	if name == "" || !pattern.Match(name) && !pattern.Match(inMain(fn.Pkg(), name)) {
		return false
	}
	_, err := f.bind(fn.Signature())
	return err == nil
}

// bind joins the entries that fit a signature. It returns nil if none does.
func bind(entries []*function, sig *types.Signature) *Contract {
	var sum *Contract
	for _, f := range entries {
		c, err := f.bind(sig)
		switch {
		case err != nil:
		case sum == nil:
			sum = c
		default:
			sum.Ensures = append(sum.Ensures, c.Ensures...)
			if c.Ending != Returns {
				sum.Ending = c.Ending
			}
			if c.Effects != nil {
				sum.Effects = c.Effects
			}
		}
	}
	return sum
}

func (f *function) bind(sig *types.Signature) (*Contract, error) {
	c, vars := &Contract{Ending: f.ending}, variablesOf(sig)
	for _, claim := range f.ensures {
		bound, err := claim.bind(vars)
		if err != nil {
			return nil, err
		}
		c.Ensures = append(c.Ensures, bound)
	}
	if !f.hasEffects {
		return c, nil
	}
	var err error
	c.Effects, err = f.bindEffects(vars)
	return c, err
}

func (f *function) bindEffects(vars variables) (*Effects, error) {
	e := &Effects{make([]Use, len(vars.params)), f.synchronizes, f.runsOtherCode}
	mentioned := make([]bool, len(vars.params))
	for _, u := range f.uses {
		indices, err := vars.inputs(u.place)
		if err != nil {
			return nil, err
		}
		methods := u.place.Fields
		if u.access == Formats {
			methods = f.via
			if methods == nil {
				methods = fmtMethods
			}
		}
		for _, i := range indices {
			_, isFunc := vars.params[i].Type().Underlying().(*types.Signature)
			if u.access == Calls && len(methods) == 0 && !isFunc {
				return nil, fmt.Errorf("%s is no function: name the method that is called", vars.params[i].Name())
			}
			mentioned[i] = true
			e.Params[i].Access |= u.access
			e.Params[i].Methods = append(e.Params[i].Methods, methods...)
		}
	}
	for i, param := range vars.params {
		switch {
		case !leadsToMemory(param.Type()):
			if e.Params[i].Access&(Calls|Formats) == 0 {
				e.Params[i] = Use{}
			}
		case !mentioned[i]:
			e.Params[i].Access = Keeps
		}
	}
	return e, nil
}

// leadsToMemory reports whether a value of type t may refer to something that
// can change.
func leadsToMemory(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return !ok || basic.Kind() == types.UnsafePointer
}

// variables are those of a signature.
type variables struct {
	params, results []*types.Var // a receiver is the first parameter
	receivers       int          // 0 or 1
}

func variablesOf(sig *types.Signature) variables {
	vars := variables{results: slices.Collect(sig.Results().Variables())}
	if sig.Recv() != nil {
		vars.params, vars.receivers = []*types.Var{sig.Recv()}, 1
	}
	vars.params = slices.AppendSeq(vars.params, sig.Params().Variables())
	return vars
}

// inputs returns the indices of the parameters at a place.
func (vars variables) inputs(place Place) (indices []int, err error) {
	if place.Index == Every {
		for i := vars.receivers; i < len(vars.params); i++ {
			indices = append(indices, i)
		}
		return indices, nil
	}
	term, _, err := vars.find(place)
	if err == nil && term.Kind != Param {
		err = fmt.Errorf("%s is a result", place.Name)
	}
	return []int{term.Index}, err
}

// find returns the parameter or the result at a place, and its type.
func (vars variables) find(place Place) (Term, types.Type, error) {
	term, among := Term{Kind: Param, Index: vars.receivers + place.Index}, vars.params
	switch named := func(v *types.Var) bool { return v.Name() == place.Name }; {
	case place.Role == OfReceiver:
		term.Index, among = 0, among[:vars.receivers]
	case place.Role == OfResult:
		term, among = Term{Kind: Result, Index: place.Index}, vars.results
	case place.Name == "":
	case slices.ContainsFunc(vars.params, named):
		term.Index = slices.IndexFunc(vars.params, named)
	case slices.ContainsFunc(vars.results, named):
		term, among = Term{Kind: Result, Index: slices.IndexFunc(vars.results, named)}, vars.results
	default:
		return term, nil, fmt.Errorf("it has no parameter or result called %s", place.Name)
	}
	if term.Index < 0 || term.Index >= len(among) {
		return term, nil, fmt.Errorf("it has no such %s", [...]string{"argument", "receiver", "result"}[place.Role])
	}
	return term, among[term.Index].Type(), nil
}
