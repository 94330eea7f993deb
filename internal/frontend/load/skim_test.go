package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// declared describes each name of a package as its importers see it.
func declared(pkg *types.Package, fset *token.FileSet) (list []string) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		text := fmt.Sprint(fset.Position(object.Pos()).Line, object)
		if c, ok := object.(*types.Const); ok {
			text += c.Val().ExactString()
		}
		list = append(list, text)
	}
	return list
}

func TestSkim(t *testing.T) {
	check := func(text string, skimmed bool) ([]string, int) {
		s := source{stamp: stamp{name: "a.go"}, text: []byte(text), base: 1, skimmed: skimmed}
		s.parse()
		require.NoError(t, s.err, text)
		fset := token.NewFileSet()
		fset.AddExistingFiles(s.file)
		pkg, err := (&types.Config{IgnoreFuncBodies: true}).Check("p", fset, []*ast.File{s.syntax}, nil)
		require.NoError(t, err, text)
		return declared(pkg, fset), s.file.Size()
	}
	for text, shrinks := range map[string]bool{
		"func f() { _ = \"}\\\"\" + `}\\`; _ = '}' + '\\''; /*/ } */ // }\n}": true,
		"func f() interface{ m() } { return nil }":                            true,
		"func f[T struct{ x int }](\n\tx T,\n) struct { y int } { panic(0) }": true,
		"var x, y = []int{\n1,\n}, func() int { return 1 }()":                 true,
		"var x = [...]struct{ a int }{{1}, 5: {2}}":                           true,
		"var a, // a comment { \"\n b = 1, \"//\" /* // */ // }":              true,
		"//line other.go:40\nvar x int\n//go:noinline\nfunc f()":              false,
		"const n = len([...]int{1, 2})":                                       false,
		"var x = [ ... ]int{1, 2}":                                            false,
		"var x = [...][len([1]int{1})]int{{1}, {2}}":                          false,
		"func f() struct /* */ { y int } { panic(0) }":                        false,
		"const s = `\nfunc f() { text }\n`":                                   false,
		"func f() {\n//go:linkname f\n}":                                      false,
	} {
		text = "package p\n" + text + "\nconst last = 1 / 2.0"
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			want, fullSize := check(text, false)
			got, size := check(text, true)
			assert.Equal(t, want, got, text)
			assert.Equal(t, shrinks, size < fullSize, text)
		}
	}
}

// A dependency that is skimmed declares what it does when it is parsed whole.
func TestSkimRealCode(t *testing.T) {
	seeded.Long(t)
	load := func(deps bool) map[string][]string {
		l, err := newLoader(t.Context(), Config{Deps: deps, Env: []string{"CGO_ENABLED=0"}}, []string{"go/format"})
		require.NoError(t, err)
		l.run(t.Context(), func(*node) {})
		require.NoError(t, l.err())
		all := map[string][]string{}
		for _, n := range l.nodes {
			all[n.path()] = declared(n.types, l.fset)
		}
		return all
	}
	assert.Equal(t, load(true), load(false))
}
