package pointer_test

import (
	"context"
	"fmt"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

func ExampleAnalyze() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/samples/list")
	if err != nil {
		panic(err)
	}
	result, err := pointer.Analyze(ctx, prog.Packages, pointer.Options{})
	if err != nil {
		panic(err)
	}
	for edge := range result.Calls() {
		if edge.Site.Func() != nil && edge.Callee.Name() == "(*main.node).String" {
			fmt.Println("line", edge.Site.Position().Line, "calls", edge.Callee.Name())
		}
	}
	// Output: line 14 calls (*main.node).String
}

func Example() {
	// sparseflow.Load gives the packages of a real program.
	pkg, err := source.Build(`package main

type account struct{ id, balance int }

func reset(n *int) { *n = 0 }

func main() {
	var mine account
	apply := reset
	apply(&mine.balance)
}`)
	if err != nil {
		panic(err)
	}
	result, err := pointer.Analyze(context.Background(), []*ir.Package{pkg}, pointer.Options{})
	if err != nil {
		panic(err)
	}

	effects := result.Effects(nil)
	for edge := range result.Calls() {
		fmt.Println(edge.Site.Position(), "calls", edge.Callee.Name())
		for _, caller := range result.InstancesOf(edge.Site.Func()) {
			for _, l := range result.Locs(effects.OfCall(caller, edge.Site.Value()).Writes) {
				fmt.Println("and writes", result.Name(l), "from", result.Position(result.ObjectOf(l)))
			}
		}
	}
	// Output:
	// main.go:10:7 calls main.reset
	// and writes mine.balance from main.go:8:6
}
