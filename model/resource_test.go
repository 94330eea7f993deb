package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/model"
)

func TestBadResources(t *testing.T) {
	for entry, cause := range map[string]string{
		"{acquire: p.Get}":                       "needs one of the keys name",
		`{name: "", acquire: p.Get}`:             "needs a name",
		"{name: lease}":                          "acquire, type, release, drain",
		"{name: lease, acquire: p.Get, in: 0}":   `"in" takes a result`,
		"{name: lease, acquire: p.Get, free: x}": `unknown key "free"`,
	} {
		_, err := new(model.Set).With("f.yaml", []byte("version: 1\nresources:\n  - "+entry))
		assert.ErrorContains(t, err, "f.yaml:3: ", entry)
		assert.ErrorContains(t, err, cause, entry)
	}
}

func TestMatchMethod(t *testing.T) {
	set, err := new(model.Set).With("f.yaml", []byte("version: 1\nresources:\n  - {name: lease, release: 'a.b/p.*.{Drop,Put*}'}"))
	require.NoError(t, err)
	for method, want := range map[string]bool{"Drop": true, "PutBack": true, "Dropped": false, "Get": false} {
		assert.Equal(t, want, set.Resources[0].Release.MatchMethod(method), method)
	}
}
