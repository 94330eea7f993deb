package parity

import (
	"testing"

	"github.com/sparseflow/sparseflow/flowtest"
)

func TestParity(t *testing.T) { flowtest.Check(t, Analysis{}) }
