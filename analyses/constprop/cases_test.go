package constprop_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/internal/frontend/load"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// A mark says what holds of the variable that its line prints.
var mark = regexp.MustCompile(`(?:println\((\w+)\).*)?// (?:const: (.+)|dead|sign: .+)$`)

// claims maps "file:line:name" to a constant, and "file:line" to "dead".
type claims map[string]string

func claimsOf(t *testing.T, pkg *ir.Package) claims {
	found := claims{}
	for _, fn := range pkg.Funcs {
		result, err := sparse.Solve(t.Context(), constprop.Analysis{}, fn)
		require.NoError(t, err)
		for in, text := range result.Known() {
			found[fmt.Sprintf("%s:%d:%s", in.Position().Filename, in.Position().Line, in.VarName())] = text
		}
		for _, dead := range result.Unreachable() {
			from, to := pkg.Position(dead.Pos), pkg.Position(dead.End)
			for line := from.Line; line <= to.Line; line++ {
				found[fmt.Sprintf("%s:%d", from.Filename, line)] = "dead"
			}
		}
	}
	return found
}

// check fails on a wrong claim and, if complete, on a missing one. It returns
// how many marks ask for a claim.
func (c claims) check(t *testing.T, file, src string, complete bool) (required int) {
	for i, line := range strings.Split(src, "\n") {
		m := mark.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		at := fmt.Sprintf("%s:%d", file, i+1)
		want, optional := strings.CutSuffix(m[2], " or unknown")
		got := c[at+":"+m[1]]
		switch {
		case strings.HasSuffix(line, "// dead"):
			want, got = "dead", c[at]
		case !assert.Empty(t, c[at], "%s: %s", at, line) || want == "":
			continue
		case want == "unknown":
			want, optional = "", true
		}
		if !optional {
			required++
		}
		if got != "" || complete && !optional {
			assert.Equal(t, want, got, "%s: %s", at, line)
		}
	}
	return required
}

func TestLabelledCases(t *testing.T) {
	pkgs, err := load.Load(t.Context(), load.Config{Dir: "../../testdata/cases/values"}, "./...")
	require.NoError(t, err)
	scalars := 0
	for _, pkg := range pkgs {
		found, scalar := claimsOf(t, pkg), strings.Contains(pkg.Types.Path(), "/scalar/")
		for _, file := range pkg.Source.Files {
			src, err := os.ReadFile(file.Name)
			require.NoError(t, err)
			if required := found.check(t, file.Name, string(src), scalar); scalar {
				scalars += required
			}
		}
	}
	assert.Equal(t, 80, scalars)
}

func TestCorners(t *testing.T) {
	src, err := os.ReadFile("testdata/corners.go")
	require.NoError(t, err)
	pkg, err := source.Build(string(src))
	require.NoError(t, err)
	assert.Positive(t, claimsOf(t, pkg).check(t, "main.go", string(src), true))
}

func TestDoublingAStringStops(t *testing.T) {
	pkg, err := source.Build("package main\nfunc main() {\ns := \"ab\"\n" + strings.Repeat("s += s\n", 64) + "println(s)\n}")
	require.NoError(t, err)
	found := claimsOf(t, pkg)
	assert.Equal(t, `"abab"`, found["main.go:5:s"])
	assert.NotContains(t, found, "main.go:68:s")
}
