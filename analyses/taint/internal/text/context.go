package text

import (
	"maps"
	"slices"
	"sync"
)

// A Context is where some text is put. The zero Context is nowhere.
type Context struct {
	grammar Grammar
	start   states // where the text before it leaves the reader
	harmful states // where it must not leave the reader
}

// A surrounding is a context as the constant text around it.
type surrounding struct {
	grammar       Grammar
	before, after string
	tolerates     place
}

// The contexts by kind of sink and name. The one without a name is the default.
var surroundings = map[string]map[string]surrounding{
	"path": {
		"":          {grammar: Path}, // to open "dir/.." as a file fails
		"directory": {grammar: Path, after: "/"},
	},
	"ssrf": {"": {grammar: Host, after: "/"}},
	"redirect": {
		"":        {grammar: Location, after: "?", tolerates: cleanedToHost},
		"cleaned": {grammar: Location, after: "?"},
	},
	"xss": {
		"":              {grammar: Page, before: "<p>"},
		"sniffed":       {grammar: Page},
		"attributes":    {grammar: Page, before: "<p "},
		"link":          {grammar: Page, before: `<a href="`},
		"script":        {grammar: Page, before: "<script>"},
		"script-string": {grammar: Page, before: `<script>"`},
	},
	"sql": {"": {grammar: SQL}},
	"command": {
		"":         {grammar: Shell},
		"word":     {grammar: Shell, before: "a "},
		"program":  {grammar: Word, tolerates: isOption},
		"argument": {grammar: Word, before: " ", tolerates: harmed},
	},
}

// GrammarsOf returns those in which a kind of sink reads text. A user's kind has none.
func GrammarsOf(kind string) (gs Grammars) {
	for _, s := range surroundings[kind] {
		gs |= 1 << s.grammar
	}
	return gs
}

// ContextNames returns the names of the contexts of a kind of sink, but for the default.
func ContextNames(kind string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(surroundings[kind])), func(name string) bool { return name == "" })
}

var contexts Memo[[2]string, Context]

// ContextOf returns a context of a kind of sink.
func ContextOf(kind, name string) Context {
	return contexts.Get([2]string{kind, name}, func() Context {
		s, exists := surroundings[kind][name]
		if !exists {
			return Context{}
		}
		a := automata()[s.grammar]
		c, harms := Context{grammar: s.grammar, start: a.read(1, s.before)}, a.harmful
		if s.tolerates != atStart {
			harms &^= a.at(s.tolerates)
		}
		for state := range a.states {
			if a.read(1<<state, s.after)&harms != 0 {
				c.harmful |= 1 << state
			}
		}
		return c
	})
}

var (
	asFile      = sync.OnceValue(func() Context { return ContextOf("path", "") })
	asDirectory = sync.OnceValue(func() Context { return ContextOf("path", "directory") })
	asHost      = sync.OnceValue(func() Context { return ContextOf("ssrf", "") })
)

// After returns the context of what follows f in c. The harm that f does stays its own.
func (c Context) After(f Fact) Context {
	if c == (Context{}) || f.IsBottom() {
		return c
	}
	a := automata()[c.grammar]
	if rest := f.effect.from(a, c.start) &^ a.harmful; rest != 0 {
		c.start = rest
	}
	return c
}

// Or returns either of two contexts that come from the same one by [Context.After].
func (c Context) Or(other Context) Context {
	if c == (Context{}) {
		return other
	}
	c.start |= other.start
	return c
}

// Harms reports whether the untrusted parts of f can do harm in a context.
func (f Fact) Harms(c Context) bool {
	return f.IsUntrusted() && f.effect.from(automata()[c.grammar], c.start)&c.harmful != 0
}
