package gen

import "strings"

// maxFreeCalls bounds the calls that one call can make without asking tick.
const maxFreeCalls = 8

// function is a declared function or method, or a literal.
type function struct {
	name     string
	receiver kind // "" for none
	params   []kind
	results  []kind
	named    bool // are the results?
	complete bool // if not, a call of it may be recursive
	calls    int  // made without asking tick, directly or not
}

// holes joins one hole for each kind into a list.
func holes(prefix string, kinds []kind) string {
	list := make([]string, len(kinds))
	for i, k := range kinds {
		list[i] = prefix + string(k)
	}
	return strings.Join(list, ", ")
}

// declarations returns the template of a parameter list.
func declarations(kinds ...kind) string {
	list := make([]string, len(kinds))
	for i, k := range kinds {
		list[i] = "?let_" + string(k) + " ~" + string(k)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

func (f *function) returnTemplate() string {
	if len(f.results) == 0 {
		return "return\n"
	}
	return "return " + holes("$", f.results) + "\n"
}

// callTemplate calls a function that is new, or complete, or still being generated.
func (g *generator) callTemplate() string {
	var f *function
	if len(g.functions) > 0 && g.chance(55) {
		f = oneOf(g, g.functions)
	} else {
		f = g.newFunction()
	}
	call := "~" + f.name + "(" + holes("$", f.params) + ")"
	if f.receiver != "" {
		call = "$" + string(f.receiver) + "." + call
	}
	guarded := !f.complete || g.repeats || g.function.calls+f.calls >= maxFreeCalls
	switch {
	case g.chance(8):
		call = "defer " + call
	case len(f.results) > 0 && (guarded || g.chance(40)):
		call = holes("?var_", f.results) + " = " + call
	case len(f.results) > 0:
		call = holes("?let_", f.results) + " := " + call
		if f.results[len(f.results)-1] == "error" {
			call = oneOf(g, []string{
				"if " + call + "; ?it == nil {\n?body}", "if " + call + "; ?it != nil {\n?body}",
				call + "\nif ?it != nil {\n" + g.function.returnTemplate() + "}",
			})
		}
	}
	if guarded {
		return "if ~tick() {\n" + call + "\n}"
	}
	g.function.calls += 1 + f.calls
	return call
}

// indirectTemplate calls a function value. Outside main, that could be its own caller.
func (g *generator) indirectTemplate() string {
	const call = "?var_E = $fn($E)"
	if g.nesting == 0 && g.function.name == "" && !g.repeats {
		return call
	}
	return "if ~tick() {\n" + call + "\n}"
}

func (g *generator) newFunction() *function {
	s := g.newSymbol("f")
	f := &function{name: s.name, named: g.chance(40)}
	for range g.rand.IntN(4) {
		f.params = append(f.params, g.anyKind())
	}
	for range oneOf(g, []int{0, 1, 1, 1, 2}) {
		f.results = append(f.results, g.anyKind())
		// A named result starts as zero, and nil would soon end the run.
		f.named = f.named && f.results[len(f.results)-1].isScalar()
	}
	if g.chance(20) {
		f.results = append(f.results, "error")
	}
	header := "func "
	if g.wantsMemory() && g.chance(40) {
		f.receiver = oneOf(g, []kind{"pair", "ppair", "pnode"})
		header += declarations(f.receiver) + " "
	}
	header += f.name + declarations(f.params...)
	switch {
	case len(f.results) > 0 && f.named:
		header += " " + declarations(f.results...)
	case len(f.results) > 0:
		header += " (" + holes("~", f.results) + ")"
	}
	g.symbols[f.name] = s
	g.functions = append(g.functions, f)

	outer := g.scope
	g.scope = scope{function: f}
	s.decl = g.functionFrom(header, 2+g.rand.IntN(5))
	s.decl.add(text("\n"))
	g.scope = outer
	f.complete = true
	return f
}

// closure returns a literal of kind fn.
func (g *generator) closure() *node {
	g.function = &function{results: []kind{g.element}}
	g.jumps, g.repeats = nil, true
	g.nesting++
	// The parentheses let it stand in the header of a statement.
	return sequence(text("("), g.functionFrom("func"+declarations(g.element)+" ~E", g.rand.IntN(3)), text(")"))
}

// functionFrom gives g.function a body.
func (g *generator) functionFrom(header string, statements int) *node {
	n, params := g.expand(header+" {\n", "", 0)
	g.variables = append(g.variables, params...)
	body := &node{kind: block}
	if g.function.name != "" && g.chance(20) {
		body.add(g.statementFrom("defer func() {\nrecover()\n?inner}()"))
	}
	for range min(statements, g.budget) {
		body.add(g.statement())
	}
	n.add(body)
	switch {
	case g.function.named && len(g.function.results) > 0 && g.chance(50):
		n.add(text("return\n"))
	case len(g.function.results) > 0:
		last, _ := g.expand(g.function.returnTemplate(), "", 1)
		n.add(last)
	}
	n.add(text("}"))
	return n
}
