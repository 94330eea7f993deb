package taint_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/model"
)

const clean = `version: 1
kinds:
  - name: ldap
sinks:
  - kind: ldap
    function: example.com/dir.Conn.{Search,Find*}
    args: [filter, 2.Base]
`

var builtin = taint.Models{}.Set()

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + clean,
		"mark and comment": "\ufeff# ours\r\n" + clean,
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"comments":         "# ours\n" + strings.ReplaceAll(clean, "\n", " # why\n"),
		"blank lines":      strings.ReplaceAll(clean, "\n", "\n\n  \n"),
		"no last newline":  strings.TrimSpace(clean),
		"document marks":   "---\n" + clean + "---\n",
		"quoted":           strings.NewReplacer("1", `"1"`, "ldap", "'ldap'", "filter", `"filter"`).Replace(clean),
		"kinds last":       strings.Replace(clean, "kinds:\n  - name: ldap\n", "", 1) + "kinds: [{name: ldap}]\nsources:\n",
		"Go's spelling":    strings.Replace(clean, "example.com/dir.Conn", "(*example.com/dir.Conn)", 1),
	} {
		t.Run(name, func(t *testing.T) {
			set, err := builtin.With("f.yaml", []byte(text))
			require.NoError(t, err)
			require.Len(t, set.Sinks, len(builtin.Sinks)+1)
			sink := set.Sinks[len(set.Sinks)-1]
			assert.Equal(t, "ldap", set.Kinds[sink.Kind].Name)
			assert.Equal(t, []model.Place{{Name: "filter", Fields: []string{}}, {Index: 2, Fields: []string{"Base"}}}, sink.Args)
			assert.True(t, sink.Function.Match("example.com/dir.Conn.Search"))
			assert.False(t, sink.Function.Match("example.com/dir.Conn.SearchAll"))
		})
	}
}

func TestEmptyFiles(t *testing.T) {
	for _, text := range []string{"", "\n", "\ufeff", "# nothing yet\r\n", "---\n", "version: 1\nsinks: []\n"} {
		set, err := builtin.With("f.yaml", []byte(text))
		require.NoError(t, err, "%q", text)
		assert.Equal(t, builtin, set)
	}
}

func TestMistakes(t *testing.T) {
	edit := func(old, new string) string { return strings.Replace(clean, old, new, 1) }
	for _, c := range []struct{ text, want string }{
		{edit("    args", "\targs"), "f.yaml:7: this line is indented with a tab"},
		{edit("  - name", "\t- name"), "f.yaml:3: this line is indented with a tab"},
		{edit("sinks", "Sinks"), `f.yaml:4: unknown key "Sinks": keys are in lower case, write "sinks"`},
		{edit("version", "Version"), `f.yaml:1: unknown key "Version": keys are in lower case`},
		{edit("args", "arguments"), `f.yaml:7: unknown key "arguments": the keys here are args, context, conversion,`},
		{edit("version: 1\n", ""), `f.yaml:1: the file needs the line "version: 1"`},
		{edit("version: 1", "version: 2"), `f.yaml:1: version "2" is not supported`},
		{edit("kind: ldap", "kind: SQL"), `f.yaml:5: unknown kind "SQL": the choices are sql, command, path, ssrf, xss, redirect, ldap`},
		{edit("name: ldap", "name: sql"), `f.yaml:3: the kind "sql" exists already`},
		{edit("kind: ldap\n    ", ""), `f.yaml:5: this entry needs a value for "kind"`},
		{edit("function", "field"), `f.yaml:7: "args" does not go with "field"`},
		{edit("example.com/dir", "*dir"), `f.yaml:6: a name that starts with "*" needs quotes`},
		{edit("Find*}", "Find"), "f.yaml:6: bad name"},
		{edit("{Search,Find*}", strings.Repeat("{a,b}", 60)), "more than 1024 alternatives"},
		{edit("filter", "-1"), `f.yaml:7: bad place "-1"`},
		{edit("filter", "result"), `f.yaml:7: "args" takes the receiver or arguments, not a result`},
		{edit("]", ""), "f.yaml:6: did not find expected ',' or ']'"},
		{clean + "    if: {0: (}\n", "f.yaml:8: error parsing regexp"},
		{clean + "sinks: []\n", `f.yaml:8: the key "sinks" appears twice`},
		{clean + "---\nversion: 1\n", "f.yaml:8: a second document"},
		{clean + "sanitizers: [html.Escape]\n", `f.yaml:8: expected "key: value" pairs`},
		{clean + "sanitizers: [{function: f, kinds: []}]\n", "f.yaml:8: expected at least one kind"},
		{clean + "propagation: [{function: f, to: result}]\n", `f.yaml:8: this entry needs a value for "from"`},
		{clean + "sources: &a [*a]\n", `expected "key: value" pairs`},
		{"just words", `f.yaml:1: expected "key: value" pairs`},
		{strings.Repeat("#", 3<<20), "larger than the limit"},
	} {
		_, err := builtin.With("f.yaml", []byte(c.text))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestWithLeavesItsReceiverAlone(t *testing.T) {
	first, err := builtin.With("a", []byte(clean))
	require.NoError(t, err)
	_, err = builtin.With("b", []byte(strings.ReplaceAll(clean, "ldap", "xpath")))
	require.NoError(t, err)
	assert.Equal(t, "ldap", first.Kinds[len(first.Kinds)-1].Name)
	assert.Len(t, builtin.Kinds, 6)
}

func FuzzWith(f *testing.F) {
	f.Add([]byte(clean))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := builtin.With("f.yaml", data); err != nil {
			assert.Regexp(t, `^f\.yaml:\d+: `, err.Error())
		}
	})
}
