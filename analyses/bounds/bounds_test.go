package bounds_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
)

func TestGeneratedPrograms(t *testing.T) { flowtest.Check(t, bounds.Analysis{}) }

func TestIdioms(t *testing.T) {
	for _, file := range []string{"testdata/idioms.go", "testdata/relations.go"} {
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
		for _, m := range marks.Read(t, prog.Packages) {
			if m.Key == "safe" || m.Key == "unsafe" {
				assert.Equal(t, m.Key, got[m.Number], "%s", m.Line)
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
