package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A shape is a function of about the given number of statements.
type shape struct {
	name  string
	write func(statements int) string
}

// The shapes that code generators write.
var shapes = []shape{
	{"Branches over n/4 variables", branches},
	{"A switch in a loop", switchInLoop},
	{"A goto machine", gotoMachine},
	{"Early returns", earlyReturns},
}

func hugeFunctions(s *workspace) {
	header("One function", "20,000 statements", "Loading alone", "Ours / loading", "Load and `go/ssa`", "200,000 statements", "Growth")
	for _, shape := range shapes {
		small, large := s.write("small.go", shape.write(20_000)), s.write("large.go", shape.write(200_000))
		c := race(s.sparseflow("const", "--scope=func", "--format=json", small), child("load", small),
			s.sparseflow("const", "--scope=func", "--format=json", large))
		peer := child("ssa", small)() // once: it can take many seconds
		row(shape.name, timeAndMemory(c[0]), duration(c[1].wall), ratio(c[0].wall, c[1].wall), timeAndMemory(peer),
			timeAndMemory(c[2]), ratio(c[2].wall, c[0].wall))
	}
}

// function wraps a body that uses the variables v0, v1, ... and the parameter in.
func function(variables int, body func(w *strings.Builder)) string {
	var w strings.Builder
	w.WriteString("package main\n\nfunc main() { f(nil) }\n\nfunc f(in []int) {\n")
	for v := range variables {
		fmt.Fprintf(&w, "v%d := %d\n", v, v)
	}
	body(&w)
	for v := range variables {
		fmt.Fprintf(&w, "println(v%d)\n", v)
	}
	w.WriteString("}\n")
	return w.String()
}

func branches(statements int) string {
	n, random := statements/4, rand.New(rand.NewPCG(1, 1))
	return function(n, func(w *strings.Builder) {
		for i := range n {
			fmt.Fprintf(w, "if in[%d] > v%d {\nv%d = v%d + 1\n}\n", i, random.IntN(n), i, random.IntN(n))
		}
	})
}

func switchInLoop(statements int) string {
	variables, random := statements/40, rand.New(rand.NewPCG(1, 1))
	return function(variables, func(w *strings.Builder) {
		w.WriteString("for _, op := range in {\nswitch op {\n")
		for i := range statements - 2*variables {
			fmt.Fprintf(w, "case %d:\nv%d = v%d + op\n", i, random.IntN(variables), random.IntN(variables))
		}
		w.WriteString("}\n}\n")
	})
}

func gotoMachine(statements int) string {
	const variables = 8
	states, random := statements/4, rand.New(rand.NewPCG(1, 1))
	return function(variables, func(w *strings.Builder) {
		w.WriteString("p := 0\n")
		for state, next := range random.Perm(states) {
			fmt.Fprintf(w, "s%d:\np++\nv%d += %d\nif in[p] == %d {\ngoto s%d\n}\n", state, state%variables, state%3, state, next)
		}
	})
}

func earlyReturns(statements int) string {
	return function(1, func(w *strings.Builder) {
		w.WriteString("defer println()\n")
		for i := range statements / 3 {
			fmt.Fprintf(w, "r%d := in[%d] + v0\nif r%[1]d < 0 {\nreturn\n}\n", i, i)
		}
	})
}
