package unused_test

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
	"github.com/sparseflow/sparseflow/analyses/unused"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestCases(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata"}, "./...")
	require.NoError(t, err)
	var got, want []string
	for _, pkg := range prog.Packages {
		findings, err := unused.Analyze(t.Context(), pkg)
		require.NoError(t, err)
		for _, f := range findings {
			got = append(got, fmt.Sprint(f.At.Position().Filename, ":", f.At.Position().Line))
		}
	}
	for _, file := range prog.Files() {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for i, line := range strings.Split(string(text), "\n") {
			if strings.Contains(line, "// bug: value/unused") {
				want = append(want, fmt.Sprint(file, ":", i+1))
			}
		}
	}
	require.NotEmpty(t, want)
	assert.ElementsMatch(t, want, got)
}

func TestLiveness(t *testing.T) {
	assert.Positive(t, flowtest.CheckBackward(t, unused.Liveness{}, flowtest.Programs(50)))
}

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{Dir: "testdata"}, "./store_in_closure")
	if err != nil {
		log.Fatal(err)
	}
	findings, err := unused.Analyze(ctx, prog.Packages[0])
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println("line", f.At.Position().Line, f.Message)
	}
	// Output: line 14 the value assigned to err is never read
}
