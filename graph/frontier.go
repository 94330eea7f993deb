package graph

import "github.com/sparseflow/sparseflow/internal/engine/reuse"

// The dominance frontier of x is the set of nodes that have a predecessor that
// x dominates, and that x does not strictly dominate (Cytron et al., 1991).
// Together the frontiers can be quadratic in size, so none is stored: each is
// read on demand from an index of the graph's join edges.

// Frontier finds dominance frontiers. Given the graph and tree of
// [PostDominators], it finds control dependences.
type Frontier[N ~int32] struct{ search frontierSearch[N] }

// Reset prepares for queries on g, whose dominators are dom, in linear time.
// Neither may change until the last query.
func (f *Frontier[N]) Reset(g Graph[N], dom *Dominators[N]) { f.search.reset(g, dom) }

// Of returns the dominance frontier of n, which is empty if n is unreached.
// The result is in no particular order, and valid until the next call.
func (f *Frontier[N]) Of(n N) []N {
	s := &f.search
	s.expand(n, nil)
	return s.finish()
}

// IteratedFrontier finds iterated dominance frontiers: the nodes where a
// variable needs a phi.
type IteratedFrontier[N ~int32] struct{ search frontierSearch[N] }

// Reset prepares for queries on g, whose dominators are dom, in linear time.
// Neither may change until the last query.
func (f *IteratedFrontier[N]) Reset(g Graph[N], dom *Dominators[N]) { f.search.reset(g, dom) }

// Of returns the least set that holds the frontier of each node in defs and of
// each of its own members. Defs may repeat, and unreached ones are ignored.
// A node that keep refuses is neither returned nor iterated from, unless it is
// in defs, which are always iterated from. Keep is asked at most once about a
// node, and may be nil. The result is in a deterministic order, and valid until
// the next call; it must not be passed back as defs.
//
// A call takes logarithmic time for each def and for each edge it follows into
// a frontier. It follows no edge twice, and for each node that it iterates from
// at most one edge to any target, so the rest of the graph costs nothing.
func (f *IteratedFrontier[N]) Of(defs []N, keep func(N) bool) []N {
	s := &f.search
	for _, n := range defs {
		s.expand(n, keep)
	}
	for i := 0; i < len(s.found); i++ {
		s.expand(s.found[i], keep)
	}
	return s.finish()
}

// A frontierSearch accumulates a union of frontiers.
type frontierSearch[N ~int32] struct {
	edges  joinEdges[N]
	marks  []frontierMark // by node; all zero between queries
	marked []N
	found  []N
}

type frontierMark uint8

const (
	expanded frontierMark = 1 << iota // its frontier is in the union
	offered                           // it was met in some frontier
)

func (s *frontierSearch[N]) reset(g Graph[N], dom *Dominators[N]) {
	s.edges.reset(g, dom)
	s.marks = reuse.Filled(s.marks, g.Len(), 0)
	s.marked, s.found = s.marked[:0], s.found[:0]
}

// mark sets m on n, and reports whether it was clear.
func (s *frontierSearch[N]) mark(n N, m frontierMark) bool {
	old := s.marks[n]
	if old == 0 {
		s.marked = append(s.marked, n)
	}
	s.marks[n] = old | m
	return old&m == 0
}

// expand adds the frontier of n to the union.
func (s *frontierSearch[N]) expand(n N, keep func(N) bool) {
	if !s.mark(n, expanded) {
		return
	}
	for _, target := range s.edges.leaving(n) {
		if s.mark(target, offered) && (keep == nil || keep(target)) {
			s.found = append(s.found, target)
		}
	}
}

// finish returns the union and starts an empty one.
func (s *frontierSearch[N]) finish() []N {
	for _, n := range s.marked {
		s.marks[n] = 0
	}
	s.edges.keys.restore()
	found := s.found
	s.marked, s.found = s.marked[:0], s.found[:0]
	return found
}
