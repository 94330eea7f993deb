package flowtest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/semver"

	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/examples/envnames"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/examples/sealed"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/tool"
)

// failures stands in for a *testing.T, and keeps what it is told.
type failures struct{ strings.Builder }

func (*failures) Helper()             {}
func (*failures) Logf(string, ...any) {}

func (f *failures) Errorf(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

// miscalled models one function by another.
type miscalled struct {
	*envnames.Analysis
	name  string
	model func(string) string
}

func (m miscalled) ModelCall(result flow.CallResult, args []envnames.Strings, found envnames.Strings) envnames.Strings {
	switch {
	case result.Name() != m.name:
	case m.model == nil:
		return envnames.Strings{Listed: []string{""}}
	case len(args[0].Listed) == 1:
		return envnames.Strings{Listed: []string{m.model(args[0].Listed[0])}}
	}
	return found
}

func TestCatchesWrongModels(t *testing.T) {
	const major = "golang.org/x/mod/semver.Major"
	for _, c := range []struct {
		name  string
		model func(string) string
		want  string
	}{
		{"strings.ToUpper", strings.ToUpper, "^$"},
		{"strings.ToUpper", strings.ToLower, `strings.ToUpper\("a"\), the analysis says .*a.*, but the real function returns "A"`},
		{"path.Clean", func(s string) string { return s }, "a model is unsound"},
		{"html.EscapeString", nil, "a model is unsound"},
		{major, semver.Major, "^$"},
		{major, strings.Clone, "of result 0 of " + major},
	} {
		var got failures
		flowtest.Check(&got, miscalled{new(envnames.Analysis), c.name, c.model}, flowtest.Programs(1), flowtest.Functions(semver.Major))
		assert.Regexp(t, c.want, got.String(), c.name)
	}
}

func TestRefusesFunctionsThatItCannotCall(t *testing.T) {
	for want, function := range map[string]any{
		"is no function": 3, "no exported function": func() int { return 0 }, "takes a []string": strings.Join, "returns no plain": strings.Fields,
	} {
		var got failures
		flowtest.Check(&got, parity.Analysis{}, flowtest.Programs(1), flowtest.Functions(function))
		assert.Contains(t, got.String(), want)
	}
}

// sums says which addition an integer is the result of, by a name of type N.
type sums[N comparable] struct {
	lattice.Flat[N]
	name func(ir.Instr) N
}

func (s sums[N]) Transfer(in ir.Instr, _ []lattice.FlatFact[N]) lattice.FlatFact[N] {
	if in.Op() == ir.OpAdd {
		return s.Of(s.name(in))
	}
	return s.Top()
}

// dropping forgets a name at every crossing but those of one kind.
type dropping[N comparable] struct {
	sums[N]
	but flow.CrossingKind
}

func (d dropping[N]) Cross(c flow.Crossing, fact lattice.FlatFact[N]) lattice.FlatFact[N] {
	if c.Kind == d.but {
		return fact
	}
	return d.Top()
}

// careless is the analysis of bounds, but keeps its relations on the way out of a call.
type careless struct{ bounds.Analysis }

func (c careless) Cross(crossing flow.Crossing, f bounds.Fact) bounds.Fact {
	if crossing.Kind == flow.OutOfCall {
		return f
	}
	return c.Analysis.Cross(crossing, f)
}

func failuresOf[T any](a flow.Analysis[T], programs uint64) string {
	var got failures
	flowtest.Check(&got, a, flowtest.Programs(programs))
	return got.String()
}

func TestCatchesNamesThatLeak(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs more programs than -short allows")
	}
	const leak = "has leaked into another call"
	byValue, byInstr := sums[ir.Value]{name: ir.Instr.Value}, sums[ir.Instr]{name: func(in ir.Instr) ir.Instr { return in }}
	assert.Contains(t, failuresOf(byValue, 500), leak)
	assert.Contains(t, failuresOf(byInstr, 500), leak)
	for _, kind := range []flow.CrossingKind{flow.IntoCall, flow.OutOfCall, flow.IntoMemory} {
		assert.Contains(t, failuresOf(dropping[ir.Instr]{byInstr, kind}, 500), leak, kind)
	}
	assert.Contains(t, failuresOf(careless{}, 500), leak)
	assert.Empty(t, failuresOf(dropping[ir.Value]{byValue, flow.IntoPhi}, 30))
	assert.Empty(t, failuresOf(dropping[ir.Instr]{byInstr, flow.IntoPhi}, 30))
}

func TestRunSaysWhatIsWrong(t *testing.T) {
	odd := tool.Value("parity", "", parity.Analysis{})
	const archives = "type Archive struct{}\nfunc NewArchive() (*Archive, error)\nfunc main()\n v1 = call NewArchive"
	for _, c := range []struct {
		tool       tool.Tool
		text, want string
	}{
		{odd, "func f()\n x = 1\n y = 2\n z = add x, y // want: even // want x: odd // parity: even or unknown", "^$"},
		{odd, "func f()\r\n x = 1\r\n y = x // want: even\r\n", `a.ir:3: x: got odd, want even`},
		{odd, "func f(x int)\n y = x // want: odd", "got unknown, want odd"},
		{odd, "func f(x int)\n y = x // dead", "got unknown, want dead"},
		{odd, "func f(x int)\n y = 1 // want: unknown", "the line has no variable read"},
		{odd, "func f(x int)\n y = x // want z: unknown", "the line has no variable read of z"},
		{odd, "func f(x int)\n y = x // bug: parity/odd", "a.ir:2: missed: parity/odd"},
		{odd, "func f()\n y = \"// want: odd\"", "nothing was tested"},
		{odd, "func f()\n y = nonsense 1", "there is no operation"},
		{sealed.Tool, archives + " // bug: sealed/never not sealed", "^$"},
		{sealed.Tool, archives + " // sealed: never", "^$"},
		{sealed.Tool, archives + " // clean (false alarm: never)", "^$"},
		{sealed.Tool, archives + " // bug: sealed/never other words", "(?s)missed.*no comment expects"},
		{sealed.Tool, archives + " // want: open", "sealed has no facts"},
		{tool.Tool{}, "func f()", "the tool is empty"},
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "a.ir"), []byte(c.text), 0o600))
		var got failures
		flowtest.Run(&got, c.tool, dir)
		assert.Regexp(t, c.want, got.String(), c.text)
	}
	for _, path := range []string{t.TempDir(), "absent"} {
		var got failures
		flowtest.Run(&got, odd, path)
		assert.Contains(t, got.String(), path)
	}
}
