package gen

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// node is a piece of a program: its text, then its children.
type node struct {
	text string
	kids []*node
	kind kind // a node may be replaced by another of its kind; "" pins it

	operator bool    // needs parentheses next to another operator
	uses     *symbol // what the text refers to
	ifUsed   *symbol // Go rejects a label that is not used,
	ifUnused *symbol // and a variable too
}

// symbol is a variable, a label, a package or a package-level declaration.
type symbol struct {
	name string
	decl *node  // at package level only
	path string // of an imported package
}

func text(s string) *node { return &node{text: s} }

func sequence(kids ...*node) *node { return &node{kids: kids} }

func use(s *symbol) *node { return &node{text: s.name, uses: s} }

func (n *node) add(kids ...*node) { n.kids = append(n.kids, kids...) }

// walk visits n and all beneath it, parents first.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, kid := range n.kids {
		kid.walk(visit)
	}
}

// reach returns the symbols in use, and the declarations that main needs.
func (p *Program) reach() (used map[*symbol]bool, decls []*node) {
	used = map[*symbol]bool{}
	decls = []*node{p.main.decl}
	for i := 0; i < len(decls); i++ {
		decls[i].walk(func(n *node) {
			if s := n.uses; s != nil && !used[s] {
				used[s] = true
				if s.decl != nil {
					decls = append(decls, s.decl)
				}
			}
		})
	}
	return used, decls
}

// Source returns the text of the program.
func (p *Program) Source() string {
	used, decls := p.reach()
	out := printer{used: used, buf: make([]byte, 0, 4096)}
	out.write("package main\n")
	var paths []string
	for s := range used {
		if s.path != "" {
			paths = append(paths, strconv.Quote(s.path))
		}
	}
	slices.Sort(paths)
	if paths != nil {
		out.write("\nimport (" + strings.Join(paths, "; ") + ")\n")
	}
	for _, decl := range decls {
		out.write("\n")
		out.print(decl, "")
	}
	return string(out.buf)
}

type printer struct {
	used   map[*symbol]bool
	buf    []byte
	indent int
}

// print writes n, given the text that will follow it.
func (p *printer) print(n *node, next string) {
	if n.ifUsed != nil && !p.used[n.ifUsed] || n.ifUnused != nil && p.used[n.ifUnused] {
		return
	}
	if n.operator && !p.standsAlone(next) {
		p.write("(")
		defer p.write(")")
		next = ")"
	}
	p.write(n.text)
	for i, kid := range n.kids {
		if i+1 < len(n.kids) {
			p.print(kid, n.kids[i+1].text)
		} else {
			p.print(kid, next)
		}
	}
}

// standsAlone reports whether an expression written now has no operator on either side.
func (p *printer) standsAlone(next string) bool {
	if next == "" || !strings.Contains(")]},;:\n", next[:1]) && !strings.HasPrefix(next, " {") {
		return false
	}
	for _, opener := range []string{"(", "[", "{", ", ", "; ", " = ", ":= ", "if ", "case ", "return "} {
		if bytes.HasSuffix(p.buf, []byte(opener)) {
			return true
		}
	}
	return false
}

// write appends s, and indents each line by the braces left open.
func (p *printer) write(s string) {
	for line := range strings.Lines(s) {
		if bytes.HasSuffix(p.buf, []byte("\n")) && line != "\n" {
			if line[0] == '}' {
				p.indent--
			}
			depth := p.indent
			if strings.HasPrefix(line, "case ") || strings.HasPrefix(line, "default:") || line[0] == 'L' {
				depth--
			}
			for range depth {
				p.buf = append(p.buf, '\t')
			}
		}
		p.buf = append(p.buf, line...)
		if bytes.HasSuffix(p.buf, []byte("{\n")) {
			p.indent++
		}
	}
}
