package check

import (
	"cmp"
	"go/scanner"
	"go/token"
	"iter"
	"strings"
)

// A word is a token of Go, and where it lies in a line.
type word struct {
	token      token.Token
	start, end int
}

// words reads a line alone, so it may be wrong about one in a raw string.
func words(line string) iter.Seq[word] {
	return func(yield func(word) bool) {
		file := token.NewFileSet().AddFile("", -1, len(line))
		var s scanner.Scanner
		s.Init(file, []byte(line), nil, scanner.ScanComments)
		for pos, tok, text := s.Scan(); tok != token.EOF; pos, tok, text = s.Scan() {
			start := file.Offset(pos)
			if text != "\n" && !yield(word{tok, start, min(start+len(cmp.Or(text, tok.String())), len(line))}) {
				return
			}
		}
	}
}

// withoutComment drops a comment that ends a line of code.
func withoutComment(line string) string {
	for w := range words(line) {
		if w.token == token.COMMENT && w.end == len(line) && strings.TrimSpace(line[:w.start]) != "" {
			return line[:w.start]
		}
	}
	return line
}

// extent returns the length of the first token of text. That of an opening
// bracket runs to its match, or to the last token.
func extent(text string) (length int) {
	depth := 0
	for w := range words(text) {
		switch w.token {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		}
		if length = w.end; depth <= 0 {
			break
		}
	}
	return length
}
