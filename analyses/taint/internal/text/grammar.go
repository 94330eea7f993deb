package text

import (
	"slices"
	"sync"
)

// A Grammar is how one kind of sink reads text.
type Grammar uint8

// The grammars.
const (
	Path     Grammar = iota
	Host             // of a request
	Location         // of a redirect
	Page
	SQL
	Shell
	Word // of a command line that no shell reads
	grammarCount
)

// Grammars is a set of them.
type Grammars uint8

// AllGrammars has each of them.
const AllGrammars Grammars = 1<<grammarCount - 1

func (gs Grammars) has(g Grammar) bool { return gs>>g&1 != 0 }

// A place says where in some text its reader is.
type place string

// The places that every grammar has. Nothing leads out of one that is harmed.
const (
	atStart place = ""
	harmed  place = "harmed"
)

// A state is a place, and what the reader remembers there.
type state struct {
	at      place
	name    string // so far, while it may yet be one that matters
	quote   byte
	tainted bool
}

// rules define a grammar.
type rules struct {
	read func(s state, c byte, isUntrusted bool) state
	// skip passes over text that is trusted, but not known. It assumes the usual.
	skip  func(state) state
	harms []place
}

// An automaton is a grammar as tables. State 0 is the start.
type automaton struct {
	states   []state
	next     [][2][symbols]uint8 // for a trusted symbol, and for an untrusted one
	skip     []uint8
	harmful  states
	innocent states // that trusted text alone can lead to
	row      int    // of its first state, in an effect
}

var automata = sync.OnceValue(func() (all [grammarCount]*automaton) {
	row := 0
	for g, r := range [grammarCount]rules{pathRules, urlRules(false), urlRules(true), pageRules, sqlRules, shellRules, wordRules} {
		all[g] = tabulate(r)
		all[g].row, row = row, row+len(all[g].states)
	}
	return all
})

func tabulate(r rules) *automaton {
	a, numbers := &automaton{states: []state{{}}}, map[state]uint8{{}: 0}
	number := func(s state) uint8 {
		n, known := numbers[s]
		if !known {
			n = uint8(len(a.states))
			numbers[s], a.states = n, append(a.states, s)
		}
		return n
	}
	for i := 0; i < len(a.states); i++ {
		s, read, skip := a.states[i], r.read, r.skip
		if slices.Contains(r.harms, s.at) {
			read, skip = func(state, byte, bool) state { return s }, func(state) state { return s }
			a.harmful |= 1 << i
		}
		var next [2][symbols]uint8
		for c := range byte(symbols) {
			next[0][c], next[1][c] = number(read(s, c, false)), number(read(s, c, true))
		}
		a.next, a.skip = append(a.next, next), append(a.skip, number(skip(s)))
	}
	for before := states(0); a.innocent != before || before == 0; {
		before, a.innocent = a.innocent, a.innocent|1
		for state := range (a.innocent &^ a.harmful).all {
			for _, next := range append(a.next[state][0][:], a.skip[state]) {
				a.innocent |= 1 << next
			}
		}
	}
	return a
}

func (a *automaton) where(holds func(state) bool) (set states) {
	for i, s := range a.states {
		if holds(s) {
			set |= 1 << i
		}
	}
	return set
}

func (a *automaton) at(p place) states { return a.where(func(s state) bool { return s.at == p }) }

func (a *automaton) read(from states, constant string) (to states) {
	for state := range from.all {
		for _, r := range constant {
			state = int(a.next[state][0][symbolOf(r)])
		}
		to |= 1 << state
	}
	return to
}

func harmIf(isHarmed bool, otherwise state) state {
	if isHarmed {
		return state{at: harmed}
	}
	return otherwise
}
