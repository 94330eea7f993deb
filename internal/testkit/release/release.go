// Package release lets tests use a newer Go than the oldest that builds them.
package release

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

// SkipIfNewer skips the test if src opens with a line such as "//go:build go1.27"
// that names a later release than the one that runs it.
func SkipIfNewer(t *testing.T, src string) {
	t.Helper()
	line, _, _ := strings.Cut(src, "\n")
	tag := strings.TrimSpace(strings.TrimPrefix(line, "//go:build"))
	if strings.HasPrefix(tag, "go1.") && !slices.Contains(build.Default.ReleaseTags, tag) {
		t.Skip("it needs " + tag)
	}
}
