package irtext_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
	"github.com/sparseflow/sparseflow/ssa"
)

var (
	corpus   = flag.String("corpus", "slices sync/atomic text/template", "the packages that TestRealCodeSurvives prints and parses, such as std")
	programs = flag.Int("programs", 40, "how many programs TestGeneratedProgramsSurvive tries")
)

// reparse prints pkg, parses that, and checks that it prints the same.
func reparse(pkg *ir.Package, show func(*ir.Func) bool) (*ir.Package, error) {
	text := pkg.Listing(show)
	pkgs, err := irtext.ParseAsWritten(token.NewFileSet(), pkg.Types.Path(), text)
	lines := strings.Split(string(text), "\n")
	if e, ok := errors.AsType[*irtext.Error](err); ok {
		return nil, fmt.Errorf("%w\n%.300s", err, lines[e.Position.Line-1])
	}
	for i, line := range strings.Split(string(pkgs[0].Listing(nil)), "\n") {
		if i >= len(lines) || line != lines[i] {
			return nil, fmt.Errorf("%s:%d:\nprinted %.300s\n   then %.300s", pkg.Types.Path(), i+1, lines[min(i, len(lines)-1)], line)
		}
	}
	if again := pkgs[0].Listing(nil); len(again) != len(text) {
		return nil, fmt.Errorf("%s: %d bytes became %d", pkg.Types.Path(), len(text), len(again))
	}
	return pkgs[0], nil
}

func bodies(pkg *ir.Package) []*ir.Func {
	return slices.DeleteFunc(slices.Clone(pkg.Funcs), func(fn *ir.Func) bool {
		return !fn.HasBody() || fn.Role == ir.Initializer && fn.NumValues() == 1
	})
}

// visible is what an analysis can ask of an instruction, found without the printer.
type visible struct {
	op                             ir.Op
	kind                           ir.Kind
	variable                       ir.Var
	read, write, declares, isNamed bool
	commaOK, indexes               bool
	checkedBefore                  ir.Value
	constant                       ir.Constant
	callee                         string
	typeArgs, args, unordered      int
}

func look(in ir.Instr) visible {
	v := visible{op: in.Op(), kind: in.Kind(), read: in.IsRead(), write: in.IsWrite(), declares: in.Declares(), isNamed: in.IsNamed(), args: len(in.Args())}
	if in.Var() != ir.NoVar {
		v.variable = in.Func().Vars()[in.Var()]
		v.variable.Type = ir.TypeID(in.Func().Pkg.Kind(v.variable.Type))
	}
	if in.IsIndexing() {
		v.indexes, v.checkedBefore = true, in.CheckedBefore()
	}
	for range in.UnorderedWith() {
		v.unordered++
	}
	switch in.Op() {
	case ir.OpConst:
		v.constant = in.Const()
	case ir.OpTypeAssert, ir.OpLookup, ir.OpRecv:
		v.commaOK = in.CommaOK()
	case ir.OpCall, ir.OpInvoke, ir.OpFunc, ir.OpGlobal:
		v.callee, v.typeArgs = in.Object().Id(), in.TypeArgs().Len()
	}
	return v
}

// sameFacts compares two packages in SSA form, instruction by instruction.
func sameFacts[T any](ctx context.Context, a flow.Analysis[T], before, after *ir.Package) error {
	solvers := [2]flow.Solver[T]{sparse.New(a, flow.Options{}), sparse.New(a, flow.Options{})}
	parsed := bodies(after)
	for i, f := range bodies(before) {
		g := parsed[i]
		want, err := solvers[0].Solve(ctx, f)
		got, parsedErr := solvers[1].Solve(ctx, g)
		if err := errors.Join(err, parsedErr); err != nil {
			return err
		}
		for b := range f.Blocks() {
			code := slices.Collect(g.Code(b))
			if want.Executable[b] != got.Executable[b] {
				return fmt.Errorf("%s: %s runs in only one", f.Name(), b)
			}
			for j, in := range slices.Collect(f.Code(b)) {
				if x, y := look(in), look(code[j]); x != y {
					return fmt.Errorf("%s: %s: %+v became %+v", f.Name(), in, x, y)
				}
				if x, y := want.Facts[in.Value()], got.Facts[code[j].Value()]; !a.Equal(x, y) {
					return fmt.Errorf("%s: %s: %v became %v", f.Name(), in, x, y)
				}
			}
		}
	}
	return nil
}

// survives takes a package from before SSA, and checks it in both forms.
func survives(ctx context.Context, pkg *ir.Package) error {
	if _, err := reparse(pkg, nil); err != nil {
		return err
	}
	var converter ssa.Converter
	for _, fn := range pkg.Funcs {
		if err := converter.Convert(fn); err != nil {
			return err
		}
	}
	parsed, err := reparse(pkg, nil)
	if err != nil {
		return err
	}
	for _, fn := range parsed.Funcs { // one without variables looks the same in both forms
		if err := converter.Convert(fn); err != nil {
			return err
		}
	}
	return errors.Join(sameFacts(ctx, constprop.Analysis{}, pkg, parsed), sameFacts(ctx, interval.Analysis{}, pkg, parsed))
}

func TestRealCodeSurvives(t *testing.T) {
	seeded.Long(t)
	patterns, funcs := strings.Fields(*corpus), 0
	type outcome struct {
		funcs int
		err   error
	}
	require.NoError(t, sparseflow.Stream(t.Context(), sparseflow.Config{NoSSA: true}, patterns, func(prog *sparseflow.Program) outcome {
		return outcome{len(bodies(prog.Packages[0])), survives(t.Context(), prog.Packages[0])}
	}, func(o outcome) error {
		funcs += o.funcs
		if o.err != nil {
			t.Error(o.err)
		}
		return nil
	}))
	t.Log(funcs, "functions")
	assert.Greater(t, funcs, 100)
}

func TestCornersOfTheLanguageSurvive(t *testing.T) {
	for _, name := range []string{"../lower/testdata/corners.go", "testdata/namesakes.go"} {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		pkg, err := source.Lower(string(text))
		require.NoError(t, err)
		require.NoError(t, survives(t.Context(), pkg))

		for _, only := range bodies(pkg) {
			part, err := reparse(pkg, func(fn *ir.Func) bool { return fn == only })
			require.NoError(t, err, only.Name())
			assert.True(t, part.Source.Incomplete)
			assert.Equal(t, only.String(), bodies(part)[0].String())
		}
	}
}

func TestBoundsSurvive(t *testing.T) {
	for _, name := range []string{"../analyses/bounds/testdata/idioms.go", "../analyses/bounds/testdata/relations.go", "strconv"} {
		prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, name)
		require.NoError(t, err)
		parsed, err := irtext.Parse(token.NewFileSet(), "printed.ir", prog.Packages[0].Listing(nil))
		require.NoError(t, err)
		assert.Equal(t, programFacts(t, prog.Packages[0]), programFacts(t, parsed[0]), name)
	}
}

func TestGeneratedProgramsSurvive(t *testing.T) {
	for seed := range uint64(seeded.Cases(*programs)) {
		pkg, err := source.Lower(gen.New(gen.Config{}, seed).Source())
		require.NoError(t, err)
		early, err := irtext.Parse(token.NewFileSet(), "early.ir", pkg.Listing(nil))
		require.NoError(t, err, "seed %d", seed)
		require.NoError(t, survives(t.Context(), pkg), "seed %d", seed)

		// At program scope too, whichever form was printed.
		late, err := irtext.Parse(token.NewFileSet(), "late.ir", pkg.Listing(nil))
		require.NoError(t, err)
		pkg.Source.Target = true
		want := programFacts(t, pkg)
		require.Equal(t, want, programFacts(t, early[0]), "seed %d", seed)
		require.Equal(t, want, programFacts(t, late[0]), "seed %d", seed)

		for _, fn := range bodies(pkg) {
			b, err := rewrite.NewBuilder(ir.Detached(fn))
			require.NoError(t, err)
			require.NoError(t, b.Run(t.Context(), rewrite.Passes()...))
		}
		_, err = reparse(pkg, nil)
		require.NoError(t, err, "seed %d, optimised", seed)
	}
}

// programFacts returns the constant and the relations at each read, and the
// verdicts about bounds, in the order of the listing.
func programFacts(t *testing.T, pkg *ir.Package) []string {
	t.Helper()
	return append(factsOf(t, pkg, constprop.Analysis{}), factsOf(t, pkg, bounds.Analysis{})...)
}

func factsOf[T any](t *testing.T, pkg *ir.Package, a flow.Analysis[T]) (facts []string) {
	t.Helper()
	solution, err := sparseflow.SolveProgram(t.Context(), &sparseflow.Program{Packages: []*ir.Package{pkg}}, a, sparseflow.Options{})
	require.NoError(t, err)
	for _, fn := range bodies(pkg) {
		r, err := solution.Solve(t.Context(), fn)
		require.NoError(t, err)
		for in, fact := range r.Reads() {
			facts = append(facts, fmt.Sprint(fn.Name(), " ", in.Name(), " ", flow.Format(a, fact, in.Kind())))
		}
		if relations, ok := any(r).(flow.Result[bounds.Fact]); ok {
			for _, v := range bounds.Verdicts(relations) {
				facts = append(facts, fmt.Sprint(fn.Name(), " ", v.Instr.Name(), " ", v.Safe))
			}
		}
	}
	return facts
}
