package cli

import (
	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/examples/parity"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/tool"
)

// The analyses of sparseflow itself.
var (
	constants = kit.Of(tool.Value("const", "Find variables with a constant value, and unreachable code", constprop.Analysis{}).Worded("=", "constant"))
	signs     = kit.Of(tool.Value("sign", "Find which of the signs -, 0 and + each integer can have", sign.New()).Worded("is", "sign"))
	intervals = kit.Of(tool.Value("interval", "Find the least and the greatest value of each integer", interval.Analysis{}).Worded("in", "interval"))
	relations = kit.Of(tool.Value("bounds", "Prove that index and slice expressions are in range", bounds.Analysis{}))

	explorable  = []*kit.Kit{constants, signs, intervals, relations}
	explainable = []*kit.Kit{constants, signs, intervals, relations, {Name: "taint", Explain: explainTaint}}
	verifiable  = []*kit.Kit{constants, signs, intervals, relations, {Name: "calls", Claims: callClaims}}
	compared    = []*kit.Kit{
		constants, intervals, relations,
		kit.Of(tool.Value("sign", "", sign.Analysis{})), // without intervals, so that the solvers must agree
		kit.Of(tool.Value("parity", "", parity.Analysis{})),
	}
)

func byName(kits []*kit.Kit) map[string]*kit.Kit {
	named := map[string]*kit.Kit{}
	for _, k := range kits {
		named[k.Name] = k
	}
	return named
}
