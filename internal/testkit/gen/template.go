package gen

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// expansion is a template being filled.
type expansion struct {
	*generator
	out   *node
	depth int // how deep the expressions in its holes may be

	t, j, f, s, c kind

	first    *node      // the first expression, for ?again
	declared []variable // not in scope until the next body, or the next statement
	it       variable   // the last one declared
	label    *symbol
	open     []*node // what was being made at each ?begin that has not ended
}

// expand fills a template. The variables it returns are for the statements that follow.
func (g *generator) expand(template string, t kind, depth int) (*node, []variable) {
	e := expansion{generator: g, out: &node{kids: make([]*node, 0, 4)}, t: t, depth: depth}
	for template != "" {
		start := strings.IndexAny(template, "$#@~?")
		if start < 0 {
			e.out.add(text(template))
			break
		}
		if start > 0 {
			e.out.add(text(template[:start]))
		}
		sigil := template[start]
		var word string
		word, template = cutWord(template[start+1:])
		e.fill(sigil, word)
	}
	return e.out, e.declared
}

// cutWord splits the word of a hole from what follows. After a hole that ends
// its line, a space is there only to end the word.
func cutWord(s string) (word, rest string) {
	rest = strings.TrimLeftFunc(s, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
	switch word = s[:len(s)-len(rest)]; word {
	case "label", "case", "fall", "inner", "begin_block", "begin_bool", "end":
		rest = strings.TrimPrefix(rest, " ")
	}
	return word, rest
}

func (e *expansion) fill(sigil byte, word string) {
	switch sigil {
	case '$', '#':
		n := e.expression(e.kindOf(word), e.depth, sigil == '$')
		if e.first == nil {
			e.first = n
		}
		e.out.add(n)
	case '@':
		e.out.add(e.place(e.kindOf(word), e.depth))
	case '~':
		e.out.add(e.name(string(e.kindOf(word))))
	default:
		verb, arg, _ := strings.Cut(word, "_")
		e.directive(verb, e.kindOf(arg))
	}
}

func (e *expansion) kindOf(word string) kind {
	once := func(k *kind, suits func(kind) bool, fresh func() kind) kind {
		if *k == "" {
			*k = e.familiarKind(suits, fresh)
		}
		return *k
	}
	switch word {
	case "T":
		return e.t
	case "E":
		return e.element
	case "I":
		return e.familiarKind(kind.isInteger, e.integerKind)
	case "U":
		return e.familiarKind(kind.isUnsigned, func() kind { return oneOf(e.generator, unsigned) })
	case "J":
		return once(&e.j, kind.isInteger, e.integerKind)
	case "F":
		return once(&e.f, kind.isFloat, func() kind { return oneOf(e.generator, floats) })
	case "S":
		return once(&e.s, func(k kind) bool { return k.isScalar() && e.chance(50) }, e.scalarKind)
	case "C":
		return once(&e.c, func(k kind) bool { return !k.isScalar() && e.chance(30) }, func() kind { return oneOf(e.generator, compositeKinds) })
	}
	return kind(word)
}

// name spells a type, a helper or a function, and has it declared.
func (g *generator) name(word string) *node {
	if template, ok := helpers[word]; ok && g.symbols[word] == nil {
		s := &symbol{name: word}
		if word == "methods" {
			s.name = "" // they are needed, but not named
		}
		g.symbols[word] = s
		s.decl, _ = g.expand(template+"\n", "", 0)
	}
	if path := imports[word]; path != "" && g.symbols[word] == nil {
		g.symbols[word] = &symbol{name: word, path: path}
	}
	if s := g.symbols[word]; s != nil {
		return use(s)
	}
	if c, ok := composites[kind(word)]; ok && c.name != word {
		n, _ := g.expand(c.name, "", 0)
		return n
	}
	return text(word)
}

// directive fills a hole that needs more than a kind.
func (e *expansion) directive(verb string, k kind) {
	switch verb {
	case "lit":
		e.out.add(e.literal(k))
	case "nonzero":
		e.out.add(text("(" + e.t.format(max(e.integer(e.t), 1)*e.unit(e.t)) + ")"))
	case "begin": // of text that shrinking may replace as one of its kind
		part := &node{kind: k}
		e.out.add(part)
		e.open, e.out = append(e.open, e.out), part
	case "end":
		last := len(e.open) - 1
		e.open, e.out = e.open[:last], e.open[last]
	case "small":
		e.out.add(text(strconv.Itoa(e.rand.IntN(3))))
	case "probe":
		e.out.add(e.probe(k))
	case "count": // of a shift
		e.out.add(text(strconv.Itoa(oneOf(e.generator, []int{0, 1, 1, 2, 3, 7, 8, 15, 31, 32, 63, 64, 70}))))
	case "index": // 0 or 1
		n, _ := e.expand(oneOf(e.generator, []string{"0", "1", "#I&1"}), "", 0)
		e.out.add(n)
	case "fuel":
		e.out.add(text(fmt.Sprintf("%#x", e.rand.Uint64()|e.rand.Uint64()&e.rand.Uint64())))
	case "again":
		e.out.add(e.first)
	case "element":
		e.out.add(e.placeFrom(e.pick(elementPlaces), e.element, min(e.depth, 1)))
	case "var": // to assign to
		e.out.add(e.target(k))
	case "global":
		e.out.add(use(e.global(k).symbol))
	case "swap":
		a, b := e.target(k), e.target(k)
		e.out.add(a, text(", "), b, text(" = "), b, text(", "), a)
	case "let", "fix": // declare a variable; the body leaves a fixed one alone
		e.it = variable{symbol: e.newSymbol("v"), kind: k, fixed: verb == "fix"}
		e.declared = append(e.declared, e.it)
		e.out.add(text(e.it.name))
	case "it":
		e.out.add(use(e.it.symbol))
	case "as": // the variable of a type switch, in one clause
		e.declared = []variable{{symbol: &symbol{name: e.it.name}, kind: k}}
	default:
		e.control(verb)
	}
}

// unit returns 1, or sometimes -1 if k has it.
func (g *generator) unit(k kind) int64 {
	if !k.isUnsigned() && g.chance(30) {
		return -1
	}
	return 1
}

func (g *generator) newSymbol(prefix string) *symbol {
	g.names++
	return &symbol{name: prefix + strconv.Itoa(g.names)}
}
