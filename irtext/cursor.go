package irtext

import (
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A cursor reads one line. Blanks and comments are passed over, but for the two
// places where it matters that a sign touches the word before it: T[int] is an
// instance and "a [4]int" a field; "3:x" has a key and "3 : int" a type.
type cursor struct {
	text    string // the file, up to the end of the line
	at      int
	base    token.Pos
	nesting int // of types
}

// A word is a name or a literal, with its place.
type word struct {
	text string
	pos  token.Pos
}

// plain returns a name without the number that tells it from its namesakes.
func plain(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return name
}

func (c *cursor) pos() token.Pos { return c.base + token.Pos(c.at) }

func (c *cursor) fail(format string, args ...any) {
	c.peek()
	failAt(c.pos(), format, args...)
}

// peek moves to the next byte that counts and returns it, or a newline at the end.
func (c *cursor) peek() byte {
	for ; c.at < len(c.text); c.at++ {
		switch b := c.text[c.at]; {
		case b == ' ' || b == '\t' || b == '\r':
		case b == '/' && strings.HasPrefix(c.text[c.at:], "//"):
			return '\n'
		default:
			return b
		}
	}
	return '\n'
}

func (c *cursor) atEnd() bool { return c.peek() == '\n' }

// touches reports whether b comes next, with no blank before it.
func (c *cursor) touches(b byte) bool {
	return c.at < len(c.text) && c.text[c.at] == b && c.at > 0 && c.text[c.at-1] > ' '
}

func (c *cursor) eat(sign string) bool {
	found := c.peek() == sign[0] && strings.HasPrefix(c.text[c.at:], sign)
	if found {
		c.at += len(sign)
	}
	return found
}

func (c *cursor) expect(sign string) {
	if !c.eat(sign) {
		c.fail("expected %q, found %s", sign, c.found())
	}
}

func (c *cursor) expectEnd() {
	if !c.atEnd() {
		c.fail("expected the end of the line, found %s", c.found())
	}
}

// found describes what comes next, for an error.
func (c *cursor) found() string {
	if c.atEnd() {
		return "the end of the line"
	}
	next := c.text[c.at:min(len(c.text), c.at+20)]
	if blank := strings.IndexAny(next, " \t\r"); blank > 0 {
		next = next[:blank]
	}
	return strconv.Quote(next)
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_' || b == '$' }

func (c *cursor) since(start int) word { return word{c.text[start:c.at], c.base + token.Pos(start)} }

func (c *cursor) skipDigits() {
	for c.at < len(c.text) && isDigit(c.text[c.at]) {
		c.at++
	}
}

// ident reads an identifier, which may hold $ and #. It is empty if none comes next.
func (c *cursor) ident() word {
	c.peek()
	start := c.at
	for c.at < len(c.text) {
		b := c.text[c.at]
		if isLetter(b) || c.at > start && (isDigit(b) || b == '#') {
			c.at++
			continue
		}
		if b < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(c.text[c.at:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			break
		}
		c.at += size
	}
	return c.since(start)
}

func (c *cursor) required(w word, what string) word {
	if w.text == "" {
		c.fail("expected %s, found %s", what, c.found())
	}
	return w
}

// name reads the name of a value or a variable: v7, x, x.7, ~2.7 or &x.7.
func (c *cursor) name() word {
	first := c.peek()
	start := c.at
	if first == '&' {
		c.at++
	}
	if first == '~' {
		c.at++
		c.skipDigits()
	} else {
		c.ident()
	}
	if c.at > start && c.touches('.') && c.at+1 < len(c.text) && isDigit(c.text[c.at+1]) {
		c.at++
		c.skipDigits()
	}
	return c.since(start)
}

// literal reads a number or a quoted text, if one comes next.
func (c *cursor) literal() word {
	first := c.peek()
	start := c.at
	switch {
	case first == '"' || first == '`' || first == '\'':
		quoted, err := strconv.QuotedPrefix(c.text[c.at:])
		if err != nil {
			c.fail("the quoted text is not closed on its line, or has a bad escape")
		}
		c.at += len(quoted)
	case isDigit(first) || first == '-' || first == '+' || first == '(':
		for c.at < len(c.text) && isInNumber(c.text[c.at]) {
			c.at++
		}
	}
	return c.since(start)
}

func isInNumber(b byte) bool { return isDigit(b) || isLetter(b) || strings.IndexByte(".+-()", b) >= 0 }

// quoted reads a string, if one comes next.
func (c *cursor) quoted() (text string, found bool) {
	if next := c.peek(); next != '"' && next != '`' {
		return "", false
	}
	text, _ = strconv.Unquote(c.literal().text) // literal has checked it
	return text, true
}

// natural reads a number that is not negative and fits the given bits.
func (c *cursor) natural(bits int) int64 {
	c.peek()
	start := c.at
	c.skipDigits()
	digits := c.required(c.since(start), "a number")
	n, err := strconv.ParseInt(digits.text, 10, bits)
	if err != nil {
		failAt(digits.pos, "%s is too large", digits.text)
	}
	return n
}

// skipItem moves to the comma or the bracket that ends an item of a list.
func (c *cursor) skipItem() {
	for depth := 0; ; {
		switch c.peek() {
		case '\n':
			c.fail("a bracket is not closed")
		case '"', '`':
			c.literal()
			continue
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth == 0 {
				return
			}
			depth--
		case ',':
			if depth == 0 {
				return
			}
		}
		c.at++
	}
}

// list calls item for each of those before the closing bracket.
func (c *cursor) list(separator, closing string, item func()) {
	for !c.eat(closing) {
		item()
		if !c.eat(separator) {
			c.expect(closing)
			return
		}
	}
}

// mark reads the name of a mark, if one comes next.
func (c *cursor) mark() word {
	if !c.eat("!") {
		return word{}
	}
	start := c.at
	c.skipDigits()
	c.ident()
	return c.required(c.since(start), "the name of a mark")
}

// marks calls known for each mark up to the end of the line.
func (c *cursor) marks(known func(name string) bool) {
	for m := c.mark(); m.text != ""; m = c.mark() {
		if !known(m.text) {
			failAt(m.pos, "the mark !%s means nothing here", m.text)
		}
	}
	c.expectEnd()
}

// flags is marks for those that only switch something on.
func (c *cursor) flags(flags map[string]*bool) {
	c.marks(func(name string) bool {
		flag := flags[name]
		if flag != nil {
			*flag = true
		}
		return flag != nil
	})
}
