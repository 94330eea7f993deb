package backward_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
)

const needsFile = "testdata/needs.go"

func checkMarks(t *testing.T, prog *sparseflow.Program, mark string, opts backward.Options) {
	t.Helper()
	result, err := backward.Analyze(t.Context(), prog.Packages, demandedbits.Analysis{}, opts)
	require.NoError(t, err)
	got := map[int]string{}
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			if in.IsRead() && in.VarName() == "x" {
				got[in.Position().Line] = fmt.Sprintf("%02x", result.Need(in).Within(in.Kind()))
			}
		}
	}
	text, err := os.ReadFile(needsFile)
	require.NoError(t, err)
	require.Contains(t, string(text), mark)
	for i, line := range strings.Split(string(text), "\n") {
		if _, want, marked := strings.Cut(line, mark); marked {
			assert.Equal(t, want[:2], got[i+1], "line %d", i+1)
		}
	}
}

func TestNeeds(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, needsFile)
	require.NoError(t, err)
	checkMarks(t, prog, "// want: ", backward.Options{})
	checkMarks(t, prog, "// want: ", backward.Options{Dense: true})
	constants, err := sparseflow.SolveProgram(t.Context(), prog, constprop.Analysis{}, sparseflow.Options{})
	require.NoError(t, err)
	checkMarks(t, prog, "// program: ", backward.Options{Constants: constants})
}

func TestSolversAgreeOnRealCode(t *testing.T) {
	if testing.Short() {
		t.Skip("loads a part of the standard library")
	}
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, "compress/flate", "sync", "slices", "text/template", "testing")
	require.NoError(t, err)
	sparse, err := backward.Analyze(t.Context(), prog.Packages, demandedbits.Analysis{}, backward.Options{})
	require.NoError(t, err)
	dense, err := backward.Analyze(t.Context(), prog.Packages, demandedbits.Analysis{}, backward.Options{Dense: true})
	require.NoError(t, err)
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			if in.Op() != ir.OpPhi && in.Op() != ir.OpAssume && sparse.Need(in) != dense.Need(in) {
				t.Fatalf("%s: %s: sparse needs %x, and dense %x", in.Position(), in, sparse.Need(in), dense.Need(in))
			}
		}
	}
}

// depth is how many operations lie between a value and a seed, at most.
type depth struct{}

func (depth) Bottom() int         { return 0 }
func (depth) Top() int            { return math.MaxInt }
func (depth) Join(a, b int) int   { return max(a, b) }
func (depth) Equal(a, b int) bool { return a == b }

func (depth) Transfer(_ ir.Instr, _, result int) int { return max(result, result+1) }

func (depth) Seed(in ir.Instr) int {
	if in.Op() == ir.OpNeg {
		return 1
	}
	return 0
}

type widenedDepth struct{ depth }

func (widenedDepth) Widen(int, int) int { return 1000 }

func (widenedDepth) Transfer(_ ir.Instr, _, result int) int { return max(result, min(result, 999)+1) }

func TestSeedsAndWidening(t *testing.T) {
	pkg, err := source.Build("package main\nfunc f(a, b int, more func() bool) { for more() { b *= 3 }; _, _ = -(a + 1), -b }")
	require.NoError(t, err)
	var params []ir.Instr
	for _, fn := range pkg.Funcs {
		for in := range fn.Instrs() {
			if in.Op() == ir.OpParam {
				params = append(params, in)
			}
		}
	}
	result, err := backward.Analyze(t.Context(), []*ir.Package{pkg}, widenedDepth{}, backward.Options{})
	require.NoError(t, err)
	assert.Equal(t, 3, result.Need(params[0]))
	assert.Equal(t, 1000, result.Need(params[1]))

	for _, dense := range []bool{false, true} {
		result, err := backward.Analyze(t.Context(), []*ir.Package{pkg}, depth{}, backward.Options{Dense: dense})
		var diverged *flow.DivergedError
		require.ErrorAs(t, err, &diverged)
		assert.Equal(t, math.MaxInt, result.Need(params[0]), "what is not solved needs everything")
	}
}

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, needsFile)
	if err != nil {
		log.Fatal(err)
	}
	result, err := backward.Analyze(ctx, prog.Packages, demandedbits.Analysis{}, backward.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			if in.IsWrite() && in.Op() == ir.OpStore && strings.HasSuffix(fn.Name(), ".Memory") {
				fmt.Printf("%08b\n", result.Operand(in, 1))
			}
		}
	}
	// Output:
	// 00000000
	// 00110000
	// 00000000
}
