package irtext_test

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
)

// parse takes ¶ for the end of a line.
func parse(text string) ([]*ir.Package, error) {
	return irtext.Parse(token.NewFileSet(), "t.ir", []byte(strings.ReplaceAll(text, "¶", "\n")))
}

// facts returns "line name=fact" for each known read, and "line dead" for each dead range.
func facts[T any](t *testing.T, a flow.Analysis[T], text string) string {
	t.Helper()
	pkgs, err := parse(text)
	require.NoError(t, err, text)
	result, err := sparseflow.Analyze(t.Context(), &sparseflow.Program{Packages: pkgs}, a, sparseflow.Options{})
	require.NoError(t, err, text)
	var all []string
	for _, f := range result.Facts {
		all = append(all, fmt.Sprintf("%d %s=%s", f.Position.Line, f.Name, f.Text))
	}
	for _, r := range result.Unreachable {
		all = append(all, fmt.Sprintf("%d-%d dead", r.Start.Line, r.End.Line))
	}
	return strings.Join(all, ", ")
}

var shorthands = map[string]string{
	// A literal takes the type of its place.
	"func F() int8¶x = 127 : int8¶x = add x, 1¶return x":          "3 x=127, 4 x=-128",
	"func F() uint8¶x = 0 : uint8¶x = sub 0, 1¶return x":          "4 x=255",
	"func F() float64¶x = add 1, 0.5¶return x":                    "3 x=1.5",
	"func F() rune¶x = 'a'¶return x":                              "3 x=97",
	"func F() int¶x = 0x10¶y = shl x, 2¶return y":                 "3 x=16, 4 y=64",
	"func F() string¶s = add \"a // b\", `\\`¶return s // done":   `3 s="a // b\\"`,
	"func F(p *int) *int¶p = nil¶return p":                        "3 p=nil",
	"func F() int64¶x = 300¶y = convert x : int64¶return y":       "3 x=300, 4 y=300",
	"func main()¶call g, 200¶func g(b byte)¶builtin println, b":   "4 b=200",
	"package main !32bit¶func F() int¶x = shl 1, 31¶return x":     "4 x=-2147483648",
	"func F(a, b int) int¶max = 1¶type = max¶go = type¶return go": "3 max=1, 4 type=1, 5 go=1",

	// A branch refines, through a variable too, but not one that has changed since it was read.
	"func F(x int) int¶if x == 3, yes, no¶yes: return x¶no: return 0":                         "3 x=3",
	"func F(x int) int¶c = eq x, 3¶if c, yes, no¶yes: return x¶no: return 0":                  "4 x=3",
	"func F(x, y int) int¶v1 = eq x, 3¶x = y¶if v1, yes, no¶yes: return x¶no: return 0":       "",
	"func F(x, y int) int¶v1 = eq x, 3¶b: x = y¶c: if v1, yes, no¶yes: return x¶no: return 0": "",
	"func F(x float64) float64¶if x == 0, yes, no¶yes: return x¶no: return 1":                 "",
	"func F(x int) int¶x = assume x == 5¶return x":                                            "3 x=5",

	// The first assignment need not come first on every path.
	"func F(c bool) int¶if c, a, b¶a: x = 1¶jump z¶b: x = 2¶z: return x": "",
	"func F(c bool) int¶if c, a, b¶a: x = 1¶jump z¶b: x = 1¶z: return x": "6 x=1",
	"func F() int¶jump z¶a: x = 1¶b: x = 2¶z: return 0":                  "3-4 dead",

	// Memory, calls and closures.
	"func init()¶call g, 4¶func main()¶return¶func g(x int)¶builtin print, x":                                                                       "6 x=4",
	"func ext(p *int)¶func main()¶x = 1¶v1 = addrof x¶call ext, v1¶builtin print, x":                                                                "",
	"func main()¶x = 1¶v1 = addrof x¶v2 = closure main$1, v1¶callvalue v2¶builtin print, x¶func main$1()¶v1 = freevar #0¶store v1, 9":               "6 x=9",
	"func main()¶v1 = call two¶x = extract v1, #1¶builtin print, x¶func two() (int, string)¶return 1, \"b\"":                                        `4 x="b"`,
	"type P struct{x, y int}¶func main()¶v1 = composite 3, 4 : P¶y = field v1, #1¶builtin print, y":                                                 "5 y=4",
	"type I interface{ M() int }¶type T int¶func (t T) M() int¶return 6¶func main()¶t = 0 : T¶v1 = box t : I¶x = invoke (I).M, v1¶builtin print, x": "7 t=0, 9 x=6",

	// SSA form by hand.
	"func F(c bool) int¶if c, a, b¶a: x.1 = 2¶jump z¶b: x.2 = add 1, 1¶z: x.3 = phi b:x.2, a:x.1¶return x.3": "7 x=2",
}

func TestShorthand(t *testing.T) {
	for text, want := range shorthands {
		assert.Equal(t, want, facts(t, constprop.Analysis{}, text), text)
	}
}

func TestShorthandGivesWhatLoweringGives(t *testing.T) {
	pkg, err := source.Build("package main\nfunc f(x, n int) int { c := x < n; if c { return x }; return n }")
	require.NoError(t, err)
	pkgs, err := parse("func f(x, n int) int¶c = lt x, n¶if c, yes, no¶yes: return x¶no: return n")
	require.NoError(t, err)
	shape := func(fn *ir.Func) (lines []string) {
		for b := range fn.Blocks() {
			for in := range fn.Code(b) {
				lines = append(lines, fmt.Sprintf("%s %s %+v", b, in.VarName(), look(in)))
			}
		}
		return lines
	}
	assert.Equal(t, shape(pkg.Funcs[0]), shape(pkgs[0].Funcs[0]))
}

var mistakes = map[string]string{
	"func f(s string)¶ v1 = index s, 0 !until x": "2:25: x is not the number of an instruction",
	"func f(s string)¶ v1 = len s !until 3":      "2:14: the mark !until means nothing here",
	"func f(s string)¶ v1 = len s !number 3":     "2:14: the mark !number means nothing here",
	"tested a T.¶func f()":                       "1:12: expected a method",
	"":                                           "1:1: the file declares nothing",
	"x = 1":                                      "1:1: expected package, import, type, var or func",
	"\xff\xfef\x00u\x00":                         "1:1: expected package",
	"func f(":                                    "1:8: expected a type, found the end of the line",
	"func f()¶func f()":                          "2:6: f is declared twice",
	"func f() !fast":                             "1:11: the mark !fast means nothing here",
	"func f(x Thing)":                            "1:10: the type Thing is not declared",
	"func fmt.F()¶return":                        "1:10: only a function of package main can have a body",
	"func f$1()¶return":                          "1:6: the function f, which this closure lies in, is not declared",
	"var unsafe.x int":                           "1:12: nothing can be declared in package unsafe",

	"type T struct{t T}":                       "1:6: the type T contains itself",
	"type T [1]U¶type U struct{T}":             "1:6: the type T contains itself",
	"type I interface{I}":                      "1:6: the type I contains itself",
	"type T T":                                 "1:6: spell out the structure of T",
	"type G[P any] struct{g G[[]P]}":           "1:6: the type G contains itself",
	"type G[P any] struct{p P}¶type T [1]G[T]": "2:6: the type T contains itself",
	"type G[P any] *P¶var v G":                 "2:7: G takes 1 type arguments, not 0",
	"func f[P P]()":                            "1:10: a type parameter cannot constrain",
	"type T struct{a int; a int}":              "1:28: invalid type",
	"var v " + strings.Repeat("*", 1000):       "1:107: the type is nested more than 100 deep",

	"func f()¶x = 1 + 2":                            "2:7: expected the end of the line",
	"func f(y int)¶x = y + 2":                       "2:5: an operation comes first and by name",
	"func f(y int)¶x = plus y, 2":                   "2:5: there is no operation plus",
	"func f()¶x = add 1":                            "2:5: add needs more operands",
	"func f()¶x = add 1, 2, 3":                      "2:5: 3 operands",
	"func f()¶x = add y, 1":                         "2:9: nothing above assigns y",
	"func f()¶x = add v3, 1":                        "2:9: v3 is not defined",
	"func f()¶v1 = 1¶v1 = 2":                        "3:1: v1 is defined twice",
	"func f()¶x = 1¶x = \"s\"":                      `3:5: "s" is no value of type int`,
	"func f(s string)¶x = 1¶x = s":                  "3:1: x has type int, not string",
	"func f()¶x = 200 : int8":                       "2:5: 200 is no value of type int8",
	"func f()¶x = nil":                              "2:5: the type of this nil does not follow",
	"func f()¶x = \"abc":                            "2:5: the quoted text is not closed",
	"func f(x int, y int8)¶z = add x, y":            "2:5: operand 1 has type int8, not int",
	"func f(x int)¶y = load x":                      "2:5: the type of this load does not follow",
	"func f(x int)¶y = len x":                       "2:9: len needs a container, and x has type int",
	"func f(x int)¶if x, a, b¶a:¶b:":                "2:1: needs a boolean",
	"func f()¶x = call f":                           "2:5: this call has no value",
	"func f()¶v1 = closure f$1¶func f$1()":          "2:6: the closure f$1 needs a body",
	"func f()¶x.1 = 1¶return¶a: v2 = copy v2 : int": "4:9: no path leads to b1",
	"func f()¶call g":                               "2:6: the function g is not declared",
	"func f()¶call f, 1":                            "2:1: wrong number of arguments",
	"func f()¶jump out":                             "2:6: there is no block out",
	"func f()¶a:¶a:":                                "3:1: there is a block a already",
	"func f()¶b0: jump b0":                          "2:10: nothing can lead back to the entry block",
	"func f()¶if true, a, a¶a:":                     "2:13: the two blocks of a branch must differ",
	"func f()¶return¶return":                        "3:1: the block has ended",
	"func f() int¶x = 1":                            "2:6: the last block must end in return",
	"func f()¶jump a¶a: <- a":                       "3:7: these are not the blocks that lead to a",
	"func f()¶v999999999 = const 1¶return":          "1:6: the numbers in the function leave gaps",
	"func f()¶v1 = freevar #0 : *int":               "2:6: the function has no binding #0",
	"func f(p *int)¶x = 1¶store p, 2  @x":           "3:14: the address is not that of x",
	"func f(x int)¶x = phi a:x":                     "2:5: a phi joins the definitions of one variable",
	"func f()¶x.1 = 1¶x.2 = 2¶builtin print, x.1":   "4:16: x.1 is not the definition of x that reaches here",

	"func f(c bool) int¶if c, a, z¶a: x = 1¶z: return x":                 `4:11: the variable "x" has no value on some path`,
	"func f(c bool) int¶if c, a, z¶a: v1 = 1¶z: return v1":               "4:4: operand 0 does not dominate its use",
	"func f(c bool) int¶x.1 = 1¶if c, a, z¶a: x.2 = 2¶z: return x.1":     "5:11: x needs a phi in b2",
	"func f(c bool) *int¶if c, a, z¶a: x = 1¶z: v1 = addrof x¶return v1": "4:9: some path leads here around the declaration of x",
}

func TestAnErrorNamesItsPlaceAndCause(t *testing.T) {
	for text, want := range mistakes {
		pkgs, err := parse(text)
		assert.Empty(t, pkgs)
		if assert.Error(t, err, text) {
			assert.Contains(t, err.Error(), "t.ir:"+want, text)
		}
	}
}

func samples(t testing.TB) (texts []string) {
	t.Helper()
	names, err := filepath.Glob("../testdata/samples/teaching/*/*.ir")
	require.NoError(t, err)
	require.Len(t, names, 5)
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		texts = append(texts, strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	return texts
}

func TestHowAFileIsSavedDoesNotMatter(t *testing.T) {
	for _, text := range samples(t) {
		want := facts(t, interval.Analysis{}, text)
		require.NotEmpty(t, want)
		for name, variant := range map[string]string{
			"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
			"byte-order mark": "\uFEFF" + text,
			"tabs":            strings.ReplaceAll(text, " ", "\t"),
			"no indentation":  strings.ReplaceAll(text, "    ", ""),
			"no last newline": strings.TrimSpace(text),
			"comments":        strings.ReplaceAll(text, "\n", " // x = 0\n"),
		} {
			assert.Equal(t, want, facts(t, interval.Analysis{}, variant), name)
		}
	}
}

func TestAHugeFunction(t *testing.T) {
	seeded.Long(t)
	var text strings.Builder
	text.WriteString("func F(c bool) int\nx = 0\n")
	for i := range 20_000 {
		fmt.Fprintf(&text, "if c, end, l%d\nl%[1]d: x = 0\n", i)
	}
	text.WriteString("end: return x\n")
	pkgs, err := parse(text.String())
	require.NoError(t, err)
	assert.Greater(t, pkgs[0].Funcs[0].Len(), 40_000)
}

// FuzzParse requires an error with a place, or else a program that prints,
// parses again and can be analysed.
func FuzzParse(f *testing.F) {
	for _, table := range []map[string]string{shorthands, mistakes} {
		for text := range table {
			f.Add(strings.ReplaceAll(text, "¶", "\n"))
		}
	}
	for _, text := range samples(f) {
		f.Add(text)
	}
	corners, err := os.ReadFile("../lower/testdata/corners.go")
	require.NoError(f, err)
	pkg, err := source.Build(string(corners))
	require.NoError(f, err)
	for _, only := range bodies(pkg) {
		f.Add(string(pkg.Listing(func(fn *ir.Func) bool { return fn == only })))
	}

	f.Fuzz(func(t *testing.T, text string) {
		pkgs, err := irtext.Parse(token.NewFileSet(), "t.ir", []byte(text))
		if err != nil {
			require.Regexp(t, `^t\.ir:\d+:\d+: `, err.Error())
			require.NotContains(t, err.Error(), "internal error")
			return
		}
		for _, pkg := range pkgs {
			_, err := irtext.Parse(token.NewFileSet(), "again.ir", pkg.Listing(nil))
			require.NoError(t, err, "%s", pkg.Listing(nil))
		}
		_, err = sparseflow.Analyze(t.Context(), &sparseflow.Program{Packages: pkgs}, constprop.Analysis{}, sparseflow.Options{})
		require.NoError(t, err)
	})
}
