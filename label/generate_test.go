package label_test

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A generated program moves text around. Each call of source returns a letter of
// its own, and sink prints its number and its text, so a run shows its flows.
const prelude = `package main

type node struct {
	a, b string
	next *node
}

type pair struct{ a, b string }

type text interface{ get() string }

type fixed struct{ s string }
type boxed struct{ n *node }

func (f fixed) get() string  { return f.s }
func (b *boxed) get() string { return b.n.a }

var (
	global string
	shared = &node{}
	flips  uint32 = %d
	fuel          = 12
)

func flip() bool {
	flips = flips*1664525 + 1013904223
	return flips>>16&1 == 0
}

func tick() bool { fuel--; return fuel > 0 }

func source(n int) string    { return string(rune('A' + n)) }
func sink(n int, s string)   { println(n, s) }
func glue(x, y string) string { return x + y }
func mask(s string) string   { return "" }
`

// What every function starts with. Its parameters are s and p.
const locals = `var t, r string
q, m, l, v := &node{}, map[string]string{}, make([]string, 2), pair{}
c, f := make(chan string, 64), func(x string) string { return x }
var i text = fixed{}
_, _, _, _, _, _, _, _, _ = s, p, t, q, m, l, v, c, f
_ = i
`

// In a template, S is a variable, E some text, P a pointer, N the number of a
// sink, B a block and C a call.
var (
	plainStatements = []string{
		"S = E", "S = E", "S += E", "sink(N, E)", "sink(N, E)", "sink(N, E)", "P.a = E", "P.b = E", "v.a = E", "v = pair{E, E}",
		`m["k"] = E`, `m["j"] = E`, "l[0] = E", "l[1] = E", "if flip() {\nB}", "if flip() {\nB} else {\nB}", "C", "C", "C", "C", "C", "C",
		"*P = node{a: E}", "S = glue(E, E)", "S = mask(E)", "i = fixed{E}", "S = i.get()", "S = f(E)",
	}
	otherStatements = []string{
		"for range 2 {\nB}", "P.next = P", "P = &node{a: E, next: P}", "if P0.next != nil {\nP = P0.next\n}", "q = p", "P = shared",
		"global = E", "S = global", "shared.a = E", "m[S] = E", "S = m[S]", "for _, x := range m {\nS = x\n}", "l = append([]string{E}, l...)",
		"copy(l, l[1:])", "for _, x := range l {\nsink(N, x)\n}", "if len(c) < 60 {\nc <- E\n}", "if len(c) > 0 {\nS = <-c\n}", "i = &boxed{P}",
		"f = func(x string) string {\nS = x\nreturn E\n}", "func() {\nB}()", "defer func() {\nB}()", "func(x *string) { *x = E }(&P.b)",
		"for n, k := P, 0; n != nil && k < 9; n, k = n.next, k+1 {\nsink(N, n.a)\n}", "P.a, P.b = P.b, P.a",
	}
	expressions = []string{"S", "S", "S", "P.a", "P.b", "v.a", "v.b", `m["k"]`, `m["j"]`, "l[0]", "l[1]", `""`}
)

const functions = 4

// A program is written twice: with calls, and with each call replaced by the body of its callee.
type program struct{ called, inlined string }

type generator struct {
	*rapid.T
	statements     []string
	plain          bool
	sources, sinks int
	current        int
	bodies         [functions]program
}

// generate returns a program. In a plain one no two pointers are the same, and
// there is no loop, recursion or package variable.
func generate(t *rapid.T, plain bool) program {
	g := &generator{T: t, statements: plainStatements, plain: plain}
	if !plain {
		g.statements = slices.Concat(otherStatements, plainStatements)
	}
	var declarations string
	for g.current = range functions {
		g.sources = g.current * 6
		body, end := g.block(0, 10), g.expand("sink(N, s+t+r)\nsink(N, p.a)\nsink(N, q.a+q.b)\nsink(N, E)\n", 0).called
		body = program{body.called + end, body.inlined + end}
		g.bodies[g.current] = body
	}
	for n, body := range slices.Backward(g.bodies[:]) {
		// A function that nothing calls would be taken to be called by unseen code.
		if n == functions-1 || !plain || strings.Contains(declarations, fmt.Sprintf("f%d(", n)) {
			declarations += fmt.Sprintf("\nfunc f%d(s string, p *node) string {\n%s%sreturn r\n}\n", n, locals, body.called)
		}
	}
	head := fmt.Sprintf(prelude, rapid.Uint32().Draw(t, "flips"))
	return program{
		head + declarations + fmt.Sprintf("\nfunc main() { sink(0, f%d(source(25), &node{})) }\n", functions-1),
		head + "\nfunc main() {\ns, p := source(25), &node{}\n" + locals + g.bodies[functions-1].inlined + "sink(0, r)\n}\n",
	}
}

func (g *generator) pick(choices ...string) string {
	// Rapid prefers small numbers, which would leave the last choices out.
	return choices[rapid.Uint32().Draw(g.T, "choice")*2654435761>>8%uint32(len(choices))]
}

func (g *generator) block(depth, longest int) (b program) {
	for range rapid.IntRange(longest/2, longest).Draw(g.T, "statements") {
		template := g.pick(g.statements...)
		if depth > 1 && strings.Contains(template, "B") {
			template = "S = E"
		}
		s := g.expand(strings.ReplaceAll(template, "P0", g.pick("p", "q")), depth)
		b = program{b.called + s.called + "\n", b.inlined + s.inlined + "\n"}
	}
	return b
}

func (g *generator) expand(template string, depth int) (all program) {
	for _, c := range template {
		both := func(text string) program { return program{text, text} }
		part := both(string(c))
		switch c {
		case 'S':
			part = both(g.pick("s", "t", "r"))
		case 'P':
			part = both(g.pick("p", "q"))
		case 'N':
			g.sinks++
			part = both(fmt.Sprint(g.sinks))
		case 'E':
			if g.sources < (g.current+1)*6 && rapid.IntRange(0, 2).Draw(g.T, "source") == 0 {
				part = both(fmt.Sprintf("source(%d)", g.sources))
				g.sources++
			} else {
				part = g.expand(g.pick(expressions...), depth)
			}
		case 'B':
			part = g.block(depth+1, 3)
		case 'C':
			part = g.call(depth)
		}
		all = program{all.called + part.called, all.inlined + part.inlined}
	}
	return all
}

func (g *generator) call(depth int) program {
	result, args := g.pick("s", "t", "r"), g.expand("E, P", depth).called
	switch {
	case !g.plain:
		return program{called: fmt.Sprintf("if tick() {\n%s = %s(%s)\n}", result, g.pick("f0", "f1", "f2", "f3"), args)}
	case g.current == 0:
		return program{"_, _ = " + args, "_, _ = " + args}
	}
	callee := rapid.IntRange(0, g.current-1).Draw(g.T, "callee")
	return program{
		fmt.Sprintf("%s = f%d(%s)", result, callee, args),
		fmt.Sprintf("{\nvar result string\n{\ns, p := %s\n%s%sresult = r\n}\n%s = result\n}", args, locals, g.bodies[callee].inlined, result),
	}
}
