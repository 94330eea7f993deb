package graph_test

import (
	"fmt"

	"github.com/sparseflow/sparseflow/graph"
)

// loopWithBranch is: 0; for 1 { if 2 { 3 }; 4 }; 5.
func loopWithBranch() *graph.Adjacency[int32] {
	return graph.FromEdges(6, [][2]int32{{0, 1}, {1, 2}, {1, 5}, {2, 3}, {2, 4}, {3, 4}, {4, 1}})
}

func Example() {
	g := loopWithBranch()
	var dom graph.Dominators[int32]
	dom.Compute(g, 0)
	fmt.Println("idom of 4:", dom.Idom(4))

	var frontier graph.IteratedFrontier[int32]
	frontier.Reset(g, &dom)
	fmt.Println("phis for a variable set in 3:", frontier.Of([]int32{3}, nil))

	var loops graph.Loops[int32]
	loops.Compute(g, 0)
	fmt.Println("loop around 3:", loops.Nodes(loops.Innermost(3)))
	// Output:
	// idom of 4: 2
	// phis for a variable set in 3: [4 1]
	// loop around 3: [1 2 3 4]
}

func ExampleDFS_Class() {
	g := loopWithBranch()
	var dfs graph.DFS[int32]
	dfs.Compute(g, 0)
	fmt.Println(dfs.Class(g, 2, 0), dfs.Class(g, 2, 1), dfs.Class(g, 4, 0))
	// Output: tree forward back
}

// The frontier of a node in the reversed graph is the branches that decide whether it runs.
func ExamplePostDominators() {
	var post graph.PostDominators[int32]
	post.Compute(loopWithBranch())
	var deciders graph.Frontier[int32]
	deciders.Reset(post.Reversed(), post.Tree())
	fmt.Println(deciders.Of(3))
	fmt.Println(deciders.Of(4))
	// Output:
	// [2]
	// [1]
}

func ExampleComponents() {
	var components graph.Components[int32]
	components.Compute(loopWithBranch())
	for i := range components.Len() {
		fmt.Println(components.Nodes(i))
	}
	// Output:
	// [0]
	// [1 2 3 4]
	// [5]
}
