package load

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

var (
	plantIn    = flag.String("plant.dir", "", "a module in which to plant type errors, through an overlay")
	plantCount = flag.Int("plant.count", 5, "how many to plant in each kind of function")
)

// A plot is a place for a type error, and the range of offsets that it may cost.
type plot struct {
	file, text   string
	at, from, to int
}

func plotsIn(t *testing.T, name string, byKind map[string][]plot) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	require.NoError(t, err)
	offset := func(pos token.Pos) int { return int(pos - file.FileStart) }
	add := func(kind, text string, brace token.Pos, cost ast.Node) {
		byKind[kind] = append(byKind[kind], plot{name, text, offset(brace) + 1, offset(cost.Pos()), offset(cost.End()) + len(text)})
	}
	const statement = `var _ int = "planted";`
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			add("closure", statement, node.Body.Lbrace, node)
		case *ast.FuncDecl:
			switch {
			case node.Body == nil:
			case node.Recv != nil:
				add("method", statement, node.Body.Lbrace, node)
			case node.Type.TypeParams != nil:
				add("generic", statement, node.Body.Lbrace, node)
			case node.Name.Name == "init" || node.Name.Name == "main":
				add(node.Name.Name, statement, node.Body.Lbrace, node)
			default:
				add("function", statement, node.Body.Lbrace, node)
			}
		case *ast.ValueSpec:
			if len(stack) == 2 && len(node.Values) == 1 && stack[1].(*ast.GenDecl).Tok == token.VAR {
				switch value := node.Values[0].(type) {
				case *ast.CompositeLit:
					add("initialiser", "planted,", value.Lbrace, value)
				case *ast.CallExpr:
					add("initialiser", "planted,", value.Lparen, value)
				}
			}
		}
		return true
	})
}

func TestPlantedErrorCostsOneFunction(t *testing.T) {
	seeded.Long(t)
	if *plantIn == "" {
		t.Skip("needs -plant.dir")
	}
	written := func(pkgs []*ir.Package) (funcs []*ir.Func) {
		for _, pkg := range pkgs {
			funcs = append(funcs, pkg.Funcs...)
		}
		return slices.DeleteFunc(funcs, func(fn *ir.Func) bool { return fn.Role != ir.Declared && fn.Role != ir.Literal })
	}
	intact, err := Load(t.Context(), Config{Dir: *plantIn}, "./...")
	require.NoError(t, err)
	byKind := map[string][]plot{}
	for _, pkg := range intact {
		for _, file := range pkg.Source.Files {
			plotsIn(t, file.Name, byKind)
		}
	}
	random, scratch := rand.New(rand.NewPCG(1, 0)), t.TempDir()
	planted, overlay := filepath.Join(scratch, "planted.go"), filepath.Join(scratch, "overlay.json")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		plots := byKind[kind]
		sample := random.Perm(len(plots))[:min(len(plots), *plantCount)]
		t.Logf("%s: %d of %d", kind, len(sample), len(plots))
		for _, i := range sample {
			p := plots[i]
			text, err := os.ReadFile(p.file)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(planted, slices.Insert(text, p.at, []byte(p.text)...), 0o600))
			replace, err := json.Marshal(map[string]map[string]string{"Replace": {p.file: planted}})
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(overlay, replace, 0o600))

			pkgs, loadErr := Load(t.Context(), Config{Dir: *plantIn, Env: []string{"GOFLAGS=-overlay=" + overlay}}, "./...")
			require.ErrorContains(t, loadErr, "analysed without")
			assert.Len(t, pkgs, len(intact))
			assert.GreaterOrEqual(t, len(written(pkgs)), len(written(intact)))
			for _, fn := range written(pkgs) {
				at := fn.Pkg.Position(fn.Pos)
				assert.True(t, fn.HasBody() || at.Filename == p.file && p.from <= at.Offset && at.Offset <= p.to, "%s is lost:\n%v", fn.Name(), loadErr)
			}
		}
	}
}
