package gen

import "slices"

const maxNesting = 4

// scope is what the code being generated can see, and where it can jump.
type scope struct {
	function  *function // nil in the initialiser of a global
	variables []variable
	nesting   int
	repeats   bool // may run many times for each call of the declared function

	jumps []jump
}

// jump is a branch statement that is legal here.
type jump struct {
	keyword string
	label   *symbol // may be nil
}

func (g *generator) statement() *node {
	g.budget--
	compound := g.budget > 1 && g.nesting < maxNesting && g.chance(38-5*g.nesting)
	switch memory := g.wantsMemory(); {
	case g.nesting > 0 && g.chance(4+2*min(len(g.jumps), 4)):
		return g.exit()
	case compound && g.chance(16):
		return g.guardStatement()
	case compound && g.chance(5):
		return g.statementFrom(g.allowed(goroutineStatements))
	case g.imports && g.budget > 1 && g.chance(3+int(g.mix)/6):
		return g.statementFrom(g.pick(libraryStatements))
	case compound && memory:
		return g.statementFrom(g.pick(compoundMemoryStatements))
	case compound:
		return g.statementFrom(g.pick(compoundStatements))
	case memory && g.chance(1):
		return g.statementFrom(g.pick(riskyStatements))
	case memory:
		return g.statementFrom(g.pick(simpleMemoryStatements))
	}
	return g.statementFrom(g.pick(simpleStatements))
}

func (g *generator) statementFrom(template string) *node {
	n, declared := g.expand(template+"\n", "", 1+g.rand.IntN(2))
	n.kind = statement
	n.add(g.declare(declared))
	return n
}

// declare brings variables into scope. It returns a use for each that gets no other.
func (g *generator) declare(variables []variable) *node {
	uses := sequence()
	for _, v := range variables {
		n := text("_ = " + v.name + "\n")
		if v.kind.isScalar() {
			n.text = "println(" + v.name + ")\n"
		}
		n.ifUnused = v.symbol
		uses.add(n)
	}
	g.variables = append(g.variables, variables...)
	return uses
}

// exit returns a conditional break, continue, goto, return or panic.
func (g *generator) exit() *node {
	if len(g.jumps) == 0 || g.chance(10) {
		if g.chance(12) {
			return g.statementFrom("if #bool {\npanic($E)\n}")
		}
		return g.statementFrom("if #bool {\n" + g.function.returnTemplate() + "}")
	}
	return &node{kind: statement, kids: []*node{g.jumpIf("#bool", oneOf(g, g.jumps)), text("\n")}}
}

// body returns a few statements in a scope of their own, where more jumps are legal.
func (g *generator) body(jumps ...jump) *node {
	outer := g.scope
	g.nesting++
	g.jumps = append(slices.Clip(g.jumps), jumps...)
	n := &node{kind: block}
	n.add(g.statement())
	for g.budget > 0 && g.chance(50) {
		n.add(g.statement())
	}
	g.scope = outer
	return n
}

// control fills the holes that hold statements.
func (e *expansion) control(verb string) {
	outer := e.scope
	switch verb {
	case "label": // of the loop or switch that follows
		e.label = e.newSymbol("L")
		e.out.add(define(e.label))
	case "body":
		e.enter()
	case "loop":
		e.repeats = true
		e.enter(jump{"break", nil}, jump{"continue", nil}, jump{"break", e.label}, jump{"continue", e.label})
	case "case":
		e.enter(jump{"break", e.label})
	case "inner": // the body of a function literal with no results
		e.function, e.jumps, e.repeats = &function{}, nil, true
		e.enter()
	case "fall":
		if e.chance(35) {
			e.out.add(&node{text: "fallthrough\n", kind: statement})
		}
	case "skip":
		end := e.newSymbol("L")
		e.out.add(text("{\n"), e.body(jump{"goto", end}, jump{"goto", end}), text("}\n"), define(end), text("{\n}"))
	case "irreducible":
		e.irreducible()
	case "closure":
		e.out.add(e.closure())
	case "call":
		e.inline(e.callTemplate())
	case "indirect":
		e.inline(e.indirectTemplate())
	default:
		panic("gen: unknown directive " + verb)
	}
	e.scope = outer
}

// enter adds a body that sees the variables of its statement's header.
func (e *expansion) enter(jumps ...jump) {
	e.out.add(e.declare(e.declared))
	e.declared = nil
	e.out.add(e.body(jumps...))
}

func (e *expansion) inline(template string) {
	n, declared := e.expand(template, "", e.depth)
	e.out.add(n)
	e.declared = declared
}

// irreducible adds a loop with two entries. Its halves are blocks, since a
// goto may not jump over a declaration.
func (e *expansion) irreducible() {
	first, second := e.newSymbol("L"), e.newSymbol("L")
	e.repeats = true
	e.out.add(e.jumpIf("#bool", jump{"goto", second}), text("\n"))
	e.out.add(define(first), text("{\n"), e.body(jump{"goto", second}), text("}\n"))
	e.out.add(define(second), text("{\n"), e.body(), text("}\n"))
	e.out.add(e.jumpIf(oneOf(e.generator, []string{"~tick()", "~tick() && $bool"}), jump{"goto", first}))
}

func (g *generator) jumpIf(condition string, j jump) *node {
	n, _ := g.expand("if "+condition+" {\n"+j.keyword, "", 1)
	if j.label != nil {
		n.add(text(" "), use(j.label))
	}
	n.add(text("\n}"))
	return n
}

func define(label *symbol) *node { return &node{text: label.name + ":\n", ifUsed: label} }
