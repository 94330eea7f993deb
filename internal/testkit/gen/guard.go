package gen

import (
	"slices"
	"strings"
)

// A guard is a statement that tests something, lets something happen, and reads it
// again. Random statements seldom line up so, and it is where an analysis that
// remembers a test goes wrong. This one is a field, a test that is saved, and a
// write through a pointer that may be the same:
//
//	b, c := &struct{ n int; x int8 }{x: 2}, &struct{ n int; x int8 }{}
//	q := pick(v1, b, c)
//	ok := b.x == 2
//	q.x = 3
//	if ok {
//		println(b.x)
//	}
//
// The parts are drawn one by one from the tables in guard_grammar.go, and put
// together in one template. Their variables have fixed names, which nothing that
// is drawn freely can see. So they may hold nil, or a short slice.

// guard is one in the making.
type guard struct {
	*generator
	content content
	holder  holder
	before  string // what the event needs in place before the test
}

// guardStatement returns a guard, in a block or a function of its own.
func (g *generator) guardStatement() *node {
	g.budget -= 2
	gd := &guard{generator: g, content: oneOf(g, contents)}
	gd.holder = oneOf(g, holders)
	for gd.holder.public && (gd.content.public == "" || !g.wantsMemory()) {
		gd.holder = oneOf(g, holders)
	}
	form := g.allowed(append(forms[:len(forms):len(forms)], gd.content.forms...))
	form = gd.fill(form + "\n")
	template := optional(gd.fill(gd.holder.setup)) + gd.before + form
	if gd.holder.global {
		v := g.newSymbol("g")
		g.symbols[v.name], v.decl = v, g.declaration("var "+v.name+" "+gd.content.typ)
		template = strings.ReplaceAll(template, "%global", "~"+v.name)
	}

	// Panics, and the guard's own returns, stop at its function.
	if strings.Contains(template, "%risk") {
		template = strings.NewReplacer("%risk ", "", "?body", "?inner").Replace(template)
		return g.statementFrom("func() {\n" + optional("defer ~survive()") + template + "}()")
	}
	return g.statementFrom("{\n" + template + "}")
}

// declaration expands a template at package level.
func (g *generator) declaration(template string) *node {
	outer := g.scope
	g.scope = scope{function: &function{}}
	n, _ := g.expand(template+"\n", "", 0)
	g.scope = outer
	return n
}

// fill puts parts in the slots of a template. A slot that appears twice gets two
// draws, but for the test and the event.
func (gd *guard) fill(template string) string {
	fixed := map[string]string{}
	var out strings.Builder
	for {
		text, rest, found := strings.Cut(template, "%")
		out.WriteString(text)
		if !found {
			return out.String()
		}
		var slot string
		slot, template = cutWord(rest)
		part, drawn := fixed[slot]
		if !drawn {
			part = gd.part(slot)
		}
		if slot == "test" || slot == "event" {
			fixed[slot] = part
		}
		if slices.Contains([]string{"use", "write", "calm", "event", "require"}, slot) {
			part, template = optional(part), strings.TrimPrefix(template, "\n")
		}
		out.WriteString(part)
	}
}

// optional lets shrinking drop some lines, or keep only them, where that compiles.
func optional(lines string) string {
	if !strings.HasSuffix(strings.ReplaceAll(lines, "?end ", ""), "\n") {
		lines += "\n"
	}
	return "?begin_block " + lines + "?end "
}

func (gd *guard) part(slot string) string {
	c, h := gd.content, gd.holder
	switch slot {
	case "x":
		return h.read
	case "type":
		return c.typ
	case "place":
		return "@" + c.public
	case "value":
		return gd.allowed(c.values)
	case "next":
		if gd.chance(40) {
			return gd.fill(gd.allowed(c.updates))
		}
		return gd.allowed(c.values)
	case "test", "other":
		return "?begin_bool " + gd.fill(gd.allowed(c.tests)) + "?end "
	case "use":
		return gd.fill(gd.allowed(c.uses))
	case "write":
		return gd.fill(gd.allowed(h.writes))
	case "calm":
		return gd.fill(gd.allowed(events))
	case "event":
		return gd.event()
	case "leave":
		return "%risk " + gd.allowed(departures)
	case "predicate", "check", "require", "find", "lookup":
		return gd.helper(slot)
	}
	return "%" + slot // for guardStatement, or a verb of fmt's
}

// event may happen once on each path, since it can hand over to a goroutine.
func (gd *guard) event() string {
	if gd.chance(60) {
		return gd.part("calm")
	}
	// With names of its own, neither half can pair with that of an enclosing guard.
	unique := strings.NewReplacer("start", gd.newSymbol("start").name, "done", gd.newSymbol("done").name)
	before, now, _ := strings.Cut(unique.Replace(gd.allowed(preparedEvents)), " | ")
	gd.before += optional(gd.fill(before))
	return gd.fill(now)
}

// helper declares a function about the guard's subject, and returns a call of it.
// It takes the value or, if there is one, the address.
func (gd *guard) helper(sort string) string {
	inner := &guard{generator: gd.generator, content: gd.content, holder: holder{read: "x", writes: []rule{{1, "x = %next"}}}}
	param, arg := "x %type", gd.holder.read
	if !gd.holder.unaddressable && gd.chance(50) {
		inner.holder = holder{read: "(*x)", writes: []rule{{1, "*x = %next"}}}
		param, arg = "x *%type", "&"+arg
	}
	s := gd.newSymbol("f")
	template := inner.fill("func " + s.name + "(" + param + ") " + gd.allowed(helperBodies[sort]))
	gd.symbols[s.name], s.decl = s, gd.declaration(strings.ReplaceAll(template, "%risk ", ""))
	return "~" + s.name + "(" + arg + ")"
}
