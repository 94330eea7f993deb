package sparseflow_test

import (
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

var brokenPrograms = flag.Uint64("broken.programs", 40, "how many generated programs to break")

// breakFunction spoils a random function, and moves no text outside its body.
// It returns the offsets of what may be lost.
func breakFunction(t *testing.T, src string, random *rand.Rand) (broken string, from, to int) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	require.NoError(t, err)
	faults := []string{"_", "?", "(", "{"} // a type error, and three of syntax
	fault := faults[max(0, random.IntN(6)-2)]
	var funcs []ast.Node
	for node := range ast.Preorder(file) {
		_, declared := node.(*ast.FuncDecl)
		if _, literal := node.(*ast.FuncLit); (declared || literal && fault == "_") && bodyOf(node).Rbrace > bodyOf(node).Lbrace+1 {
			funcs = append(funcs, node)
		}
	}
	fn := funcs[random.IntN(len(funcs))]
	offset := func(pos token.Pos) int { return int(pos - file.FileStart) }
	start, end := offset(bodyOf(fn).Lbrace)+1, offset(bodyOf(fn).Rbrace)
	// The mended function is the intact one, so none of what it does may show.
	body := []byte(src[start:end])
	for i, c := range body {
		if c != '\n' {
			body[i] = ' '
		}
	}
	body[len(body)/2] = fault[0]
	return src[:start] + string(body) + src[end:], offset(fn.Pos()), offset(fn.End())
}

// setters are declarations that nothing refers to. Losing one costs no other
// function its body, so only [ir.Source.Incomplete] tells that it was there.
var setters = []string{
	"func init() { dial = 2 }",
	"func init() { *(&dial)++ }",
	"var _ = func() int { dial = 2; return 0 }()",
}

// loseDeclaration adds a setter and a reader to a program, and spoils the setter's keyword.
func loseDeclaration(src string, random *rand.Rand) (intact, broken string, from, to int) {
	const reader = "\nfunc init() { seen := dial; if seen != 1 { println(seen) } }\n"
	setter := setters[random.IntN(len(setters))]
	src += "\nvar dial = 1\n\ntype buffer int // a syntax error also costs the declaration before it\n"
	return src + setter + reader, src + "?" + setter[1:] + reader, len(src), len(src) + len(setter)
}

func bodyOf(fn ast.Node) *ast.BlockStmt {
	if decl, ok := fn.(*ast.FuncDecl); ok {
		return decl.Body
	}
	return fn.(*ast.FuncLit).Body
}

// No fact that remains in a broken program is contradicted by a run of the intact one.
func TestFactsOfABrokenProgramHold(t *testing.T) {
	seeded.Long(t)
	a, name, checked := constprop.Analysis{}, filepath.Join(t.TempDir(), "main.go"), 0
	for seed := range seeded.Cases(*brokenPrograms) {
		src := gen.New(gen.Config{Mix: gen.Memory}, seed).Source()
		random := rand.New(rand.NewPCG(seed, 0))
		broken, from, to := breakFunction(t, src, random)
		if seed%4 == 3 {
			src, broken, from, to = loseDeclaration(src, random)
		}
		require.NoError(t, os.WriteFile(name, []byte(broken), 0o600))
		prog, loadErr := sparseflow.Load(t.Context(), sparseflow.Config{}, name)
		require.Error(t, loadErr, "seed %d", seed)
		require.Len(t, prog.Packages, 1, "seed %d: %v", seed, loadErr)
		pkg := prog.Packages[0]
		for _, fn := range pkg.Funcs {
			// What only the lost closure used is now an error of the function around it.
			if at := pkg.Position(fn.Pos).Offset; fn.Discarded() && (at < from || at > to) {
				require.ErrorContains(t, loadErr, "and not used", "seed %d lost %s", seed, fn.Name())
			}
		}
		result, err := sparseflow.Analyze(t.Context(), prog, a, sparseflow.Options{})
		require.NoError(t, err, "seed %d", seed)
		facts := map[int]sparseflow.Fact[constprop.Fact]{}
		for _, fact := range result.Facts {
			facts[fact.Position.Offset] = fact
		}

		intact, err := source.Build(src)
		require.NoError(t, err)
		var wrong error
		_, err = interp.Run(intact, interp.Config{MaxSteps: 200_000, Value: func(in ir.Instr, v interp.Value) {
			if !in.IsRead() || wrong != nil {
				return
			}
			at := in.Position()
			if fact, known := facts[at.Offset]; known && fact.Name == in.VarName() {
				checked++
				if !a.Contains(fact.Value, v.Constant) {
					wrong = fmt.Errorf("%s: %s is %s, not %s", at, fact.Name, v.Constant, fact.Text)
				}
			}
			for _, dead := range result.Unreachable {
				if dead.Start.Offset <= at.Offset && at.Offset < dead.End.Offset {
					wrong = fmt.Errorf("%s: it runs", at)
				}
			}
		}})
		require.True(t, err == nil || errors.Is(err, interp.ErrLimit), "seed %d: %v", seed, err)
		require.NoError(t, wrong, "seed %d:\n%s", seed, broken)
	}
	t.Log(checked, "values were checked against a fact")
	assert.Positive(t, checked)
}
