// Package seeded runs property tests the same way every time.
package seeded

import (
	"flag"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Cases returns n, or a twentieth of it under -short.
func Cases[N int | uint64](n N) N {
	if testing.Short() {
		return max(n/20, min(n, 3))
	}
	return n
}

// Long skips a test under -short.
func Long(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes too long for -short")
	}
}

// Check is rapid.Check with a fixed seed and the given number of cases. The
// flags -rapid.seed and -rapid.checks override them. Rapid's settings are
// global, so the test must not be parallel.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	if testing.Short() {
		cases = max(cases/4, 5) // rapid takes a fifth of these, and would pass with none
	}
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]int{"rapid.seed": 1, "rapid.checks": cases} {
		if !given[name] {
			setting := flag.Lookup(name).Value
			old := setting.String()
			require.NoError(t, setting.Set(strconv.Itoa(value)))
			defer func() { require.NoError(t, setting.Set(old)) }()
		}
	}
	rapid.Check(t, property)
}
