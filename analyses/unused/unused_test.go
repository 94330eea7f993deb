package unused_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/unused"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestCases(t *testing.T) {
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: "testdata"}, "./...")
	require.NoError(t, err)
	var got []check.Finding
	for _, pkg := range prog.Packages {
		findings, err := unused.Analyze(t.Context(), pkg)
		require.NoError(t, err)
		for _, f := range findings {
			got = append(got, check.Finding{Rule: check.Unused, Place: check.Place{Position: f.At.Position(), Message: f.Message}})
		}
	}
	flowtest.Findings(t, prog, check.Unused, got)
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
