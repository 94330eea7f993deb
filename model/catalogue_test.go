package model

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

// standardEntries returns the entries of each standard name.
func standardEntries() map[string][]*function {
	all := map[string][]*function{}
	for _, part := range Standard().standard {
		maps.Copy(all, part().exact)
	}
	return all
}

// declarations holds the functions and methods of the packages that have contracts.
var declarations = sync.OnceValues(func() (map[string]*types.Func, error) {
	paths := map[string]bool{}
	for name := range standardEntries() {
		path, _, _ := strings.Cut(name, ".")
		paths[path] = true
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, slices.Collect(maps.Keys(paths))...)
	funcs := map[string]*types.Func{}
	for _, pkg := range pkgs {
		for _, name := range pkg.Types.Scope().Names() {
			switch object := pkg.Types.Scope().Lookup(name).(type) {
			case *types.Func:
				funcs[concreteName(object)] = object
			case *types.TypeName:
				if named, ok := object.Type().(*types.Named); ok {
					for method := range named.Methods() {
						funcs[concreteName(method)] = method
					}
				}
			}
		}
	}
	return funcs, err
})

func declaration(t testing.TB, name string) *types.Func {
	t.Helper()
	funcs, err := declarations()
	require.NoError(t, err)
	require.NotNil(t, funcs[name], "there is no function %s", name)
	return funcs[name]
}

func TestEveryEntryFitsARealFunction(t *testing.T) {
	for top, part := range Standard().standard {
		assert.Empty(t, part().starred, "%s.yaml: a star would also match what a later Go adds", top)
	}
	for name, entries := range standardEntries() {
		fn, withEffects := declaration(t, name), 0
		for _, f := range entries {
			_, err := f.bind(fn.Signature())
			assert.NoError(t, err, "%s: %s", f.names[0].Origin, name)
			if f.hasEffects {
				withEffects++
			}
		}
		assert.LessOrEqual(t, withEffects, 1, "two entries give the effects of %s", name)
		assert.NotNil(t, Standard().Contract(fn), "%s is in the wrong file", name)
	}
}

func BenchmarkContract(b *testing.B) {
	funcs, err := declarations()
	require.NoError(b, err)
	all := slices.Collect(maps.Values(funcs))
	for i := 0; b.Loop(); i++ {
		Standard().Contract(all[i%len(all)])
	}
}
