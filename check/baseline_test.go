package check

import (
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBaselineFile(t *testing.T) {
	first := Entry{"taint/sql", Anchor{"m/a.go", "m.F", `db.Query("a<" + q)`}, Anchor{"m/web/w.go", "m/web.H", "F(q)"}}
	second := Entry{Rule: Ignore, Anchor: Anchor{File: "m/b.go", Code: "//sparseflow:ignore"}}
	var out strings.Builder
	require.NoError(t, Baseline{second, first, second}.Write(&out))
	text := out.String()
	assert.Contains(t, text, `      "code": "db.Query(\"a<\" + q)",`+"\n")
	for _, same := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		read, err := ParseBaseline("b.json", []byte(same))
		require.NoError(t, err)
		assert.Equal(t, Baseline{first, second, second}, read)
	}

	for bad, cause := range map[string]string{
		"":   "b.json:1: this is not a baseline",
		"[]": "b.json:1: this is not a baseline",
		strings.Replace(text, `"version": 1`, `"version": 2`, 1):          "version 2 is not supported",
		strings.Replace(text, `  "findings"`, "<<<<<<<\n\"findings\"", 1): "b.json:4: ",
		strings.Replace(text, `"m.F"`, "7", 1):                            "b.json:8: ",
		strings.Replace(text, `"rule"`, `"ruel"`, 1):                      `entry 1 needs a "rule"`,
	} {
		_, err := ParseBaseline("b.json", []byte(bad))
		assert.ErrorContains(t, err, cause)
	}
}

func TestEachWayInIsAFinding(t *testing.T) {
	at := func(line int, fn string) Place {
		return Place{Position: token.Position{Filename: "a.go", Line: line}, Func: fn, Source: "f(q)"}
	}
	old := Finding{Rule: "taint/sql", Place: at(1, "m.f"), WayIn: at(9, "m.Old")}
	added := Finding{Rule: "taint/sql", Place: at(1, "m.f"), WayIn: at(5, "m.New")}
	before, after := []Finding{old}, distinct([]Finding{old, added, old})
	fingerprint(before)
	fingerprint(after)
	require.Len(t, after, 2)
	assert.Equal(t, before[0], after[1])

	var m modules
	fresh, spare := Baseline{m.entryOf(old)}.subtract([]Finding{added}, []Entry{m.entryOf(added)})
	assert.Equal(t, []Finding{added}, fresh, "though it takes the place of the old one")
	assert.Len(t, spare, 1)
}

func TestGuessesLowerConfidence(t *testing.T) {
	f, rule := Finding{Trace: []Place{{}}}, Rule{Severity: Critical, Precision: High}
	for _, want := range []Level{High, Medium, Low, Low} {
		assert.Equal(t, want, graded(f, rule).Confidence)
		assert.Equal(t, Critical, graded(f, rule).Severity)
		f.Trace = append(f.Trace, Place{Guess: true})
	}
}

func TestExtent(t *testing.T) {
	for text, want := range map[string]string{
		"count + 1": "count", `(f(a), ")") + 1`: `(f(a), ")")`, "[i] = 1": "[i]", "(a,": "(a,", "%= n": "%=", "// all of it": "// all of it",
	} {
		assert.Equal(t, want, text[:extent(text)])
	}
}
