// Package scenario generates programs that put the objects of a protocol through
// aliases, fields, closures, defer, helpers and branches.
//
// Each has a function "subject", which main calls with every choice of its flags.
package scenario

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Vocabulary is the source text that a protocol is about.
type Vocabulary struct {
	Decls string   // declarations for package main, without imports
	Type  string   // of a pointer to an object
	Make  string   // an expression that gives one and a nil error
	Calls []string // calls, with %s for the object
}

// Config says what kind of program to make.
type Config struct {
	Vocabulary
	// Independent makes the outcome of each test say nothing about any other.
	Independent bool
}

// Subject is the name of the function that main calls.
const Subject = "subject"

const helpers = 2

type generator struct {
	Config
	*rand.Rand
	text    strings.Builder
	callees int // the helpers that may be called from here
}

// Source returns the program for a seed.
func Source(cfg Config, seed uint64) string {
	g := &generator{Config: cfg, Rand: rand.New(rand.NewPCG(seed, 0))}
	g.line("package main\n%s\ntype box struct{ held %s }\ntype failure struct{}", g.Decls, g.Type)
	g.line("func (failure) Error() string { return `` }\nvar kept %s\nvar tosses uint", g.Type)
	g.line("func toss() bool { tosses = tosses*5 + 3; return tosses>>4&1 == 0 }")
	g.line("func construct() (%s, error) { return %s }", g.Type, g.Make)
	for g.callees = 0; g.callees < helpers; g.callees++ {
		g.line("func helper%d(x %s, a, b bool) (err error) {\ny := x", g.callees, g.Type)
		g.body(3)
	}
	g.line("func %s(a, b bool) (err error) {\nx, _ := %s\ny, _ := construct()", Subject, g.Make)
	g.body(7)
	g.line("func main() { for i := range 16 { %s(i&1 == 0, i&2 == 0) } }", Subject)
	return g.text.String()
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) pick(words ...string) string { return words[g.IntN(len(words))] }

func (g *generator) body(statements int) {
	g.line("s := box{x}\n_, _ = y, s")
	g.block(statements, 2)
	g.line("return nil\n}")
}

func (g *generator) object() string { return g.pick("x", "x", "y", "y", "s.held") }

func (g *generator) call() string { return fmt.Sprintf(g.pick(g.Calls...), g.object()) }

func (g *generator) condition() string {
	if g.Independent {
		return "func() bool { return toss() }()"
	}
	return g.pick("a", "!a", "b", "a && b", "a != b", "toss()", "err != nil", "x == y")
}

func (g *generator) block(statements, depth int) {
	for range 1 + g.IntN(statements) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	switch choice := g.IntN(24); {
	case choice < 5:
		g.line("%s%s", g.pick("", "", "defer "), g.call())
	case choice < 7:
		g.line("%s = %s", g.object(), g.object())
	case choice < 9:
		g.line("%s, _ = %s", g.object(), g.pick(g.Make, "construct()"))
	case choice == 9:
		g.line("defer %s\ndefer %s", g.call(), g.call())
	case choice == 10:
		g.line("%sfunc() { if %s { %s } }()", g.pick("defer ", ""), g.condition(), g.call())
	case choice == 11:
		g.line("%s", g.pick("kept = "+g.object(), "func() { x = y }()", "func() { a = !a }()"))
	case choice == 12:
		g.line("%s", g.pick("a = true", "b = !a", "err = failure{}", "err = nil"))
	case choice < 15:
		g.line("if %s { return %s }", g.condition(), g.pick("nil", "err", "failure{}"))
	case choice < 18 && g.callees > 0:
		call := fmt.Sprintf("helper%d(%s, %s, a)", g.IntN(g.callees), g.object(), g.pick("b", "true", "false"))
		if g.Independent {
			g.line("%s", call)
		} else {
			g.line(g.pick("%s", "err = %s", "if err := %s; err != nil { return err }"), call)
		}
	case depth == 0:
		g.line("%s", g.call())
	case choice < 23:
		g.line("if %s {", g.condition())
		g.block(2, depth-1)
		g.line("} else {")
		g.block(2, depth-1)
		g.line("}")
	default:
		g.line("for range 2 {")
		g.block(3, depth-1)
		g.line("}")
	}
}
