//go:build unix

package verify_test

import (
	"flag"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/verify"
)

var goroot = flag.String("goroot", "", "verify the // run programs of GOROOT/test whose paths match this `regexp`")

// TestGoTestDirectory runs the compiler's own test programs, which go to every
// corner of the language. One that fails is logged and counted as no pass.
func TestGoTestDirectory(t *testing.T) {
	if *goroot == "" {
		t.Skip("it takes minutes: give -goroot=.")
	}
	root, chosen := filepath.Join(build.Default.GOROOT, "test"), regexp.MustCompile(*goroot)
	top, _ := filepath.Glob(filepath.Join(root, "*.go"))
	nested, _ := filepath.Glob(filepath.Join(root, "*", "*.go"))
	outcomes, totals := map[string]int{}, map[string]verify.Tally{}
	for _, path := range append(top, nested...) {
		name := strings.TrimPrefix(path, root+"/")
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		if matches, _ := build.Default.MatchFile(filepath.Split(path)); !matches || !chosen.MatchString(name) || !strings.HasPrefix(string(text), "// run\n") {
			continue
		}
		p := &target{T: t}
		p.Options = verify.Options{Timeout: time.Minute}
		if p.program, err = sparseflow.Load(t.Context(), sparseflow.Config{Dir: root}, name); err != nil {
			t.Logf("%s: not loaded: %v", name, err)
			outcomes["not loaded"]++
			continue
		}
		all := []verify.Claims{verify.Calls(slices.Values(p.edges()))}
		for _, p.scope = range []sparseflow.Scope{sparseflow.FuncScope, sparseflow.ProgramScope} {
			at := " at " + string(p.scope)
			all = append(all, claims(p, "const"+at, constprop.Analysis{}), claims(p, "sign"+at, sign.New()), claims(p, "interval"+at, interval.Analysis{}))
		}
		report := p.run(all...)
		switch {
		case !assert.Empty(t, report.Broken, name):
			outcomes["broke a fact"]++
		case report.Failure != nil:
			t.Log(report.Failure)
			outcomes["failed"]++
		case report.Err() != nil:
			outcomes["exercised nothing"]++
		default:
			outcomes["passed"]++
		}
		for _, tally := range report.Tallies {
			sum := totals[tally.Name]
			totals[tally.Name] = verify.Tally{
				Name: tally.Name, Facts: sum.Facts + tally.Facts, Exercised: sum.Exercised + tally.Exercised,
				Broken: sum.Broken + tally.Broken, Unchecked: sum.Unchecked + tally.Unchecked,
			}
		}
	}
	t.Logf("%v\n%+v", outcomes, totals)
	assert.Positive(t, outcomes["passed"])
}
