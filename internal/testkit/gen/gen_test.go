package gen

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

var programs = flag.Uint64("programs", 1500, "how many programs to generate")

func TestProgramsTypeCheck(t *testing.T) {
	for seed := range seeded.Cases(*programs) {
		cfg := Config{}
		if seed%100 == 0 {
			cfg.Size = 300
		}
		src := New(cfg, seed).Source()
		require.NoError(t, typeCheck(src), "seed %d:\n%s", seed, src)
	}
}

func TestSeedFixesTheProgram(t *testing.T) {
	assert.Equal(t, New(Config{}, 7).Source(), New(Config{}, 7).Source())
	assert.NotEqual(t, New(Config{}, 7).Source(), New(Config{}, 8).Source())
}

func corpus(cfg Config) string {
	var all strings.Builder
	for seed := range uint64(200) {
		all.WriteString(New(cfg, seed).Source())
	}
	return all.String()
}

func TestKnobs(t *testing.T) {
	assert.Greater(t, len(corpus(Config{Size: 100})), 4*len(corpus(Config{Size: 10})))
	assert.Greater(t, strings.Count(corpus(Config{Mix: Memory}), "&v"), 4*strings.Count(corpus(Config{Mix: Scalar}), "&v"))
}

// One program can need many declarations for its last statement, so the test takes a median.
func TestShrinksToAFewLines(t *testing.T) {
	for _, feature := range []string{" &^ ", "fallthrough", "continue L", "recover()", "append(", "go func"} {
		has := func(src string) bool { return strings.Contains(src, feature) }
		var lines []int
		for seed := uint64(0); len(lines) < 5; seed++ {
			if p := New(Config{}, seed); has(p.Source()) {
				p.Shrink(has)
				src := p.Source()
				require.NoError(t, typeCheck(src))
				assert.Contains(t, src, feature)
				lines = append(lines, strings.Count(src, "\n"))
			}
		}
		slices.Sort(lines)
		assert.LessOrEqual(t, lines[2], 20, "%s: %v", feature, lines)
	}
}

// quiet lets a property fail without failing the test.
type quiet struct{ *testing.T }

func (quiet) Errorf(string, ...any) {}
func (quiet) Logf(string, ...any)   {}

func TestRapidShrinks(t *testing.T) {
	seeded.Long(t)
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.shrinktime", "1h")) // how far it gets must not depend on the machine
	var last string
	rapid.Check(quiet{t}, func(rt *rapid.T) {
		src := Programs(Config{Mix: Scalar}).Draw(rt, "program")
		assert.NoError(t, typeCheck(src))
		if strings.Contains(src, " &^ ") {
			last = src
			rt.Fatal("found")
		}
	})
	require.Contains(t, last, " &^ ")
	assert.LessOrEqual(t, strings.Count(last, "\n"), 25, last)
}

func BenchmarkNew(b *testing.B) {
	seed := uint64(0)
	for b.Loop() {
		seed++
		b.SetBytes(int64(len(New(Config{}, seed).Source())))
	}
}
