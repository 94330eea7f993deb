package sparse_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// repeat writes n lines, with # as the line's number and @ as the next.
func repeat(n int, line string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa((i+1)%n)).Replace(line) + "\n")
	}
	return text.String()
}

func steps[T any](t *testing.T, a flow.Analysis[T], pkg *ir.Package) int {
	var work flow.Work
	for _, fn := range pkg.Funcs {
		result, err := sparse.Solve(t.Context(), a, fn)
		require.NoError(t, err)
		work.Add(result.Work)
	}
	return work.Transfers + work.Joins
}

func TestWorkIsLinearInTheShapesOfGeneratedCode(t *testing.T) {
	seeded.Long(t)
	for name, shape := range map[string]func(n int) string{
		"switch in a loop": func(n int) string {
			return "for k > 0 { switch x {\n" + repeat(n, "case #: x = @; y += #") + "} }"
		},
		"goto machine": func(n int) string { return repeat(n, "L#: x++; if k == # { y = #; goto L0 }; if x > y { goto L@ }") },
		"many loops":   func(n int) string { return repeat(n, "for i := 0; i < k; i++ { x += i }") },
		"long loop":    func(n int) string { return "for k > 0 {\n" + repeat(n, "if k == # { x++ } else { y = x }") + "}" },
		"shifting chain": func(n int) string {
			return repeat(n, "v# := 0") + "for k > 0 {\n" + repeat(n, "v# = v@") + "v1 += k }"
		},
		"nested loops": func(n int) string {
			return repeat(n/10, "for i# := 0; i# < k; i#++ { x++") + strings.Repeat("}", n/10)
		},
	} {
		build := func(n int) *ir.Package {
			pkg, err := source.Build("package main\nfunc f(k int) {\nx, y := 0, 0\n" + shape(n) + "\nprintln(x, y)\n}")
			require.NoError(t, err)
			return pkg
		}
		small, large := build(500), build(5000)
		assert.Less(t, steps(t, constprop.Analysis{}, large), 12*steps(t, constprop.Analysis{}, small), "constants: %s", name)
		assert.Less(t, steps(t, interval.Analysis{}, large), 12*steps(t, interval.Analysis{}, small), "intervals: %s", name)
	}
}
