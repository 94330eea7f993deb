package cli

import "github.com/sparseflow/sparseflow/analyses/sign"

var signs = newValueAnalysis(sign.New(), wording{
	name:  "sign",
	short: "Find which of the signs -, 0 and + each integer can have",
	verb:  "is",
	noun:  "sign",
})
