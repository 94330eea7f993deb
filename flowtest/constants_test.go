package flowtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flowtest"
)

// TestConstants also holds the generator to programs on which the checks bite.
func TestConstants(t *testing.T) {
	c := flowtest.Check(t, constprop.Analysis{}, flowtest.Programs(2000))
	if t.Failed() || c.Programs < 500 {
		return
	}
	for what, n := range map[string]int{
		"phis": c.Phis, "irreducible loops": c.Irreducible, "dead branches": c.DeadBranches,
		"computed constants": c.Computed, "merged constants": c.Merged, "guards on memory": c.MemoryGuards,
		"guards on lengths": c.LengthGuards, "errors": c.Errors, "library calls": c.LibraryCalls, "channels": c.Channels,
	} {
		assert.Greater(t, n, c.Programs/10, what)
	}
	assert.Greater(t, c.Mutexes, c.Programs/40)
	assert.Positive(t, c.Exits)
	assert.Less(t, c.Panics, c.Programs/5)
	assert.Zero(t, c.CutShort)
}
