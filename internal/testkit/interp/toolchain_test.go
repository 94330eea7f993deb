package interp_test

import (
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/release"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

var (
	programs = flag.Uint64("programs", 250, "how many generated programs to compare with the Go toolchain")
	first    = flag.Uint64("first", 0, "the seed of the first program")
	races    = flag.Bool("races", false, "build them with the race detector, whose reports spoil the comparison")
)

const batchSize = 250

// driver runs the programs of a batch, but for one for each of its arguments, and ends its output as transcript does.
const driver = `package main

import (
	"fmt"
	"os"
)

func main() {
	for _, program := range programs[len(os.Args)-1:] {
		func() {
			defer func() {
				switch r := recover().(type) {
				case nil:
				case error:
					print("runtime error")
				default:
					print("panic: ", fmt.Sprint(r))
				}
				print("\x00end\x00")
			}()
			program()
		}()
	}
}
`

// transcript drops the cause of a run-time error: where one statement has two,
// Go does not say which comes first.
func transcript(r interp.Result) string {
	if r.Exited {
		return fmt.Sprint(r.Output, "exit ", r.Status)
	}
	if strings.HasPrefix(r.Panic, "runtime error") {
		return r.Output + "runtime error"
	}
	return r.Output + r.Panic
}

// renamed adds a suffix to the package-level names, so that programs can share a package.
func renamed(t *testing.T, src, suffix string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	require.NoError(t, err)
	var names []string
	for _, decl := range file.Decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				if n.Recv == nil && n.Name.Name != "init" {
					names = append(names, n.Name.Name)
				}
			case *ast.TypeSpec:
				names = append(names, n.Name.Name)
			case *ast.ValueSpec:
				names = append(names, n.Names[0].Name)
			}
			return false
		})
	}
	clause, body, _ := strings.Cut(src, "\n")
	return clause + "\n" + regexp.MustCompile(`\b(`+strings.Join(names, "|")+`)\b`).ReplaceAllString(body, "${1}"+suffix)
}

// runWithGo builds the programs into one binary and returns their transcripts.
func runWithGo(t *testing.T, sources []string) []string {
	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var list strings.Builder
	for i, src := range sources {
		write(fmt.Sprintf("p%d.go", i), renamed(t, src, fmt.Sprint("_", i)))
		fmt.Fprintf(&list, "main_%d, ", i)
	}
	write("go.mod", "module batch\n\ngo 1.26\n")
	write("driver.go", driver+"var programs = []func(){"+list.String()+"}\n")

	// Without optimisation the build is quicker, and nearer to the spec.
	binary := filepath.Join(dir, "batch.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-N -l", fmt.Sprint("-race=", *races), "-o", binary)
	build.Dir = dir
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)

	// After a program that exits, a new process takes up the rest.
	var transcripts []string
	for len(transcripts) < len(sources) {
		run := exec.CommandContext(t.Context(), binary, slices.Repeat([]string{"skip"}, len(transcripts))...)
		out, err := run.CombinedOutput()
		require.NotNil(t, run.ProcessState, "%v", err)
		transcripts = append(transcripts, strings.Split(string(out), "\x00end\x00")...)
		transcripts[len(transcripts)-1] += fmt.Sprint("exit ", run.ProcessState.ExitCode())
	}
	return transcripts[:len(sources)]
}

func TestGeneratedProgramsRunAsWithGo(t *testing.T) {
	seeded.Long(t)
	for start, end := *first, *first+*programs; start < end; start += batchSize {
		var sources []string
		for seed := start; seed < min(start+batchSize, end); seed++ {
			sources = append(sources, gen.New(gen.Config{}, seed).Source())
		}
		want := runWithGo(t, sources)
		for i, src := range sources {
			pkg := compile(t, src)
			for schedule := range uint64(3) {
				got, err := interp.Run(pkg, interp.Config{Schedule: schedule})
				require.NoError(t, err, "seed %d:\n%s", start+uint64(i), src)
				require.Equal(t, want[i], transcript(got), "seed %d:\n%s", start+uint64(i), src)
			}
		}
	}
}

func TestSamplesRunAsWithGo(t *testing.T) {
	seeded.Long(t)
	files, err := filepath.Glob("../../../testdata/cases/values/*/*/main.go")
	require.NoError(t, err)
	files = append(files, "testdata/corners.go")

	var names, sources []string
	var results []interp.Result
	for _, file := range files {
		src, err := os.ReadFile(file)
		require.NoError(t, err)
		if strings.Contains(string(src), "\nimport ") {
			continue
		}
		result, err := interp.Run(compile(t, string(src)), interp.Config{})
		if errors.Is(err, interp.ErrUnsupported) {
			t.Log(file, err)
			continue
		}
		require.NoError(t, err, file)
		_, code, _ := strings.Cut(string(src), "package main\n")
		names, sources, results = append(names, file), append(sources, "package main\n"+code), append(results, result)
	}
	require.Contains(t, names, "testdata/corners.go")
	require.GreaterOrEqual(t, len(names), 25)
	for i, want := range runWithGo(t, sources)[:len(names)] {
		assert.Equal(t, want, transcript(results[i]), names[i])
	}
}

func TestGo127RunsAsWithGo(t *testing.T) {
	src, err := os.ReadFile("testdata/go127.go")
	require.NoError(t, err)
	release.SkipIfNewer(t, string(src))
	got, err := interp.Run(compile(t, string(src)), interp.Config{})
	require.NoError(t, err)
	want, err := exec.CommandContext(t.Context(), "go", "run", "testdata/go127.go").CombinedOutput()
	require.NoError(t, err, "%s", want)
	assert.Equal(t, string(want), transcript(got))
}
