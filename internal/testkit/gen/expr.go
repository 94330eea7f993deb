package gen

import "strings"

type variable struct {
	*symbol
	kind  kind
	fixed bool // a loop relies on it to end
}

// expression returns an expression of kind k, at most depth operators deep.
func (g *generator) expression(k kind, depth int, mayBeConstant bool) *node {
	if depth > 0 && g.wantsMemory() && g.chance(4) {
		return g.expressionFrom(g.pick(genericRules), k, depth-1)
	}
	if rules := g.libraryRulesFor(k); depth > 0 && rules != nil {
		return g.expressionFrom(g.pick(rules), k, depth-1)
	}
	if !k.isScalar() {
		return g.compositeExpression(k, depth)
	}
	if depth <= 0 || k != "bool" && g.chance(35) || g.chance(8) {
		return g.scalarLeaf(k, mayBeConstant)
	}
	var rules []rule
	switch {
	case k == g.element && g.wantsMemory():
		rules = oneOf(g, [][]rule{elementPlaces, elementPlaces, elementRules})
	case k == "bool" && g.wantsMemory() && g.chance(30):
		rules = memoryBoolRules
	case k == "bool":
		rules = boolRules
	case k == "string":
		rules = stringRules
	case k.isFloat():
		rules = floatRules
	case g.chance(2):
		rules = riskyIntegerRules
	default:
		rules = integerRules
	}
	return g.expressionFrom(g.pick(rules), k, depth-1)
}

// libraryRulesFor sometimes returns the calls that make a value of kind k.
func (g *generator) libraryRulesFor(k kind) []rule {
	switch {
	case !g.imports:
	case k.isInteger() && g.chance(3):
		return libraryRules["int"]
	case k == "error" && g.chance(40), (k == "bool" || k == "string") && g.chance(5):
		return libraryRules[k]
	}
	return nil
}

func (g *generator) scalarLeaf(k kind, mayBeConstant bool) *node {
	if mayBeConstant && g.chance(45) {
		return g.literal(k)
	}
	if v, ok := g.visible(k, false); ok && g.chance(93) {
		return v.read()
	}
	if mayBeConstant && g.chance(40) {
		return g.literal(k)
	}
	if k.isInteger() && g.chance(60) {
		if v, ok := g.visible(g.familiarKind(kind.isInteger, g.integerKind), false); ok {
			return &node{kind: k, kids: []*node{text(string(k) + "("), v.read(), text(")")}}
		}
	}
	return g.opaque(k)
}

func (g *generator) compositeExpression(k kind, depth int) *node {
	if v, ok := g.visible(k, false); ok && (depth <= 0 || g.chance(60)) {
		return v.read()
	}
	c := composites[k]
	switch {
	case depth <= 0 && g.function != nil && g.chance(60):
		return g.global(k).read()
	case depth <= 0:
		return g.expressionFrom(c.rules[0].template, k, 0)
	case c.places != nil && g.chance(25):
		return g.expressionFrom(g.pick(c.places), k, depth-1)
	}
	return g.expressionFrom(g.pick(c.rules), k, depth-1)
}

func (g *generator) expressionFrom(template string, k kind, depth int) *node {
	n, _ := g.expand(template, k, depth)
	n.kind, n.operator = k, isOperator(template)
	return n
}

// isOperator reports whether a template has an operator outside all brackets.
func isOperator(template string) bool {
	if strings.ContainsAny(template[:1], "-^!&*") {
		return true
	}
	open := 0
	for _, c := range template {
		switch {
		case c == '(' || c == '[':
			open++
		case c == ')' || c == ']':
			open--
		case c == ' ' && open == 0:
			return true
		}
	}
	return false
}

// place returns something addressable.
func (g *generator) place(k kind, depth int) *node {
	places := composites[k].places
	if k == g.element {
		places = elementPlaces
	}
	if depth > 0 && places != nil && g.chance(35) {
		return g.placeFrom(g.pick(places), k, depth-1)
	}
	return g.target(k)
}

func (g *generator) placeFrom(template string, k kind, depth int) *node {
	n := g.expressionFrom(template, k, depth)
	n.kind = "" // shrinking must not put a loop's counter here
	return n
}

// target returns a variable to write. To Go that is no use of a local one.
func (g *generator) target(k kind) *node {
	v, ok := g.visible(k, true)
	if !ok {
		v = g.global(k)
	}
	if v.decl != nil {
		return use(v.symbol)
	}
	return text(v.name)
}

func (v variable) read() *node {
	n := use(v.symbol)
	n.kind = v.kind
	return n
}

// visible picks a variable of kind k: a local one, or as the mix asks a global one.
func (g *generator) visible(k kind, toWrite bool) (variable, bool) {
	var chosen variable
	seen := 0
	consider := func(variables []variable) {
		for _, v := range variables {
			if v.kind == k && (!toWrite || !v.fixed) {
				if seen++; g.rand.IntN(seen) == 0 {
					chosen = v
				}
			}
		}
	}
	consider(g.variables)
	if g.wantsMemory() {
		consider(g.globals)
	}
	return chosen, seen > 0
}

// global returns a package-level variable of kind k, and declares it if need be.
func (g *generator) global(k kind) variable {
	for _, v := range g.globals {
		if v.kind == k && g.chance(85) {
			return v
		}
	}
	outer := g.scope
	g.scope = scope{}
	v := variable{symbol: g.newSymbol("g"), kind: k}
	v.decl, _ = g.expand("var "+v.name+" ~T = $T\n", k, 0)
	g.scope = outer
	g.globals = append(g.globals, v)
	return v
}
