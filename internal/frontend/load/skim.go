package load

import (
	"bytes"
	"go/ast"
	"go/token"
)

// Most of a dependency's text is function bodies, tables and comments, on which no type
// or constant depends. Skipping them is many times faster than parsing them.

// skim returns the text with its bodies and composite literals emptied of all
// but line breaks, and the offsets of their opening braces there. It only
// guesses which braces those are: [mayBeEmpty] checks that against the syntax.
// Of the comments that end a line, it keeps only directives.
func skim(text []byte) (skimmed []byte, opens []int) {
	skimmed = make([]byte, 0, len(text)/3)
	copied := 0
	counted := false // the next literal's elements give the length of its type
	for i := nextMark(text, 0); i < len(text); i = nextMark(text, i+1) {
		switch {
		case text[i] == '/':
			start := i
			i = lastOfToken(text, i)
			if !bytes.HasPrefix(text[start:], []byte("//go:")) && !bytes.HasPrefix(text[start:], []byte("//line ")) {
				skimmed, copied = append(skimmed, text[copied:start]...), i+1
			}
		case text[i] == '[':
			counted = counted || bytes.HasPrefix(text[i:], []byte("[...]"))
		case text[i] == '}' || endsInTypeKeyword(text[:i]):
		case counted:
			counted = false
		default:
			start := i + 1
			i = closingBrace(text, start)
			if contents := text[start:i]; !bytes.Contains(contents, []byte("//go:linkname")) {
				skimmed = append(skimmed, text[copied:start]...)
				opens = append(opens, len(skimmed)-1)
				for range bytes.Count(contents, []byte("\n")) {
					skimmed = append(skimmed, '\n')
				}
				copied = i
			}
		}
	}
	return append(skimmed, text[copied:]...), opens
}

func closingBrace(text []byte, i int) int {
	for depth := 1; ; i++ {
		switch i = nextMark(text, i); {
		case i == len(text) || text[i] == '}' && depth == 1:
			return i
		case text[i] == '}':
			depth--
		case text[i] == '{':
			depth++
		case text[i] == '/':
			i = lastOfToken(text, i)
		}
	}
}

var noteworthy = [256]bool{'{': true, '}': true, '[': true, '/': true, '"': true, '\'': true, '`': true}

// nextMark returns the offset of the next {, }, [ or // in code, or the length of text.
func nextMark(text []byte, i int) int {
	for ; i < len(text); i++ {
		if c := text[i]; noteworthy[c] {
			if c == '{' || c == '}' || c == '[' || c == '/' && i+1 < len(text) && text[i+1] == '/' {
				return i
			}
			i = lastOfToken(text, i)
		}
	}
	return len(text)
}

func endsInTypeKeyword(text []byte) bool {
	text = bytes.TrimRight(text, " ")
	return bytes.HasSuffix(text, []byte("struct")) || bytes.HasSuffix(text, []byte("interface"))
}

// lastOfToken returns the offset of the last byte of the comment or literal that starts at i.
func lastOfToken(text []byte, i int) int {
	find := func(from int, end string) int {
		if n := bytes.Index(text[from:], []byte(end)); n >= 0 {
			return from + n
		}
		return len(text)
	}
	switch first := text[i]; {
	case first == '`':
		return find(i+1, "`")
	case first != '/':
		for i++; i < len(text) && text[i] != first; i++ {
			if text[i] == '\\' {
				i++
			}
		}
	case bytes.HasPrefix(text[i:], []byte("//")):
		return find(i, "\n") - 1
	case bytes.HasPrefix(text[i:], []byte("/*")):
		return find(i+2, "*/") + 1
	}
	return i
}

// mayBeEmpty reports whether each offset opens a function body, or a literal
// whose type does not depend on its elements.
func mayBeEmpty(syntax *ast.File, opens []int) bool {
	ast.Inspect(syntax, func(node ast.Node) bool {
		brace := token.NoPos
		switch node := node.(type) {
		case *ast.FieldList: // one that holds a literal is too rare to look for
			return false
		case *ast.BlockStmt:
			brace = node.Lbrace
		case *ast.CompositeLit:
			if !isCounted(node.Type) {
				brace = node.Lbrace
			}
		}
		if len(opens) > 0 && brace == syntax.FileStart+token.Pos(opens[0]) {
			opens = opens[1:]
		}
		return len(opens) > 0
	})
	return len(opens) == 0
}

func isCounted(typ ast.Expr) bool {
	array, ok := typ.(*ast.ArrayType)
	if ok {
		_, ok = array.Len.(*ast.Ellipsis)
	}
	return ok
}
