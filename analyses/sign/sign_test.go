package sign_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
)

func TestAlone(t *testing.T) {
	marks.Check(t, sign.Analysis{}, "testdata/alone.go")
	assert.Positive(t, flowtest.Check(t, sign.Analysis{}).Computed)
}

func TestWithIntervals(t *testing.T) {
	assert.Positive(t, flowtest.Check(t, sign.Ranged{}, flowtest.Programs(200)).Computed)
}

func TestWithIntervalsAndConstants(t *testing.T) {
	marks.Check(t, sign.New(), "testdata/product.go")
	assert.Positive(t, flowtest.Check(t, sign.New()).Computed)
}

func ExampleOf() {
	fmt.Println(sign.Of(interval.Between(0, 9)))
	fmt.Println(sign.Negative | sign.Positive)
	// Output:
	// 0+
	// -+
}
