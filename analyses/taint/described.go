package taint

import (
	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/label"
)

// described has the functions whose objects need more than a model can say.
var described = map[string]func(*call){
	"net/url.Parse":                       func(c *call) { c.parse(c.site.Result(0), c.args[0]) },
	"net/url.ParseRequestURI":             func(c *call) { c.parse(c.site.Result(0), c.args[0]) },
	"net/url.URL.String":                  func(c *call) { c.spell(wholeURL) },
	"net/url.URL.Redacted":                func(c *call) { c.spell(wholeURL) },
	"net/url.URL.RequestURI":              func(c *call) { c.spell(uriPart) },
	"net/url.URL.EscapedPath":             func(c *call) { c.spell(pathPart) },
	"net/url.URL.Hostname":                (*call).hostname,
	"net/url.URL.IsAbs":                   (*call).isAbsolute,
	"net/url.URL.JoinPath":                (*call).joinPath,
	"net/url.URL.ResolveReference":        (*call).resolve,
	"net/url.URL.Parse":                   (*call).resolve,
	"net/http.NewRequest":                 (*call).newRequest,
	"net/http.NewRequestWithContext":      (*call).newRequest,
	"mime.ParseMediaType":                 (*call).parseMediaType,
	"regexp.Regexp.FindString":            func(c *call) { c.site.Result(0).Fill(c.found(0)) },
	"regexp.Regexp.FindAllString":         func(c *call) { c.site.Result(0).Fill(c.found(0)) },
	"regexp.Regexp.FindStringSubmatch":    (*call).findGroups,
	"regexp.Regexp.FindAllStringSubmatch": func(c *call) { c.site.Result(0).Fill(c.found(text.AnyGroup)) },
	"os.Expand":                           (*call).expand,
	"os.CreateTemp":                       (*call).createTemp,
	"io/ioutil.TempFile":                  (*call).createTemp,
	"os.File.Name":                        (*call).fileName,
	"encoding/json.Encoder.Encode":        (*call).encodeJSON,
	"encoding/json.Encoder.SetEscapeHTML": (*call).setEscapeHTML,
}

func (c *call) expand() {
	template := c.args[0].Fact()
	c.site.Result(0).Fill(c.cleared(c.site.Apply(label.Rule{Name: fill}, "passes through "+c.site.Name(), template, c.args[1].Call(template))))
}

const temporaryName = "name" // the place where a file keeps one that has untrusted parts

func (c *call) createTemp() {
	name := c.site.Apply(editing("os.MkdirTemp", 0, c.clears), "passes through "+c.site.Name(), c.args[1].Fact())
	c.site.Result(0).Hidden(temporaryName).Put(name)
}

func (c *call) fileName() {
	c.site.Result(0).Fill(c.through(c.clears, 0, c.receiver[0].Hidden(temporaryName).Fact()))
}

// found returns what a group of a regular expression matches in the first argument.
func (c *call) found(group int) label.Data {
	rule := label.Rule{Name: found, Bits: uint64(group)}
	return c.cleared(c.site.Apply(rule, "passes through "+c.site.Name(), c.args[0].Fact(), c.receiver[0].Hidden(pattern).Fact().Steering()))
}

func (c *call) findGroups() {
	const toldApart = 6
	groups := c.site.Result(0)
	groups.Fill(c.found(text.AnyGroup))
	for i := range toldApart {
		groups.At(i).Put(c.found(i))
	}
}
