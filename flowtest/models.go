package flowtest

// A generated program seldom calls a given function with arguments that an
// analysis knows, so it may never try a model. This file makes such calls on
// purpose. For strings.ToUpper it declares the signature alone, and solves
//
//	func _(s string) { r0 := p.ToUpper(s); _ = r0 }
//	func _()         { r0 := p.ToUpper("aB"); _ = r0 }
//
// and so on. Each fact must hold what the real function returns for those
// arguments, and the first what it returns for any of them.

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"math/rand/v2"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// Functions has [Check] compare the analysis's model of each function with what
// the function returns. Each must be declared at the level of its package, take
// only booleans, numbers and strings, and be safe to call with any of them.
func Functions(functions ...any) Option {
	return func(s *settings) { s.library = append(s.library, functions...) }
}

// maxCalls is how many lists of arguments a function is called with.
const maxCalls = 40

// A trial is a function that makes one call, and reads its results.
type trial struct {
	fn    *ir.Func
	calls []realCall // those that it may make
}

type realCall struct {
	name    string
	args    []string // as Go
	results []reflect.Value
}

var standardTrials = sync.OnceValues(func() ([]trial, error) { return trialsOf(plainFunctions) })

func checkLibrary[T any](a flow.Analysis[T], functions []any) *fault {
	own, err := trialsOf(functions)
	if err != nil {
		return broken("a function cannot be tried", "%v", err)
	}
	matcher, matches := a.(flow.Matcher[T])
	if !matches {
		if len(own) > 0 {
			return broken("a function cannot be tried", "%T has no method Contains", a)
		}
		return nil
	}
	standard, err := standardTrials()
	if err != nil {
		return broken(engineFault, "%v", err)
	}
	solver := sparse.New(a, flow.Options{})
	for _, trial := range slices.Concat(own, standard) {
		r, err := solver.Solve(context.Background(), trial.fn)
		if err != nil {
			found := unsolved("sparse", err)
			found.detail = fmt.Sprintf("at %s: %s", trial.calls[0], found.detail)
			return found
		}
		for in := range trial.fn.Instrs() {
			var index int
			if _, err := fmt.Sscanf(in.VarName(), "r%d", &index); err != nil || in.Op() != ir.OpSet {
				continue
			}
			for _, call := range trial.calls {
				value, fact := constantOf(call.results[index], in.Kind()), r.Fact(in.Value())
				if a.Equal(fact, a.Bottom()) || !matcher.Contains(fact, value) {
					return broken("a model is unsound", "of result %d of %s, the analysis says %s%s, but the real function returns %s",
						index, call, r.Text(in.Value()), unlessKnown(trial), value)
				}
			}
		}
	}
	return nil
}

func unlessKnown(t trial) string {
	if t.fn.Sig.Params().Len() > 0 {
		return " whatever the arguments are"
	}
	return ""
}

func (c realCall) String() string { return c.name + "(" + strings.Join(c.args, ", ") + ")" }

func constantOf(v reflect.Value, kind ir.Kind) ir.Constant {
	switch {
	case v.CanInt():
		return ir.Int(kind, v.Int())
	case v.CanUint():
		return ir.Int(kind, int64(v.Uint()))
	case v.CanFloat():
		return ir.Float(kind, v.Float())
	case kind == ir.KindBool:
		return ir.Bool(v.Bool())
	}
	return ir.String(v.String())
}

func trialsOf(functions []any) (all []trial, _ error) {
	for _, function := range functions {
		f, err := describe(function)
		if err != nil {
			return nil, err
		}
		trials, err := f.trials()
		if err != nil {
			return nil, err
		}
		all = append(all, trials...)
	}
	return all, nil
}

// A realFunc is a function that can be called, and its declaration.
type realFunc struct {
	reflect.Value
	declared *types.Func
}

// Import gives the package that declares the function alone.
func (f realFunc) Import(string) (*types.Package, error) { return f.declared.Pkg(), nil }

func describe(function any) (realFunc, error) {
	v := reflect.ValueOf(function)
	if v.Kind() != reflect.Func || v.IsNil() {
		return realFunc{}, fmt.Errorf("%#v is no function", function)
	}
	symbol := runtime.FuncForPC(v.Pointer()).Name()
	slash := strings.LastIndexByte(symbol, '/') + 1
	last, name, _ := strings.Cut(symbol[slash:], ".")
	if !token.IsIdentifier(name) || !token.IsExported(name) {
		return realFunc{}, fmt.Errorf("%s is no exported function of a package, or is generic", symbol)
	}
	importPath, _ := url.PathUnescape(symbol[:slash] + last) // the linker escapes the dots in the last element
	pkg := types.NewPackage(importPath, last)
	var params, results []*types.Var
	for t := range v.Type().Ins() {
		isRest := v.Type().IsVariadic() && len(params) == v.Type().NumIn()-1
		if isRest {
			t = t.Elem()
		}
		typ := typeOf(t)
		if samplesOf(t) == nil {
			return realFunc{}, fmt.Errorf("%s takes a %s, which is no plain boolean, number or string", symbol, t)
		} else if isRest {
			typ = types.NewSlice(typ)
		}
		params = append(params, types.NewParam(token.NoPos, pkg, "", typ))
	}
	for t := range v.Type().Outs() {
		results = append(results, types.NewParam(token.NoPos, pkg, "", typeOf(t)))
	}
	if !slices.ContainsFunc(slices.Collect(v.Type().Outs()), isPlain) {
		return realFunc{}, fmt.Errorf("%s returns no plain boolean, number or string", symbol)
	}
	signature := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(results...), v.Type().IsVariadic())
	declared := types.NewFunc(token.NoPos, pkg, name, signature)
	pkg.Scope().Insert(declared)
	pkg.MarkComplete()
	return realFunc{v, declared}, nil
}

func isPlain(t reflect.Type) bool {
	return t.PkgPath() == "" && (reflect.Bool <= t.Kind() && t.Kind() <= reflect.Float64 || t.Kind() == reflect.String)
}

// typeOf takes every type that is not predeclared for the empty interface.
func typeOf(t reflect.Type) types.Type {
	if predeclared := types.Universe.Lookup(t.Name()); predeclared != nil && t.PkgPath() == "" {
		return predeclared.Type()
	}
	return types.Universe.Lookup("any").Type()
}

var sampleStrings = []any{"", "a", "aB", " Hello, World ", "a/../b.go", "/", "12", "-0x1f", "true", "%s=%v", `"<é&>"`, "\xff", "abab"}

// samplesOf returns values of a type, or nil if it has none. Numbers are small, since they may be counts.
func samplesOf(t reflect.Type) (samples []reflect.Value) {
	var values []any
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[any]():
		values = append([]any{7, true}, sampleStrings...)
	case !isPlain(t):
	case t.Kind() == reflect.String:
		values = sampleStrings
	case t.Kind() == reflect.Bool:
		values = []any{false, true}
	case zero.CanFloat():
		values = []any{0.0, 1.0, -1.0, 0.5, -2.5, 9.0, 1e30}
	default:
		values = []any{0, 1, -1, 2, 3, 8, 10, 16, 64, 'A', 'a', 'é', -128}
	}
	for _, value := range values {
		sample := reflect.ValueOf(value)
		if isPlain(t) {
			sample = sample.Convert(t)
		}
		samples = append(samples, sample)
	}
	return samples
}

// arguments draws some, with up to two variadic ones. The first list starts with
// the first sample of its type, the next with the next, and so on.
func (f realFunc) arguments(list int, random *rand.Rand) (args []reflect.Value) {
	params := slices.Collect(f.Type().Ins())
	if last := len(params) - 1; f.Type().IsVariadic() {
		params = append(params[:last], slices.Repeat([]reflect.Type{params[last].Elem()}, (list+2)%3)...)
	}
	for i, t := range params {
		samples := samplesOf(t)
		if i > 0 {
			list = random.IntN(len(samples))
		}
		args = append(args, samples[list%len(samples)])
	}
	return args
}

// call returns nil if the function panics.
func (f realFunc) call(args []reflect.Value) (results []reflect.Value) {
	defer func() { _ = recover() }()
	return f.Call(args)
}

func (f realFunc) trials() ([]trial, error) {
	var calls []realCall
	random := rand.New(rand.NewPCG(1, 1))
	for list := range maxCalls {
		args := f.arguments(list, random)
		call := realCall{name: f.declared.FullName(), results: f.call(args)}
		for _, arg := range args {
			call.args = append(call.args, fmt.Sprintf("%#v", arg))
		}
		if call.results != nil && !slices.ContainsFunc(calls, func(other realCall) bool { return slices.Equal(call.args, other.args) }) {
			calls = append(calls, call)
		}
	}
	if len(calls) == 0 {
		return nil, fmt.Errorf("%s panics on every call", f.declared.FullName())
	}

	var targets, uses []string
	for t := range f.Type().Outs() {
		target := "_"
		if isPlain(t) {
			target = fmt.Sprint("r", len(targets))
			uses = append(uses, "_ = "+target)
		}
		targets = append(targets, target)
	}
	var text strings.Builder
	text.WriteString("package trial\nimport p \"p\"\n")
	declare := func(params, args []string) {
		fmt.Fprintf(&text, "func _(%s) { %s := p.%s(%s); %s }\n",
			strings.Join(params, ", "), strings.Join(targets, ", "), f.declared.Name(), strings.Join(args, ", "), strings.Join(uses, "; "))
	}
	for _, call := range calls {
		declare(nil, call.args)
	}
	var params, unknown []string
	for param := range f.declared.Signature().Params().Variables() {
		unknown = append(unknown, fmt.Sprint("a", len(params)))
		params = append(params, unknown[len(params)]+" "+param.Type().String())
	}
	if f.Type().IsVariadic() {
		unknown[len(unknown)-1] += "..."
	}
	declare(params, unknown)

	pkg, err := source.BuildWith(text.String(), f)
	if err != nil {
		return nil, err
	}
	funcs := slices.DeleteFunc(slices.Clone(pkg.Funcs), func(fn *ir.Func) bool { return fn.Role != ir.Declared })
	trials := make([]trial, len(funcs))
	for i := range calls {
		trials[i] = trial{funcs[i], calls[i : i+1]}
	}
	trials[len(calls)] = trial{funcs[len(calls)], calls}
	return trials, nil
}
