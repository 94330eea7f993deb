package low_test

import (
	"testing"

	"example.com/probed/high"
)

func TestHigh(t *testing.T) {
	f := high.Make()
	f()
}
