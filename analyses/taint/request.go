package taint

import (
	"go/types"
	"reflect"
	"regexp"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
)

// This file knows the parts of requests and of URLs.

const requestData = "request data" // the label of the sources that are requests

// The rules about them.
const (
	received = "received" // (a field); Text names it
	matched  = "matched"  // 1 for a part of a cleaned path; (text); Text is an expression that it matches
	parsed   = "parsed"   // a part; (URL)
	address  = "address"  // a part; (path, query, host if it is whole, mark of parsing)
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

// ownHeader matches the headers in which a proxy says what address was visited. No link can set them.
var ownHeader = regexp.MustCompile(`(?i)^x-forwarded-(host|proto|port|scheme)$`)

// readOwnHeader describes a call that may get one of those.
func (a *analysis) readOwnHeader(s *label.Site) {
	if len(s.Instr().Args()) != 2 || len(s.Results()) != 1 || !isString(s.Result(0).Type()) {
		return
	}
	if key, _ := s.Operand(1).Constant(); a.callee(s.Callee()).replaced && ownHeader.MatchString(key.Text) {
		s.After(func() { s.Result(0).Put(s.Apply(passing(a.named["redirect"], 0), "", s.Result(0).Fact())) })
	}
}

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

func (d *domain) transferRequest(rule label.Rule, args []fact) fact {
	f, t := args[0], texts(args)
	switch g := guarantees[rule.Text]; {
	case rule.Name == matched && rule.Bits != 0:
		return d.with(f, t[0].Matching(rule.Text, true).Matching(`(^|/)\.\.(/|$)`, false))
	case rule.Name == matched:
		return d.madeFrom(t[0].Matching(rule.Text, true), f)
	case rule.Name == received && (f.received || g.always):
		if t[0] = t[0].Matching(g.matches, true); g.isOwn {
			t[0] = t[0].Trusting(1<<text.Location | 1<<text.Page)
		}
		return d.with(f, t[0])
	case rule.Name == received:
		return f
	}
	switch rule.Bits {
	case anyPart:
		return d.decoded(f, 0)
	case hostPart:
		return d.madeFrom(t[0].Host(), f)
	case schemePart:
		return d.madeFrom(t[0].Host().Becoming(guarantees["net/url.URL.Scheme"].matches), f)
	case queryPart:
		return d.madeFrom(t[0].Part(), f)
	}
	wasParsed := args[len(args)-1].constantText() == parsed
	rest := t[0].EscapedPath(wasParsed)
	if query, isConstant := t[1].Constant(); rule.Bits != pathPart && (query != "" || !isConstant) {
		rest = text.Concat(rest, text.Constant("?"), t[1])
	}
	if rule.Bits == wholeURL {
		rest = text.URL(t[2], rest, wasParsed)
	}
	return d.madeFrom(rest, args...)
}

// guaranteeOf returns the rule for a load of a field, or the zero one. A tag for a validator is taken to be enforced.
func guaranteeOf(owner types.Type, v *types.Var, name string) label.Rule {
	if _, is := guarantees[name]; is {
		return label.Rule{Name: received, Text: name}
	}
	if !isString(v.Type()) {
		return label.Rule{}
	}
	s := structOf(owner)
	index := slices.Index(slices.Collect(s.Fields()), v)
	if index < 0 {
		return label.Rule{}
	}
	return validationOf(reflect.StructTag(s.Tag(index)))
}

// readGuaranteed describes a load of a field in which net/http or a validator makes sure of something.
func (a *analysis) readGuaranteed(s *label.Site, selection ir.Instr) {
	f := a.selected(selection)
	if f.guarantee == (label.Rule{}) {
		return
	}
	owner := s.Value(selection.Arg(0))
	if place, exists := owner.Field(f.short); exists {
		s.Replace()
		s.Result(0).Fill(s.Apply(f.guarantee, "is read from "+shortType(withoutPointer(selection.Arg(0).Type()))+"."+f.short, place.Fact()))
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
	part(url, "Scheme").Vouches(from, label.Rule{Name: vouchScheme})
	if results := s.Results(); len(results) == 2 {
		results[1].Fill(c.quote(from.Fact()))
	}
}

func (c *call) spell(which uint64) {
	s, url := c.site, c.receiver[0]
	operands := []label.Data{c.readPart(url, "Path"), part(url, "RawQuery").Fact(), c.readPart(url, "Host")}
	if which != wholeURL {
		operands = operands[:2]
	}
	operands = append(operands, url.Hidden(parsed).Fact().Steering())
	s.Getter()
	s.Result(0).Fill(c.cleared(s.Apply(label.Rule{Name: address, Bits: which}, "passes through "+s.Name(), operands...)))
	if which == wholeURL {
		s.Result(0).Vouches(part(url, "Host"), label.Rule{Name: vouchURL})
	}
}

func (c *call) hostname() {
	s := c.site
	s.Result(0).Fill(c.cleared(s.Apply(label.Rule{}, "passes through "+s.Name(), c.readPart(c.receiver[0], "Host"))))
	s.Result(0).Vouches(part(c.receiver[0], "Host"), label.Rule{Name: vouchSame})
}

func (c *call) isAbsolute() {
	empty := c.site.Apply(label.Rule{Name: literal}, "")
	c.site.Result(0).Proves(label.False, part(c.receiver[0], "Scheme"), packed(equal, truth(true), 0, 0), empty)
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
	place := part(c.site.Result(0), "URL")
	url := c.site.New(place.Type()) // in a loop the place leads to many, whose host cannot be overwritten
	c.parse(url, c.args[len(c.args)-2])
	place.Set(url)
}
