// Package step has the stages of a text pipeline.
package step

import (
	"html"
)

type Step interface{ Apply(string) string }
type Func func(string) string

func (f Func) Apply(s string) string { return f(s) }

type Escape struct{}

func (Escape) Apply(s string) string { return html.EscapeString(s) }

type Prefix struct{ Text string }

func (p *Prefix) Apply(s string) string { return p.Text + s }

type Both struct{ A, B Step }

func (b Both) Apply(s string) string { return b.B.Apply(b.A.Apply(s)) }

var registry = map[string]Step{}

func Register(name string, s Step) { registry[name] = s }
func Lookup(name string) Step      { return registry[name] }
