package text

import "strings"

// Untrusted text harms a page if it opens a tag, leaves the attribute or the string
// that it stands in, is code, or chooses the scheme of a link. At the start, the
// reader sniffs as net/http does: only what starts with "<" is a page.
const (
	inPlainText  place = "no page"
	inText       place = "text"
	inTagName    place = "tag name"
	inScriptTag  place = "<script "
	inTag        place = "tag"
	inAttribute  place = "attribute name"
	beforeValue  place = "="
	inValue      place = "value"
	inScript     place = "script"
	afterEscape  place = `\ in a script`
	afterLess    place = "< in a script"
	afterEndOpen place = "</ in a script"
)

// The kinds of value, as the name of a state.
const (
	link       = "href" // until its scheme is settled
	linkScheme = "chosen scheme"
	handler    = "on"
	entity     = "& in a handler"
	decoded    = "entity in a handler" // it may be a quote, so what follows may be code
)

var pageRules = rules{read: readPage, skip: skipInPage, harms: []place{harmed}}

func skipInPage(s state) state {
	switch {
	case s.at == atStart:
		return state{at: inText}
	case s.at == inValue && (s.name == link || s.name == linkScheme):
		return state{at: inValue, quote: s.quote}
	case s.at == inTag, s.at == inTagName, s.at == inAttribute, s.at == beforeValue, s.at == afterEscape:
		return readPage(s, 'z', false)
	}
	return s
}

func readPage(s state, c byte, isUntrusted bool) state {
	switch s.at {
	case inPlainText:
		if c == '<' && !isUntrusted { // the program means a page, so something declares one
			return state{at: inTagName}
		}
		return s
	case atStart, inText:
		if c == '<' {
			return harmIf(isUntrusted, state{at: inTagName})
		} else if s.at == atStart && !isSpace(c) {
			return state{at: inPlainText}
		}
		return s
	case inScriptTag:
		if c == '>' {
			s = state{at: inScript}
		}
		return harmIf(isUntrusted && !isWord(c) && !strings.ContainsRune(".-%+", rune(c)), s)
	case inTagName, inTag, inAttribute:
		return harmIf(isUntrusted && strings.ContainsRune("<=>", rune(c)), readTag(s, lower(c)))
	case beforeValue, inValue:
		return readValue(s, c, isUntrusted)
	}
	return readScript(s, c, isUntrusted)
}

// growing returns a name with one more letter, while it may yet be one of some.
func growing(name string, c byte, names ...string) string {
	for _, whole := range names {
		if strings.HasPrefix(whole, name+string(rune(c))) {
			return name + string(rune(c))
		}
	}
	return "other"
}

func readTag(s state, c byte) state {
	isScript := s.at == inTagName && s.name == "script"
	switch {
	case c == '>' && isScript:
		return state{at: inScript}
	case c == '>', s.at == inTagName && s.name == "" && !isLetter(c):
		return state{at: inText}
	case isSpace(c) && isScript:
		return state{at: inScriptTag}
	case isSpace(c), c == '/':
		return state{at: inTag}
	case s.at == inTagName:
		return state{at: inTagName, name: growing(s.name, c, "script")}
	case c == '=' && (s.name == link || s.name == handler):
		return state{at: beforeValue, name: s.name}
	case c == '=':
		return state{at: beforeValue}
	case s.name == handler:
		return s
	}
	return state{at: inAttribute, name: growing(s.name, c, link, handler)}
}

func readValue(s state, c byte, isUntrusted bool) state {
	switch {
	case s.at == beforeValue && (c == '"' || c == '\''):
		return harmIf(isUntrusted, state{at: inValue, name: s.name, quote: c})
	case s.at == beforeValue && isSpace(c):
		return s
	case s.quote == 0 && c == '>':
		return harmIf(isUntrusted, state{at: inText})
	case s.quote == 0 && isSpace(c), s.quote != 0 && c == s.quote:
		return harmIf(isUntrusted, state{at: inTag})
	case s.quote == 0: // old browsers end it at more characters
		return harmIf(isUntrusted && strings.ContainsRune("\"'`<=", rune(c)), state{at: inValue})
	case s.name == link, s.name == linkScheme:
		return readLink(s, c, isUntrusted)
	case s.name == "":
		return s
	case s.name == decoded:
		return harmIf(isUntrusted, s)
	case s.name == entity && (c == '#' || c == 'q'):
		s.name = decoded
	case c == '&':
		s.name = entity
	default:
		s.name = handler
	}
	return harmIf(isUntrusted && strings.ContainsRune("'\"`&", rune(c)), s)
}

func readLink(s state, c byte, isUntrusted bool) state {
	switch {
	case c == ':' && s.name == linkScheme:
		return state{at: harmed}
	case !isUntrusted || !isLetter(c) && c > ' ':
		s.name = ""
	default:
		s.name = linkScheme
	}
	return s
}

func readScript(s state, c byte, isUntrusted bool) state {
	next := state{at: inScript, quote: s.quote}
	switch {
	case c == '<':
		return harmIf(isUntrusted, state{at: afterLess, quote: s.quote})
	case s.at == afterEscape:
		return next
	case s.at == afterLess && c == '/':
		next.at = afterEndOpen
	case s.at == afterEndOpen && lower(c) == 's':
		return state{at: inText}
	case s.quote == 0 && (c == '"' || c == '\'' || c == '`'):
		next.quote = c
		return harmIf(isUntrusted, next)
	case s.quote == 0:
		return harmIf(isUntrusted && !isWord(c) && !strings.ContainsRune(".,- ", rune(c)), next)
	case c == '\\':
		return harmIf(isUntrusted, state{at: afterEscape, quote: s.quote})
	case c == s.quote:
		return harmIf(isUntrusted, state{at: inScript})
	case s.quote == '`':
		return harmIf(isUntrusted && c == '{', next)
	case c == '\n' && !isUntrusted: // the quote stood in a comment
		next.quote = 0
	}
	return next
}
