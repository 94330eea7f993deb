package state

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/scenario"
	"github.com/sparseflow/sparseflow/ir"
)

var programs = flag.Uint64("programs", 30, "how many programs the solver is compared with the oracle on")

// solveDensely is the oracle. It keeps every way that differs from another in
// anything at all, and sweeps all the blocks until it finds no new one.
func solveDensely(w *walk, entries []entry) {
	ways, seen := make([][]way, w.Func.Len()), map[string]bool{}
	grew := false
	arrive := func(block ir.BlockID, at way) {
		facts := make([]string, len(at.facts))
		for i, f := range at.facts {
			facts[i] = fmt.Sprint(f)
		}
		slices.Sort(facts)
		if key := fmt.Sprint(block, at.state, at.holders, at.doubtful, at.defers, facts); !seen[key] {
			seen[key], ways[block], grew = true, append(ways[block], at), true
		}
	}
	for _, e := range entries {
		code := w.code[e.block]
		w.run(e.way, e.block, code[slices.Index(code, e.after)+1:], arrive)
	}
	for grew {
		grew = false
		for block := range w.Func.Blocks() {
			for _, at := range ways[block] {
				w.run(at, block, w.code[block], arrive)
			}
		}
	}
}

// valve has a cycle of states, so that the number of moves on a way matters.
type valve struct{}

func (valve) Moves(call flow.Call) []Move {
	switch call.Name() {
	case "main.fit":
		return []Move{{Object: Result(0), Starts: true, To: "shut"}}
	case "(*main.valve).turn":
		return []Move{{Object: Arg(0), From: "shut", To: "open"}, {Object: Arg(0), From: "open", To: "shut"}}
	case "main.remove":
		return []Move{{Object: Arg(0), From: "open", To: Broken}}
	}
	return nil
}

var valveWords = scenario.Vocabulary{
	Decls: "type valve struct{ n int }\nfunc fit() (*valve, error) { return new(valve), nil }\nfunc (*valve) turn() {}\nfunc remove(*valve) {}",
	Type:  "*valve", Make: "fit()", Calls: []string{"%s.turn()", "%s.turn()", "remove(%s)"},
}

// endings holds, for each start, the states at each place where a way ends.
type endings map[ir.Instr]map[ending]bool

type ending struct {
	at    ir.Instr
	state State
}

func (all endings) unknown(start ir.Instr) bool {
	for e := range all[start] {
		if e.state == Unknown {
			return true
		}
	}
	return false
}

func endingsOf(t *testing.T, pkg *ir.Package, solve func(*walk, []entry)) endings {
	p := newProgram([]*ir.Package{pkg}, valve{}, Options{})
	p.solve = solve
	report, err := p.analyze(t.Context(), []*ir.Package{pkg})
	require.NoError(t, err)
	all := endings{}
	for _, object := range report.Objects {
		if all[object.Start] == nil {
			all[object.Start] = map[ending]bool{}
		}
		for _, e := range object.Ends {
			all[object.Start][ending{e.At, e.State}] = true
		}
	}
	return all
}

// Merging may add ways that no run takes, but loses none. Where no test says
// anything about another, it adds none either.
func TestAgainstOracle(t *testing.T) {
	for _, independent := range []bool{true, false} {
		objects, compared := 0, 0
		for seed := range *programs {
			text := scenario.Source(scenario.Config{Vocabulary: valveWords, Independent: independent}, seed)
			pkg, err := source.Build(text)
			require.NoError(t, err, text)
			pkg.Source.Target = true
			sparse, dense := endingsOf(t, pkg, solveSparsely), endingsOf(t, pkg, solveDensely)
			for start, want := range dense {
				if objects++; sparse.unknown(start) || dense.unknown(start) {
					continue
				}
				compared++
				for e := range want {
					require.True(t, sparse[start][e], "%v: the solver lacks %s at %v\n%s", start.Position(), e.state, e.at.Position(), text)
				}
				if independent {
					require.Len(t, sparse[start], len(want), "%v\n%s", start.Position(), text)
				}
			}
		}
		t.Logf("independent=%v: compared %d of %d objects", independent, compared, objects)
		assert.Greater(t, compared, objects/2)
	}
}
