package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain lets the test binary serve as the tool.
func TestMain(m *testing.M) {
	if os.Getenv("SPARSEFLOW_VET_TOOL") != "" {
		main()
		return
	}
	m.Run()
}

// module is a copy of testdata/shop. That imports nothing of the standard
// library, all of which go vet would visit again for each new binary.
type module struct {
	*testing.T
	dir string
}

func newModule(t *testing.T) module {
	m := module{t, filepath.Join(t.TempDir(), "a shop")}
	require.NoError(t, os.CopyFS(m.dir, os.DirFS("testdata/shop")))
	return m
}

func (m module) edit(file, old, text string) {
	data, err := os.ReadFile(filepath.Join(m.dir, file))
	require.NoError(m, err)
	require.Contains(m, string(data), old)
	require.NoError(m, os.WriteFile(filepath.Join(m.dir, file), []byte(strings.Replace(string(data), old, text, 1)), 0o600))
}

var (
	unitLine    = regexp.MustCompile(`(?m)^\s*"ImportPath": "shop/(\w+)"`)
	findingLine = regexp.MustCompile(`(?m)^(\w+.\w+\.go:\d+):\d+: .* \[(\S+)\]$`)
)

// vet returns the findings, the packages that the tool was run on, and all output.
func (m module) vet(pattern string) (findings, analysed []string, text string) {
	tool, err := os.Executable()
	require.NoError(m, err)
	cmd := exec.CommandContext(m.Context(), "go", "vet", "-x", "-vettool="+tool, pattern)
	cmd.Dir = m.dir
	cmd.Env = append(cmd.Environ(), "SPARSEFLOW_VET_TOOL=1", "GOFLAGS=", "GOWORK=off")
	out, err := cmd.CombinedOutput()
	text = string(out)
	for _, match := range findingLine.FindAllStringSubmatch(text, -1) {
		findings = append(findings, filepath.ToSlash(match[1])+" "+match[2])
	}
	for _, match := range unitLine.FindAllStringSubmatch(text, -1) {
		analysed = append(analysed, match[1])
	}
	if len(findings) > 0 {
		assert.Error(m, err, "findings must fail the run")
	}
	slices.Sort(findings)
	slices.Sort(analysed)
	return findings, analysed, text
}

var shopFindings = []string{"store/store.go:12 value/condition", "web/web.go:11 taint/sql"}

func TestFlowIntoAnotherPackage(t *testing.T) {
	findings, _, text := newModule(t).vet("./...")
	assert.Equal(t, shopFindings, findings)
	assert.Regexp(t, `store.store.go:7:\d+: `, text, "the trace goes on to the sink")
}

func TestRerunAnalysesOnlyWhatChanged(t *testing.T) {
	m := newModule(t)
	_, analysed, _ := m.vet("./...")
	assert.Equal(t, []string{"frame", "store", "web"}, analysed)

	findings, analysed, _ := m.vet("./...")
	assert.Empty(t, analysed)
	assert.Equal(t, shopFindings, findings)

	m.edit("web/web.go", `store.Count(name)`, `store.Find(name)`)
	findings, analysed, _ = m.vet("./...")
	assert.Equal(t, []string{"web"}, analysed)
	assert.Contains(t, findings, "web/web.go:12 taint/sql")
}

func TestCacheFollowsTheModels(t *testing.T) {
	m := newModule(t)
	m.vet("./...")
	m.edit(".sparseflow.yaml", "kind: sql", "kind: command")
	findings, _, _ := m.vet("./...")
	assert.Contains(t, findings, "web/web.go:11 taint/command")

	m.edit(".sparseflow.yaml", "sinks:", "snks:")
	_, _, text := m.vet("./...")
	assert.Equal(t, 1, strings.Count(text, "snks"), text)
}

func TestRunOnAnImporterHidesNothingLater(t *testing.T) {
	m := newModule(t)
	m.vet("./web")
	findings, _, _ := m.vet("./...")
	assert.Equal(t, shopFindings, findings)
}

func TestCallThroughAnInterface(t *testing.T) {
	m := newModule(t)
	m.edit("store/store.go", "func Count(", "type hidden struct{}\n\nfunc (hidden) Get(name string) { Find(name) }\n\nfunc Count(")
	m.edit("web/web.go", "store.Count(name)", "getter.Get(name)")
	m.edit("web/web.go", "func Handle()", "func Handle(getter interface{ Get(string) })")
	findings, _, _ := m.vet("./...")
	assert.Contains(t, findings, "web/web.go:12 taint/sql")
}

func TestGivingUpIsNoted(t *testing.T) {
	m := newModule(t)
	m.edit("web/web.go", "store.Count(name)", "last = []string{name}"+strings.Repeat("; last = []string{`a`}", 300))
	m.edit("web/web.go", "func Handle()", "var last []string\n\nfunc Handle()")
	_, _, text := m.vet("./...")
	assert.Regexp(t, `web.go:\d+:\d+: note: .* more objects in one variable than are followed`, text)
}
