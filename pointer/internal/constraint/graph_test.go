package constraint

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// statement is one of Andersen's four forms, over variables that are numbered
// from 1. The number of a variable is also its location.
type statement struct {
	form     form
	dst, src locset.Loc
}

type form int

const (
	address form = iota // dst = &src
	assign              // dst = src
	load                // dst = *src
	store               // *dst = src
)

// program is a client whose uses are loads and stores.
type program struct {
	*Graph[statement]
	sets    *locset.Table
	escaped *locset.Escaped
}

func newProgram(variables int32) *program {
	p := &program{sets: locset.NewTable()}
	p.escaped = locset.NewEscaped(p.sets)
	p.Graph = New(p, p.sets, p.escaped, 0)
	p.Seed(World, locset.OnlyOutside)
	p.NewNodes(variables)
	return p
}

func nodeOf(l locset.Loc) Node { return World + Node(l) }

func (p *program) add(s statement) {
	switch s.form {
	case address:
		p.Include(nodeOf(s.dst), p.sets.Singleton(s.src))
	case assign:
		p.Flow(nodeOf(s.dst), nodeOf(s.src), 1)
	case load:
		p.AddUse(nodeOf(s.src), s)
	case store:
		p.AddUse(nodeOf(s.dst), s)
	}
}

func (p *program) Apply(s statement, added locset.Set) {
	for _, l := range p.sets.Locs(added) {
		if s.form == load {
			p.add(statement{assign, s.dst, l})
		} else {
			p.add(statement{assign, l, s.src})
		}
	}
}

func (p *program) Escape(locs locset.Set) {
	for _, l := range p.sets.Locs(locs) {
		if !p.escaped.Has(l) {
			p.escaped.Add(l, 1)
			p.MergeIntoWorld(nodeOf(l))
		}
	}
}

func (p *program) solve() {
	for !p.Solved() {
		p.Wave()
	}
}

// pointsTo spells out what Outside stands for.
func (p *program) pointsTo(v, variables locset.Loc) (locs []locset.Loc) {
	set := p.SetOf(nodeOf(v))
	for l := range variables + 1 {
		if p.sets.Has(set, l) || p.sets.HasOutside(set) && p.escaped.Has(l) {
			locs = append(locs, l)
		}
	}
	return locs
}

// solveNaively repeats every statement until nothing changes. Variable 0 is
// outside code, which points to itself, and loads and stores through itself.
func solveNaively(statements []statement, variables locset.Loc) []map[locset.Loc]bool {
	sets := make([]map[locset.Loc]bool, variables+1)
	for v := range sets {
		sets[v] = map[locset.Loc]bool{}
	}
	statements = append(statements, statement{form: address}, statement{form: load}, statement{form: store})
	for size, before := 0, -1; size != before; {
		for _, s := range statements {
			switch s.form {
			case address:
				sets[s.dst][s.src] = true
				if s.src == locset.Outside {
					maps.Copy(sets[s.dst], sets[locset.Outside])
				}
			case assign:
				maps.Copy(sets[s.dst], sets[s.src])
			case load:
				for l := range sets[s.src] {
					maps.Copy(sets[s.dst], sets[l])
				}
			case store:
				for l := range sets[s.dst] {
					maps.Copy(sets[l], sets[s.src])
				}
			}
		}
		size, before = 0, size
		for _, set := range sets {
			size += len(set)
		}
	}
	return sets
}

func TestWavesAgreeWithNaiveIteration(t *testing.T) {
	const variables = 12
	seeded.Check(t, 500, func(t *rapid.T) {
		p := newProgram(variables)
		var statements []statement
		for range rapid.IntRange(0, 40).Draw(t, "statements") {
			s := statement{
				form(rapid.IntRange(0, 3).Draw(t, "form")),
				variables - locset.Loc(rapid.IntRange(0, variables).Draw(t, "dst")),
				variables - locset.Loc(rapid.IntRange(0, variables).Draw(t, "src")),
			}
			statements = append(statements, s)
			p.add(s)
			if rapid.Bool().Draw(t, "solve") {
				p.Charge(1000) // so that cycles are collapsed
				p.solve()
			}
		}
		p.solve()
		for v, want := range solveNaively(statements, variables) {
			require.Equal(t, slices.Sorted(maps.Keys(want)), p.pointsTo(locset.Loc(v), variables), "variable %d", v)
		}
	})
}

func TestACycleBecomesOneNode(t *testing.T) {
	p := newProgram(4)
	for _, s := range []statement{{assign, 1, 2}, {assign, 2, 3}, {assign, 3, 1}, {assign, 4, 3}, {address, 2, 4}} {
		p.add(s)
	}
	p.solve()
	require.Equal(t, p.find(nodeOf(1)), p.find(nodeOf(3)))
	require.NotEqual(t, p.find(nodeOf(1)), p.find(nodeOf(4)))
}

func TestTheMembersOfAHugeSetEscape(t *testing.T) {
	const v = MaxSetSize + 2
	p := newProgram(v)
	for l := range locset.Loc(MaxSetSize) {
		p.add(statement{address, v, l + 1})
	}
	p.solve()
	require.False(t, p.escaped.HasAny(1, v))
	p.add(statement{address, v, MaxSetSize + 1})
	p.solve()
	require.Equal(t, locset.OnlyOutside, p.SetOf(nodeOf(v)))
	require.Len(t, p.pointsTo(v, v), 1+MaxSetSize+1)
}
