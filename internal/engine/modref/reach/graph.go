// Package reach says what code a call may run, in a few words for each function.
//
// It ranks the functions of a call graph so that what each can reach is a few
// intervals of ranks. To learn whether a call may write a location, a client
// looks for the ranks of the location's writers in the [Reach] of the call.
// It knows functions only as numbers, so it serves with or without a pointer analysis.
package reach

import (
	"slices"

	"github.com/sparseflow/sparseflow/graph"
)

// A Rank numbers a strongly connected component of a call graph. Ranks are in
// postorder, so a callee never ranks above its caller.
type Rank int32

// Graph is a ranked call graph, of functions numbered by F.
type Graph[F ~int32] struct {
	callees    edges[F]
	components graph.Components[F]
}

// edges is a [graph.Graph] for the search for components, which needs no predecessors.
type edges[F ~int32] [][]F

func (e edges[F]) Len() int      { return len(e) }
func (e edges[F]) Succs(f F) []F { return e[f] }
func (e edges[F]) Preds(F) []F   { return nil }

// NewGraph ranks some functions, given the callees of each. It keeps the lists.
func NewGraph[F ~int32](callees [][]F) *Graph[F] {
	g := &Graph[F]{callees: callees}
	g.components.Compute(g.callees)
	return g
}

// Callees returns what a function may call, perhaps with repeats. Do not modify them.
func (g *Graph[F]) Callees(f F) []F { return g.callees[f] }

// Rank returns the rank of a function.
func (g *Graph[F]) Rank(f F) Rank { return g.NumRanks() - 1 - Rank(g.components.Of(f)) }

// NumRanks returns one more than the highest rank.
func (g *Graph[F]) NumRanks() Rank { return Rank(g.components.Len()) }

// Members returns the functions of one rank, which all call one another.
func (g *Graph[F]) Members(r Rank) []F { return g.components.Nodes(int(g.NumRanks() - 1 - r)) }

// IsRecursive reports whether a function may call itself, directly or not.
func (g *Graph[F]) IsRecursive(f F) bool { return g.components.OnCycle(&g.callees, f) }

// Below reports, by rank, whether its functions are among some chosen ones or may be called from them.
func (g *Graph[F]) Below(chosen func(F) bool) []bool {
	below := make([]bool, g.NumRanks())
	for rank := g.NumRanks() - 1; rank >= 0; rank-- {
		if !below[rank] && !slices.ContainsFunc(g.Members(rank), chosen) {
			continue
		}
		below[rank] = true
		for _, f := range g.Members(rank) {
			for _, callee := range g.callees[f] {
				below[g.Rank(callee)] = true
			}
		}
	}
	return below
}

// Reaches returns what each rank reaches, given the effects of each function without its callees.
func (g *Graph[F]) Reaches(own []Effects) []Reach {
	reaches := make([]Reach, g.NumRanks())
	addedTo := make([]Rank, len(reaches)) // one more than the rank that last took it in
	var all Reach
	for rank := range g.NumRanks() {
		all = Reach{ranks: append(all.ranks[:0], interval{rank, rank})}
		for _, f := range g.Members(rank) {
			all.effects |= own[f]
			for _, callee := range g.callees[f] {
				if r := g.Rank(callee); addedTo[r] != rank+1 {
					addedTo[r] = rank + 1
					all.effects, all.ranks = all.effects|reaches[r].effects, append(all.ranks, reaches[r].ranks...)
				}
			}
		}
		reaches[rank] = Reach{all.effects, slices.Clone(all.ranks.normalised())}
	}
	return reaches
}
