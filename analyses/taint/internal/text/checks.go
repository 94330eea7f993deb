package text

import (
	"fmt"
	"regexp"
)

// This file says what is left of a string once a test of it has had some outcome.

// Matching returns f if a regular expression finds a match in it, or else if it finds none.
func (f Fact) Matching(expr string, matches bool) Fact {
	p := patternOf(expr)
	if !matches {
		return f.within(p.failing)
	}
	if f = f.within(p.matching); f.IsUntrusted() && p.hasLiteral {
		f.effect, f.mixed = f.effect.reconciled(p.effect).taking(f.trusted, f.effect), true
	}
	return f
}

// Matches reports whether a regular expression finds a match in each untrusted text that f can be.
func (f Fact) Matches(expr string) bool {
	return !f.IsUntrusted() || f.shape.isWithin(patternOf(expr).matching)
}

// Becoming returns what a function makes of f, whose result is matched by a regular expression.
func (f Fact) Becoming(expr string) Fact {
	if !f.IsUntrusted() {
		return Unknown()
	}
	p := patternOf(expr)
	made := chosenFrom(p.matching)
	if made.IsUntrusted() && p.hasLiteral {
		made.effect, made.mixed = p.effect, true
	}
	return made.Trusting(f.trusted)
}

// A longer constant takes many states, and to lack it says nothing.
const longestLacked = 24

// lacking returns f if it holds a constant nowhere, or not between some anchors.
func (f Fact) lacking(before string, part Fact, after string) Fact {
	if constant, _ := part.Constant(); constant != "" && len(constant) <= longestLacked {
		return f.Matching(before+regexp.QuoteMeta(constant)+after, false)
	}
	return f
}

// Equal returns f if it equals other, or else if it does not.
func (f Fact) Equal(other Fact, holds bool) Fact {
	switch {
	case !holds:
		return f.lacking("^", other, "$")
	case !f.IsUntrusted():
		return f
	case other.isEmpty():
		return f.Shorter(1, true)
	}
	return Meet(f, other)
}

// Among returns f if it is one of some strings.
func (f Fact) Among(others Fact) Fact {
	if f.IsUntrusted() && !others.IsUntrusted() {
		return Unknown()
	}
	return Meet(f, others)
}

// Shorter returns f if it has fewer than n bytes, or else if it has not.
func (f Fact) Shorter(n int, holds bool) Fact {
	if !holds {
		return f.Matching(`(?s).`, true)
	}
	return f.Matching(fmt.Sprintf(`(?s)^.{%d}`, n), false)
}

// At returns f if its byte at an index is an ASCII character, or else if it is another.
func (f Fact) At(index int, c byte, holds bool) Fact {
	const ascii = `[\x00-\x7e]`
	exactly := fmt.Sprintf(`^%s{%d}\x%02x`, ascii, index, c)
	if holds && index > 0 { // the bytes before it may be of one character
		exactly += fmt.Sprintf(`|^%s{0,%d}[^\x00-\x7e]`, ascii, index-1)
	}
	if holds {
		return f.within(matching(exactly))
	}
	return f.Matching(exactly, false)
}

// Without returns f if it does not contain a string.
func (f Fact) Without(part Fact) Fact { return f.lacking("", part, "") }

// WithoutAny returns f if it contains none of the characters of a string.
func (f Fact) WithoutAny(set Fact) Fact {
	constant, _ := set.Constant()
	return f.within(madeOf(charsIn(constant).surely().not()))
}

// HasPrefix returns f if it starts with a string, or else if it does not.
func (f Fact) HasPrefix(prefix Fact, holds bool) Fact {
	if !holds {
		return f.lacking("^", prefix, "")
	}
	if !f.IsUntrusted() || prefix.isEmpty() {
		return f
	}
	// A path that climbs only at its start does not climb once it starts with a directory.
	isConfined := prefix.mayEndInSlash() && !prefix.Harms(asDirectory()) && f.shape.isWithin(climbingAgain().not())
	if isConfined {
		f = f.within(climbing().not())
	}
	rest := f.after(prefix)
	if constant, _ := prefix.Constant(); constant != "" {
		f = f.within(matching("^" + regexp.QuoteMeta(constant[:1])))
		if f.IsUntrusted() && len(constant) > len(f.prefix) {
			f.prefix = constant[:min(len(constant), longestPrefix)]
		}
	}
	both := f.explainedBy(Concat(prefix, rest))
	if f.IsUntrusted() && !prefix.mayEndInSlash() { // "/srv/data" admits "/srv/database"
		both.effect = both.effect.taking(1<<Path, f.effect)
	}
	return both
}

// HasSuffix returns f if it ends with a string, or else if it does not.
func (f Fact) HasSuffix(suffix Fact, holds bool) Fact {
	switch {
	case !holds:
		return f.lacking("", suffix, "$")
	case !f.IsUntrusted() || suffix.isEmpty():
		return f
	}
	return f.Shorter(1, false).explainedBy(Concat(f.remade(f.shape.between(1, f.shape.live, allChars)), suffix))
}

// explainedBy adds another account of f, in which some of it is trusted.
func (f Fact) explainedBy(account Fact) Fact {
	if !f.IsUntrusted() {
		return f
	}
	f.effect, f.mixed = f.effect.reconciled(account.effect).taking(f.trusted, f.effect), f.mixed || account.mixed || !account.IsUntrusted()
	return f
}

// Folded returns f once a check has left little of a copy that differs in case or in spaces around it.
func (f Fact) Folded(other Fact) Fact {
	if !other.IsUntrusted() || !f.IsUntrusted() {
		return f.Among(other)
	}
	f.chars = f.chars.and(other.shape.inAnyCase().chars.or(charsWhere(func(r rune) bool { return isSpace(symbolOf(r)) })))
	return f.explainedBy(other).Trusting(other.trusted)
}

// Formed returns f once a check has left little of some form that was made of it. Only a whole clean
// path or a parsed host speaks for f. Any other form may be just a piece of it, as an extension is.
func (f Fact) Formed(form, checked Fact) Fact {
	isPath := form.isAlways(cleaned()) && form.Harms(asFile())
	switch {
	case isPath && form.mixed && !f.mixed: // it was put under a directory
		return joinedIn(f, checked)
	case isPath:
		return confined(f, checked)
	case form.isAlways(hostName()) && form.shape.has("a.b:1"): // a scheme has no colon
		return f.Hosted(checked)
	}
	return f
}

// Affixed returns f once a check has left little of it without a prefix, or a suffix, that it may have.
func (f Fact) Affixed(rest Fact, affix string, isSuffix bool) Fact {
	if isSuffix {
		return f.explainedBy(Join(rest, Concat(rest, Constant(affix))))
	}
	return f.explainedBy(Join(rest, Concat(Constant(affix), rest)))
}

// Continued returns f once a check has left little of what follows n bytes of its prefix.
func (f Fact) Continued(rest Fact, n int) Fact {
	return f.explainedBy(Concat(Constant(f.prefix[:n]), rest))
}

// Rooted returns f once a check has left little of it with a slash before it.
func (f Fact) Rooted(path Fact) Fact { return f.within(path.climbs()) }

// Joining returns f once a check has left little of each piece between its separators.
func (f Fact) Joining(piece Fact, separator string) Fact {
	switch {
	case separator != "/" || !piece.IsUntrusted():
		return f.explainedBy(Repeat(piece, Constant(separator)))
	case Concat(inDirectory(), piece.Without(slash())).Harms(asDirectory()):
		return f
	}
	return f.within(climbing().not())
}

// Character returns a character of f, if it is one of some.
func (f Fact) Character(may func(rune) bool) Fact {
	if !f.IsUntrusted() {
		return f
	}
	f = f.remade(madeOf(charsWhere(may)))
	f.isCharacter = true
	return f
}
