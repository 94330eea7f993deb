package pointer_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

var (
	programs  = flag.Int("pointer.programs", 300, "how many generated programs to run")
	firstSeed = flag.Uint64("pointer.seed", 1, "the seed of the first")
)

// observations is what a run did.
type observations struct {
	addresses map[observedAddress]bool
	funcs     map[observedFunc]bool
	calls     map[pointer.Edge]bool
}

// observedFunc is a function value, whether or not the run went on to call it.
type observedFunc struct {
	in ir.Instr
	fn *ir.Func
}

type observedAddress struct {
	in     ir.Instr
	object interp.Object
	fields string // field numbers, a rune each
}

func observe(pkg *ir.Package) (observations, error) {
	seen := observations{map[observedAddress]bool{}, map[observedFunc]bool{}, map[pointer.Edge]bool{}}
	_, err := interp.Run(pkg, interp.Config{
		Address: func(in ir.Instr, a interp.Address) {
			var fields []rune
			for _, step := range a.Path {
				if step != interp.Element {
					fields = append(fields, rune(step))
				}
			}
			seen.addresses[observedAddress{in, a.Object, string(fields)}] = true
		},
		Value: func(in ir.Instr, v interp.Value) {
			if fn := v.Func(); fn != nil {
				seen.funcs[observedFunc{in, fn}] = true
			}
		},
		Call: func(site ir.Instr, callee *ir.Func) {
			seen.calls[pointer.Edge{Site: site, Callee: pointer.Callee{Func: callee, Object: callee.Object}}] = true
		},
	})
	if errors.Is(err, interp.ErrLimit) {
		err = nil
	}
	return seen, err
}

// locate returns the locations that stand for an address, one for each instance of its site.
func locate(r *pointer.Result, a observedAddress) []pointer.Loc {
	var locs []pointer.Loc
	for _, o := range r.Objects() {
		if a.object.Global == nil && o.Site != a.object.Site || a.object.Global != nil && o.Name != types.Object(a.object.Global) {
			continue
		}
		l, layout := o.Base, o.Layout
		for _, field := range a.fields {
			for layout.Kind == ir.KindArray {
				layout = layout.Elem()
			}
			l += layout.FieldOffset(int(field))
			_, layout = layout.Field(int(field))
		}
		locs = append(locs, l)
	}
	return locs
}

// locateFunc returns the locations that stand for the values of a function.
func locateFunc(r *pointer.Result, fn *ir.Func) []pointer.Loc {
	var locs []pointer.Loc
	for _, o := range r.Objects() {
		if o.Kind == pointer.Closure && o.Site.Closure() == fn || o.Kind == pointer.Func && fn.Role == ir.Declared && o.Name == fn.Object {
			locs = append(locs, o.Base)
		}
	}
	return locs
}

func mayPointTo(r *pointer.Result, in ir.Instr, locs []pointer.Loc) bool {
	return slices.ContainsFunc(r.InstancesOf(in.Func()), func(i pointer.InstanceID) bool {
		return slices.ContainsFunc(locs, func(l pointer.Loc) bool { return r.Contains(r.PointsTo(i, in.Value()), l) })
	})
}

// missed returns an observation that the result does not allow for.
func missed(r *pointer.Result, seen observations) error {
	for a := range seen.addresses {
		if a.in.Op() != ir.OpRange && !mayPointTo(r, a.in, locate(r, a)) {
			return fmt.Errorf("%s: %s pointed to %v %v", a.in.Position(), a.in, a.object, []rune(a.fields))
		}
	}
	for f := range seen.funcs {
		if !mayPointTo(r, f.in, locateFunc(r, f.fn)) {
			return fmt.Errorf("%s: %s was %s", f.in.Position(), f.in, f.fn.Name())
		}
	}
	edges := map[pointer.Edge]bool{}
	for edge := range r.Calls() {
		edges[edge] = true
	}
	for call := range seen.calls {
		if call.Site.Func().Role == ir.Wrapper {
			continue
		}
		if wrapped := call.Callee; wrapped.Func.Role == ir.Wrapper {
			if types.IsInterface(wrapped.Object.Signature().Recv().Type()) {
				continue
			}
			call.Callee.Func = declaration(call.Site.Func().Pkg, wrapped.Object)
		}
		if !edges[call] {
			return fmt.Errorf("%s: %s called %s", call.Site.Position(), call.Site, call.Callee.Name())
		}
	}
	return nil
}

func declaration(pkg *ir.Package, object *types.Func) *ir.Func {
	return pkg.Funcs[slices.IndexFunc(pkg.Funcs, func(fn *ir.Func) bool { return fn.Role == ir.Declared && fn.Object == object })]
}

// checkRun compares a run with the analysis in each sound setting. In the
// last ones, some functions can be called only by way of outside code, or all
// can be called from there, or all package variables have escaped.
func checkRun(src string) (observations, error) {
	pkg, err := source.Build(src)
	if err != nil {
		return observations{}, err
	}
	seen, err := observe(pkg)
	if err != nil {
		return seen, err
	}
	some, variables := map[string]bool{}, map[string]bool{}
	for i, name := range pkg.Types.Scope().Names() {
		some[name] = i%3 == 0
		_, variables[name] = pkg.Types.Scope().Lookup(name).(*types.Var)
	}
	hidden := func(fn *types.Func) bool { return fn.Signature().Recv() == nil && some[fn.Name()] }
	for _, setting := range []struct {
		pointer.Options
		ir.Source
	}{
		{},
		{Options: pointer.Options{CloneDepth: 8, CloneBudget: 1 << 16}},
		{Options: pointer.Options{CloneDepth: 1, CloneBudget: 200, EnterUnreached: true}},
		{Source: ir.Source{Linked: some}, Options: pointer.Options{Bodiless: hidden}},
		{Source: ir.Source{UnseenTests: true}},
		{Source: ir.Source{Target: true, Linked: variables}}, // a whole program, if it imports nothing
	} {
		pkg.Source = setting.Source
		r, err := pointer.Analyze(context.Background(), []*ir.Package{pkg}, setting.Options)
		if err == nil {
			err = missed(r, seen)
		}
		if err != nil {
			return seen, fmt.Errorf("with %+v: %w", setting, err)
		}
	}
	return seen, nil
}

func TestEveryAddressAndCallOfARunIsFound(t *testing.T) {
	var addresses, calls int
	for seed := *firstSeed; seed < *firstSeed+uint64(seeded.Cases(*programs)); seed++ {
		program := gen.New(gen.Config{Mix: gen.Memory}, seed)
		seen, err := checkRun(program.Source())
		if err != nil {
			program.Shrink(func(src string) bool {
				_, err := checkRun(src)
				return err != nil && strings.HasPrefix(err.Error(), "with")
			})
			_, shrunk := checkRun(program.Source())
			require.NoError(t, err, "seed %d, shrunk to: %v\n%s", seed, shrunk, program.Source())
		}
		addresses, calls = addresses+len(seen.addresses), calls+len(seen.calls)
	}
	t.Logf("%d programs: %d addresses, %d call edges", seeded.Cases(*programs), addresses, calls)
	require.Greater(t, addresses, 10*seeded.Cases(*programs))
	require.Greater(t, calls, seeded.Cases(*programs))
}
