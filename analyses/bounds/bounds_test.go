package bounds_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestGeneratedPrograms(t *testing.T) { flowtest.Check(t, bounds.Analysis{}) }

func TestIdioms(t *testing.T) {
	for _, file := range []string{"testdata/idioms.go", "testdata/relations.go"} {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, file)
		require.NoError(t, err)
		solution, err := sparseflow.SolveProgram(t.Context(), prog, bounds.Analysis{}, sparseflow.Options{})
		require.NoError(t, err)
		got := map[int]string{}
		for fn := range prog.Funcs() {
			result, err := solution.Solve(t.Context(), fn)
			require.NoError(t, err)
			for _, verdict := range bounds.Verdicts(result) {
				if line := verdict.Instr.Position().Line; !verdict.Safe {
					got[line] = "unsafe"
				} else if got[line] == "" {
					got[line] = "safe"
				}
			}
		}
		for i, line := range strings.Split(string(text), "\n") {
			if _, want, _ := strings.Cut(line, " // "); want == "safe" || want == "unsafe" {
				assert.Equal(t, want, got[i+1], "%s:%d", file, i+1)
			}
		}
	}
}

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../../testdata/samples/window")
	if err != nil {
		log.Fatal(err)
	}
	solution, err := sparseflow.SolveProgram(ctx, prog, bounds.Analysis{}, sparseflow.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for fn := range prog.Funcs() {
		result, _ := solution.Solve(ctx, fn)
		for _, verdict := range bounds.Verdicts(result) {
			fmt.Println("line", verdict.Instr.Position().Line, verdict.Safe)
		}
	}
	// Output:
	// line 7 true
	// line 7 true
	// line 8 false
}
