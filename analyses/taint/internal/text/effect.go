package text

import (
	"cmp"
	"sync"
)

// An effect says, for each state of each grammar, in which states a reader may be
// once it has read some text from there. Equal effects are the same pointer.
type effect [maxRows]states

const maxRows = 128 // the states of all the grammars

var effects Memo[effect, *effect]

// effectWith returns the effect with some rows.
func effectWith(row func(g Grammar, a *automaton, state int) states) *effect {
	var e effect
	for g, a := range automata() {
		for state := range a.states {
			e[a.row+state] = row(Grammar(g), a, state)
		}
	}
	return effects.Get(e, func() *effect { return new(e) })
}

var (
	noEffect      = sync.OnceValue(func() *effect { return effectOfConstant("") })
	unknownEffect = sync.OnceValue(func() *effect {
		return effectWith(func(_ Grammar, a *automaton, state int) states { return 1 << a.skip[state] })
	})
)

func effectOfConstant(s string) *effect {
	return effectWith(func(_ Grammar, a *automaton, state int) states { return a.read(1<<state, s) })
}

// A trust says who has chosen some characters.
type trust bool

const (
	untrusted trust = false
	// either also admits trusted ones.
	either trust = true
)

type choice struct {
	among chars
	trust trust
}

var choices Memo[choice, *effect]

func effectOfOne(among chars, t trust) *effect {
	return choices.Get(choice{among, t}, func() *effect {
		return effectWith(func(_ Grammar, a *automaton, state int) (to states) {
			for c := range among.all {
				to |= 1 << a.next[state][1][c]
				if t == either {
					to |= 1 << a.next[state][0][c]
				}
			}
			return to
		})
	})
}

func (e *effect) from(a *automaton, start states) (to states) {
	for state := range start.all {
		to |= e[a.row+state]
	}
	return to
}

var sequences, unions Memo[[2]*effect, *effect]

// then returns the effect of one text followed by another.
func (e *effect) then(next *effect) *effect {
	return sequences.Get([2]*effect{e, next}, func() *effect {
		return effectWith(func(_ Grammar, a *automaton, state int) states { return next.from(a, e[a.row+state]) })
	})
}

// or takes nil for the effect of no text at all.
func (e *effect) or(other *effect) *effect {
	switch {
	case e == other, other == nil:
		return e
	case e == nil:
		return other
	}
	return unions.Get([2]*effect{e, other}, func() *effect {
		return effectWith(func(_ Grammar, a *automaton, state int) states { return e[a.row+state] | other[a.row+state] })
	})
}

func (e *effect) repeated() *effect {
	for all := e.or(noEffect()); ; all = all.then(all) {
		if all.then(all) == all {
			return all
		}
	}
}

// and returns the effect of a text that has two effects.
func (e *effect) and(other *effect) *effect {
	return effectWith(func(_ Grammar, a *automaton, state int) states {
		return cmp.Or(e[a.row+state]&other[a.row+state], e[a.row+state])
	})
}

// reconciled combines two accounts of one text that may differ in what they call
// untrusted, as a check can show that some of it was never the sender's choice. If
// they agree on no harm, the one that leaves less choice wins.
func (e *effect) reconciled(other *effect) *effect {
	return effectWith(func(_ Grammar, a *automaton, state int) states {
		x, y := e[a.row+state], other[a.row+state]
		chosenInX, chosenInY := (x &^ a.innocent).len(), (y &^ a.innocent).len()
		switch {
		case x&y&^a.innocent != 0, x&y != 0 && min(chosenInX, chosenInY) == 0:
			return x & y
		case chosenInX < chosenInY:
			return x
		}
		return y
	})
}

// taking returns e, but for some grammars another effect.
func (e *effect) taking(gs Grammars, other *effect) *effect {
	if gs == 0 || e == other {
		return e
	}
	return effectWith(func(g Grammar, a *automaton, state int) states {
		if gs.has(g) {
			return other[a.row+state]
		}
		return e[a.row+state]
	})
}

// agreesWith returns the grammars that cannot tell two effects apart.
func (e *effect) agreesWith(other *effect) (gs Grammars) {
	for g := range grammarCount {
		if e.taking(1<<g, other) == e {
			gs |= 1 << g
		}
	}
	return gs
}

type reading struct {
	of    *language
	trust trust
}

var readings Memo[reading, *effect]

func (l *language) effect(t trust) *effect {
	return readings.Get(reading{l, t}, func() *effect {
		return l.effectBy(func(among chars) *effect { return effectOfOne(among, t) })
	})
}

// effectBy returns the effect of l's texts, given that of one character among some.
func (l *language) effectBy(ofOne func(chars) *effect) *effect {
	upTo := make([]*effect, len(l.next)) // of the texts that lead to each state
	upTo[0] = noEffect()
	for pending := states(1); pending != 0; {
		for state := range pending.all {
			pending &^= 1 << state
			var edges [maxStates]chars
			for c, target := range l.next[state] {
				edges[target].add(byte(c))
			}
			for target := range l.afterOne(1<<state, allChars).all {
				if all := upTo[target].or(upTo[state].then(ofOne(edges[target]))); all != upTo[target] {
					upTo[target], pending = all, pending|1<<target
				}
			}
		}
	}
	var all *effect
	for state := range l.accepts.all {
		all = all.or(upTo[state])
	}
	return all
}
