package decls

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// A world checks packages from source, and keeps a decoded twin of each.
type world struct {
	t                *testing.T
	sources          map[string][]byte // by import path; any other is of the standard library
	fset, twinFset   *token.FileSet
	checked, decoded map[string]*Package
}

func newWorld(t *testing.T, archive []byte) *world {
	unsafe := &Package{Types: types.Unsafe}
	w := &world{t, map[string][]byte{}, token.NewFileSet(), token.NewFileSet(), map[string]*Package{"unsafe": unsafe}, map[string]*Package{"unsafe": unsafe}}
	for _, file := range txtar.Parse(archive).Files {
		w.sources[file.Name] = file.Data
	}
	return w
}

func (w *world) parse(path string) (files []*ast.File) {
	texts := map[string][]byte{path + ".go": w.sources[path]}
	if w.sources[path] == nil {
		dir := path
		if strings.HasPrefix(path, "golang.org/") {
			dir = "vendor/" + path
		}
		pkg, err := build.ImportDir(filepath.Join(build.Default.GOROOT, "src", dir), 0)
		require.NoError(w.t, err)
		clear(texts)
		for _, name := range append(pkg.GoFiles, pkg.CgoFiles...) {
			texts[name], err = os.ReadFile(filepath.Join(pkg.Dir, name))
			require.NoError(w.t, err)
		}
	}
	for name, text := range texts {
		file, err := parser.ParseFile(w.fset, name, text, parser.SkipObjectResolution)
		require.NoError(w.t, err)
		files = append(files, file)
	}
	return files
}

func (w *world) check(path string) *Package {
	files := w.parse(path)
	conf := types.Config{Importer: w, IgnoreFuncBodies: true, FakeImportC: true}
	checked, err := conf.Check(path, w.fset, files, nil)
	require.NoError(w.t, err)
	p := &Package{Types: checked, Notes: []string{"of", path}}
	for _, file := range files {
		p.Files = append(p.Files, w.fset.File(file.Pos()))
	}
	for _, imported := range checked.Imports() {
		if imported.Path() != "C" {
			p.Imports = append(p.Imports, w.checked[imported.Path()])
		}
	}
	return p
}

// Import also holds each package against its twin.
func (w *world) Import(path string) (*types.Package, error) {
	if w.checked[path] != nil {
		return w.checked[path].Types, nil
	}
	p := w.check(path)
	data, err := Encode(p)
	require.NoError(w.t, err)
	var imports []*Package
	for _, imported := range p.Imports {
		imports = append(imports, w.decoded[imported.Types.Path()])
	}
	var bases []int
	for _, file := range p.Files {
		bases = append(bases, file.Base())
	}
	twin, err := Decode(data, imports, bases)
	require.NoError(w.t, err, path)
	w.twinFset.AddExistingFiles(twin.Files...)
	w.checked[path], w.decoded[path] = p, twin
	require.Equal(w.t, describe(p, w.fset), describe(twin, w.twinFset))
	return p.Types, nil
}

// describe lists all that go/types tells of a package, and of what it derives from it.
func describe(p *Package, fset *token.FileSet) []string {
	lines := []string{fmt.Sprint(p.Types, p.Types.Imports(), p.Types.Complete(), p.Notes)}
	parts := func(t types.Type) {
		switch t := t.(type) {
		case *types.Struct:
			for field := range t.Fields() {
				lines = append(lines, fmt.Sprint(field, field.Id(), field.Embedded(), fset.Position(field.Pos())))
			}
		case *types.Interface:
			lines = append(lines, fmt.Sprint(t.IsComparable(), t.IsMethodSet(), t.IsImplicit()))
		case *types.Signature:
			for _, list := range []*types.Tuple{t.Params(), t.Results()} {
				for v := range list.Variables() {
					lines = append(lines, fmt.Sprint(v, v.Kind(), fset.Position(v.Pos())))
				}
			}
			for param := range t.RecvTypeParams().TypeParams() {
				if t.Recv() != nil { // the checker leaves them on a method value too, where nothing uses them
					lines = append(lines, fmt.Sprint(param, param.Index(), param.Underlying()))
				}
			}
		}
	}
	object := func(o types.Object) {
		lines = append(lines, fmt.Sprintf("%v %T %v %v %v %v", o, o.Type(), o.Type().Underlying(), o.Pos(), fset.Position(o.Pos()), fset.PositionFor(o.Pos(), false)))
		if c, ok := o.(*types.Const); ok {
			lines = append(lines, fmt.Sprint(c.Val().Kind(), c.Val().ExactString()))
		}
		parts(o.Type().Underlying())
	}
	for _, name := range p.Types.Scope().Names() {
		member := p.Types.Scope().Lookup(name)
		object(member)
		for _, t := range []types.Type{member.Type(), types.NewPointer(member.Type())} {
			for method := range types.NewMethodSet(t).Methods() {
				object(method.Obj())
			}
		}
	}
	return lines
}

func TestTwins(t *testing.T) {
	archive, err := os.ReadFile("testdata/kinds.txtar")
	require.NoError(t, err)
	_, err = newWorld(t, archive).Import("top")
	require.NoError(t, err)
}

func TestTwinsOfStd(t *testing.T) {
	seeded.Long(t)
	if testing.Short() {
		t.Skip("checks a hundred packages")
	}
	w := newWorld(t, nil)
	for _, path := range []string{"go/types", "log/slog", "net", "unique", "database/sql"} {
		_, err := w.Import(path)
		require.NoError(t, err)
	}
}

func TestRefusals(t *testing.T) {
	w := newWorld(t, []byte(`-- early --
package early
type G[T any] struct{}
type A struct{ f G[[]interface{ Z }] }
type Z interface{ M() }
-- plain --
package plain
type T struct{ next *T; name string }
`))
	_, err := Encode(w.check("early"))
	require.ErrorContains(t, err, "may not be defined yet")

	data, err := Encode(w.check("plain"))
	require.NoError(t, err)
	for size := range data {
		_, err := Decode(data[:size], nil, []int{1})
		assert.Error(t, err, size)
	}
}
