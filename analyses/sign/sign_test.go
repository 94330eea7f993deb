package sign_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/tool"
)

var eachFunc = flowtest.Engine(sparseflow.Options{Scope: sparseflow.FuncScope})

func TestAlone(t *testing.T) {
	flowtest.Run(t, tool.Value("sign", "", sign.Analysis{}), "testdata/alone.go", eachFunc)
	assert.Positive(t, flowtest.Check(t, sign.Analysis{}).Computed)
}

func TestWithIntervals(t *testing.T) {
	assert.Positive(t, flowtest.Check(t, sign.Ranged{}, flowtest.Programs(200)).Computed)
}

func TestWithIntervalsAndConstants(t *testing.T) {
	flowtest.Run(t, tool.Value("sign", "", sign.New()), "testdata/product.go", eachFunc)
	assert.Positive(t, flowtest.Check(t, sign.New()).Computed)
}

func ExampleOf() {
	fmt.Println(sign.Of(interval.Between(0, 9)))
	fmt.Println(sign.Negative | sign.Positive)
	// Output:
	// 0+
	// -+
}
