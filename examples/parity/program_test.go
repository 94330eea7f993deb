package parity

import (
	"testing"

	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/tool"
)

func TestThroughAPointerAndACall(t *testing.T) {
	flowtest.Run(t, tool.Value("parity", "", Analysis{}), "testdata")
}
