package parity

import (
	"testing"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/internal/marks"
)

func TestParity(t *testing.T) { flowtest.Check(t, Analysis{}) }

func TestThroughAPointerAndACall(t *testing.T) {
	marks.CheckProgram(t, Analysis{}, sparseflow.Sparse, "testdata/pointer.go")
}
