// Package golangci registers the analyzers with golangci-lint, as the module
// plugin "sparseflow". Its settings are "config", "deps" and "sources", as for the
// flags of [analyzers.Taint].
package golangci

import (
	"errors"
	"strconv"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow/analyzers"
)

func init() {
	register.Plugin("sparseflow", func(settings any) (register.LinterPlugin, error) {
		return register.DecodeSettings[plugin](settings)
	})
}

type plugin struct {
	Config  string   `json:"config"`
	Deps    bool     `json:"deps"`
	Sources []string `json:"sources"`
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	flags := &analyzers.Taint.Flags
	all := analyzers.All()
	for i, a := range all {
		all[i] = withoutTraces(a)
	}
	return all, errors.Join(flags.Set("config", p.Config), flags.Set("deps", strconv.FormatBool(p.Deps)), flags.Set("sources", strings.Join(p.Sources, ",")))
}

// withoutTraces keeps golangci-lint from making an issue of each step.
func withoutTraces(a *analysis.Analyzer) *analysis.Analyzer {
	brief := *a
	brief.Run = func(pass *analysis.Pass) (any, error) {
		inner := *pass
		inner.Report = func(d analysis.Diagnostic) {
			d.Related = nil
			pass.Report(d)
		}
		return a.Run(&inner)
	}
	return &brief
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
