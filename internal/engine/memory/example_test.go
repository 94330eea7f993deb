package memory_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/sparse"
)

// These are the stages that sparseflow.SolveProgram runs.
func Example() {
	pkg, err := source.Build(`package main

func set(p *int) { *p = 20 }

func main() {
	a := 10
	set(&a)
	b := a
	println(b)
}`)
	if err != nil {
		log.Fatal(err)
	}
	pts, err := pointer.Analyze(context.Background(), []*ir.Package{pkg}, pointer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	graph := supergraph.New(&equations.System{Memory: memory.New(pts, memory.Options{})})
	solution, err := sparse.New(constprop.Analysis{}, flow.Options{}).SolveGraph(context.Background(), &graph.Graph)
	if err != nil {
		log.Fatal(err)
	}
	for i := range pts.Instances() {
		for read, fact := range solution.Result(graph.Instances[i]).Known() {
			fmt.Println(read.VarName(), "=", fact)
		}
	}
	// Output:
	// a = 20
	// b = 20
}
