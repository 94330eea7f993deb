// Package gen generates Go programs for property tests.
//
// A program is one file of package main. It type-checks for a 64-bit target,
// terminates, and prints the same in every run. Half of them may use the standard
// library. Some end in a panic, or exit. Four rules keep that so:
//
//   - Expressions have no effects. Calls that do are statements, so the open
//     order of evaluation can only choose between two run-time errors.
//   - Each cycle that is not bounded by its form, in control flow or in calls,
//     asks the function tick, which is false for ever after 64 calls.
//   - A goroutine runs code that was drawn freely only while all the others wait.
//     Its channels and locks are its template's own, and no select has two cases
//     that are ready. Other channel operations do not block.
//   - Each such precaution is in the same template as what it protects, so shrinking
//     cannot part them.
package gen

import (
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"
)

// Mix is the percentage of choices that go to memory and calls.
type Mix int

// The usual mixes.
const (
	Scalar   Mix = 5
	Balanced Mix = 25
	Memory   Mix = 60
)

const defaultSize = 30

// Config shapes the programs. The zero value is ready to use.
type Config struct {
	Size int // about how many statements; 0 means 30
	Mix  Mix // 0 picks Scalar, Balanced or Memory for each program
}

// Program is a generated program.
type Program struct {
	main *symbol
	body *node // of main
}

// New returns the program that the seed stands for.
func New(cfg Config, seed uint64) *Program {
	g := &generator{
		rand:    rand.New(rand.NewPCG(seed, 0x5eed)),
		mix:     cfg.Mix,
		budget:  cfg.Size,
		symbols: map[string]*symbol{},
	}
	if g.budget == 0 {
		g.budget = defaultSize
	}
	if g.mix == 0 {
		g.mix = oneOf(g, []Mix{Scalar, Scalar, Balanced, Memory})
	}
	return g.program()
}

// Programs generates source text for [rapid.Check], which can shrink it by
// whole statements. [Program.Shrink] goes further, and is quicker.
func Programs(cfg Config) *rapid.Generator[string] {
	word := rapid.Uint64()
	return rapid.Custom(func(t *rapid.T) string {
		// rapid favours small numbers, so one word would often repeat a seed.
		seed := uint64(0)
		for range 4 {
			seed = seed*0x9e3779b97f4a7c15 + word.Draw(t, "seed")
		}
		p := New(cfg, seed)

		// Two zeros drop a statement: rare by chance, and what rapid shrinks toward.
		dropped := false
		for _, n := range slices.Backward(p.nodes()) {
			if n.kind == statement && word.Draw(t, "keep")|word.Draw(t, "or keep") == 0 {
				*n, dropped = node{}, true
			}
		}
		src := p.Source()
		if dropped && !compiles(src) {
			t.Skip("a dropped statement was needed")
		}
		return src
	})
}

// generator holds the state of one program in the making.
type generator struct {
	rand     *rand.Rand
	mix      Mix
	budget   int    // statements left
	integers []kind // the few that this program favours, so that its variables meet
	element  kind   // the integer inside every composite type
	imports  bool   // it may use the standard library
	names    int    // how many were made up

	symbols   map[string]*symbol // at package level
	globals   []variable
	functions []*function
	scope
}

func (g *generator) program() *Program {
	g.imports = g.chance(50)
	g.element = oneOf(g, integers)
	g.integers = []kind{g.element, "int", oneOf(g, integers)}
	g.function = &function{}

	body := &node{kind: block}
	for _, template := range []string{"?let_E := $E", "?let_S := $S", "?let_S := $S"} {
		g.budget--
		body.add(g.statementFrom(template))
	}
	for g.budget > 1 {
		body.add(g.statement())
	}
	body.add(g.statementFrom("println(#S, #S, #I)"))
	main := &symbol{name: "main", decl: sequence(text("func main() {\n"), body, text("}\n"))}
	return &Program{main: main, body: body}
}

func (g *generator) chance(percent int) bool { return g.rand.IntN(100) < percent }

func (g *generator) wantsMemory() bool { return g.chance(int(g.mix)) }

func oneOf[T any](g *generator, choices []T) T { return choices[g.rand.IntN(len(choices))] }
