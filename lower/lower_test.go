package lower_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/ssa"
)

// build returns the function f of a verified package.
func build(t *testing.T, decls string) *ir.Func {
	t.Helper()
	pkg, err := source.Build("package main\n" + decls)
	require.NoError(t, err)
	var found *ir.Func
	for _, fn := range pkg.Funcs {
		require.NoError(t, ssa.Verify(fn))
		if fn.Name() == "main.f" {
			found = fn
		}
	}
	require.NotNil(t, found)
	return found
}

func count(fn *ir.Func, op ir.Op) (n int) {
	for in := range fn.Instrs() {
		if in.Op() == op {
			n++
		}
	}
	return n
}

func TestCornersOfTheLanguageVerifyAndUseEveryOp(t *testing.T) {
	src, err := os.ReadFile("testdata/corners.go")
	require.NoError(t, err)
	seen := map[ir.Op]bool{}
	for verify, compile := range map[*func(*ir.Func) error]func(string) (*ir.Package, error){
		new(ir.Verify): source.Lower, new(ssa.Verify): source.Build,
	} {
		pkg, err := compile(string(src))
		require.NoError(t, err)
		for _, fn := range pkg.Funcs {
			require.NoError(t, (*verify)(fn))
			for in := range fn.Instrs() {
				seen[in.Op()] = true
				assert.True(t, in.Pos().IsValid(), "%s has no position in %s", in, fn.Name())
			}
		}
	}
	for op := ir.OpInvalid + 1; op < ir.NumOps; op++ {
		assert.True(t, seen[op], "nothing lowers to %s", op)
	}
}

func TestWhatTakesAnAddress(t *testing.T) {
	const decls = `
type T struct{ n int; p *T; a [2]int }
func (t *T) ptr() {}
func (t T) val() {}
func seq(func() bool) {}
func f(x T) (r int) { %s; return }`
	for body, taken := range map[string]bool{
		"_ = &x":                  true,
		"_ = &x.n":                true,
		"x.ptr()":                 true,
		"_ = x.ptr":               true,
		"_ = x.a[:]":              true,
		"x.n = 1":                 true,
		"_ = func() { _ = x }":    true,
		"for range seq { _ = x }": true,
		"x.val()":                 false,
		"_ = x.val":               false,
		"r = x.n + x.a[r]":        false,
		"x.p.n = 1":               false,
		"x.p.ptr()":               false,
		"_ = &x.p.n":              false,
		"defer x.val()":           false,
	} {
		vars := build(t, fmt.Sprintf(decls, body)).Vars()
		assert.Equal(t, taken, vars[0].AddrTaken, body)
		assert.False(t, vars[1].AddrTaken, "r in %s", body)
	}
}

func TestReadsThatGoLeavesUnordered(t *testing.T) {
	const decls = `
var x int
func g() int { return 0 }
func h(int, int) bool { return true }
func f() { %s }`
	for body, want := range map[string]string{
		"_ = x + g()":                  "g",
		"_ = g() + x":                  "g",
		"x += g()":                     "g",
		"h(x, g())":                    "g",
		"_, _ = x, h(g(), 0)":          "g h",
		"h(x, 0)":                      "",
		"g(); _ = x; g()":              "",
		"_, _ = h(x, 0), g()":          "",
		"if x > 0 && g() > 0 {}":       "",
		"if g() > 0 && x > 0 {}":       "",
		"if g() > 0 { _ = x }":         "",
		"switch x { case g(): }":       "",
		"_, _ = x, true && h(0, 0)":    "h",
		"_, _ = g(), h(0, 0) && x > 0": "g h",
	} {
		var calls []string
		for in := range build(t, fmt.Sprintf(decls, body)).Instrs() {
			for call := range in.UnorderedWith() {
				calls = append(calls, call.Object().Name())
			}
		}
		assert.Equal(t, want, strings.Join(calls, " "), body)
	}
}

func TestLoopVariablesFollowTheFilesVersion(t *testing.T) {
	for version, allocations := range map[string]int{"go1.21": 1, "go1.22": 2} {
		pkg, err := source.Build("//go:build " + version + "\n\npackage main\nfunc f(keep func(*int)) { for i := 0; i < 3; i++ { keep(&i) } }")
		require.NoError(t, err)
		assert.Equal(t, allocations, count(pkg.Funcs[0], ir.OpAlloc), version)
	}
}

func TestWideJoinsCostFewPhiOperands(t *testing.T) {
	const n = 2000
	var decls, cases, uses strings.Builder
	for i := range n {
		fmt.Fprintf(&decls, "v%d := 0\n", i)
		fmt.Fprintf(&cases, "case %d: v%d++\n", i, i)
		fmt.Fprintf(&uses, "println(v%d)\n", i)
	}
	fn := build(t, fmt.Sprintf("func f(k int) {\n%s switch k {\n%s}\n%s}", &decls, &cases, &uses))
	operands := 0
	for in := range fn.Instrs() {
		if in.Op() == ir.OpPhi {
			operands += len(in.Args())
		}
	}
	assert.Less(t, operands, 40*n)
}

func TestAFailureNamesTheFunctionAndSparesTheRest(t *testing.T) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", "package a\nfunc bad() { func() {}() }\nfunc good() {}", 0)
	require.NoError(t, err)
	files, info := []*ast.File{file}, lower.NewInfo()
	checked, err := new(types.Config).Check("a", fset, files, info)
	require.NoError(t, err)

	pkg := ir.NewPackage(checked, fset, types.SizesFor("gc", "amd64"))
	err = lower.Package(pkg, files, info, func(fn *ir.Func) {
		if fn.Name() == "a.bad" {
			panic("planted")
		}
	})
	require.EqualError(t, err, "a.go:2:6: cannot analyse a.bad: planted")
	for _, fn := range pkg.Funcs {
		assert.Equal(t, !strings.HasPrefix(fn.Name(), "a.bad"), fn.HasBody(), fn.Name())
	}
}

func TestMethodWrapperGoesThroughEmbedding(t *testing.T) {
	pkg := build(t, "type A struct{}\nfunc (A) M() {}\ntype B struct{ *A }\ntype I interface{ M() }\nfunc f() {}").Pkg
	lookup := func(name string) types.Type { return pkg.Types.Scope().Lookup(name).Type() }
	method := lookup("I").Underlying().(*types.Interface).Method(0)

	fn := lower.MethodWrapper(pkg, types.NewPointer(lookup("B")), method)
	require.NoError(t, ssa.Convert(fn))
	require.NoError(t, ssa.Verify(fn))
	assert.Equal(t, 2, count(fn, ir.OpLoad))
	assert.Contains(t, fn.String(), "call (main.A).M")
	assert.Nil(t, lower.MethodWrapper(pkg, types.Typ[types.Int], method))
}
