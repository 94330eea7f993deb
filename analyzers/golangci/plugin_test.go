package golangci_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/analyzers"
	_ "github.com/sparseflow/sparseflow/analyzers/golangci"
)

func TestSettings(t *testing.T) {
	newPlugin, err := register.GetPlugin("sparseflow")
	require.NoError(t, err)
	_, err = newPlugin(map[string]string{"confg": "a.yaml"})
	require.ErrorContains(t, err, "confg")

	plugin, err := newPlugin(map[string]any{"config": "a.yaml", "sources": []string{"env", "files"}})
	require.NoError(t, err)
	all, err := plugin.BuildAnalyzers()
	require.NoError(t, err)
	require.NoError(t, analysis.Validate(all))
	require.Equal(t, "a.yaml", analyzers.Taint.Flags.Lookup("config").Value.String())
	require.Equal(t, "env,files", analyzers.Taint.Flags.Lookup("sources").Value.String())
}

// This is what golangci-lint does with the plugin.
func Example() {
	newPlugin, err := register.GetPlugin("sparseflow")
	if err != nil {
		log.Fatal(err)
	}
	plugin, err := newPlugin(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plugin.BuildAnalyzers())
	// Output: [taint divzero bounds nilderef condition unusedvalue leak lock ignore] <nil>
}
