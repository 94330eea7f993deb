package sparseflow_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
)

// A function that could not be lowered may use any exported name, even in a whole program.
func TestDiscardedBodyMayWriteImports(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "lib"), 0o777))
	for name, text := range map[string]string{
		"go.mod":     "module m\n\ngo 1.26\n",
		"lib/lib.go": "package lib\n\nvar N = 1\n",
		"main.go":    "package main\n\nimport \"m/lib\"\n\nfunc lost() { lib.N = 2 }\n\nfunc main() {\n\tlost()\n\tn := lib.N\n\tprintln(n)\n}\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	known := func(discard bool) (facts []string) {
		prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir, Deps: true}, ".")
		require.NoError(t, err)
		for fn := range prog.Funcs() {
			if discard && fn.Name() == "main.lost" {
				fn.Discard()
			}
		}
		solution, err := sparseflow.SolveProgram(t.Context(), prog, constprop.Analysis{}, sparseflow.Options{})
		require.NoError(t, err)
		for fn := range prog.Funcs() {
			result, err := solution.Solve(t.Context(), fn)
			require.NoError(t, err)
			for read, fact := range result.Known() {
				facts = append(facts, read.VarName()+" = "+fact)
			}
		}
		return facts
	}
	assert.Contains(t, known(false), "n = 2")
	assert.Empty(t, known(true))
}
