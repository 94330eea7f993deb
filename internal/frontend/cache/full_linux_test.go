package cache

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A limit on the size of files makes a write fail part of the way, as a full disk does.
func TestFull(t *testing.T) {
	if os.Getenv("LIMITED") == "" { // in a process of its own, since go test writes a log from this one
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFull$")
		cmd.Env = append(cmd.Environ(), "LIMITED=1")
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return
	}
	dir := t.TempDir()
	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	for _, room := range []uint64{0, 3, 100} {
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}))
		at(dir).Put(key, value)
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		assert.False(t, holds(t, at(dir)))
	}
	at(dir).Put(key, value)
	assert.True(t, holds(t, at(dir)))
}
