package text

import (
	"math/bits"
	"sync"
	"unicode/utf8"
)

// The symbols are the ASCII characters. The last stands for all the others too.
const (
	symbols = utf8.RuneSelf
	beyond  = symbols - 1
)

func symbolOf(r rune) byte { return byte(min(r, beyond)) }

// chars is a set of symbols.
type chars [symbols / 64]uint64

var allChars = chars{}.not()

func charsIn(s string) (set chars) {
	for _, r := range s {
		set.add(symbolOf(r))
	}
	return set
}

// charsWhere asks about a few characters beyond ASCII, and takes them for all.
func charsWhere(holds func(rune) bool) (set chars) {
	for r := range rune(symbols) {
		if holds(r) {
			set.add(byte(r))
		}
	}
	for _, r := range "\u0080\u00a0éÉÿ٣\u2028\U0010ffff" {
		if holds(r) {
			set.add(beyond)
		}
	}
	return set
}

func (s *chars) add(c byte)          { s[c/64] |= 1 << (c % 64) }
func (s chars) has(c byte) bool      { return s[c/64]>>(c%64)&1 != 0 }
func (s chars) and(t chars) chars    { return chars{s[0] & t[0], s[1] & t[1]} }
func (s chars) or(t chars) chars     { return chars{s[0] | t[0], s[1] | t[1]} }
func (s chars) not() chars           { return chars{^s[0], ^s[1]} }
func (s chars) except(t chars) chars { return s.and(t.not()) }
func (s chars) isEmpty() bool        { return s == chars{} }

// surely leaves out the symbol that stands for many characters, of which s may mean only one.
func (s chars) surely() chars { return s.except(charsIn("é")) }

func (s chars) all(yield func(byte) bool) {
	for i, word := range s {
		for c := range states(word).all {
			if !yield(byte(64*i + c)) {
				return
			}
		}
	}
}

// states is a set of those of one automaton.
type states uint64

const maxStates = 64

func (s states) len() int { return bits.OnesCount64(uint64(s)) }

func (s states) all(yield func(int) bool) {
	for ; s != 0 && yield(bits.TrailingZeros64(uint64(s))); s &= s - 1 {
	}
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= lower(c) && lower(c) <= 'z' }
func isSpace(c byte) bool  { return c == ' ' || '\t' <= c && c <= '\r' }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' || c == beyond }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// A Memo remembers the answers of a function, for several goroutines.
type Memo[K comparable, V any] struct {
	mu      sync.RWMutex
	answers map[K]V
}

// Get returns the answer for a key. All callers get the same one.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mu.RLock()
	answer, known := m.answers[key]
	m.mu.RUnlock()
	if known {
		return answer
	}
	answer = compute()
	m.mu.Lock()
	defer m.mu.Unlock()
	if first, known := m.answers[key]; known {
		return first
	}
	if m.answers == nil {
		m.answers = map[K]V{}
	}
	m.answers[key] = answer
	return answer
}
