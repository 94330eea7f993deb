package pointer

import (
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
)

// bench is a solver with no roots, whose components a test drives by itself.
type bench struct {
	*solver
	pkg *ir.Package
}

func newBench(t *testing.T, opts Options, decls string) bench {
	t.Helper()
	pkg, err := source.Build("package main\nfunc main() {}\n" + decls)
	require.NoError(t, err)
	return bench{newSolver([]*ir.Package{pkg}, opts), pkg}
}

func (b bench) layout(name string) *Layout {
	return b.layouts.Of(b.pkg.Types.Scope().Lookup(name).Type())
}

func (b bench) function(name string) function {
	return b.functions.declared(b.pkg.Types.Scope().Lookup(name).(*types.Func), nil, nil)
}

func (b bench) object(kind ObjectKind, typ string) Loc {
	return b.heap.add(Object{Kind: kind, Instance: NoInstance, Layout: b.layout(typ)})
}

func (b bench) entered() (names []string) {
	for _, in := range b.instances.all {
		if in.FromOutside {
			names = append(names, in.Func.Name())
		}
	}
	return names
}

func TestLoadsFromOneSetShareAHub(t *testing.T) {
	b := newBench(t, Options{}, "type cell *int")
	var cells []Loc
	for range minHubSize {
		cells = append(cells, b.object(Variable, "cell"))
	}
	first, second := b.graph.NewNodes(1), b.graph.NewNodes(1)
	b.heap.load(first, b.layout("cell"), b.sets.Intern(cells))
	b.heap.load(second, b.layout("cell"), b.sets.Intern(cells))
	target := b.sets.Singleton(cells[0])
	b.graph.Include(b.heap.contents(cells[2]), target)
	b.settle(t.Context())
	assert.Len(t, b.heap.hubs, 1)
	assert.Equal(t, target, b.graph.SetOf(first))
	assert.Equal(t, target, b.graph.SetOf(second))
}

func TestBoxesAreSortedByDynamicType(t *testing.T) {
	b := newBench(t, Options{}, "type (A int; B int; I interface{ m() }); func (A) m() {}")
	a1, b1, a2 := b.object(Box, "A"), b.object(Box, "B"), b.object(Box, "A")
	all := b.sets.Intern([]Loc{Outside, a1, b1, a2})
	assert.Equal(t, []Set{onlyOutside, b.sets.Intern([]Loc{a1, a2}), b.sets.Singleton(b1)}, b.boxes.byDynamicType(all))
	assert.Equal(t, []Loc{Outside, a1, a2}, b.sets.Locs(b.boxes.passing(all, b.layout("I"))))
	assert.Equal(t, []Loc{Outside, b1}, b.sets.Locs(b.boxes.passing(all, b.layout("B"))))
}

func TestClonesEndAtRecursionAndAtTheDepth(t *testing.T) {
	b := newBench(t, Options{CloneDepth: 1, CloneBudget: 1000}, "func f() {}; func g() {}")
	main := b.instances.reach(b.function("main"), noCaller, noClosure)
	f := b.instances.reach(b.function("f"), callSite{main, 1}, noClosure)
	assert.NotEqual(t, f, b.instances.reach(b.function("f"), callSite{main, 2}, noClosure))
	assert.Equal(t, f, b.instances.reach(b.function("f"), callSite{f, 1}, noClosure))
	g := b.instances.reach(b.function("g"), callSite{f, 2}, noClosure)
	assert.False(t, b.instances.all[g].Merged)
	otherF := b.instances.reach(b.function("f"), callSite{main, 2}, noClosure)
	assert.Equal(t, g, b.instances.reach(b.function("g"), callSite{otherF, 2}, noClosure), "the last call is the same")
	assert.True(t, b.instances.all[g].Merged)
	assert.NotEqual(t, g, b.instances.reach(b.function("g"), callSite{f, 3}, noClosure))
}

func TestLargeFunctionsGetHalfOfTheBudget(t *testing.T) {
	b := newBudget(1000)
	assert.True(t, b.spend(450))
	assert.False(t, b.spend(smallFunction+1))
	assert.True(t, b.spend(smallFunction))
}

func TestAFieldEscapesAloneUntilUnsafeCodeMayHaveIt(t *testing.T) {
	b := newBench(t, Options{}, "type (pair struct{ a, b word }; word int; text string)")
	pair := b.object(Variable, "pair")
	b.heap.letEscape(pair + 1)
	b.outside.unsafe.gets(onlyOutside, b.layout("text"))
	b.settle(t.Context())
	assert.True(t, b.escaped.Has(pair+1))
	assert.False(t, b.escaped.Has(pair+2))
	b.outside.unsafe.gets(onlyOutside, b.layout("word"))
	b.settle(t.Context())
	assert.True(t, b.escaped.Has(pair+2))
}

func TestReflectionCallsTheExportedMethodsThatATypeLeadsTo(t *testing.T) {
	b := newBench(t, Options{}, `
type (tree struct{ labels []label }; label int; other int)
func (label) Name() {}
func (label) hidden() {}
func (other) Name() {}`)
	b.exposed.add(b.layout("tree"))
	b.reflection.follow()
	assert.Equal(t, []string{"(main.label).Name"}, b.entered())
	b.reflection.makeCallable(b.layout("label").Type.(*types.Named).Method(1))
	assert.Equal(t, []string{"(main.label).Name", "(main.label).hidden"}, b.entered())
}

func TestAConstantConditionHidesACall(t *testing.T) {
	b := newBench(t, Options{}, "func f() { switch 1 { case 2: g() }; if false { g() } else { h() } }; func g() {}; func h() {}")
	f := b.instances.reach(b.function("f"), noCaller, noClosure)
	b.generator.generate(f)
	sites := b.calls.sitesOf(f)
	require.Len(t, sites, 1)
	assert.Equal(t, b.instances.byFunc[b.function("h").body], sites[0].callees)
}
