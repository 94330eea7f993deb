package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

var (
	helpCode = regexp.MustCompile("(?s)## Example\n.*?```go\n(.*?)```.*## Fix\n.*?```go\n(.*?)```")
	// The code of a help page may use these without an import.
	helpImports = strings.Fields("bufio context database/sql errors fmt html io log net net/http net/url os os/exec path/filepath strconv strings sync time")
)

// Each example has a finding of its rule, and each fix has none of any.
func TestHelp(t *testing.T) {
	seeded.Long(t)
	dir, rules := t.TempDir(), check.Rules(taint.Models{})
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module help\n\ngo 1.26\n"), 0o600))
	write := func(pkg, code string) {
		text := "package p\n"
		for _, path := range helpImports {
			if regexp.MustCompile(`\b` + filepath.Base(path) + `\.[A-Z]`).MatchString(code) {
				text += "import \"" + path + "\"\n"
			}
		}
		require.NoError(t, os.MkdirAll(filepath.Join(dir, pkg), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, pkg, "p.go"), []byte(text+code), 0o600))
	}
	for _, rule := range rules {
		assert.True(t, rule.Severity >= check.Low && rule.Precision >= check.Low && rule.CWE > 0, "%+v lacks a grade", rule)
		code := helpCode.FindStringSubmatch(rule.Help())
		require.NotNil(t, code, "help/%s.md needs an example and a fix", rule.Name)
		write(rule.Name+"/example", code[1])
		write(rule.Name+"/fix", code[2])
	}

	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir}, "./...")
	require.NoError(t, err)
	result, err := check.Run(t.Context(), prog, check.Options{})
	require.NoError(t, err)
	found := map[string][]string{}
	for _, f := range result.Findings {
		pkg := filepath.Dir(f.Position.Filename)
		found[pkg] = append(found[pkg], f.Rule)
	}
	for _, rule := range rules {
		assert.Contains(t, found[filepath.Join(dir, rule.Name, "example")], rule.Name)
		assert.Empty(t, found[filepath.Join(dir, rule.Name, "fix")], "in the fix of %s", rule.Name)
	}
}
