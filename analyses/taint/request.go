package taint

import (
	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
)

// This file knows the parts of requests and of URLs.

const requestData = "request data" // the label of the sources that are requests

// The rules about them.
const (
	received = "received" // (a field); Text names it
	segment  = "segment"  // 1 if the path was cleaned; (a variable of a route); Text is an expression that it matches
	parsed   = "parsed"   // a part; (URL)
	address  = "address"  // a part; (path, query, host, mark of parsing)
)

// The parts of a URL.
const (
	anyPart = iota
	hostPart
	schemePart
	queryPart
	pathPart
	uriPart
	wholeURL
)

// A guarantee is what net/http makes sure of in a field.
type guarantee struct {
	matches string
	// isOwn is set for what a browser sends as it is told by the address that it visits.
	isOwn bool
	// always is set if the field is so however one has come by its struct.
	always bool
}

var guarantees = map[string]guarantee{
	"net/http.Request.Host":              {matches: `^[\w!$%&'()*+,.:;=\[\]~-]+$`, isOwn: true},
	"net/http.Request.RequestURI":        {matches: `^/`},
	"net/url.URL.Scheme":                 {matches: `^[a-z0-9+.-]*$`, isOwn: true},
	"net/url.URL.Host":                   {matches: `^[^/\\?#@ ]*$`, isOwn: true},
	"net/url.URL.Path":                   {matches: `^/`},
	"net/url.URL.RawPath":                {matches: `^/`},
	"mime/multipart.FileHeader.Filename": {matches: `^[^/]*$`, always: true},
}

func (a *analysis) transferRequest(rule label.Rule, args []fact) fact {
	f, t := args[0], texts(args)
	switch g := guarantees[rule.Text]; {
	case rule.Name == segment && rule.Bits != 0:
		return a.madeFrom(t[0].Matching(rule.Text, true).Matching(`(^|/)\.\.(/|$)`, false), f)
	case rule.Name == segment:
		return a.madeFrom(t[0].Matching(rule.Text, true), f)
	case rule.Name == received && (f.received || g.always):
		if t[0] = t[0].Matching(g.matches, true); g.isOwn {
			t[0] = t[0].Trusting(1<<text.Location | 1<<text.Page)
		}
		return a.with(f, t[0])
	case rule.Name == received:
		return f
	}
	switch rule.Bits {
	case anyPart:
		return a.decoded(f, 0)
	case hostPart:
		return a.madeFrom(t[0].Host(), f)
	case schemePart:
		return a.madeFrom(t[0].Host().Becoming(guarantees["net/url.URL.Scheme"].matches), f)
	case queryPart:
		return a.madeFrom(t[0].Part(), f)
	}
	rest := t[0].EscapedPath()
	if query, isConstant := t[1].Constant(); rule.Bits != pathPart && (query != "" || !isConstant) {
		rest = text.Concat(rest, text.Constant("?"), t[1])
	}
	if rule.Bits == wholeURL {
		rest = text.URL(t[2], rest, args[3].constantText() == parsed)
	}
	return a.madeFrom(rest, args...)
}

// readGuaranteed describes a load of a field that net/http has filled in.
func (a *analysis) readGuaranteed(s *label.Site, selection ir.Instr) {
	f := a.selected(selection)
	if f.guaranteed == "" {
		return
	}
	owner := s.Value(selection.Arg(0))
	if place, exists := owner.Field(structOf(selection.Arg(0).Type()).Field(selection.Index()).Name()); exists {
		s.Replace()
		s.Result(0).Fill(s.Apply(label.Rule{Name: received, Text: f.guaranteed}, "is read from "+shortType(withoutPointer(selection.Arg(0).Type()))+"."+f.short, place.Fact()))
		s.Result(0).Vouches(place, label.Rule{Name: vouchSame})
	}
}

func part(url label.Value, name string) label.Value {
	field, _ := url.Field(name)
	return field
}

func (c *call) readPart(url label.Value, name string) label.Data {
	return c.site.Apply(label.Rule{Name: received, Text: "net/url.URL." + name}, "", part(url, name).Fact())
}

// parse fills a URL from its text. A check on its host covers that text.
func (c *call) parse(url, from label.Value) {
	s, step := c.site, "passes through "+c.site.Name()
	piece := func(which uint64) label.Data {
		return c.cleared(s.Apply(label.Rule{Name: parsed, Bits: which}, step, from.Fact()))
	}
	url.Fill(piece(anyPart))
	part(url, "Host").Put(piece(hostPart))
	part(url, "Scheme").Put(piece(schemePart))
	part(url, "RawQuery").Put(piece(queryPart))
	url.Hidden(parsed).Put(s.Apply(label.Rule{Name: literal, Text: parsed}, ""))
	part(url, "Host").Vouches(from, label.Rule{Name: vouchHost})
	if results := s.Results(); len(results) == 2 {
		results[1].Fill(c.quote(from.Fact()))
	}
}

func (c *call) spell(which uint64) {
	s, url := c.site, c.receiver[0]
	operands := []label.Data{c.readPart(url, "Path"), part(url, "RawQuery").Fact(), c.readPart(url, "Host"), url.Hidden(parsed).Fact().Steering()}
	if which != wholeURL {
		operands = operands[:2]
	}
	s.Getter()
	s.Result(0).Fill(c.cleared(s.Apply(label.Rule{Name: address, Bits: which}, "passes through "+s.Name(), operands...)))
}

func (c *call) hostname() {
	s := c.site
	s.Result(0).Fill(c.cleared(s.Apply(label.Rule{}, "passes through "+s.Name(), c.readPart(c.receiver[0], "Host"))))
	s.Result(0).Vouches(part(c.receiver[0], "Host"), label.Rule{Name: vouchSame})
}

func (c *call) joinPath() {
	s, result := c.site, c.site.Result(0)
	result.Reset()
	result.Elem().Set(c.receiver[0].Elem())
	operands := append([]label.Data{s.Apply(label.Rule{Name: literal, Text: "/"}, ""), part(c.receiver[0], "Path").Fact()}, c.operands()[1:]...)
	part(result, "Path").Put(s.Apply(editing("path.Join", 0, c.clears), "passes through "+s.Name(), operands...))
}

// resolve gives a reference the host of a base, unless it has its own.
func (c *call) resolve() {
	s, base, result := c.site, c.receiver[0], c.site.Result(0)
	if isString(c.args[0].Type()) {
		c.parse(result, c.args[0])
	} else {
		result.Reset()
		result.Elem().Set(c.args[0].Elem())
		result.Hidden(parsed).Put(s.Apply(label.Rule{Name: literal, Text: parsed}, ""))
	}
	host := part(result, "Host")
	host.Put(s.Apply(label.Rule{}, "passes through "+s.Name(), host.Fact(), c.readPart(base, "Host"), label.Data{}))
}

func (c *call) newRequest() {
	c.parse(part(c.site.Result(0), "URL"), c.args[len(c.args)-2])
}
