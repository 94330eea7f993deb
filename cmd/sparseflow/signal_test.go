//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

func TestEndsQuietly(t *testing.T) {
	seeded.Long(t)
	for name, test := range map[string]struct {
		end  func(*exec.Cmd, io.ReadCloser) error
		want string
	}{
		"closed pipe": {func(_ *exec.Cmd, out io.ReadCloser) error { return out.Close() }, "signal: broken pipe"},
		// Nobody reads the output, so this also ends a command that is blocked on it.
		"Ctrl-C": {func(cmd *exec.Cmd, _ io.ReadCloser) error { return cmd.Process.Signal(os.Interrupt) }, "exit status 130"},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "sparseflow", "dump", "unicode")
			var stderr strings.Builder
			cmd.Stderr = &stderr
			out, err := cmd.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			_, err = out.Read(make([]byte, 1))
			require.NoError(t, err)

			require.NoError(t, test.end(cmd, out))
			require.EqualError(t, cmd.Wait(), test.want)
			assert.Empty(t, stderr.String())
		})
	}
}
