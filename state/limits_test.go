package state

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
)

func TestLimitsGiveUnknown(t *testing.T) {
	for name, body := range map[string]string{
		"objects":   strings.Repeat("fit()\n", maxObjects+1),
		"names":     "v, _ := fit()\n" + strings.Repeat("_ = &struct{ v *valve }{v}\n", maxHolders),
		"recursion": "v, _ := fit()\nspin(v)",
	} {
		pkg, err := source.Build("package main\n" + valveWords.Decls + "\nfunc spin(v *valve) { v.turn(); spin(v) }\nfunc main() {\n" + body + "}")
		require.NoError(t, err)
		pkg.Source.Target = true
		report, err := Analyze(t.Context(), []*ir.Package{pkg}, valve{}, Options{})
		require.NoError(t, err)
		ends := report.Objects[len(report.Objects)-1].Ends
		require.Len(t, ends, 1, name)
		assert.Equal(t, Unknown, ends[0].State, name)
	}
}
