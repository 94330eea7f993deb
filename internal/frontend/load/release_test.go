package load

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANewerGoCommandIsRefused(t *testing.T) {
	for _, builtWith := range []string{"go1.26.8", "go1.26rc1", "go1.26.1 X:arenas", "go1.26.1-X:arenas", "devel go1.26-0a1b2c3 Mon Jan 5"} {
		assert.EqualError(t, CheckRelease("go1.27", builtWith),
			"the go command is go1.27, but sparseflow was built with go1.26: install it again with go1.27", builtWith)
		assert.NoError(t, CheckRelease("go1.26", builtWith), builtWith)
		assert.NoError(t, CheckRelease("go1.9", builtWith), builtWith)
	}
	assert.NoError(t, CheckRelease("go1.27", "unknown"))
}
