package model_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/model"
)

func TestExclude(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a [b]")
	read := func(pattern string) (*model.Set, error) {
		return new(model.Set).With(filepath.Join(dir, model.FileName), fmt.Appendf(nil, "version: 1\nexclude: %q", pattern))
	}
	files := []string{"old/a.go", "old/x/a_mock.go", "x/old/a.go", "older/my file.go", "a_mock.go"}
	for pattern, want := range map[string]string{
		"old": "yyy--", "old/": "yyy--", "/old": "yy---", "./old/...": "yy---", "old/**": "yy---", "old/*.go": "y----",
		"*_mock.go": "-y--y", "**/old/a.go": "y-y--", "older/my file.go": "---y-", "{x,older}/*": "--yy-",
	} {
		set, err := read(pattern)
		require.NoError(t, err)
		for i, file := range files {
			assert.Equal(t, want[i] == 'y', set.Choice.Excludes(filepath.Join(dir, file)), "%s, %s", pattern, file)
		}
	}
	for _, bad := range []string{"", "!old", "[a", `old\a.go`} {
		_, err := read(bad)
		assert.ErrorContains(t, err, ".yaml:2: bad path")
	}
}
