package model_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// declare returns the functions and methods of a package, by their own names.
func declare(t *testing.T, path, src string) map[string]*types.Func {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", src, 0)
	require.NoError(t, err)
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	_, err = (&types.Config{IgnoreFuncBodies: true}).Check(path, fset, []*ast.File{file}, info)
	require.NoError(t, err)
	funcs := map[string]*types.Func{}
	for _, object := range info.Defs {
		if fn, ok := object.(*types.Func); ok {
			funcs[fn.Name()] = fn
		}
	}
	return funcs
}

const header = "version: 1\nfunctions:\n"

func with(t *testing.T, entries string) *model.Set {
	t.Helper()
	set, err := model.Standard().With("f.yaml", []byte(header+entries))
	require.NoError(t, err)
	return set
}

func TestOnlyTheStandardPackageMatches(t *testing.T) {
	contract := func(path, src string) *model.Contract {
		return model.Standard().Contract(declare(t, path, src)["Fatal"])
	}
	assert.NotNil(t, contract("log", "package log; func Fatal(v ...any)"))
	for path, src := range map[string]string{
		"example.com/log": "package log; func Fatal(v ...any)",
		"app/log":         "package log; func Fatal(v ...any)",
		"log/log":         "package log; func Fatal(v ...any)",
		"log.Logger":      "package log; func Fatal(v ...any)",
		"log":             "package main; func Fatal(v ...any)",
	} {
		assert.Nil(t, contract(path, src), path)
	}
	assert.Nil(t, contract("log", "package log; type Logger interface{ Fatal(v ...any) }"))
	errorMethod := types.Universe.Lookup("error").Type().Underlying().(*types.Interface).Method(0)
	assert.Nil(t, with(t, `- {function: "*", ends: exit}`).Contract(errorMethod))
}

func TestAddedEntries(t *testing.T) {
	funcs := declare(t, "example.com/cmd", `package main
type T struct{}
type I interface{ FatalI() }
func (t *T) Fatal(w I, p, q *int, n uint8, s string) (ok bool)
func Fatalf()
func other()`)
	set := with(t, `
- {function: [main.*Fatal*, main.missing], ends: exit}
- function: example.com/cmd.T.Fatal
  ensures: ['!ok => 3 < n && s == "=>"']
  calls: w.FatalI
  writes: 1
  reads: receiver
- {function: main.other, ensures: result > 0}
`)
	failed := &model.Condition{X: model.Term{Kind: model.Result}, Relation: ir.OpEq, Y: model.Term{Kind: model.Constant, Value: ir.Bool(false)}}
	assert.Equal(t, &model.Contract{
		Ending: model.Exits,
		Ensures: []model.Claim{
			{If: failed, Then: model.Condition{X: model.Term{Index: 4}, Relation: ir.OpGt, Y: model.Term{Kind: model.Constant, Value: ir.Int(ir.KindUint8, 3)}}},
			{If: failed, Then: model.Condition{X: model.Term{Index: 5}, Relation: ir.OpEq, Y: model.Term{Kind: model.Constant, Value: ir.String("=>")}}},
		},
		Effects: &model.Effects{Params: []model.Use{
			{}, {Access: model.Calls, Methods: []string{"FatalI"}}, {Access: model.Writes}, {Access: model.Keeps}, {}, {},
		}},
	}, set.Contract(funcs["Fatal"]))
	assert.Equal(t, &model.Contract{Ending: model.Exits}, set.Contract(funcs["Fatalf"]))
	assert.Nil(t, set.Contract(funcs["FatalI"]))
	assert.Nil(t, set.Contract(funcs["other"]))
	assert.Nil(t, model.Standard().Contract(funcs["Fatal"]))
	assert.Equal(t, []model.Origin{{File: "f.yaml", Line: 4}, {File: "f.yaml", Line: 10}}, set.Unused([]*types.Func{funcs["Fatal"], funcs["other"]}))
}

func TestClaimsThatDoNotFit(t *testing.T) {
	fn := declare(t, "p", "package p; func F(m map[int]int, x float64, n uint8, i int, e, f error) string")["F"]
	for _, claim := range []string{"len(m) > 0", "x == 0", "n < 256", "n > -1", "n == i", "e == f", "i == nil", "result", "result1 == 0", "receiver != nil", "e > nil"} {
		assert.Nil(t, with(t, "- {function: p.F, ensures: "+claim+"}").Contract(fn), claim)
	}
}

func TestMistakesInEntries(t *testing.T) {
	for entry, want := range map[string]string{
		"ensures: a && b => c":  `only one condition can stand before "=>"`,
		"ensures: a || b":       "a || b is not a parameter",
		"ensures: a+1 < len(s)": "a + 1 is not a parameter",
		"ensures: 1 < 2":        "it says nothing of a parameter or a result",
		"ensures: a =>":         `bad claim "a =>"`,
		"ends: never":           "the choices are exit, goexit, panic",
		"writes: result":        "not a result",
		"writes: p.Field":       `only "calls" selects`,
	} {
		_, err := model.Standard().With("f.yaml", []byte(header+"- function: p.F\n  "+entry))
		assert.ErrorContains(t, err, "f.yaml:4: ")
		assert.ErrorContains(t, err, want)
	}
}

func TestConstantsOnOtherTargets(t *testing.T) {
	term := func(n int64) model.Term { return model.Term{Kind: model.Constant, Value: ir.Int(ir.KindInt64, n)} }
	c, ok := term(-1).As(ir.KindInt32)
	assert.True(t, ok)
	assert.Equal(t, ir.Int(ir.KindInt32, -1), c)
	_, ok = term(1 << 31).As(ir.KindInt32)
	assert.False(t, ok)
	_, ok = term(-1).As(ir.KindUint64)
	assert.False(t, ok)
}

func TestModelsInTheManual(t *testing.T) {
	page, err := os.ReadFile("../docs/models.md")
	require.NoError(t, err)
	listings := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllSubmatch(page, -1)
	require.NotEmpty(t, listings)
	for _, listing := range listings {
		_, err := model.Standard().With(model.FileName, listing[1])
		require.NoError(t, err)
	}
}
