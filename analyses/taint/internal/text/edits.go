package text

import (
	"slices"
	"strings"
	"unicode"
)

// This file follows the functions that cut text, or replace parts of it.

// section returns the part of f that leads its language from some states to others.
func (f Fact) section(from, to states, among chars) Fact {
	shape := f.shape.between(from, to, among)
	if f.mixed { // a path is cut at its slashes
		shape = shape.and(f.climbs())
	}
	return f.remade(shape)
}

// Part returns any part of f.
func (f Fact) Part() Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	return f.section(f.shape.live, f.shape.live, allChars)
}

// Start returns f without some of its end. Mixed text is taken to lose none of its trusted parts.
func (f Fact) Start() Fact {
	if !f.IsUntrusted() {
		return Concat(f, Unknown())
	}
	return f.endingIn(f.shape.live)
}

func (f Fact) endingIn(to states) Fact {
	if f.mixed {
		f.shape = f.shape.between(1, to, allChars)
		return f
	}
	return f.section(1, to, allChars)
}

// Before returns f up to the first occurrence of a string, or of any of its characters.
func (f Fact) Before(sought string, isSet bool) Fact {
	if isSet {
		return f.Start().WithoutAny(Constant(sought))
	}
	return f.Start().Without(Constant(sought))
}

// AnyGroup stands for each group of a regular expression, and for its whole match.
const AnyGroup = -1

// Found returns what a group of a regular expression matches in f.
func (f Fact) Found(expr string, group int) Fact {
	if expr == "" {
		return f.Part()
	}
	return f.Part().Matching(groupOf(expr, group), true)
}

// From returns f without its first n bytes.
func (f Fact) From(n int) Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	const longest = 64
	if n > longest {
		return f.Part()
	}
	// Fewer characters are cut if one has several bytes, and the rest of that may stay.
	var ascii, other states = 1, 0
	for range n {
		ascii, other = f.shape.afterOne(ascii, allChars.surely()), other|f.shape.afterOne(other, allChars)|f.shape.after(ascii, beyond)
	}
	if other != 0 {
		return f.section(f.shape.live, f.shape.accepts, allChars)
	}
	return f.section(ascii, f.shape.accepts, allChars)
}

// after returns what follows a prefix of f. One that is not known is taken to end at a slash, if f is a path.
func (f Fact) after(prefix Fact) Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	if constant, isConstant := prefix.Constant(); isConstant {
		return f.section(f.shape.afterText(1, constant), f.shape.accepts, allChars)
	}
	return f.remade(f.shape.between(f.shape.live, f.shape.accepts, allChars).and(f.climbs()))
}

// TrimPrefix follows strings.TrimPrefix.
func (f Fact) TrimPrefix(prefix Fact) Fact {
	if constant, isConstant := f.Constant(); isConstant && prefix.isConstant {
		return Constant(strings.TrimPrefix(constant, prefix.prefix))
	}
	if !f.IsUntrusted() {
		return Unknown()
	}
	if known := min(len(f.prefix), len(prefix.prefix)); f.prefix[:known] != prefix.prefix[:known] {
		return f
	}
	return Join(f.after(prefix), f.HasPrefix(prefix, false))
}

// TrimSuffix follows strings.TrimSuffix.
func (f Fact) TrimSuffix(suffix Fact) Fact {
	constant, isConstant := suffix.Constant()
	switch {
	case f.isConstant && isConstant:
		return Constant(strings.TrimSuffix(f.prefix, constant))
	case !f.IsUntrusted() || !isConstant:
		return f.Start()
	}
	to := f.shape.accepts
	for state := range f.shape.live.all {
		if f.shape.afterText(1<<state, constant)&f.shape.accepts != 0 {
			to |= 1 << state
		}
	}
	return f.endingIn(to)
}

// TrimLeft follows strings.TrimLeft.
func (f Fact) TrimLeft(cutset Fact) Fact {
	constant, isConstant := cutset.Constant()
	set := charsIn(constant)
	switch {
	case !f.IsUntrusted():
		return Unknown()
	case !isConstant:
		return f.Part()
	case f.prefix != "" && !set.has(symbolOf(rune(f.prefix[0]))):
		return f
	}
	rest := f.section(f.shape.afterAny(1, set), f.shape.accepts, allChars)
	for c := range set.surely().all {
		rest = rest.At(0, c, false)
	}
	return rest
}

// TrimRight follows strings.TrimRight.
func (f Fact) TrimRight(cutset Fact) Fact {
	constant, isConstant := cutset.Constant()
	if !f.IsUntrusted() || !isConstant {
		return f.Start()
	}
	return f.endingIn(f.shape.beforeAny(f.shape.accepts, charsIn(constant)))
}

// TrimSpace follows strings.TrimSpace.
func (f Fact) TrimSpace() Fact {
	switch spaces := charsWhere(unicode.IsSpace); {
	case f.isConstant:
		return Constant(strings.TrimSpace(f.prefix))
	case !f.IsUntrusted():
		return f
	case f.mixed:
		f.shape = f.shape.between(f.shape.afterAny(1, spaces), f.shape.beforeAny(f.shape.accepts, spaces), allChars)
		return f
	default:
		return f.section(f.shape.afterAny(1, spaces), f.shape.beforeAny(f.shape.accepts, spaces), allChars).At(0, ' ', false)
	}
}

// Split returns any of the pieces that strings.Split gives.
func (f Fact) Split(separator string) Fact {
	if !f.IsUntrusted() || len(separator) != 1 || separator[0] >= beyond {
		return f.Part()
	}
	c, to := separator[0], f.shape.accepts
	for state := range f.shape.live.all {
		if f.shape.after(1<<state, c) != 0 {
			to |= 1 << state
		}
	}
	return f.section(1|f.shape.after(f.shape.live, c), to, charsIn(separator).not())
}

// Recased follows a function that changes the case of letters, which no grammar minds.
func (f Fact) Recased(change func(string) string) Fact {
	if f.prefix = change(f.prefix); f.IsUntrusted() {
		f.shape, f.chars = f.shape.inAnyCase(), madeOf(f.chars).inAnyCase().chars
		if !f.mixed {
			f.effect = f.effect.or(f.remade(f.shape).effect)
		}
	}
	return f
}

// An Escaper replaces each character by itself, or by trusted text.
type Escaper struct {
	escape        func(string) string
	kept, changed chars
	by            [symbols]string
	images        Memo[*language, Fact]
}

// NewEscaper finds out what a function does by calling it on each character.
func NewEscaper(escape func(string) string) *Escaper {
	e := &Escaper{escape: escape}
	try := func(s string) {
		c := symbolOf([]rune(s)[0])
		if out := escape(s); out == s {
			e.kept.add(c)
		} else {
			e.changed.add(c)
			e.by[c] += out
		}
	}
	for r := range rune(symbols) {
		try(string(r))
	}
	for _, s := range []string{"é", "\u2028", "\xff"} {
		try(s)
	}
	return e
}

// Escaped returns f after an escaper. Mixed text is taken for its prefix and its untrusted parts.
func (f Fact) Escaped(e *Escaper) Fact {
	switch {
	case f.isConstant:
		return Constant(e.escape(f.prefix))
	case !f.IsUntrusted():
		return Unknown()
	case f.shape.chars.and(e.changed).isEmpty():
		return f
	case !f.mixed:
		return e.image(f.shape).Trusting(f.trusted)
	}
	body := f.after(Constant(f.prefix))
	if body.IsUntrusted() {
		body = e.image(body.shape).Trusting(f.trusted)
	}
	escaped, blind := Concat(Constant(e.escape(f.prefix)), body), AllGrammars
	for c := range e.changed.all {
		blind &= effectOfConstant(string(rune(c))).agreesWith(effectOfConstant(e.by[c]))
	}
	if escaped.IsUntrusted() {
		escaped.effect, escaped.shape, escaped.mixed = escaped.effect.taking(blind, f.effect), e.image(f.shape).shape, true
	}
	return escaped
}

// image returns the fact of the texts of a language, once they are escaped.
func (e *Escaper) image(l *language) Fact {
	return e.images.Get(l, func() Fact {
		var deleted, written chars
		for c := range e.changed.and(l.chars).all {
			if written = written.or(charsIn(e.by[c])); e.by[c] == "" {
				deleted.add(c)
			} else if c == beyond { // its samples do not show every digit
				written = written.or(charsWhere(func(r rune) bool { return isLetter(symbolOf(r)) || isDigit(symbolOf(r)) }))
			}
		}
		// The shape takes each replacement for any run of the characters that they have.
		type position struct{ at, inReplacement states }
		step := func(p position, c byte) (next position) {
			if written.has(c) {
				next.inReplacement = p.inReplacement | l.afterOne(p.at, e.changed.except(deleted))
			}
			if next.at = next.inReplacement; e.kept.has(c) {
				next.at |= l.after(p.at, c)
			}
			next.at = l.afterAny(next.at, deleted)
			return next
		}
		shape := explore(position{at: l.afterAny(1, deleted)}, step, func(p position) bool { return p.at&l.accepts != 0 })
		effect := l.effectBy(func(among chars) (all *effect) {
			if kept := among.and(e.kept); !kept.isEmpty() {
				all = effectOfOne(kept, untrusted)
			}
			for c := range among.and(e.changed).all {
				all = all.or(effectOfConstant(e.by[c]))
			}
			return all
		})
		return Fact{effect: effect, shape: shape.orWider(l.chars.or(written)), chars: l.chars.and(e.kept), mixed: !written.isEmpty()}
	})
}

var replacers Memo[string, *Escaper]

// Replaced follows a strings.Replacer, for pairs of an old string and a new one.
func (f Fact) Replaced(pairs ...string) Fact {
	if f.isConstant {
		return Constant(strings.NewReplacer(pairs...).Replace(f.prefix))
	}
	var single []string
	for pair := range slices.Chunk(pairs, 2) {
		if len(pair[0]) == 1 {
			single = append(single, pair...)
		} else {
			f = f.substituted(pair[0], Constant(pair[1]), len(pairs) == 2)
		}
	}
	if single == nil {
		return f
	}
	key := strings.Join(single, "\xff")
	return f.Escaped(replacers.Get(key, func() *Escaper { return NewEscaper(strings.NewReplacer(single...).Replace) }))
}

// Replace follows strings.Replace, with all unless it has a limit.
func (f Fact) Replace(old, replacement Fact, all bool) Fact {
	constant, isConstant := old.Constant()
	switch {
	case isConstant && replacement.isConstant && all:
		return f.Replaced(constant, replacement.prefix)
	case f.isConstant && constant != "" && strings.Count(f.prefix, constant) <= longestPrefix: // a template
		pieces := strings.Split(f.prefix, constant)
		filled := Constant(pieces[0])
		for _, piece := range pieces[1:] {
			filled = Concat(filled, replacement, Constant(piece))
		}
		return filled
	}
	return f.substituted(constant, replacement, false)
}

// Filled returns a template f with some text in the place of parts that are not known. One from
// the settings is taken to start with a program or a host, and to say which words are options.
func (f Fact) Filled(with Fact) Fact {
	if f.isConstant || !with.IsUntrusted() || f.IsUntrusted() && !f.mixed {
		return Join(f.Passed(), with.Passed())
	}
	return Join(f.Passed(), Concat(Unknown(), with, Unknown()).Trusting(1<<Word))
}

// substituted returns f with something else in the place of some occurrences of a string, or of all.
func (f Fact) substituted(old string, replacement Fact, all bool) Fact {
	if f.IsUntrusted() && f.Without(Constant(old)) == f && old != "" && len(old) <= longestLacked {
		return f
	}
	// To delete each ".." leaves at most one dot of each run, but to delete "../" can make another.
	isGone := all && len(old) == 2 && old[0] == old[1] && replacement.isConstant && !strings.Contains(replacement.prefix, old[:1])
	var result Fact
	switch {
	case f.mixed, !f.IsUntrusted(): // its trusted parts are taken to stay
		if result = f.Passed(); replacement.IsUntrusted() {
			result = Join(result, Unknown().Filled(replacement))
		}
	case replacement.isEmpty():
		result = f.remade(everything)
	default:
		first, rest := f.Start(), f.Part()
		if all {
			f, first, rest = f.Without(Constant(old)), first.Without(Constant(old)), rest.Without(Constant(old))
		}
		result = Join(f, Concat(first, replacement, Repeat(rest, replacement)))
	}
	if isGone {
		return result.Without(Constant(old))
	}
	return result
}

// Stripped follows the method ReplaceAllString of a regular expression.
func (f Fact) Stripped(expr string, replacement Fact) Fact {
	class := patternOf(expr).class
	switch {
	case replacement.IsUntrusted():
		return Join(f.Passed(), replacement)
	case class.isEmpty(), !f.IsUntrusted(), !replacement.isConstant, strings.Contains(replacement.prefix, "$"): // it may put back what was matched
		return f.Passed()
	case replacement.isEmpty():
		return f.remade(madeOf(class.not()))
	}
	return Repeat(f.remade(madeOf(class.not())), replacement)
}
