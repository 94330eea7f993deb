package main

import (
	"fmt"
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
	env []string
}

func newModule(t *testing.T) module {
	m := module{T: t, dir: filepath.Join(t.TempDir(), "a shop")}
	require.NoError(t, os.CopyFS(m.dir, os.DirFS("testdata/shop")))
	return m
}

func (m module) edit(file, old, text string) {
	data, err := os.ReadFile(filepath.Join(m.dir, file))
	require.NoError(m, err)
	require.Contains(m, string(data), old)
	require.NoError(m, os.WriteFile(filepath.Join(m.dir, file), []byte(strings.Replace(string(data), old, text, 1)), 0o600))
}

func (m module) write(file, text string) {
	path := filepath.Join(m.dir, file)
	require.NoError(m, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(m, os.WriteFile(path, []byte(text), 0o600))
}

var (
	unitLine    = regexp.MustCompile(`(?m)^\s*"ImportPath": "shop/(\w+)"`)
	findingLine = regexp.MustCompile(`(?m)^(?:\S[^:\n]*[/\\])?(\w+[/\\]\w+\.go:\d+):\d+: .* \[(\S+)\]$`)
)

// vet returns the findings, the packages that the tool was run on, and all output.
func (m module) vet(args ...string) (findings, analysed []string, text string) {
	tool, err := os.Executable()
	require.NoError(m, err)
	cmd := exec.CommandContext(m.Context(), "go", append([]string{"vet", "-x", "-vettool=" + tool}, args...)...)
	cmd.Dir = m.dir
	cmd.Env = append(cmd.Environ(), "SPARSEFLOW_VET_TOOL=1", "GOFLAGS=", "GOWORK=off")
	cmd.Env = append(cmd.Env, m.env...)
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

func TestChoiceOfRulesAndPaths(t *testing.T) {
	m := newModule(t)
	m.edit(".sparseflow.yaml", "sources:", "skip: taint\nsources:")
	findings, _, _ := m.vet("./...")
	assert.Equal(t, shopFindings[:1], findings)
	m.edit(".sparseflow.yaml", "skip: taint", "exclude: store")
	findings, _, _ = m.vet("./...")
	assert.Equal(t, shopFindings[1:], findings)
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

func TestSecondCheckoutReusesFacts(t *testing.T) {
	first, second := newModule(t), newModule(t)
	first.vet("-trimpath", "./...")
	findings, analysed, _ := second.vet("-trimpath", "./...")
	assert.Empty(t, analysed)
	assert.Equal(t, shopFindings, findings)

	require.NoError(t, os.RemoveAll(first.dir))
	second.edit("web/web.go", `store.Count(name)`, `store.Find(name)`)
	findings, analysed, text := second.vet("-trimpath", "./...")
	assert.Equal(t, []string{"web"}, analysed)
	assert.Contains(t, findings, "web/web.go:12 taint/sql", "it rests on the first checkout's fact of store")
	assert.NotContains(t, text, filepath.Join(first.dir, "store", "store.go")+":7", "its trace is in this checkout")

	_, analysed, _ = newModule(t).vet("./...")
	assert.Equal(t, []string{"frame", "store", "web"}, analysed, "without -trimpath the go command keys on the directory")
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

// passLimit makes line 14 of web.go write untrusted data to more places than a summary holds.
func (m module) passLimit() {
	var fields, writes strings.Builder
	for i := range 300 {
		fmt.Fprintf(&fields, "f%d string; ", i)
		fmt.Fprintf(&writes, "w.f%d = name + `%[1]d`; ", i)
	}
	m.edit("web/web.go", "store.Count(name)", writes.String())
	m.edit("web/web.go", "func Handle()", "type wide struct{ "+fields.String()+"}\n\nfunc Handle(w *wide)")
}

func TestGivingUpFailsEveryRun(t *testing.T) {
	m := newModule(t)
	m.passLimit()
	for range 2 { // the second comes from the cache
		findings, _, _ := m.vet("./...")
		assert.Equal(t, []string{shopFindings[0], "web/web.go:13 taint/sql", "web/web.go:14 incomplete"}, findings)
	}
}

func TestCacheFollowsNamedModels(t *testing.T) {
	m := newModule(t)
	file := filepath.Join(m.dir, "models.yaml")
	require.NoError(t, os.Rename(filepath.Join(m.dir, ".sparseflow.yaml"), file))
	vet := func() []string {
		findings, _, _ := m.vet("-taint.config="+file, "./...")
		return findings
	}
	assert.Equal(t, shopFindings, vet())
	m.edit("models.yaml", "kind: sql", "kind: command")
	assert.Contains(t, vet(), "web/web.go:11 taint/command")
	_, analysed, _ := m.vet("-taint.config", file, "./...")
	assert.NotEmpty(t, analysed, "flags are part of the key as they are spelled")
	_, analysed, _ = m.vet("-taint.config", file, "./...")
	assert.Empty(t, analysed)

	require.NoError(t, os.Remove(file))
	for range 2 {
		assert.Contains(t, vet(), "web/web.go:1 incomplete")
	}
}

func TestChosenSources(t *testing.T) {
	m := newModule(t)
	m.write("tool/tool.go", "package tool\nimport \"os\"\nfunc Run() { os.Remove(os.Getenv(`LOCK`)) }\n")
	findings, _, _ := m.vet("./tool")
	assert.Empty(t, findings)
	findings, _, _ = m.vet("-taint.sources=env", "./tool")
	assert.Equal(t, []string{"tool/tool.go:3 taint/path"}, findings)
}

func TestReplacedModule(t *testing.T) {
	shop := newModule(t)
	app := module{T: t, dir: filepath.Join(filepath.Dir(shop.dir), "app")}
	require.NoError(t, os.Rename(shop.dir, filepath.Join(filepath.Dir(shop.dir), "shop")))
	app.write("go.mod", "module app\ngo 1.26\nrequire shop v0.0.0\nreplace shop => ../shop\n")
	app.write("app.go", "package app\nimport _ \"shop/web\"\n")
	app.vet("./...")
	findings, _, _ := app.vet("shop/web")
	assert.Equal(t, shopFindings, findings)

	app.edit("../shop/.sparseflow.yaml", "kind: sql", "kind: command")
	findings, _, _ = app.vet("shop/web")
	assert.Contains(t, findings, "web/web.go:11 taint/command")
}

const generated = "// Code generated by a tool. DO NOT EDIT.\n\n"

func TestSinkInGeneratedFile(t *testing.T) {
	m := newModule(t)
	m.edit("store/store.go", "package store", generated+"package store")
	m.write("web/gen.go", generated+"package web\nimport \"shop/frame\"\nfunc list(s string) { frame.Query(s) }\n")
	m.edit("web/web.go", "store.Count(name)", "list(name)")
	findings, _, _ := m.vet("./...")
	assert.Equal(t, []string{"web/web.go:11 taint/sql", "web/web.go:12 taint/sql"}, findings)
}

func TestGeneratedCodeJoinsTwoPackages(t *testing.T) {
	m := newModule(t)
	m.write("web/web.go", "package web\nimport \"shop/frame\"\nfunc Name() string { return frame.Param(`a`) }\n")
	m.write("wire/gen.go", generated+"package wire\nimport (\"shop/store\"; \"shop/web\")\nfunc Run() { store.Find(web.Name()) }\n")
	findings, _, _ := m.vet("./...")
	assert.Contains(t, findings, "store/store.go:7 taint/sql")
}

func TestVendoredModule(t *testing.T) {
	shop := newModule(t)
	shop.passLimit()
	app, config := module{T: t, dir: t.TempDir()}, "-taint.config="+filepath.Join(shop.dir, ".sparseflow.yaml")
	require.NoError(t, os.CopyFS(filepath.Join(app.dir, "vendor", "shop"), os.DirFS(shop.dir)))
	app.write("vendor/modules.txt", "# shop v1.0.0\n## explicit; go 1.26\nshop/frame\nshop/store\nshop/web\n")
	app.write("go.mod", "module app\ngo 1.26\nrequire shop v1.0.0\n")
	app.write("use/use.go", "package use\nimport _ \"shop/web\"\n")

	findings, _, _ := app.vet(config, "-taint.deps", "./...")
	assert.Equal(t, []string{"use/use.go:1 incomplete"}, findings, "the importer says what was left out")
	findings, _, _ = app.vet(config, "shop/web")
	assert.Contains(t, findings, "web/web.go:14 incomplete", "a package that is named is analysed")
}

func TestANewerGoCommandIsRefused(t *testing.T) {
	tool, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), tool, "-V=full")
	cmd.Env = append(cmd.Environ(), "SPARSEFLOW_VET_TOOL=1", "GOVERSION=go1.999.1")
	out, err := cmd.CombinedOutput()
	require.Error(t, err)
	assert.Regexp(t, `\Athe go command is go1.999, but sparseflow was built with .*\n\z`, string(out))
}

func TestLoopVariablesFollowTheBuild(t *testing.T) {
	m := newModule(t)
	m.write("old/go.mod", "module old\n\ngo 1.21\n")
	m.write("old/loop/loop.go", `package loop

func F(more func() bool) int {
	var p *int
	for i := 1; more(); {
		if p == nil {
			p = &i
			continue
		}
		i = 1
		*p = 0 // an earlier trip's variable, if each has its own
		return 10 / i
	}
	return 0
}
`)
	m.dir = filepath.Join(m.dir, "old")
	for setting, shared := range map[string]bool{
		"GOFLAGS=": true,
		"GOFLAGS=-gcflags=old/other=-d=loopvar=1": true,
		"GOFLAGS=-gcflags=./...=-N":               true,
		"GOFLAGS=-gcflags=-d=loopvar=1":           false,
		"GOFLAGS=-gcflags=old/...=-lang=go1.22":   false,
		"GOEXPERIMENT=loopvar":                    false,
	} {
		m.env = []string{setting}
		findings, _, text := m.vet("./...")
		assert.Equal(t, shared, slices.Contains(findings, "loop/loop.go:12 value/divzero"), "%s\n%s", setting, text)
	}
	m.env = []string{"GOFLAGS=-gcflags=./...=-d=loopvar=1"}
	_, _, text := m.vet("./...")
	assert.Contains(t, text, "use an import path there")
}
