package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/check"
)

func TestNilCases(t *testing.T) {
	files, err := filepath.Glob("testdata/nils/*/*.go")
	require.NoError(t, err)
	place := func(file string, line int) string {
		return fmt.Sprintf("%s/%s:%d", filepath.Base(filepath.Dir(file)), filepath.Base(file), line)
	}
	var want, got []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for i, line := range strings.Split(string(text), "\n") {
			if _, rule, marked := strings.Cut(strings.TrimSpace(line), "// bug: "); marked {
				want = append(want, place(file, i+1)+" "+rule)
			}
		}
	}
	require.NotEmpty(t, want)
	for _, f := range run(t, "testdata", "./nils/...").Findings {
		if f.Rule == check.Nil || f.Rule == check.Condition && strings.Contains(f.Position.Filename, "typed_nil") {
			got = append(got, place(f.Position.Filename, f.Position.Line)+" "+f.Rule)
		}
	}
	assert.ElementsMatch(t, want, got)
}

func TestNilTraceStartsWhereTheNilArose(t *testing.T) {
	found := runText(t, `package p

func find(key string) *int {
	if key == "" {
		return nil
	}
	return new(int)
}

func read(p *int) int { return *p }

func F(key string) int {
	p := find(key)
	return read(p)
}
`).Findings
	require.Len(t, found, 1)
	var steps []string
	for _, step := range append(found[0].Trace, found[0].Place) {
		steps = append(steps, fmt.Sprint(step.Position.Line, ": ", step.Message))
	}
	assert.Equal(t, []string{"5: nil is returned", "13: find is called", "14: it is passed to read", "10: nil dereference: p may be nil here"}, steps)
}
