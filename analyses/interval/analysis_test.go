package interval_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/tool"
)

func TestGeneratedPrograms(t *testing.T) {
	coverage := flowtest.Check(t, interval.Analysis{})
	assert.Positive(t, coverage.DeadBranches)
	assert.Positive(t, coverage.Merged)
}

func TestRanges(t *testing.T) {
	flowtest.Run(t, tool.Value("interval", "", interval.Analysis{}), "testdata/ranges.go", flowtest.Engine(sparseflow.Options{Scope: sparseflow.FuncScope}))
}

func ExampleInterval_Where() {
	x, y := interval.Between(0, 100), interval.Between(-5, 10)
	fmt.Println(x.Where(ir.OpLt, y))
	fmt.Println(x.Where(ir.OpNe, interval.Between(0, 0)))
	// Output:
	// [0, 9]
	// [1, 100]
}
