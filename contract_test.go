package sparseflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/model"
)

// words gives each string constant its text as its fact. The tests add one optional method each.
type words struct{ lattice.Flat[bare] }

type word = lattice.FlatFact[bare]

// bare is text that prints without quotes.
type bare string

func (b bare) String() string { return string(b) }

func (w words) of(text string) word { return w.Of(bare(text)) }

func (w words) Transfer(in ir.Instr, _ []word) word {
	if in.Op() == ir.OpConst && in.Kind() == ir.KindString {
		return w.of(in.Const().Text)
	}
	return w.Top()
}

func programOf(t *testing.T, src string) *sparseflow.Program {
	t.Helper()
	pkg, err := source.Build(src)
	require.NoError(t, err)
	pkg.Source.Target = true
	return &sparseflow.Program{Packages: []*ir.Package{pkg}}
}

// gotten returns the facts about the variables whose names start with "got". The baselines must agree.
func gotten[T any](t *testing.T, a flow.Analysis[T], opts sparseflow.Options, src string) (facts []string) {
	t.Helper()
	prog := programOf(t, src)
	for _, opts.Solver = range sparseflow.Solvers() {
		result, err := sparseflow.Analyze(t.Context(), prog, a, opts)
		require.NoError(t, err)
		var found []string
		for _, fact := range result.Facts {
			if strings.HasPrefix(fact.Name, "got") {
				found = append(found, fact.Name+"="+fact.Text)
			}
		}
		switch opts.Solver {
		case sparseflow.Sparse:
			facts = found
		case sparseflow.DefUse:
			assert.Subset(t, facts, found)
		case sparseflow.Dense:
			assert.Equal(t, facts, found)
		}
	}
	return facts
}

var scopes = []sparseflow.Scope{sparseflow.ProgramScope, sparseflow.FuncScope}

type modelling struct{ words }

func (m modelling) ModelCall(r flow.CallResult, args []word, found word) word {
	if r.Callee == nil || r.Callee.Name() != "describe" {
		return found
	}
	return m.of(fmt.Sprintf("%d%v%t", r.Index, args, r.Spread))
}

func TestAnAnalysisModelsCalls(t *testing.T) {
	const src = `package main
type T struct{}
func (T) describe(first string, rest ...any) (string, error) { return "body", nil }
func plain() string { return "plain" }
func main() {
	var t T
	b := "b"
	got1, err := t.describe("a", b, "c")
	got2, got3 := t.describe("a")
	rest := []any{b}
	got4, _ := t.describe("a", rest...)
	if err == nil {
		println(got1, got2, got3, got4)
	}
}`
	for _, scope := range scopes {
		assert.Equal(t, []string{"got1=0[⊤ a b c]false", "got2=0[⊤ a]false", "got3=1[⊤ a]false", "got4=0[⊤ a ⊤]true"},
			gotten(t, modelling{}, sparseflow.Options{Scope: scope}, src), scope)
	}
}

type seeding struct{ words }

func (s seeding) Seed(source flow.Source, found word) word {
	if strings.HasPrefix(source.Var.Name(), "secret") {
		return s.of(source.Var.Name())
	}
	return found
}

func TestAnAnalysisSeedsPlaces(t *testing.T) {
	const src = `package p
type T[E any] struct{ secretField, other string }
var secretVariable string
func (t *T[E]) F(plain, secretParameter string, u T[int]) {
	got1, got2, got3, got4, got5, got6 := t.secretField, u.secretField, secretParameter, secretVariable, t.other, plain
	println(got1, got2, got3, got4, got5, got6)
}`
	for _, scope := range scopes {
		assert.Equal(t, []string{"got1=secretField", "got2=secretField", "got3=secretParameter", "got4=secretVariable"},
			gotten(t, seeding{}, sparseflow.Options{Scope: scope}, src), scope)
	}
}

type assuming struct{ words }

func (assuming) Understands(test ir.Instr) bool {
	call, _ := flow.CallOf(test)
	return call.Name() == "strings.EqualFold"
}

func (assuming) Assume(guard flow.Guard, x word, operands []word, _ word) word {
	if guard.Is(true) && x.IsTop() {
		return operands[1-guard.Operand]
	}
	return x
}

func TestAnAnalysisAssumesALibraryPredicate(t *testing.T) {
	const src = `package p
import "strings"
func isThree(s string) bool { return s != "" && strings.EqualFold("3", s) }
func F(got1, got2, got3, got4, got5, got6 string) {
	if strings.EqualFold(got1, "1") {
		println(got1)
	}
	if ok := strings.EqualFold(got2, "2"); !ok {
		got2 = "2"
	}
	println(got2)
	if isThree(got3) && !strings.EqualFold(got4, "4") && strings.Contains(got5, "5") {
		println(got3, got4, got5)
	}
	if strings.EqualFold(got6, "6") || got6 == "" {
		println(got6)
	}
}`
	assert.Equal(t, []string{"got1=1", "got2=2", "got3=3"}, gotten(t, assuming{}, sparseflow.Options{}, src))
}

type crossing struct{ words }

func (c crossing) Cross(at flow.Crossing, fact word) word {
	if fact.IsTop() {
		return fact
	}
	return c.of(fmt.Sprint(fact, "/", [...]string{"in", "out", "memory"}[at.Kind], at.Index))
}

func TestAnAnalysisTranslatesWhatCrosses(t *testing.T) {
	const src = `package main
type pair struct{ a, b string }
func second(_ int, s string) (int, string) { return 0, s }
func field(p pair) string { return p.b }
func tried(ok bool) (string, bool) {
	if ok {
		return "yes", true
	}
	return "no", false
}
func main() {
	_, got1 := second(0, "a")
	p := new(string)
	*p = "b"
	got2 := *p
	got3 := field(pair{"", "c"})
	got4 := []string{"d"}[0]
	got5 := any("e").(string)
	got6, p2 := "f", ""
	println(got1, got2, got3, got4, got5, got6)
	if got7, ok := tried(len(p2) > 1); ok {
		println(got7)
	}
}`
	assert.Equal(t, []string{"got1=a/in1/out1", "got2=b/memory0", "got3=c/memory0/in0/out0", "got4=d/memory0", "got5=e/memory0", "got6=f", "got7=yes/out0"},
		gotten(t, crossing{}, sparseflow.Options{}, src))
}

type withContext struct{ words }

func (withContext) CallDepth() int { return 1 }

func TestCallingContext(t *testing.T) {
	const src = `package main
func id(s string) string { return s }
func twice(s string) string { return id(s) }
func main() { deep() }
func deep() { deeper() }
func deeper() {
	got1, got2, got3, got4 := id("1"), id("2"), twice("3"), twice("4")
	println(got1, got2, got3, got4)
}`
	assert.Empty(t, gotten(t, words{}, sparseflow.Options{}, src))
	assert.Equal(t, []string{"got1=1", "got2=2"}, gotten(t, withContext{}, sparseflow.Options{}, src))
	assert.Len(t, gotten(t, words{}, sparseflow.Options{CallDepth: 2}, src), 4)
}

type listening struct {
	words
	heard *[]string
}

func (l listening) Hear(e flow.Effect[word]) {
	what := e.Instr.Op().String()
	if e.Instr.Op().IsCall() {
		what = e.Call.Name() + [...]string{"", " go", " defer"}[e.Instr.Mode()]
	}
	*l.heard = append(*l.heard, fmt.Sprint(what, e.Args))
}

func TestAnAnalysisHearsOfEffects(t *testing.T) {
	const src = `package p
type T struct{ s string }
func close(names ...string) {}
func F(t *T, m map[string]string, c chan string) (result string) {
	var zero string
	defer close("a", zero)
	go close()
	t.s = "b"
	m["k"] = "c"
	c <- "d"
	s := "e"
	close(s)
	return map[string]string{"not": "written"}[s]
}`
	for _, scope := range scopes {
		var heard []string
		product := flow.Product[word, constprop.Fact]{First: listening{heard: &heard}, Second: constprop.Analysis{}}.Analysis()
		_, err := sparseflow.Analyze(t.Context(), programOf(t, src), product, sparseflow.Options{Scope: scope})
		require.NoError(t, err)
		assert.Equal(t, []string{"p.close defer[a ]", "p.close go[]", "store[⊤ b]", "mapstore[⊤ k c]", "send[⊤ d]", "set[e]", "p.close[e]"}, heard, scope)
	}
}

func TestAProductHasOnlyTheHooksOfItsHalves(t *testing.T) {
	optional := flow.OptionalOf(flow.Product[word, word]{First: words{}, Second: seeding{}}.Analysis())
	assert.NotNil(t, optional.Seeder)
	assert.Nil(t, optional.CallModeler)
	assert.Nil(t, optional.Assumer)
	assert.Nil(t, optional.Crosser)
}

func TestAUsersModelServesEveryLattice(t *testing.T) {
	const src = `package p
func fail()
func version() int
func F(got1 int) {
	if got1 != 1 {
		fail()
	}
	got2 := version()
	println(got1, got2)
}`
	models, err := model.Standard().With("models.yaml", []byte(`version: 1
functions:
  - function: p.fail
    ends: exit
  - function: p.version
    ensures: result == 2
`))
	require.NoError(t, err)
	assert.Empty(t, gotten(t, constprop.Analysis{}, sparseflow.Options{}, src))
	assert.Equal(t, []string{"got1=1", "got2=2"}, gotten(t, constprop.Analysis{}, sparseflow.Options{Models: models}, src))
}
