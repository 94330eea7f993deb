package text

import (
	"encoding/json"
	"html"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

var pieces = []string{
	"/", "/", "//", `\`, ".", "..", "../", "a", "B", "1", "é", " ", ":", "@", "?", "#", "%2f", "-", "'", `"`, "<", ">", "&", "=",
	"evil.test", "https://", "javascript:", "<script>", "</script>", "`", "${",
}

func texts(longest int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, longest), func(s []string) string { return strings.Join(s, "") })
}

// A realFunction gives all that each result can be, for a text and two constants. It gives nothing if it fails.
type realFunction func(s, a, b string) [][]string

func one(fn func(string) string) realFunction {
	return func(s, _, _ string) [][]string { return [][]string{{fn(s)}} }
}

func two(fn func(s, a string) string) realFunction {
	return func(s, a, _ string) [][]string { return [][]string{{fn(s, a)}} }
}

func list(fn func(s, a string) []string) realFunction {
	return func(s, a, _ string) [][]string { return [][]string{fn(s, a)} }
}

func failing(fn func(s string) (string, error)) realFunction {
	return func(s, _, _ string) [][]string {
		if out, err := fn(s); err == nil {
			return [][]string{{out}}
		}
		return nil
	}
}

func marshal(s string) (string, error) {
	data, err := json.Marshal(s)
	return string(data), err
}

func realFunctions(t *testing.T) map[string]realFunction {
	dir := t.TempDir()
	return map[string]realFunction{
		"strings.Clone": one(strings.Clone), "strings.ToLower": one(strings.ToLower), "strings.ToUpper": one(strings.ToUpper),
		"strings.TrimSpace": one(strings.TrimSpace), "strings.Trim": two(strings.Trim),
		"strings.TrimLeft": two(strings.TrimLeft), "strings.TrimRight": two(strings.TrimRight),
		"strings.TrimPrefix": two(strings.TrimPrefix), "strings.TrimSuffix": two(strings.TrimSuffix),
		"strings.CutPrefix": two(func(s, a string) string { s, _ = strings.CutPrefix(s, a); return s }),
		"strings.CutSuffix": two(func(s, a string) string { s, _ = strings.CutSuffix(s, a); return s }),
		"strings.Cut": func(s, a, _ string) [][]string {
			before, after, _ := strings.Cut(s, a)
			return [][]string{{before}, {after}}
		},
		"strings.Split": list(strings.Split), "strings.SplitAfter": list(strings.SplitAfter),
		"strings.SplitN": list(func(s, a string) []string { return strings.SplitN(s, a, 2) }),
		"strings.Fields": list(func(s, _ string) []string { return strings.Fields(s) }),
		"strings.FieldsFunc": list(func(s, a string) []string {
			return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(a, r) })
		}),
		"strings.Join":       func(s, a, b string) [][]string { return [][]string{{strings.Join([]string{s, a}, b)}} },
		"strings.Replace":    func(s, a, b string) [][]string { return [][]string{{strings.Replace(s, a, b, 1)}} },
		"strings.ReplaceAll": func(s, a, b string) [][]string { return [][]string{{strings.ReplaceAll(s, a, b)}} },

		"path.Clean": one(filepath.Clean), "path.Abs": failing(filepath.Abs), "path.EvalSymlinks": failing(filepath.EvalSymlinks),
		"path.Join":     func(s, a, b string) [][]string { return [][]string{{filepath.Join(s, a, b)}} },
		"path.Rel":      failing(func(s string) (string, error) { return filepath.Rel(".", s) }),
		"path.Localize": failing(filepath.Localize), "path.ToSlash": one(filepath.ToSlash), "path.FromSlash": one(filepath.FromSlash),
		"path.Dir": one(filepath.Dir), "path.Base": one(filepath.Base), "path.Ext": one(filepath.Ext),
		"path.Split": func(s, _, _ string) [][]string {
			dir, file := filepath.Split(s)
			return [][]string{{dir}, {file}}
		},
		"os.MkdirTemp": failing(func(s string) (string, error) { return os.MkdirTemp(dir, s) }),

		"strconv.Quote": one(strconv.Quote), "encoding/json.Marshal": failing(marshal), "encoding/json.MarshalIndent": failing(marshal),
		"encoding/xml.EscapeText": one(xmlText), "html.EscapeString": one(html.EscapeString), "regexp.QuoteMeta": one(regexp.QuoteMeta),
		"net/url.QueryEscape": one(url.QueryEscape), "net/url.PathEscape": one(url.PathEscape),
		"net/url.Values.Encode":        one(func(s string) string { return url.Values{"key": {s}}.Encode() }),
		"net/url.JoinPath":             failing(func(s string) (string, error) { return url.JoinPath("https://a.test", s) }),
		"text/template.JSEscapeString": one(template.JSEscapeString),
	}
}

// operands puts the text where the real function of a name gets it.
func operands(name string, f Fact, a, b string) []Fact {
	switch {
	case name == "path.Rel":
		return []Fact{Constant("."), f}
	case name == "net/url.JoinPath":
		return []Fact{Constant("https://a.test"), f}
	case Functions[name].isUnary:
		return []Fact{f}
	}
	return []Fact{f, Constant(a), Constant(b)}
}

func index(fn func(s, a string) int) func(s, a string) bool {
	return func(s, a string) bool { return fn(s, a) >= 0 }
}

// A byte or a rune comes as a string of one character.
var realTests = map[string]func(s, a string) bool{
	"strings.HasPrefix": strings.HasPrefix, "strings.HasSuffix": strings.HasSuffix,
	"strings.CutPrefix": func(s, a string) bool { _, found := strings.CutPrefix(s, a); return found },
	"strings.CutSuffix": func(s, a string) bool { _, found := strings.CutSuffix(s, a); return found },
	"strings.Contains":  strings.Contains, "strings.ContainsRune": strings.Contains, "strings.ContainsAny": strings.ContainsAny,
	"strings.Index": index(strings.Index), "strings.IndexByte": index(strings.Index), "strings.IndexRune": index(strings.Index),
	"strings.LastIndex": index(strings.LastIndex), "strings.IndexAny": index(strings.IndexAny),
	"path.IsAbs":      func(s, _ string) bool { return filepath.IsAbs(s) },
	"path.IsLocal":    func(s, _ string) bool { return filepath.IsLocal(s) },
	"io/fs.ValidPath": func(s, _ string) bool { return fs.ValidPath(s) },
}

var expressions = []string{
	`^[a-z]+$`, `^[\w.-]+$`, `^[^/]*$`, `[^a-zA-Z0-9]`, `\.\.`, `^/[^/\\]`, `(?m)^[a-z]+$`, `(?i)^b`, `^\pL*$`, `^.{0,3}$`, `\ba\b`, `[<>"']`, `^(a|1)+$|^/$`,
}

func TestEachModelHasItsRealFunction(t *testing.T) {
	require.ElementsMatch(t, slices.Collect(maps.Keys(Functions)), slices.Collect(maps.Keys(realFunctions(t))))
	require.ElementsMatch(t, slices.Collect(maps.Keys(Tests)), slices.Collect(maps.Keys(realTests)))
}

// A sample is a real text, and the fact that is predicted for it.
type sample struct {
	text      string
	fact      Fact
	isTrusted bool // a function has left nothing of the untrusted text
}

// check puts a sample through a test, and narrows its fact by the real outcome.
func (s sample) check(t *rapid.T) sample {
	a := texts(2).Draw(t, "constant")
	switch rapid.IntRange(0, 5).Draw(t, "kind of check") {
	case 0:
		expr := rapid.SampledFrom(expressions).Draw(t, "expression")
		s.fact = s.fact.Matching(expr, regexp.MustCompile(expr).MatchString(s.text))
	case 1:
		s.fact = s.fact.Equal(Constant(a), s.text == a)
	case 2:
		if at, c := rapid.IntRange(0, 1).Draw(t, "index"), rapid.SampledFrom([]byte(`/\.`)).Draw(t, "byte"); at < len(s.text) {
			s.fact = s.fact.At(at, c, s.text[at] == c)
		} else {
			s.fact = s.fact.Shorter(at+1, true)
		}
	default:
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(Tests))).Draw(t, "test")
		if name == "path.IsLocal" && strings.Contains(s.text, "..") && filepath.IsLocal(s.text) { // it would take "a/../b" for "b"
			return s
		}
		s.fact = Tests[name]([]Fact{s.fact, Constant(a)}, realTests[name](s.text, a))
	}
	return s
}

func (s sample) edit(t *rapid.T, real map[string]realFunction) sample {
	name := rapid.SampledFrom(slices.Sorted(maps.Keys(real))).Draw(t, "function")
	a, b := texts(2).Draw(t, "a"), texts(1).Draw(t, "b")
	if name == "path.Join" { // a shape says only whether the untrusted parts climb
		a, b = strings.ReplaceAll(a, ".", ""), strings.ReplaceAll(b, ".", "")
	}
	results := real[name](s.text, a, b)
	if len(results) == 0 || len(results[0]) == 0 {
		return s
	}
	i := rapid.IntRange(0, len(results)-1).Draw(t, "result")
	made := rapid.SampledFrom(results[i]).Draw(t, "element")
	fromNothing := real[name]("", a, b)
	return sample{made, Functions[name].Edits[i](operands(name, s.fact, a, b)), len(fromNothing) > 0 && slices.Contains(fromNothing[i], made)}
}

func checked(t *rapid.T) sample {
	s := sample{text: texts(6).Draw(t, "text"), fact: Any()}
	for range rapid.IntRange(0, 4).Draw(t, "checks") {
		s = s.check(t)
	}
	return s
}

// isAdmitted leaves out what has nothing of the untrusted text in it: a fact is about the other cases.
func (s sample) isAdmitted() bool {
	return slices.Contains([]string{"", ".", "/"}, s.text) || s.fact.IsUntrusted() && s.fact.shape.has(s.text) || s.isTrusted
}

func TestChecksKeepTheRealText(t *testing.T) {
	seeded.Check(t, 3000, func(t *rapid.T) {
		s := checked(t)
		constant, isConstant := s.fact.Constant()
		require.True(t, isConstant && constant == s.text || s.fact.IsUntrusted() && s.fact.shape.has(s.text), "%q", s.text)
	})
}

func TestResultsLieWithinTheirFacts(t *testing.T) {
	real := realFunctions(t)
	seeded.Check(t, 5000, func(t *rapid.T) {
		before := checked(t)
		if before.fact.mixed || !before.fact.IsUntrusted() { // it would be taken to keep its trusted parts
			before.fact = Any()
		}
		after := before.edit(t, real)
		require.True(t, after.isAdmitted(), "%q becomes %q", before.text, after.text)
	})
}

func TestCutsLieWithinTheirFacts(t *testing.T) {
	seeded.Check(t, 2000, func(t *rapid.T) {
		s := checked(t)
		from := rapid.IntRange(0, len(s.text)).Draw(t, "from")
		to := rapid.IntRange(from, len(s.text)).Draw(t, "to")
		if s.fact.IsUntrusted() && !s.fact.mixed {
			require.True(t, sample{text: s.text[from:], fact: s.fact.From(from)}.isAdmitted())
			require.True(t, sample{text: s.text[:to], fact: s.fact.Start()}.isAdmitted())
			require.True(t, sample{text: strings.ToValidUTF8(s.text[from:to], ""), fact: s.fact.Part()}.isAdmitted())
		}
	})
}

func TestFoundTextLiesWithinItsFact(t *testing.T) {
	withGroups := append([]string{`^/([a-z]+)/(.*)$`, `(\B[aB1]+)(\.|$)`, `(?i)(b)|(<[^>]*>)`}, expressions...)
	seeded.Check(t, 2000, func(t *rapid.T) {
		text, expr := texts(6).Draw(t, "text"), rapid.SampledFrom(withGroups).Draw(t, "expression")
		for group, found := range regexp.MustCompile(expr).FindStringSubmatch(text) {
			require.True(t, sample{text: found, fact: Any().Found(expr, group)}.isAdmitted(), "%d: %q", group, found)
			require.True(t, sample{text: found, fact: Any().Found(expr, AnyGroup)}.isAdmitted(), "%q", found)
		}
		sought := texts(1).Draw(t, "sought")
		for isSet, end := range map[bool]int{false: strings.Index(text, sought), true: strings.IndexAny(text, sought)} {
			require.True(t, end < 0 || sample{text: text[:end], fact: Any().Before(sought, isSet)}.isAdmitted())
		}
	})
}

func TestJoinIsALeastUpperBound(t *testing.T) {
	real := realFunctions(t)
	seeded.Check(t, 1000, func(t *rapid.T) {
		a, b := checked(t).edit(t, real).fact, checked(t).fact
		all := Join(a, b)
		require.Equal(t, all, Join(b, a))
		require.Equal(t, all, Join(all, a))
		require.Equal(t, all, Join(all, b))
		for kind, named := range surroundings {
			for name := range named {
				c := ContextOf(kind, name)
				require.True(t, all.Harms(c) || !a.Harms(c) && !b.Harms(c), "%s %s", kind, name)
			}
		}
	})
}

func TestGrammarsFitAnEffect(t *testing.T) {
	rows := 0
	for _, a := range automata() {
		require.LessOrEqual(t, len(a.states), maxStates)
		rows += len(a.states)
	}
	require.LessOrEqual(t, rows, maxRows)
}
