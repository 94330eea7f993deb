package pointer_test

import (
	"flag"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/verify"
)

var traceGo = flag.Bool("pointer.go", false, "trace the go command, which takes minutes to build with probes")

// The traced go command generates the module in testdata/traced.txt, whose script
// runs that same binary for each further command.
func TestEveryCallOfTheGoCommandIsFound(t *testing.T) {
	if !*traceGo || runtime.GOOS != "linux" {
		t.Skip("it needs -pointer.go, and Linux")
	}
	archive, err := txtar.ParseFile("testdata/traced.txt")
	require.NoError(t, err)
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))

	env := []string{"GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=", "GOWORK=off", "XDG_CONFIG_HOME=" + t.TempDir()}
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir, Env: env, Deps: true}, "cmd/go")
	require.NoError(t, err)
	r, err := pointer.Analyze(t.Context(), prog.Packages, pointer.Options{EnterUnreached: true})
	require.NoError(t, err)
	edges := slices.Collect(r.Calls())

	// The graph is that of a whole program, but every package gets probes.
	for _, pkg := range prog.Packages {
		pkg.Source.Target = true
	}
	opts := verify.Options{Main: true, Args: []string{"-C", dir, "generate"}, Output: t.Output()}
	result, err := verify.Run(t.Context(), prog, opts, verify.Calls(slices.Values(edges)))
	require.NoError(t, err)
	t.Logf("%+v", result.Tallies)
	require.NoError(t, result.Failure)
	require.Greater(t, result.Tallies[0].Exercised, 5000)

	// Assembly makes the calls of reflect.Value.Call, so they have no edges. Their
	// callees must be among the functions that outside code may call.
	fromOutside := map[string]bool{}
	for _, in := range r.Instances() {
		fromOutside[in.Func.Name()] = fromOutside[in.Func.Name()] || in.FromOutside
	}
	for _, missed := range result.Broken {
		callee, _, _ := strings.Cut(strings.TrimPrefix(missed.Message, "this line called "), ", ")
		assert.True(t, strings.HasSuffix(missed.Position.Filename, "/reflect/value.go") && fromOutside[callee], "%s", missed)
	}
}
