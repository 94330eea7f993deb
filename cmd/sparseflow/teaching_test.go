package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// TestTeachingSamples runs the commands in each sample's output.txt, in its folder.
func TestTeachingSamples(t *testing.T) {
	seeded.Long(t)
	for _, name := range glob(t, "testdata/samples/teaching/*/output.txt") {
		want := read(t, name)
		var got strings.Builder
		for line := range strings.Lines(want) {
			args, isCommand := strings.CutPrefix(line, "$ sparseflow ")
			if !isCommand {
				continue
			}
			cmd := exec.CommandContext(t.Context(), "sparseflow", strings.Fields(args)...)
			cmd.Dir = filepath.Join(checkout, path.Dir(name))
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s: %s%s", name, line, out)
			got.WriteString(line + strings.TrimRight(string(out), "\n") + "\n\n")
		}
		if *update {
			require.NoError(t, os.WriteFile(filepath.Join(checkout, name), []byte(got.String()), 0o600))
		} else {
			assert.Equal(t, want, got.String(), name)
		}
	}
}
