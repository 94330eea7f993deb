package text

import (
	"html/template"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// whereAccepted gives the real library each text that a context accepts between two constants.
func whereAccepted(t *testing.T, c Context, frames [][2]string, isHarmless func(before, text, after string) bool) {
	t.Helper()
	real, accepted := realFunctions(t), 0
	// These add text of their own, whose harm is not the sender's.
	own := regexp.MustCompile(`Join|Replace|Abs|path.Split|Ext|Temp|Encode|Marshal|Quote|JSEscape`)
	maps.DeleteFunc(real, func(name string, _ realFunction) bool { return own.MatchString(name) })
	seeded.Check(t, 4000, func(t *rapid.T) {
		s, frame := checked(t), rapid.SampledFrom(frames).Draw(t, "frame")
		if s.fact.mixed { // a check has made some of it the program's choice
			return
		}
		if rapid.Bool().Draw(t, "is edited") {
			s = s.edit(t, real)
		}
		if s.fact.IsUntrusted() && !Concat(Constant(frame[0]), s.fact, Constant(frame[1])).Harms(c) {
			accepted++
			require.True(t, isHarmless(frame[0], s.text, frame[1]), "%q, %q, %q", frame[0], s.text, frame[1])
		}
	})
	require.Positive(t, accepted)
}

func staysIn(dir, name string) bool { return strings.HasPrefix(filepath.Clean(name)+"/", dir) }

func TestAcceptedPathsStayInTheirDirectory(t *testing.T) {
	frames := [][2]string{{"/srv/data/", ""}, {"/srv/data/", ".txt"}, {"/srv/data/", "/index"}, {"/srv/data/img-", ""}}
	whereAccepted(t, asDirectory(), frames, func(before, text, after string) bool { return staysIn("/srv/data/", before+text+after) })
	whereAccepted(t, asFile(), frames, func(before, text, after string) bool {
		name := before + text + after
		return staysIn("/srv/data/", name) || strings.HasSuffix(name, "/..") // which is no file
	})
	whereAccepted(t, asDirectory(), [][2]string{{}}, func(_, text, _ string) bool {
		return text == "" || filepath.IsLocal(text) || text == "/" // which Base gives, with no name in it
	})
}

func isOurs(host string) bool {
	host = strings.TrimRight(host, ".")

	return host == "" || host == "a.test" || strings.HasSuffix(host, ".a.test")
}

func TestAcceptedRequestsKeepTheirHost(t *testing.T) {
	frames := [][2]string{{"https://a.test/", ""}, {"https://a.test", ""}, {"https://a.test:", "/"}, {"https://", ".a.test/"}, {"https://", "/"}, {"https://u:", "@a.test"}, {}}
	whereAccepted(t, asHost(), frames, func(before, text, after string) bool {
		u, err := url.Parse(before + text + after)
		return err != nil || isOurs(u.Hostname()) || u.Hostname() == "u"
	})
}

// elsewhere matches what a browser takes for another site, once backslashes are slashes.
var elsewhere = regexp.MustCompile(`^(//|[a-zA-Z][a-zA-Z0-9+.-]*:)`)

func staysOnSite(location string) bool {
	location = strings.ReplaceAll(strings.TrimSpace(location), `\`, "/")
	u, err := url.Parse(location)
	return !elsewhere.MatchString(location) || strings.HasPrefix(location, "https://a.test") && (err != nil || isOurs(u.Hostname())) || strings.Trim(location, "/") == ""
}

func TestAcceptedRedirectsStayOnTheSite(t *testing.T) {
	frames := [][2]string{{}, {"/", ""}, {"/items/", ""}, {"/login?next=", ""}, {"https://a.test/", ""}, {"https://a.test", ""}, {"", "/"}}
	whereAccepted(t, ContextOf("redirect", ""), frames, func(before, text, after string) bool { return staysOnSite(before + text + after) })
	whereAccepted(t, ContextOf("redirect", "cleaned"), frames, func(before, text, after string) bool {
		w := httptest.NewRecorder()
		http.Redirect(w, httptest.NewRequest(http.MethodGet, "/here/now", nil), before+text+after, http.StatusFound)
		return staysOnSite(w.Header().Get("Location"))
	})
}

// escapesAs returns what html/template makes of a probe that follows some text, which shows its context.
func escapesAs(before, after string) string {
	var out strings.Builder
	page, err := template.New("").Parse(before + "|{{.}}|" + after)
	if err != nil || page.Execute(&out, `<'" /;`) != nil {
		return "a broken page"
	}
	return strings.Split(out.String(), "|")[1]
}

func TestAcceptedTextKeepsItsPlaceInAPage(t *testing.T) {
	frames := [][2]string{
		{"<p>", "</p>"}, {`<p title="`, `">`}, {`<p title='`, `'>`}, {"<p title=a", ">"},
		{`<script>f("`, `")</script>`}, {`<script>f('`, `')</script>`}, {"<script>f(a", ")</script>"},
	}
	whereAccepted(t, ContextOf("xss", ""), frames, func(before, text, after string) bool {
		isInText := before == "<p>"
		return strings.Contains(text, "{") || !(isInText && strings.Contains(text, "<")) && escapesAs(before+text, after) == escapesAs(before, after)
	})
}

func TestEscapedTextIsOneValueOfAScript(t *testing.T) {
	const before, after = "<script>f(", ")</script>"
	assert.False(t, Concat(Constant(before), JSON(Any()), Constant(after)).Harms(ContextOf("xss", "")))
	inString := Functions["text/template.JSEscapeString"].Edits[0]([]Fact{Any()})
	assert.False(t, Concat(Constant(before+"'"), inString, Constant("'"+after)).Harms(ContextOf("xss", "")))
	assert.True(t, Concat(Constant(before), RawJSON(Any()), Constant(after)).Harms(ContextOf("xss", "")))
	seeded.Check(t, 500, func(t *rapid.T) {
		value, err := marshal(strings.ReplaceAll(texts(6).Draw(t, "text"), "{", ""))
		require.NoError(t, err)
		require.Equal(t, escapesAs(before+"1", after), escapesAs(before+value, after))
		escaped := template.JSEscapeString(strings.ReplaceAll(texts(6).Draw(t, "string"), "{", ""))
		require.Equal(t, escapesAs(before+"'", "'"+after), escapesAs(before+"'"+escaped, "'"+after))
	})
}

func TestAcceptedBodiesAreNoPages(t *testing.T) {
	whereAccepted(t, ContextOf("xss", "sniffed"), [][2]string{{}, {" ", ""}, {`{"a":"`, `"}`}, {"Hello ", ""}}, func(before, text, after string) bool {
		return !strings.Contains(http.DetectContentType([]byte(before+text+after)), "html")
	})
}

func TestQueriesAndCommands(t *testing.T) {
	word, digits := Any().Matching(`^[a-z_]+$`, true), Any().Matching(`^[0-9]+$`, true)
	doubled, shellQuoted := Any().Replaced("'", "''"), Any().Replaced("'", `'\''`)
	for _, c := range []struct {
		kind, context, before string
		text                  Fact
		after                 string
		harms                 bool
	}{
		{"sql", "", "WHERE a = '", Any(), "'", true},
		{"sql", "", "WHERE a = '", doubled, "'", false},
		{"sql", "", "WHERE a = ", doubled, "", true},
		{"sql", "", `WHERE a = "`, doubled, `"`, true},
		{"sql", "", "WHERE a = '", Any().Replaced("'", `\'`), "'", true},
		{"sql", "", "WHERE a = '", Any().Replaced(`\`, `\\`, "'", `\'`), "'", false},
		{"sql", "", "WHERE a = ", word, "", true},
		{"sql", "", "WHERE a = ", digits, "", false},
		{"sql", "", "ORDER BY ", word, "", false},
		{"sql", "", "ORDER BY ", Any().Matching(`^[a-z]+( (asc|desc))?$`, true), "", false},
		{"sql", "", "ORDER BY ", Any().Matching(`^[a-z ]+$`, true), "", true},
		{"sql", "", "ORDER BY ", Any().Matching(`(?m)^[a-z]+$`, true), "", true},
		{"command", "", "ls '", shellQuoted, "'", false},
		{"command", "", "ls ", shellQuoted, "", true},
		{"command", "", "ls ", Quote(Any()), "", true},
		{"command", "", "ls ", word, "", false},
		{"command", "", "cd a && ", word, "", true},
		{"command", "program", "", word, "", true},
		{"command", "program", "/opt/plugins/", word, "", false},
		{"command", "argument", "", Any().Matching(`^[a-z-]+$`, true), "", true},
		{"command", "argument", "", Any().HasPrefix(Constant("-"), false), "", false},
		{"command", "argument", "--format=", Any(), "", false},
	} {
		whole := Concat(Constant(c.before), c.text, Constant(c.after))
		assert.Equal(t, c.harms, whole.Harms(ContextOf(c.kind, c.context)), "%s%s%s", c.before, "…", c.after)
	}
}
