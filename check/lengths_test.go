package check

import (
	"testing"

	"github.com/sparseflow/sparseflow/flowtest"
)

func TestLengthsAreSound(t *testing.T) {
	flowtest.Check(t, withLengths{exact}, flowtest.Programs(60))
}
