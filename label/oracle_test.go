package label_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
)

// letters has a bit for each source of a generated program, and a sink for each
// pair of a source and a sink. The top bit, that two texts with labels were glued,
// does not distribute over joins: it needs both at one call.
type letters struct{}

const (
	sources = 26
	glued   = 1 << sources
)

func (letters) Bottom() uint32          { return 0 }
func (letters) Top() uint32             { return glued<<1 - 1 }
func (letters) Join(a, b uint32) uint32 { return a | b }
func (letters) Equal(a, b uint32) bool  { return a == b }

func (letters) Describe(s *label.Site) {
	args, _ := s.Args()
	switch {
	case s.Calls("main.source"):
		s.Replace()
		n, _ := args[0].Constant()
		s.Result(0).Fill(s.Apply(label.Rule{Name: "source", Bits: n.Bits}, "enters"))
	case s.Calls("main.sink"):
		s.Replace()
		n, _ := args[0].Constant()
		for bit := range uint64(sources + 1) {
			s.Sink(label.Rule{Name: "sink", Bits: bit, Text: strconv.Itoa(int(n.Bits))}, "arrives", args[1].Fact())
		}
	case s.Calls("main.glue"):
		s.Replace()
		s.Result(0).Fill(s.Apply(label.Rule{Name: "glue"}, "", args[0].Fact(), args[1].Fact()))
	}
}

func (letters) Transfer(rule label.Rule, args []uint32) uint32 {
	switch {
	case rule.Name == "source":
		return 1 << rule.Bits
	case rule.Name == "sink":
		return args[0] & (1 << rule.Bits)
	case args[0] != 0 && args[1] != 0:
		return args[0] | args[1] | glued
	}
	return args[0] | args[1]
}

func build(t require.TestingT, src string) *ir.Package {
	pkg, err := source.Build(src)
	require.NoError(t, err, src)
	pkg.Source.Target = true
	return pkg
}

// found returns the letters that may reach each sink.
func found(t *rapid.T, pkg *ir.Package) map[string]uint32 {
	result, err := label.Analyze(t.Context(), []*ir.Package{pkg}, letters{}, label.Options{})
	require.NoError(t, err)
	require.Empty(t, result.Dropped)
	reached := map[string]uint32{}
	for _, flow := range result.Flows {
		reached[flow.Sink.Text] |= flow.Fact
		require.Equal(t, "enters", flow.Trace[0].Message)
		require.Equal(t, "arrives", flow.Trace[len(flow.Trace)-1].Message)
		if flow.Fact != glued {
			require.Equal(t, flow.Sink.Bits, flow.Seed.Bits, "the trace starts at the source that arrives")
		}
	}
	return reached
}

const cases = 100

func TestEveryObservedFlowIsFound(t *testing.T) {
	observed := 0
	seeded.Check(t, cases, func(t *rapid.T) {
		src := generate(t, false).called
		pkg := build(t, src)
		run, err := interp.Run(pkg, interp.Config{MaxSteps: 100_000})
		if !errors.Is(err, interp.ErrLimit) {
			require.NoError(t, err, src)
		}
		reached := found(t, pkg)
		for line := range strings.Lines(run.Output) {
			sink, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			for _, letter := range text {
				observed++
				require.NotZero(t, reached[sink]>>(letter-'A')&1, "source %d reaches sink %s in\n%s", letter-'A', sink, src)
			}
		}
	})
	require.Greater(t, observed, seeded.Cases(cases)/5)
}

func TestSummariesEqualInlining(t *testing.T) {
	flows := 0
	seeded.Check(t, cases, func(t *rapid.T) {
		p := generate(t, true)
		want, got := found(t, build(t, p.inlined)), found(t, build(t, p.called))
		require.Equal(t, want, got, p.called)
		flows += len(want)
	})
	require.Greater(t, flows, seeded.Cases(cases)/5)
}
