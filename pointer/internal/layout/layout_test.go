package layout

import (
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

func check(t *testing.T, decls string) (*Table, func(string) types.Object) {
	t.Helper()
	pkg, err := source.Build("package main\nfunc main() {}\n" + decls)
	require.NoError(t, err)
	return NewTable(pkg.Sizes), pkg.Types.Scope().Lookup
}

func TestTheExampleInThePackageComment(t *testing.T) {
	table, lookup := check(t, "type T struct { n int; next *T; rows [8]struct{ key string; data []byte } }")
	l := table.Of(lookup("T").Type())
	assert.EqualValues(t, 6, l.Size)
	assert.EqualValues(t, 2, l.Pointers)
	assert.Equal(t, []Leaf{
		{1, table.Of(types.Typ[types.Int]), false},
		{2, table.Of(types.NewPointer(l.Type)), false},
		{4, table.Of(types.Typ[types.String]), true},
		{5, table.Of(types.NewSlice(types.Typ[types.Byte])), true},
	}, l.Leaves)
	assert.Equal(t, locset.Loc(3), l.FieldOffset(2))
	assert.EqualValues(t, 1, l.Slots[5].Pointer)

	var path []string
	l.Descend(5, func(f *types.Var) {
		if f == nil {
			path = append(path, "[*]")
		} else {
			path = append(path, f.Name())
		}
	})
	assert.Equal(t, []string{"rows", "[*]", "data"}, path)
}

func TestEqualBindingsShareAnEnv(t *testing.T) {
	table, lookup := check(t, "func f[T any](struct{ a, b T }) {}; type pair struct{ p, q *int }")
	f, pair := lookup("f").(*types.Func), []types.Type{lookup("pair").Type()}
	param := f.Signature().Params().At(0).Type()

	env := table.Bind(f, pair, nil)
	assert.Same(t, env, table.Bind(f, pair, nil))
	assert.EqualValues(t, 4, table.In(env, param).Pointers)
	assert.False(t, table.In(env, param).Open)
	assert.True(t, table.In(table.Bind(f, nil, nil), param).Open)
}

func TestImplements(t *testing.T) {
	table, lookup := check(t, `
type getter interface{ get() int }
type good int
type bad int
type open[T any] struct{}
func (good) get() int { return 0 }
func (bad) get() string { return "" }
func (open[T]) get() (t T) { return }`)
	for name, want := range map[string]bool{"good": true, "bad": false, "open": true} {
		assert.Equal(t, want, table.Implements(table.Of(lookup(name).Type()), table.Of(lookup("getter").Type())), name)
	}
}
