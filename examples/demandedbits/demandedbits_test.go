package demandedbits_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestColour(t *testing.T) { flowtest.Run(t, demandedbits.Tool, "testdata") }

func TestDemandedBits(t *testing.T) {
	assert.Positive(t, flowtest.CheckBackward(t, demandedbits.Analysis{}))
}
