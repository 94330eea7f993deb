package knownbits_test

import (
	"testing"

	"github.com/sparseflow/sparseflow/examples/knownbits"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestKnownBits(t *testing.T) { t.Log(flowtest.Check(t, knownbits.Analysis{})) }
