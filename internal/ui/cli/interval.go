package cli

import "github.com/sparseflow/sparseflow/analyses/interval"

var intervals = newValueAnalysis(interval.Analysis{}, wording{
	name:  "interval",
	short: "Find the least and the greatest value of each integer",
	verb:  "in",
	noun:  "interval",
})
