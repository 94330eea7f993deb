package text

import "strings"

// Untrusted text harms a query if it leaves the quotes that it stands in. Outside
// quotes it may be a name or a number, and after a comparison only a number.
const (
	atOperand place = "operand"
	inQuotes  place = "quotes"
	// A backslash escapes in MySQL alone. One that the program writes is taken to
	// mean that, and so is an untrusted one before it.
	afterBackslash place = `\`
)

var sqlRules = rules{read: readSQL, harms: []place{harmed}, skip: func(s state) state { return readSQL(s, 'a', false) }}

func readSQL(s state, c byte, isUntrusted bool) state {
	switch {
	case s.at == afterBackslash && (!s.tainted || c == '\\'):
		return harmIf(isUntrusted && c == s.quote, state{at: inQuotes, quote: s.quote})
	case s.quote == '\'' && c == '\\':
		return state{at: afterBackslash, quote: s.quote, tainted: isUntrusted}
	case s.quote != 0 && c == s.quote:
		return harmIf(isUntrusted, state{})
	case s.quote != 0:
		return state{at: inQuotes, quote: s.quote}
	case isUntrusted && s.at == atOperand:
		return harmIf(!isDigit(c) && c != '.' && c != '-', s)
	case isUntrusted:
		return harmIf(!isWord(c) && !strings.ContainsRune(".,-%@:", rune(c)), s)
	case c == '\'' || c == '"' || c == '`':
		return state{at: inQuotes, quote: c}
	case c == '=' || c == '<' || c == '>', s.at == atOperand && isSpace(c):
		return state{at: atOperand}
	}
	return state{}
}

// Untrusted text harms a script if it names a program, or is more than part of a word.
const (
	inWord       place = "word"
	beforeWord   place = "space"
	afterQuoting place = `\ in a word`
	isOption     place = "option"
)

var shellRules = rules{read: readShell, harms: []place{harmed}, skip: func(s state) state { return readShell(s, 'a', false) }}

func readShell(s state, c byte, isUntrusted bool) state {
	inside := state{at: inWord, quote: s.quote}
	switch {
	case s.at == atStart && isUntrusted:
		return state{at: harmed}
	case s.at == afterQuoting:
		return inside
	case s.quote != 0 && c == s.quote:
		return harmIf(isUntrusted, state{at: inWord})
	case s.quote == '\'':
		return s
	case c == '\\':
		return harmIf(isUntrusted, state{at: afterQuoting, quote: s.quote})
	case s.quote != 0:
		return harmIf(isUntrusted && (c == '$' || c == '`'), s)
	case isUntrusted:
		return harmIf(isSpace(c) || strings.ContainsRune("'\"`;()|&$<>", rune(c)), inside)
	case c == '\'' || c == '"':
		return state{at: inWord, quote: c}
	case strings.ContainsRune(";|&(`\n", rune(c)), s.at == atStart && isSpace(c):
		return state{}
	}
	return inside
}

// Untrusted text harms a word if it chooses the program, or starts an option.
var wordRules = rules{read: readWord, harms: []place{harmed, isOption}, skip: func(state) state { return state{at: inWord} }}

func readWord(s state, c byte, isUntrusted bool) state {
	switch {
	case s.at == atStart && c == ' ' && !isUntrusted:
		return state{at: beforeWord}
	case s.at == beforeWord && c == '-' && isUntrusted:
		return state{at: isOption}
	}
	return harmIf(isUntrusted && (s.at == atStart || c == '/'), state{at: inWord})
}
