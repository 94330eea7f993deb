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
		"go.mod": strings.Replace(read(t, "../go.mod"), module, "example.com/lint", 1) +
			"require " + module + " v0.0.0\nreplace " + module + " => " + strconv.Quote(checkout) + "\n",
	}
	listings := regexp.MustCompile("(?s)`([\\w/]+\\.(?:go|ir))`:\n\n```\\w+\n(.*?)```").FindAllStringSubmatch(page, -1)
	require.Len(t, listings, strings.Count(page, "```go")+strings.Count(page, "```ir"), "each listing must follow its file's name")
	for _, listing := range listings {
		files[listing[1]] = listing[2]
	}
	assert.Equal(t, read(t, "parity/parity.go"), files["parity/parity.go"])
	assert.LessOrEqual(t, strings.Count(files["parity/parity.go"], "\n"), 50)
	assert.LessOrEqual(t, strings.Count(files["cmd/parity/main.go"], "\n"), 10)
	for _, name := range []string{"secrets", "flushed", "lowbits"} {
		files["cmd/"+name+"/main.go"] = strings.ReplaceAll(files["cmd/parity/main.go"], "parity", name)
	}

	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	run := func(line string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		var out bytes.Buffer
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(cmd.Environ(), "GOWORK=off", "GOPROXY=off", "SPARSEFLOW_CACHE=off"), &out, &out
		err := cmd.Run()
		return out.String(), err
	}
	for name, text := range files {
		write(name, text)
	}

	for _, line := range []string{"go test -vet=off . -flowtest.programs=50", "go build -ldflags=-w -o bin/ ./cmd/..."} {
		out, err := run(line)
		require.NoError(t, err, out)
	}
	var session strings.Builder
	for _, line := range regexp.MustCompile(`(?m)^\$ (.*)`).FindAllStringSubmatch(page, -1) {
		out, _ := run(line[1]) // findings have status 1, and any error is in the output
		session.WriteString(line[0] + "\n" + out)
	}
	assert.Contains(t, page, "```text\n"+session.String()+"```")

	subcommands := regexp.MustCompile(`(?m)^bin/\w+ (\w+) .*`).FindAllStringSubmatch(page, -1)
	shown := map[string]string{"check": `"ruleId": "parity/rounded"`, "explain": "n is odd", "verify": "parity", "report": "", "compare": "0 mismatches"}
	require.Len(t, subcommands, len(shown))
	for _, line := range subcommands {
		out, err := run(line[0])
		require.NoError(t, err, out)
		assert.Contains(t, out, shown[line[1]])
	}
	assert.FileExists(t, filepath.Join(dir, "flushed.html"))

	out, err := run(regexp.MustCompile(`(?m)^go vet .*`).FindString(page))
	require.Error(t, err)
	for _, rule := range []string{"[parity/rounded]", "[secrets/logged]", "[flushed/lost]"} {
		assert.Contains(t, out, rule)
	}

	write("parity/parity.go", strings.Replace(files["parity/parity.go"], "case ir.OpMul,", "case ir.OpDiv, ir.OpMul,", 1))
	out, err = run("go test -vet=off -run Parity .")
	require.Error(t, err, "the fault that the page suggests")
	assert.Contains(t, out, "func main()")
}
