package cli

import "github.com/sparseflow/sparseflow/analyses/constprop"

var constants = newValueAnalysis(constprop.Analysis{}, wording{
	name:  "const",
	short: "Find variables with a constant value, and unreachable code",
	verb:  "=",
	noun:  "constant",
})
