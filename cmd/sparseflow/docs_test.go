package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestDocs runs each console block of the manual that holds one command and its output.
func TestDocs(t *testing.T) {
	const repo = "../.."
	block := regexp.MustCompile("(?s)```console\n\\$ (?:sparseflow|go run \\./cmd/sparseflow) ([^\n]*)\n(.*?)```")
	timing := regexp.MustCompile(`[0-9.]+ms\b`)
	normal := func(text string) string {
		return timing.ReplaceAllString(filepath.ToSlash(strings.TrimSpace(text)), "...")
	}

	for _, page := range []string{"README.md", "docs/commands.md", "docs/explorer.md", "docs/verify.md", "docs/check.md"} {
		text, err := os.ReadFile(filepath.Join(repo, page))
		require.NoError(t, err)
		examples := block.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1)
		require.NotEmpty(t, examples, page)
		for _, example := range examples {
			cmd := exec.CommandContext(t.Context(), "sparseflow", strings.Fields(example[1])...)
			cmd.Dir = repo
			out, _ := cmd.CombinedOutput() // findings have status 1, and any error is in the output
			assert.Equal(t, normal(example[2]), normal(string(out)), "%s: %s", page, example[1])
		}
	}
}
