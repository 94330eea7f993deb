package rewrite_test

import (
	"context"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
)

var realCode = flag.String("packages", "go/scanner container/heap", "the real code to optimise under the oracles, such as std")

func build(t *testing.T, src string) *ir.Package {
	pkg, err := source.Build(src)
	require.NoError(t, err)
	pkg.Source.Target = true
	return pkg
}

func run(t *testing.T, pkg *ir.Package, memory *rewrite.Memory, passes ...rewrite.Pass) {
	for _, fn := range pkg.Funcs {
		if !fn.HasBody() {
			continue
		}
		w := watch(t, fn)
		w.Memory = memory
		for _, pass := range passes {
			require.NoError(t, w.Run(t.Context(), pass))
			w.check(t)
		}
	}
}

// depths returns how many loops are around each operation on a line that has
// the given name and, unless that is empty, variable.
func depths(pkg *ir.Package, line int, op, variable string) (found []int) {
	for _, fn := range pkg.Funcs {
		for depth, part := range ir.NewTree(fn).Walk() {
			if in, ok := part.(ir.Instr); ok && in.Position().Line == line && in.Op().String() == op && (variable == "" || in.VarName() == variable) {
				found = append(found, depth-2)
			}
		}
	}
	return found
}

// A comment such as "// hoisted: load x" says what becomes of those operations on its line.
func TestPassesDoWhatTheCommentsSay(t *testing.T) {
	for file, passes := range map[string][]rewrite.Pass{"licm.ir": {rewrite.LICM}, "library.ir": {rewrite.LICM}, "dce.ir": {rewrite.Fold, rewrite.DCE}} {
		load := func() []*ir.Package {
			prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata"}, file)
			require.NoError(t, err)
			return prog.Packages
		}
		original, edited := load(), load()
		memory, err := rewrite.AnalyzeMemory(t.Context(), edited, rewrite.MemoryOptions{})
		require.NoError(t, err)
		run(t, edited[0], memory, passes...)

		all := marks.Read(t, original)
		require.NotEmpty(t, all)
		for _, m := range all {
			op, variable, _ := strings.Cut(m.Text, " ")
			before := depths(original[0], m.Number, op, variable)
			require.NotEmpty(t, before, m.Line)
			want, known := map[string][]int{
				"kept": before, "erased": nil,
				"stays": before, "hoisted": make([]int, len(before)), "hoisted once": {before[0] - 1},
			}[strings.TrimSpace(m.Key+" "+m.Name)]
			require.True(t, known, m.Line)
			assert.Equal(t, want, depths(edited[0], m.Number, op, variable), "%s: %s", m.Line, m.Code)
		}
	}
}

func TestDeepNestsCostLinearWork(t *testing.T) {
	const depth = 300
	pkg := build(t, "package main\nvar g int\nfunc main() {\n"+strings.Repeat("for g < 5 {", depth)+"\nprintln(7)\n"+strings.Repeat("}", depth)+"}")
	memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{})
	require.NoError(t, err)
	run(t, pkg, memory, rewrite.LICM)
	assert.Equal(t, []int{depth - 64}, depths(pkg, 5, "const", ""))
}

const globalInLoop = `package main
var g int
func main() { for range 3 { touch(); println(g) } }
func touch() { println(&g) }`

func TestMemoryForgetsAfterAnEditOfAnotherFunction(t *testing.T) {
	for _, edited := range []bool{false, true} {
		pkg := build(t, globalInLoop)
		memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{})
		require.NoError(t, err)
		want := []int{0}
		if touch := funcNamed(pkg, "main.touch"); edited {
			raw := ir.Builder{Point: ir.EndOf(touch)}
			raw.Emit(ir.OpStore, ir.NoType, find(touch, ir.OpGlobal), raw.Zero(ir.IntType))
			want = []int{1}
		}
		run(t, pkg, memory, rewrite.LICM)
		assert.Equal(t, want, depths(pkg, 3, "load", "g"))
	}
}

func TestAnalysesThatFollowVariablesRefuseEditedCode(t *testing.T) {
	pkg := build(t, globalInLoop)
	run(t, pkg, nil, rewrite.LICM)
	fn, a := funcNamed(pkg, "main.main"), constprop.Analysis{}
	for _, solver := range []flow.Solver[constprop.Fact]{dense.New(a, flow.Options{}), sparse.NewReaching(a, flow.Options{})} {
		_, err := solver.Solve(t.Context(), fn)
		require.ErrorIs(t, err, ir.ErrEdited)
	}
	_, err := sparseflow.SolveProgram(t.Context(), &sparseflow.Program{Packages: []*ir.Package{pkg}}, a, sparseflow.Options{})
	require.ErrorIs(t, err, ir.ErrEdited)
}

func TestPassesStopWhenCancelled(t *testing.T) {
	fn, _ := doubling()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, watch(t, fn).Run(ctx, rewrite.Passes()...), context.Canceled)
	assert.False(t, fn.Edited())
}

func TestTheZeroPassIsRefusedBeforeAnyEdit(t *testing.T) {
	fn, _ := doubling()
	require.ErrorIs(t, watch(t, fn).Run(t.Context(), rewrite.LICM, rewrite.Pass{}), rewrite.ErrNoPass)
	assert.False(t, fn.Edited())
}

func TestALibraryGetsThePointerAnalysisOnRequest(t *testing.T) {
	for pointers, want := range map[bool]int{false: 1, true: 0} {
		pkg := build(t, `package lib
func count(from, to *int) { for i := 0; i <
	*from; i++ { *to = i } }
func Count() { var a, b int; count(&a, &b) }`)
		memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{Pointers: pointers})
		require.NoError(t, err)
		run(t, pkg, memory, rewrite.LICM)
		assert.Equal(t, []int{want}, depths(pkg, 3, "load", ""))
	}
}

func TestLoadsStayIfUnseenCodeCanWriteTheVariable(t *testing.T) {
	const library = `package lib
var a, b int
func F(c chan int) { for range 3 { <-c; println(a) } }
func G() { for range 3 { b++; println(a) } }`
	for want, source := range []ir.Source{{}, {Linked: map[string]bool{"a": true, "b": true}}, {Foreign: true}, {UnseenTests: true}} {
		for _, pointers := range []bool{false, true} {
			pkg := build(t, library)
			pkg.Source = source
			memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{Pointers: pointers})
			require.NoError(t, err)
			run(t, pkg, memory, rewrite.LICM)
			assert.Equal(t, []int{min(want, 1)}, depths(pkg, 3, "load", "a"), "%+v", source)
			if source.Linked != nil {
				assert.Equal(t, []int{1}, depths(pkg, 4, "load", "a"), "a and b may be one symbol")
			}
		}
	}
}

func TestLoadsStayIfALinkedFunctionFailedToLower(t *testing.T) {
	for want, failed := range []bool{false, true} {
		pkg := build(t, `package lib
var a int
func F() { for range 3 { linked(); println(a) } }
func linked()`)
		pkg.Source.Linked = map[string]bool{"linked": true}
		if failed {
			funcNamed(pkg, "lib.linked").Discard()
		}
		memory, err := rewrite.AnalyzeMemory(t.Context(), []*ir.Package{pkg}, rewrite.MemoryOptions{Pointers: true})
		require.NoError(t, err)
		run(t, pkg, memory, rewrite.LICM)
		assert.Equal(t, []int{want}, depths(pkg, 3, "load", "a"))
	}
}

func TestRealCode(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, strings.Fields(*realCode)...)
	require.NoError(t, err)
	memory, err := rewrite.AnalyzeMemory(t.Context(), prog.Packages, rewrite.MemoryOptions{Pointers: true})
	require.NoError(t, err)
	for _, pkg := range prog.Packages {
		run(t, pkg, memory, rewrite.LICM, rewrite.Fold, rewrite.DCE, rewrite.LICM)
	}
}
