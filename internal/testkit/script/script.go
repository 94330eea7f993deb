// Package script runs commands as a user would, from the scripts of testscript.
package script

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// Run runs the scripts in dir, and with update rewrites their expected output. In a script,
// $REPO is the checkout, and "status N COMMAND..." expects that exit status.
func Run(t *testing.T, checkout, dir string, update bool) {
	t.Helper()
	seeded.Long(t)
	repo, err := filepath.Abs(checkout)
	require.NoError(t, err)
	out, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE", "CGO_ENABLED").Output()
	require.NoError(t, err)
	cache, cgo, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		UpdateScripts:       update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "REPO="+repo, "GOCACHE="+cache, "CGO_ENABLED="+cgo, "GOPATH="+filepath.Join(env.WorkDir, ".gopath"), "GOPROXY=off", "GOTOOLCHAIN=local")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "cgo" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return cgo == "1", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
