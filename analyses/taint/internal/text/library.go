package text

import (
	"encoding/json"
	"encoding/xml"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
)

// A Function is one of the standard library, on facts. Its operands are its receiver
// and its arguments. Each of its results that is text has an edit.
type Function struct {
	Edits   []Edit
	isUnary bool // one operand is enough
	// Vouch, if set, narrows an operand by what a check has left of the first result.
	Vouch   func(operand, result Fact) Fact
	Vouched int // that operand; the last if there are fewer
}

// An Edit returns the fact of a result, or of any of its elements.
type Edit func(operands []Fact) Fact

// A Test returns what is left of its first operand, once it has given true or false.
// For an index, true is one that is not negative.
type Test func(operands []Fact, outcome bool) Fact

func of(edit func(Fact) Fact) Function {
	return Function{Edits: []Edit{func(x []Fact) Fact { return edit(x[0]) }}, isUnary: true}
}

func ofTwo(edit func(Fact, Fact) Fact) Function {
	return Function{Edits: []Edit{func(x []Fact) Fact { return edit(x[0], x[1]) }}}
}

// ofLast is for a function that takes a directory or a writer first.
func ofLast(edit func(Fact) Fact) Function {
	return Function{Edits: []Edit{func(x []Fact) Fact { return edit(x[len(x)-1]) }}, isUnary: true}
}

func ofAll(edits ...Edit) Function { return Function{Edits: edits} }

func (f Function) vouching(operand int, vouch func(operand, result Fact) Fact) Function {
	f.Vouched, f.Vouch = operand, vouch
	return f
}

// escaping calls the real function, once for each character.
func escaping(escape func(string) string) func(Fact) Fact {
	e := sync.OnceValue(func() *Escaper { return NewEscaper(escape) })
	return func(f Fact) Fact { return f.Escaped(e()) }
}

func quoting(quote func(string) string) func(Fact) Fact {
	inner := escaping(func(s string) string { s = quote(s); return s[1 : len(s)-1] })
	return func(f Fact) Fact { return Concat(Constant(`"`), inner(f), Constant(`"`)) }
}

func jsonString(escapeHTML bool) func(string) string {
	return func(s string) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(escapeHTML)
		_ = encoder.Encode(s) // a string always has an encoding
		return strings.TrimSuffix(out.String(), "\n")
	}
}

func xmlText(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // a builder takes all
	return out.String()
}

// Some edits that more than a call needs. A value in JSON is taken for a string.
var (
	Quote       = quoting(strconv.Quote)
	JSON        = quoting(jsonString(true))
	RawJSON     = quoting(jsonString(false))
	queryEscape = escaping(url.QueryEscape)
)

func same(f Fact) Fact { return f }

func confined(path, form Fact) Fact { return confinedBy(path, form, false) }

// cleanedTo takes a path that was clean already for its own clean form.
func cleanedTo(path, form Fact) Fact {
	if path.isAlways(cleaned()) {
		path = path.within(form.climbs())
	}
	return confined(path, form)
}

func split(x []Fact) Fact {
	separator, _ := x[1].Constant()
	return x[0].Split(separator)
}

func trim(f, cutset Fact) Fact { return f.TrimLeft(cutset).TrimRight(cutset) }

func cutBefore(x []Fact) Fact { return x[0].Start().Without(x[1]) }
func cutAfter(x []Fact) Fact  { return x[0].Part() }
func base(x []Fact) Fact      { return baseName(x[0]) }

func joined(x []Fact) Fact {
	separator, all := x[len(x)-1], x[0]
	for _, element := range x[1 : len(x)-1] {
		all = Concat(all, separator, element)
	}
	return all
}

func joinedURL(x []Fact) Fact {
	return Concat(x[0], slash(), JoinPath(append([]Fact{slash()}, x[1:]...)...).TrimLeft(slash()).EscapedPath(false))
}

func temporaryName(pattern Fact) Fact {
	return Concat(inDirectory(), pattern.WithoutAny(slash()), Constant("1"))
}

// Functions has those that are followed, by name. Package bytes goes by the names of
// package strings, and path/filepath by those of path. A list has an operand for
// each element.
var Functions = map[string]Function{
	"strings.Clone":      of(same),
	"strings.ToLower":    of(func(f Fact) Fact { return f.Recased(strings.ToLower) }).vouching(0, Fact.Folded),
	"strings.ToUpper":    of(func(f Fact) Fact { return f.Recased(strings.ToUpper) }).vouching(0, Fact.Folded),
	"strings.TrimSpace":  of(Fact.TrimSpace).vouching(0, Fact.Folded),
	"strings.Trim":       ofTwo(trim),
	"strings.TrimLeft":   ofTwo(Fact.TrimLeft),
	"strings.TrimRight":  ofTwo(Fact.TrimRight),
	"strings.TrimPrefix": ofTwo(Fact.TrimPrefix),
	"strings.TrimSuffix": ofTwo(Fact.TrimSuffix),
	"strings.CutPrefix":  ofTwo(Fact.TrimPrefix),
	"strings.CutSuffix":  ofTwo(Fact.TrimSuffix),
	"strings.Cut":        ofAll(cutBefore, cutAfter),
	"strings.Split":      ofAll(split),
	"strings.SplitN":     of(Fact.Part),
	"strings.SplitAfter": of(Fact.Part),
	"strings.Fields":     of(func(f Fact) Fact { return f.Part().WithoutAny(Constant(" \t\n\v\f\r")) }),
	"strings.FieldsFunc": of(Fact.Part),
	"strings.Join":       ofAll(joined),
	"strings.Replace":    ofAll(func(x []Fact) Fact { return x[0].Replace(x[1], x[2], false) }),
	"strings.ReplaceAll": ofAll(func(x []Fact) Fact { return x[0].Replace(x[1], x[2], true) }),

	"path.Clean":        of(cleanPath).vouching(0, cleanedTo),
	"path.Abs":          of(absolutePath).vouching(0, confined),
	"path.EvalSymlinks": of(cleanPath).vouching(0, confined),
	"path.Join":         ofAll(func(x []Fact) Fact { return JoinPath(x...) }).vouching(maxRows, joinedIn),
	"path.Rel":          ofAll(func(x []Fact) Fact { return relativePath(x[1]) }).vouching(1, func(path, rel Fact) Fact { return confinedBy(path, rel, true) }),
	"path.Localize":     of(localPath),
	"path.ToSlash":      of(same).vouching(0, Meet),
	"path.FromSlash":    of(same).vouching(0, Meet),
	"path.Dir":          of(directoryOf).vouching(0, confinedWith),
	"path.Base":         of(baseName),
	"path.Split":        ofAll(func(x []Fact) Fact { return Concat(directoryOf(x[0]), slash()) }, base),
	"path.Ext":          of(extension),
	"os.MkdirTemp":      ofLast(temporaryName),

	"strconv.Quote":                of(Quote),
	"encoding/json.Marshal":        of(JSON),
	"encoding/json.MarshalIndent":  of(JSON),
	"encoding/xml.EscapeText":      ofLast(escaping(xmlText)),
	"html.EscapeString":            of(escaping(html.EscapeString)),
	"regexp.QuoteMeta":             of(escaping(regexp.QuoteMeta)),
	"net/url.QueryEscape":          of(queryEscape),
	"net/url.PathEscape":           of(escaping(url.PathEscape)),
	"net/url.Values.Encode":        of(func(f Fact) Fact { return Concat(Constant("key="), queryEscape(f)) }),
	"net/url.JoinPath":             ofAll(joinedURL),
	"text/template.JSEscapeString": of(escaping(template.JSEscapeString)),
}

// Unary returns the names of the [Functions] that a model can be like.
func Unary() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(Functions)), func(name string) bool { return !Functions[name].isUnary })
}

func unless(narrow func(f, part Fact) Fact) Test {
	return func(x []Fact, outcome bool) Fact {
		if outcome {
			return x[0]
		}
		return narrow(x[0], x[1])
	}
}

func local(x []Fact, outcome bool) Fact {
	if outcome {
		return localPath(x[0])
	}
	return x[0]
}

// Tests has the functions that check text, named as [Functions] are.
var Tests = map[string]Test{
	"strings.HasPrefix":    func(x []Fact, outcome bool) Fact { return x[0].HasPrefix(x[1], outcome) },
	"strings.HasSuffix":    func(x []Fact, outcome bool) Fact { return x[0].HasSuffix(x[1], outcome) },
	"strings.CutPrefix":    func(x []Fact, outcome bool) Fact { return x[0].HasPrefix(x[1], outcome) },
	"strings.CutSuffix":    func(x []Fact, outcome bool) Fact { return x[0].HasSuffix(x[1], outcome) },
	"strings.Contains":     unless(Fact.Without),
	"strings.ContainsRune": unless(Fact.Without),
	"strings.Index":        unless(Fact.Without),
	"strings.IndexByte":    unless(Fact.Without),
	"strings.IndexRune":    unless(Fact.Without),
	"strings.LastIndex":    unless(Fact.Without),
	"strings.ContainsAny":  unless(Fact.WithoutAny),
	"strings.IndexAny":     unless(Fact.WithoutAny),
	"path.IsAbs":           func(x []Fact, outcome bool) Fact { return x[0].HasPrefix(slash(), outcome) },
	"path.IsLocal":         local,
	"io/fs.ValidPath":      local,
}
