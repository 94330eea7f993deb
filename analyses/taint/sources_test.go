package taint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/analyses/taint/internal/marked"
	"github.com/sparseflow/sparseflow/model"
)

func TestDefaultSources(t *testing.T) {
	pkgs := load(t, "testdata/sources", "./archives", "./wrapped", "./services", "./proxies")
	marked.Check(t, pkgs, analyze(t, pkgs, taint.Options{}).Findings)
	marked.Check(t, pkgs, onePackageAtATime(t, pkgs, taint.Models{}))
}

func TestChosenSources(t *testing.T) {
	for _, input := range []model.Inputs{model.Env, model.Args, model.Files, model.Stored, model.Exported} {
		t.Run(input.String(), func(t *testing.T) {
			pkgs := load(t, "testdata/sources", "./"+input.String()+"/...")
			chosen := analyze(t, pkgs, taint.Options{Sources: input})
			marked.Check(t, pkgs, chosen.Findings)
			assert.False(t, chosen.NoSource)

			models, err := taint.Models{}.With("f.yaml", []byte("version: 1\nsources: ["+input.String()+"]"))
			require.NoError(t, err)
			assert.Equal(t, chosen, analyze(t, pkgs, taint.Options{Models: models}))

			assert.Equal(t, &taint.Result{NoSource: true}, analyze(t, pkgs, taint.Options{}))
			assert.Empty(t, analyze(t, pkgs, taint.Options{Sources: model.AllInputs &^ input}).Findings)
		})
	}
}

func TestUnknownInput(t *testing.T) {
	_, err := taint.Models{}.With("f.yaml", []byte("version: 1\nsources:\n  - env\n  - argv"))
	assert.EqualError(t, err, `f.yaml:4: unknown input "argv": the choices are env, args, files, stored, exported, responses, all`)
}

func TestNumbers(t *testing.T) {
	models, err := taint.Models{}.With("f.yaml", []byte(`version: 1
kinds: {name: pin, numbers: true}
sinks: {kind: pin, function: sources/numbers/audit.Record}
sanitizers: {kinds: pin, function: sources/numbers/audit.Mask}
`))
	require.NoError(t, err)
	pkgs := load(t, "testdata/sources", "./numbers/...")
	marked.Check(t, pkgs, analyze(t, pkgs, taint.Options{Models: models}).Findings)
	marked.Check(t, pkgs, onePackageAtATime(t, pkgs, models))
}
