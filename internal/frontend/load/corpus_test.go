package load

import (
	"errors"
	"flag"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/ssa"
)

var corpus = flag.Bool("corpus", false, "also lower cmd, the tests of std and cmd, and the programs in GOROOT/test")

// lowerAndVerify checks every function before and after SSA, and counts them.
func lowerAndVerify(t *testing.T, cfg Config, patterns ...string) (funcs int) {
	t.Helper()
	type outcome struct {
		funcs int
		errs  []error
	}
	cfg.NoSSA = true
	err := Stream(t.Context(), cfg, patterns, func(pkgs []*ir.Package) (o outcome) {
		var converter ssa.Converter
		for _, pkg := range pkgs {
			for _, fn := range pkg.Funcs {
				if fn.HasBody() {
					o.funcs++
					o.errs = append(o.errs, verify(fn, &converter))
				}
			}
		}
		return o
	}, func(o outcome) error {
		funcs += o.funcs
		assert.NoError(t, errors.Join(o.errs...))
		return nil
	})
	require.NoError(t, err)
	return funcs
}

func verify(fn *ir.Func, converter *ssa.Converter) error {
	if err := ir.Verify(fn); err != nil {
		return err
	}
	if err := converter.Convert(fn); err != nil {
		return err
	}
	return ssa.Verify(fn)
}

func TestStd(t *testing.T) {
	seeded.Long(t)
	funcs := lowerAndVerify(t, Config{}, "std")
	t.Log(funcs, "functions")
	assert.Greater(t, funcs, 15000)
}

func TestStdAndCmdWithTests(t *testing.T) {
	if !*corpus {
		t.Skip("needs -corpus")
	}
	funcs := lowerAndVerify(t, Config{Tests: true}, "std", "cmd")
	t.Log(funcs, "functions")
	assert.Greater(t, funcs, 50000)
}

func TestRunPrograms(t *testing.T) {
	if !*corpus {
		t.Skip("needs -corpus")
	}
	header := regexp.MustCompile(`\A(?:(?://go:build.*)?\n)*// run(?: (.*))?\n`)
	experiment := regexp.MustCompile(`-goexperiment (\S+)`)
	root := filepath.Join(build.Default.GOROOT, "test")
	programs := 0
	require.NoError(t, filepath.WalkDir(root, func(path string, _ os.DirEntry, err error) error {
		if filepath.Ext(path) == ".dir" {
			return filepath.SkipDir // parts of another kind of test
		}
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := os.ReadFile(path)
		run := header.FindSubmatch(text)
		if err != nil || run == nil {
			return err
		}
		if match, err := build.Default.MatchFile(filepath.Split(path)); !match {
			return err
		}
		var cfg Config
		if e := experiment.FindSubmatch(run[1]); e != nil {
			cfg.Env = []string{"GOEXPERIMENT=" + string(e[1])}
		}
		files := []string{path}
		for arg := range strings.FieldsSeq(string(run[1])) {
			if filepath.Ext(arg) == ".go" {
				files = append(files, filepath.Join(filepath.Dir(path), arg))
			}
		}
		programs++
		t.Run(path[len(root)+1:], func(t *testing.T) {
			t.Parallel()
			assert.Positive(t, lowerAndVerify(t, cfg, files...))
		})
		return nil
	}))
	t.Log(programs, "programs")
	assert.Greater(t, programs, 900)
}
