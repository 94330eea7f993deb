package bounds_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
)

var (
	programs  = flag.Uint64("bounds.programs", 300, "how many generated programs to run")
	firstSeed = flag.Uint64("bounds.seed", 1, "the seed of the first")
)

// grammar makes code that indexes all the time, behind guards that are often nearly right.
var grammar = map[string][]string{
	"var":   {"i", "i", "j", "j", "k"},
	"slice": {"a", "a", "a", "b", "p.s", "q.s"},
	"seq":   {"<slice>", "<slice>", "<slice>", "s"},
	"small": {"0", "1", "1", "2", "3"},
	"int": {
		"<var>", "<var>", "<var>", "<var>", "<var>", "<small>", "len(<seq>)", "len(<seq>)", "len(<seq>)-<small>", "<var>+<small>", "<var>-<small>",
		"<var>+<var>", "<var>-<var>", "len(<seq>)-<var>", "p.n", "int(u)", "int(int8(<var>))", "<var>&<small>", "<var>&<var>", "<var>>>1", "<var>/2",
		"<var>%len(<seq>)", "min(<var>, <int>)", "max(<var>, <small>)", "cap(<slice>)", "id(<var>)", "copy(a, b)", "pair{<var>, 0}.x",
	},
	"rel": {"<", "<", "<", "<=", "<=", ">", ">=", ">=", "==", "!="},
	"cond": {
		"<int> <rel> <int>", "<var> <rel> len(<seq>)", "<var> >= 0 && <var> <rel> len(<seq>)", "len(<seq>) <rel> <small>", "uint(<var>) <rel> uint(len(<seq>))",
		"u <rel> uint(len(<seq>))", "uint8(<var>) <rel> uint8(len(<seq>))", "<cond> && <cond>", "(<cond> || <cond>)", "within(<var>, <slice>)", "ok", `s != ""`,
	},
	"use": {
		"_ = <seq>[<var>]", "_ = <seq>[<var>]", "_ = <seq>[<var>+<small>]", "_ = <seq>[<var>-1]", "_ = <seq>[<small>]", "_ = <seq>[len(<seq>)-1]", "_ = <seq>[u]",
		"_ = <seq>[<var>:]", "_ = <seq>[:<var>]", "_ = <seq>[<var>:<var>+<small>]", "_ = <slice>[<var>:<var>:<var>]", "_ = four[<var>]", "<slice>[<var>], <slice>[<var>] = <slice>[<var>], <slice>[<var>]", "_ = <seq>[<var>:<var>+2][1]", "_ = [4]int(<slice>[<var>:<var>+4])",
	},
	"stmt": {
		"<use>", "<use>", "<use>", "<var> = <int>", "<var>++", "<var>--", "p.n = <int>", "ok = <cond>", "u = uint(<var>)", "shrink(q)",
		"<slice> = <slice>", "<slice> = <slice>[<var>:]", "<slice> = <slice>[1:]", "<slice> = <slice>[:<var>]", "<slice> = append(<slice>, 0)", "<slice> = make([]int, <var>&7)", "s = s[1:]",
		"if <cond> {\n<use>\n<body>}", "if <cond> {\n<use>\n} else {\n<body>}", "if <cond> {\nreturn\n}", "if <cond> {\n<var> = <int>\n}",
		"for <var> = <small>; <cond> && tick(); <var>++ {\n<use>\n<body>}", "for i = 0; i <rel> len(<seq>) && tick(); i++ {\n<use>\n<body>}",
		"for j = len(<seq>) - 1; j <rel> 0 && tick(); j-- {\n<use>\n<body>}", "for <var> = range <seq> {\n<use>\n<body>}", "for <cond> && tick() {\n<body><use>\n}",
	},
	"body": {"", "<stmt>\n", "<stmt>\n<stmt>\n"},
}

var nonterminal = regexp.MustCompile(`<[a-z]+>`)

// expand takes the first choice once it is deep, and each of those ends.
func expand(random *rand.Rand, text string, depth int) string {
	return nonterminal.ReplaceAllStringFunc(text, func(name string) string {
		choices := grammar[name[1:len(name)-1]]
		if depth > 8 {
			choices = choices[:1]
		}
		return expand(random, choices[random.IntN(len(choices))], depth+1)
	})
}

const prelude = `package main
type box struct { s []int; n int }
type pair struct{ x, y int }
var Ticks int
var four [4]int
func tick() bool { Ticks++; return Ticks < 12 }
func id(n int) int { return n }
func within(n int, s []int) bool { return n >= 0 && n < len(s) }
func shrink(b *box) { b.s = b.s[:len(b.s)/2] }
func try(n, m, i, j, k int, s string, alias bool) {
	defer func() { recover() }()
	p, q := &box{make([]int, m), k}, &box{make([]int, n), i}
	if alias { q = p }
	Ticks = 0
	F(make([]int, n, n+2), make([]int, m), s, p, q, i, j, k, uint(j), alias)
}
`

func generate(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0xb0))
	numbers := []string{"0", "0", "1", "1", "2", "3", "4", "-1", "256", "1<<63-1", "-1<<63"}
	number := func() string { return numbers[random.IntN(len(numbers))] }
	var src strings.Builder
	src.WriteString(prelude + "func F(a, b []int, s string, p, q *box, i, j, k int, u uint, ok bool) {\n")
	src.WriteString(expand(random, strings.Repeat("<stmt>\n", 2+random.IntN(4)), 0) + "}\nfunc main() {\n")
	for range 24 {
		fmt.Fprintf(&src, "try(%d, %d, %s, %s, %s, %q, %t)\n", random.IntN(6), random.IntN(6), number(), number(), number(), "abc"[:random.IntN(4)], random.IntN(2) == 0)
	}
	return src.String() + "}\n"
}

// A tally counts the index and slice expressions that ran.
type tally struct{ proved, failed int }

// run returns the first proof that a run of the program breaks.
func (n *tally) run(t *testing.T, pkg *ir.Package) (broken error) {
	solution, err := sparseflow.SolveProgram(t.Context(), &sparseflow.Program{Packages: []*ir.Package{pkg}}, bounds.Analysis{}, sparseflow.Options{})
	require.NoError(t, err)
	safe := map[ir.Instr]bool{}
	for _, fn := range pkg.Funcs {
		result, err := solution.Solve(t.Context(), fn)
		require.NoError(t, err)
		for _, verdict := range bounds.Verdicts(result) {
			safe[verdict.Instr] = verdict.Safe
		}
	}
	// An instruction that is due, and gives no value, has panicked.
	var due ir.Instr
	advance := func(done ir.Instr, fn *ir.Func, next ir.Value) {
		switch {
		case due.Func() == nil || !due.IsIndexing():
		case due == done && safe[due]:
			n.proved++
		case due != done && safe[due] && broken == nil:
			broken = fmt.Errorf("%s: proved in range, but it panics", due.Position())
		case due != done:
			n.failed++
		}
		for due = (ir.Instr{}); next != ir.NoValue && due.Func() == nil; next = fn.Instr(next).Next() {
			if in := fn.Instr(next); in.Kind() != ir.KindVoid || in.Op().IsCall() {
				due = in
			}
		}
	}
	_, err = interp.Run(pkg, interp.Config{
		MaxSteps: 200_000,
		Block:    func(fn *ir.Func, _, to ir.BlockID) { advance(ir.Instr{}, fn, fn.First(to)) },
		Value:    func(in ir.Instr, _ interp.Value) { advance(in, in.Func(), in.Next()) },
	})
	if !errors.Is(err, interp.ErrLimit) {
		require.NoError(t, err)
	}
	return broken
}

func TestNoProvedIndexFails(t *testing.T) {
	var total tally
	compiled := 0
	for seed := *firstSeed; seed < *firstSeed+seeded.Cases(*programs); seed++ {
		src := generate(seed)
		pkg, err := source.Build(src)
		if err != nil { // the compiler finds a constant that is out of range
			continue
		}
		compiled++
		require.NoError(t, total.run(t, pkg), "seed %d:\n%s", seed, src)
	}
	t.Logf("%d programs: %d proved checks ran, and %d others failed", compiled, total.proved, total.failed)
	assert.Greater(t, 10*compiled, 9*int(seeded.Cases(*programs)))
	assert.Greater(t, total.proved, compiled)
	assert.Greater(t, total.failed, compiled)
}
