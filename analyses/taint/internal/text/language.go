package text

import (
	"slices"
	"strings"
)

// A language is a regular set of texts, as its minimal automaton. Equal languages
// are the same pointer. State 0 is the start.
type language struct {
	next    [][symbols]uint8
	accepts states
	live    states // from which it can come to accept
	chars   chars  // that some text of it holds
}

var languages Memo[string, *language]

// explore returns the language of an automaton, or nil if it has too many states.
func explore[S comparable](start S, step func(S, byte) S, accepts func(S) bool) *language {
	const largest = 8 * maxStates
	found, numbers := []S{start}, map[S]uint16{start: 0}
	var next [][symbols]uint16
	for i := 0; i < len(found); i++ {
		if i == largest {
			return nil
		}
		next = append(next, [symbols]uint16{})
		for c := range byte(symbols) {
			target := step(found[i], c)
			n, known := numbers[target]
			if !known {
				n = uint16(len(found))
				numbers[target], found = n, append(found, target)
			}
			next[i][c] = n
		}
	}
	return minimal(next, func(state int) bool { return accepts(found[state]) })
}

// minimal merges the states that no text tells apart, by Moore's algorithm. They
// come in breadth-first order, and so do the classes: that makes the result canonical.
func minimal(next [][symbols]uint16, accepts func(int) bool) *language {
	type signature struct {
		next    [symbols]uint8
		accepts bool
	}
	classes, signatures := make([]uint8, len(next)), []signature(nil)
	for before := -1; len(signatures) > before; {
		before, signatures = len(signatures), signatures[:0]
		refined := make([]uint8, len(next))
		for state := range next {
			s := signature{accepts: accepts(state)}
			for c, target := range next[state] {
				s.next[c] = classes[target]
			}
			class := slices.Index(signatures, s)
			if class < 0 {
				class, signatures = len(signatures), append(signatures, s)
			}
			if class == maxStates {
				return nil
			}
			refined[state] = uint8(class)
		}
		classes = refined
	}
	l, key := new(language), new(strings.Builder)
	for state, s := range signatures {
		l.next = append(l.next, s.next)
		key.Write(s.next[:])
		if s.accepts {
			l.accepts |= 1 << state
			key.WriteByte(maxStates)
		}
	}
	return languages.Get(key.String(), l.completed)
}

func (l *language) completed() *language {
	for before := ^l.live; l.live != before; {
		before, l.live = l.live, l.live|l.accepts
		for state := range l.next {
			for c, target := range l.next[state] {
				if l.live>>target&1 != 0 {
					l.live |= 1 << state
					l.chars.add(byte(c))
				}
			}
		}
	}
	return l
}

func (l *language) isEmpty() bool { return l.live == 0 }

func (l *language) has(s string) bool { return l.afterText(1, s)&l.accepts != 0 }

func (l *language) after(from states, c byte) (to states) {
	for state := range from.all {
		to |= 1 << l.next[state][c]
	}
	return to & l.live
}

func (l *language) afterText(from states, s string) states {
	for _, r := range s {
		from = l.after(from, symbolOf(r))
	}
	return from
}

func (l *language) afterOne(from states, among chars) (to states) {
	for c := range among.all {
		to |= l.after(from, c)
	}
	return to
}

func (l *language) afterAny(from states, among chars) states {
	for before := states(0); from != before; {
		before, from = from, from|l.afterOne(from, among)
	}
	return from
}

// beforeAny returns the states from which a run of some characters leads to others.
func (l *language) beforeAny(to states, among chars) (from states) {
	for state := range l.live.all {
		if l.afterAny(1<<state, among)&to != 0 {
			from |= 1 << state
		}
	}
	return from
}

// orWider returns l, or else all that can be made of some characters.
func (l *language) orWider(set chars) *language {
	if l == nil {
		return madeOf(set)
	}
	return l
}

type section struct {
	of       *language
	from, to states
	among    chars
}

var sections Memo[section, *language]

// between returns the texts of some characters that lead from some states to others.
// With all the live states on both sides, those are the parts of l's texts.
func (l *language) between(from, to states, among chars) *language {
	return sections.Get(section{l, from, to, among}, func() *language {
		step := func(s states, c byte) states {
			if !among.has(c) {
				return 0
			}
			return l.after(s, c)
		}
		return explore(from, step, func(s states) bool { return s&to != 0 }).orWider(l.chars.and(among))
	})
}

var everything = explore(true, func(bool, byte) bool { return true }, func(bool) bool { return true })

func madeOf(set chars) *language { return everything.between(1, 1, set) }

var products [2]Memo[[2]*language, *language]

// product returns the intersection or the union of two languages, or nil.
func product(a, b *language, isUnion bool) *language {
	step := func(s [2]uint8, c byte) [2]uint8 { return [2]uint8{a.next[s[0]][c], b.next[s[1]][c]} }
	return explore([2]uint8{}, step, func(s [2]uint8) bool {
		inA, inB := a.accepts>>s[0]&1 != 0, b.accepts>>s[1]&1 != 0
		return inA && inB || isUnion && (inA || inB)
	})
}

// and returns l itself if the intersection is too large.
func (l *language) and(m *language) *language {
	if l == m || m == everything {
		return l
	}
	return products[0].Get([2]*language{l, m}, func() *language {
		if both := product(l, m, false); both != nil {
			return both
		}
		return l
	})
}

func (l *language) or(m *language) *language {
	if l == m || l == everything {
		return l
	}
	return products[1].Get([2]*language{l, m}, func() *language { return product(l, m, true).orWider(l.chars.or(m.chars)) })
}

func (l *language) isWithin(m *language) bool { return l.or(m) == m }

var complements Memo[*language, *language]

func (l *language) not() *language {
	return complements.Get(l, func() *language {
		return explore(0, func(s uint8, c byte) uint8 { return l.next[s][c] }, func(s uint8) bool { return l.accepts>>s&1 == 0 })
	})
}

var caseless Memo[*language, *language]

// inAnyCase adds the texts that differ only in their case.
func (l *language) inAnyCase() *language {
	return caseless.Get(l, func() *language {
		step := func(s states, c byte) states {
			if !isLetter(c) {
				return l.after(s, c)
			}
			return l.after(s, c) | l.after(s, c^('a'-'A')) | l.after(s, beyond) // as the Kelvin sign is a k
		}
		return explore(1, step, func(s states) bool { return s&l.accepts != 0 }).orWider(allChars)
	})
}
