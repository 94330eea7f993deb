package main

import (
	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/sparse"
)

func analysesAgainstConstants(*workspace) {
	funcs := loadFuncs(sparseflow.Config{}, "std")
	c := race(
		solveGraphs(sparse.New(constprop.Analysis{}, flow.Options{}), funcs),
		solveGraphs(sparse.New(interval.Analysis{}, flow.Options{}), funcs),
		solveGraphs(sparse.New(sign.Analysis{}, flow.Options{}), funcs),
		solveGraphs(sparse.New(sign.New(), flow.Options{}), funcs))
	header("The solve alone on `std`, one thread", "CPU time", "Against constants")
	for i, name := range []string{"Constants", "Intervals", "Signs alone", "Signs, intervals and constants"} {
		row(name, duration(c[i].cpu), ratio(c[i].cpu, c[0].cpu))
	}
}
