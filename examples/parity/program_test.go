package parity

import (
	"testing"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
)

func TestThroughAPointerAndACall(t *testing.T) {
	marks.CheckProgram(t, Analysis{}, sparseflow.Sparse, "testdata/pointer.go")
}
