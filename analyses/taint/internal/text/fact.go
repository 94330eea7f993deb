// Package text is a lattice of strings with untrusted parts.
//
// Each kind of sink has a grammar: a small automaton that reads text, knows of each
// character whether it is trusted, and has a state for harm. A [Fact] holds the
// effect of a string on all of them: from each state, where the reader may end up.
// Take
//
//	"name = '" + strings.ReplaceAll(s, "'", "''") + "'"
//
// For SQL, the constant leads from code into quotes. The middle is any run of
// doubled quotes, which are trusted, and of other characters, which are not. From
// within quotes it leads only back there, and from code also to harm. The effect
// of a concatenation is the composition, so this query is harmless, and without
// its quotes it is not. There are only so many effects, so loops settle.
//
// A fact also holds the regular language that the string is in. Checks narrow that,
// functions map it, and the effect is read off it again. So "starts with a slash",
// "not with two" and "has no backslash" add up, wherever each of them is tested.
package text

import "cmp"

// A Fact is what is known of a string. The zero Fact is bottom. Above that is the
// empty constant, which any other fact absorbs: variables start out empty, but are
// hardly ever used so. Only a URL remembers that its base may be missing.
type Fact struct {
	effect *effect
	// If it may hold untrusted text, the other fields are about those cases alone.
	shape   *language // nil if it holds none
	chars   chars     // of its untrusted parts
	prefix  string    // the constant that it starts with
	trusted Grammars  // for which a model has declared it harmless

	isConstant  bool // it is its prefix
	mixed       bool // it has trusted parts too, so its effect says more than its shape
	isCharacter bool // of a string, which is any run of such characters
}

const (
	longestPrefix   = 16 // enough to settle the scheme of a URL
	longestFolded   = 256
	longestConstant = 16 << 10
)

// Constant returns the fact of a constant.
func Constant(s string) Fact {
	if len(s) > longestConstant {
		return Unknown()
	}
	return Fact{effect: effectOfConstant(s), prefix: s, isConstant: true}
}

// Unknown returns the fact of trusted text.
func Unknown() Fact { return Fact{effect: unknownEffect()} }

// Any returns the fact of untrusted text.
func Any() Fact { return chosenFrom(everything) }

func chosenFrom(l *language) Fact {
	if l.isEmpty() {
		return Unknown()
	}
	return Fact{effect: l.effect(untrusted), shape: l, chars: l.chars}
}

// IsBottom reports whether nothing has arrived.
func (f Fact) IsBottom() bool { return f.effect == nil }

// IsUntrusted reports whether f may hold untrusted text, if only harmless text.
func (f Fact) IsUntrusted() bool { return f.shape != nil }

// isAlways reports whether f is untrusted, and in a language whenever it is.
func (f Fact) isAlways(l *language) bool { return f.IsUntrusted() && f.shape.isWithin(l) }

// Constant returns the one string that f is, or else "".
func (f Fact) Constant() (s string, isConstant bool) {
	if !f.isConstant {
		return "", false
	}
	return f.prefix, true
}

// Prefix returns some constant text that f starts with.
func (f Fact) Prefix() string { return f.prefix }

// MayBeEmpty reports whether there is evidence that f can be the empty string.
func (f Fact) MayBeEmpty() bool { return f.isEmpty() || f.IsUntrusted() && f.shape.has("") }

func (f Fact) isEmpty() bool { return f.isConstant && f.prefix == "" }

// MayHold reports whether the untrusted parts of f can hold one of some characters.
func (f Fact) MayHold(characters string) bool { return !f.chars.and(charsIn(characters)).isEmpty() }

// Join returns the fact of either of two strings.
func Join(a, b Fact) Fact {
	switch {
	case a == b, b.IsBottom():
		return a
	case a.IsBottom():
		return b
	case a.isEmpty():
		return b.orEmpty()
	case b.isEmpty():
		return a.orEmpty()
	case b.IsUntrusted() && !a.IsUntrusted():
		a, b = b, a
	}
	all := a
	all.effect, all.isConstant = a.effect.or(b.effect), false
	if a.IsUntrusted() != b.IsUntrusted() {
		return all
	}
	common := 0
	for common < min(len(a.prefix), len(b.prefix), longestPrefix) && a.prefix[common] == b.prefix[common] {
		common++
	}
	all.prefix = a.prefix[:common]
	if !a.IsUntrusted() {
		return all
	}
	all.shape, all.chars, all.trusted, all.mixed = a.shape.or(b.shape), a.chars.or(b.chars), a.trusted&b.trusted, a.mixed || b.mixed
	if all.isCharacter = a.isCharacter && b.isCharacter; all.isCharacter {
		run := all.remade(everything)
		all.shape, all.effect = run.shape, all.effect.or(run.effect)
	}
	return all
}

func (f Fact) orEmpty() Fact {
	remembering := Grammars(1<<Host | 1<<Location)
	if !f.IsUntrusted() && !f.isConstant { // a setting, without which no request could be sent
		remembering = 1 << Location
	}
	f.effect = f.effect.taking(remembering, f.effect.or(noEffect()))
	return f
}

// Meet returns the fact of a string of which two facts hold.
func Meet(a, b Fact) Fact {
	switch {
	case a == b, a.IsBottom():
		return a
	case !b.IsUntrusted():
		return b
	case !a.IsUntrusted():
		return a
	case a.shape.and(b.shape).isEmpty():
		return Unknown()
	}
	both := Fact{
		effect: a.effect.reconciled(b.effect), shape: a.shape.and(b.shape), chars: a.chars.and(b.chars), prefix: max(a.prefix, b.prefix),
		trusted: a.trusted | b.trusted, mixed: a.mixed || b.mixed, isCharacter: a.isCharacter && b.isCharacter,
	}
	both.effect = both.effect.taking(a.trusted, a.effect).taking(b.trusted, b.effect)
	if a.shape == b.shape && both.shape.isWithin(cleaned()) { // it does not show the ".." that cleaning has resolved
		return both
	}
	return both.narrowedTo(both.shape)
}

// Concat returns the fact of some strings in a row. It takes bottom for trusted text.
func Concat(parts ...Fact) Fact {
	all := cmp.Or(parts[0], Unknown())
	for _, next := range parts[1:] {
		all = concat(all, cmp.Or(next, Unknown()))
	}
	return all
}

func concat(a, b Fact) Fact {
	switch {
	case a.isEmpty():
		return b
	case b.isEmpty():
		return a
	}
	all := Fact{effect: a.effect.then(b.effect), prefix: a.prefix, chars: a.chars.or(b.chars)}
	if a.isConstant && b.isConstant && len(a.prefix)+len(b.prefix) <= longestFolded {
		all.prefix, all.isConstant = a.prefix+b.prefix, true
		return all
	}
	if a.isConstant && len(a.prefix) < longestPrefix {
		all.prefix += b.prefix[:min(len(b.prefix), longestPrefix)]
	}
	all.prefix = all.prefix[:min(len(all.prefix), longestPrefix)]
	if !a.IsUntrusted() && !b.IsUntrusted() {
		return all
	}
	all.shape, all.trusted, all.mixed = everything, a.harmless()&b.harmless(), true
	if all.prefix != "" && all.prefix[0] == '/' || a.isAlways(rooted()) {
		all.shape = rooted()
	}
	if b.isConstant && b.prefix == "/" && a.shape.isWithin(climbingAgain().not()) { // a cleaned path, to be tested as a directory
		all.shape = all.shape.and(climbingAgain().not())
	}
	return all
}

func (f Fact) harmless() Grammars {
	if !f.IsUntrusted() {
		return AllGrammars
	}
	return f.trusted
}

// Repeat returns the fact of one or more strings, with a separator between them.
func Repeat(f, separator Fact) Fact {
	for all := f; ; {
		more := Join(all, Concat(all, separator, f))
		if more == all {
			return all
		}
		all = more
	}
}

// Trusting returns f, which some grammars are to read as trusted text.
func (f Fact) Trusting(gs Grammars) Fact {
	if gs &^= f.trusted; f.IsUntrusted() && gs != 0 {
		f.effect, f.trusted = f.effect.taking(gs, unknownEffect()), f.trusted|gs
	}
	return f
}

// Decoded returns the fact of any text that is made from f, which some grammars no longer trust.
func (f Fact) Decoded(distrusted Grammars) Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	return Any().Trusting(f.trusted &^ distrusted)
}

// Passed returns what an unknown function makes of f: something else that does the same harm.
func (f Fact) Passed() Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	if !f.mixed && f.shape == madeOf(f.chars) {
		return f
	}
	return Fact{effect: f.effect, shape: everything, chars: f.chars, trusted: f.trusted, mixed: true}
}

// Rearranged returns any text of f's untrusted characters, as a third party may make.
// A path or a URL that was harmless is taken to stay so.
func (f Fact) Rearranged() Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	made := f.remade(everything)
	for _, c := range [...]Context{asFile(), asHost(), ContextOf("redirect", "")} {
		if !f.Harms(c) {
			made.effect, made.mixed = made.effect.taking(1<<c.grammar, f.effect), true
		}
	}
	return made
}

// remade returns untrusted text of some shape, that is made of f's untrusted characters.
func (f Fact) remade(shape *language) Fact {
	both := madeOf(f.chars).and(shape)
	if both.isEmpty() && f.mixed { // the shape needs some of its trusted ones
		both = madeOf(f.chars)
	}
	return chosenFrom(both).Trusting(f.trusted)
}

// within returns f if it is in a language.
func (f Fact) within(l *language) Fact {
	if !f.IsUntrusted() || f.shape.and(l) == f.shape {
		return f
	}
	return f.narrowedTo(f.shape.and(l))
}

func (f Fact) narrowedTo(shape *language) Fact {
	if shape.isEmpty() {
		return Unknown()
	}
	f.effect = f.effect.and(shape.effect(trust(f.mixed))).taking(f.trusted, f.effect)
	f.shape, f.chars = shape, f.chars.and(shape.chars)
	return f
}
