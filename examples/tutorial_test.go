//go:build unix

package examples

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}

// TestTutorial follows the tutorial, in a module outside the checkout.
func TestTutorial(t *testing.T) {
	seeded.Long(t)
	const module = "github.com/sparseflow/sparseflow"
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	page := read(t, "../docs/writing-an-analysis.md")

	// The module needs what ours does, so it needs no network.
	files := map[string]string{
		"go.sum": read(t, "../go.sum"),
		"go.mod": strings.Replace(read(t, "../go.mod"), module, "example.com/parity", 1) +
			"require " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(checkout) + "\n",
	}
	listings := regexp.MustCompile("(?s)`([\\w/]+\\.go)`:\n\n```go\n(.*?)```").FindAllStringSubmatch(page, -1)
	require.Len(t, listings, strings.Count(page, "```go"), "each listing must follow its file's name")
	for _, listing := range listings {
		files[listing[1]] = listing[2]
	}
	for name, limit := range map[string]int{"parity.go": 50, "parity_test.go": 15} {
		assert.Equal(t, read(t, "parity/"+name), files[name])
		assert.LessOrEqual(t, strings.Count(files[name], "\n"), limit, name)
	}

	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	run := func(args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		var out bytes.Buffer
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(cmd.Environ(), "GOWORK=off", "GOPROXY=off", "SPARSEFLOW_CACHE=off"), &out, t.Output()
		err := cmd.Run()
		return out.String(), err
	}
	for name, text := range files {
		write(name, text)
	}

	out, err := run("test", "-vet=off", ".", "-flowtest.programs=50")
	require.NoError(t, err, out)
	out, err = run("run", "./cmd/parity", "./sample")
	require.NoError(t, err)
	assert.Contains(t, page, "```text\n"+out+"```")
	subcommands := regexp.MustCompile(`(?m)^go (run ./cmd/parity (\w+) .*)$`).FindAllStringSubmatch(page, -1)
	shown := map[string]string{"explain": "n is odd", "report": "", "compare": "0 mismatches", "verify": "parity"}
	require.Len(t, subcommands, len(shown))
	for _, line := range subcommands {
		out, err = run(strings.Fields(line[1])...)
		require.NoError(t, err, line[0])
		assert.Contains(t, out, shown[line[2]])
	}
	assert.FileExists(t, filepath.Join(dir, "parity.html"))

	_, err = run("build", "-o", "oddvet", "./cmd/oddvet")
	require.NoError(t, err)
	out, err = run("vet", "-json", "-vettool="+filepath.Join(dir, "oddvet"), "./sample")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)main.go:8:3.*n is odd.*main.go:10:10.*n is odd`, out)

	write("parity.go", strings.Replace(files["parity.go"], "case ir.OpMul,", "case ir.OpDiv, ir.OpMul,", 1))
	out, err = run("test", "-vet=off", ".")
	require.Error(t, err, "the fault that the page suggests")
	assert.Contains(t, out, "func main()")
}
