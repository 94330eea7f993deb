package summary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// A slicer keeps the nodes that an output, a sink or the world depends on.
type slicer struct {
	*exporter
	live    []bool
	work    []nodeID
	needed  map[nodeID]InputSet // by call
	leaves  map[Atom]int32      // the node of each atom that is no label
	numbers []int32             // by nodeID
}

func exportGraph(s *Summary, e *exporter, published []nodeID) {
	sl := &slicer{exporter: e, live: make([]bool, len(e.nodes)), needed: map[nodeID]InputSet{}, leaves: map[Atom]int32{}}
	var effects []nodeID
	for _, place := range slices.Sorted(maps.Keys(e.applied)) {
		s.Callees = append(s.Callees, e.applied[place]...)
	}
	for _, list := range e.effects {
		for _, id := range list {
			if n := &e.nodes[id]; n.kind != CallNode || n.callee.Active {
				effects = append(effects, id)
			}
		}
	}
	for _, id := range effects {
		if n := &e.nodes[id]; n.kind == CallNode {
			sl.need(id, n.callee.Needs)
		}
	}
	for _, id := range slices.Concat(effects, published, e.labels) {
		sl.mark(id)
	}
	sl.spread()
	sl.addLeaves(s)
	sl.addNodes(s)

	needs := s.dependencies()
	for _, id := range e.labels {
		s.Outputs = append(s.Outputs, Output{sl.numbers[id], e.ofNode(id)&seeded != 0, needs[sl.numbers[id]]})
	}
	for _, id := range published {
		s.Published = append(s.Published, sl.numbers[id])
	}
	for _, id := range slices.Concat(effects, published) {
		s.Active = true
		s.Needs.addAll(needs[sl.numbers[id]])
	}
	for _, id := range effects {
		s.Nodes[sl.numbers[id]].IsEffect = true
	}
}

func (sl *slicer) mark(id nodeID) {
	if !sl.live[id] {
		sl.live[id], sl.work = true, append(sl.work, id)
	}
}

func (sl *slicer) markSet(set *value) {
	if len(set.list()) == 0 {
		set = unknown
	}
	for _, a := range set.atoms {
		if a.kind() >= labelAtom {
			sl.mark(a.node())
		} else {
			sl.leaves[leafOf(a)] = 0
		}
	}
}

func leafOf(a Atom) Atom {
	switch a.kind() {
	case zeroAtom, constantAtom, wholeAtom, scalarAtom, variesAtom:
		return a
	}
	return unknown.atoms[0]
}

// need marks what a call passes for some of the callee's inputs.
func (sl *slicer) need(call nodeID, inputs InputSet) {
	needed := sl.needed[call]
	for i := range inputs.each {
		if !needed.Has(i) {
			sl.markSet(sl.nodes[call].operands[i])
		}
	}
	needed.addAll(inputs)
	sl.needed[call] = needed
}

func (sl *slicer) spread() {
	for len(sl.work) > 0 {
		n := &sl.nodes[sl.work[len(sl.work)-1]]
		sl.work = sl.work[:len(sl.work)-1]
		if n.kind == ResultNode {
			call := n.operands[0].atoms[0].node()
			sl.need(call, sl.nodes[call].callee.Outputs[n.index].Needs)
		}
		for i := 0; i < len(n.operands) && n.kind != CallNode; i++ {
			sl.markSet(n.operands[i])
		}
	}
}

// addLeaves adds the nodes without operands. The first is the unknown one.
func (sl *slicer) addLeaves(s *Summary) {
	if !slices.Contains(sl.live, true) {
		return
	}
	s.Nodes = append(s.Nodes, Node{Kind: UnknownNode})
	sources := map[sketch.Key]bool{}
	for _, op := range sl.body.Ops[:sl.body.Blocks[0].End] {
		if op.Code == sketch.Input && op.Flags&sketch.Source != 0 {
			sources[sketch.Key(op.N)] = true
		}
	}
	// The order is that of the paths, which recursion does not change from pass to pass.
	rank := func(a Atom) (length uint8, hash sketch.Key) {
		if a.hasPath() {
			return sl.at(a.path()).length, sl.at(a.path()).hash.Mix(uint64(a.kind()))
		}
		return 0, sketch.Key(a)
	}
	for _, a := range slices.SortedFunc(maps.Keys(sl.leaves), func(a, b Atom) int {
		lengthA, hashA := rank(a)
		lengthB, hashB := rank(b)
		return cmp.Or(cmp.Compare(lengthA, lengthB), cmp.Compare(hashA, hashB))
	}) {
		var n Node
		switch kind := a.kind(); {
		case kind == zeroAtom:
			n = Node{Kind: ConstantNode}
		case kind == constantAtom:
			n = Node{Kind: ConstantNode, Constant: &sl.constants[a.key()]}
		case !a.hasPath() || sl.isLocal(a.path()):
			continue
		case sl.at(a.path()).kind == GlobalRoot:
			n = Node{Kind: SharedNode, Shared: &Place{sl.at(a.path()).key, sl.selectors(a.path()), kind == wholeAtom}, Note: sl.noteOf(a.path())}
		case len(s.Inputs) == maxInputs:
			s.Truncated = true
			continue
		default:
			n = Node{Kind: InputNode, Index: int32(len(s.Inputs)), Source: sources[sl.at(a.path()).key], Note: sl.noteOf(a.path())}
			s.Inputs = append(s.Inputs, Input{sl.path(a.path()), kind == wholeAtom})
		}
		sl.leaves[a], s.Nodes = int32(len(s.Nodes)), append(s.Nodes, n)
	}
}

// noteOf returns where a path, or the nearest before it, was read.
func (ps *paths) noteOf(id pathID) *sketch.Note {
	for id != 0 && ps.at(id).note == nil {
		id = ps.at(id).parent
	}
	return ps.at(id).note
}

func (sl *slicer) addNodes(s *Summary) {
	sl.numbers = make([]int32, len(sl.nodes))
	next := int32(len(s.Nodes))
	for id, live := range sl.live {
		if live {
			sl.numbers[id] = next
			next++
		}
	}
	s.Nodes = slices.Grow(s.Nodes, int(next)-len(s.Nodes))
	for id, n := range sl.nodes {
		if !sl.live[id] {
			continue
		}
		out := Node{Kind: n.kind, Steering: n.steering, Index: n.index, Rule: n.rule, Note: n.note, Callee: n.callee, Operands: make([][]int32, len(n.operands))}
		for i, set := range n.operands {
			if n.kind != CallNode || sl.needed[nodeID(id)].Has(i) {
				out.Operands[i] = sl.operand(set)
				s.Cyclic = s.Cyclic || slices.Max(out.Operands[i]) >= sl.numbers[id]
			}
		}
		s.Nodes = append(s.Nodes, out)
	}
}

func (sl *slicer) operand(set *value) []int32 {
	nodes := make([]int32, 0, max(1, len(set.list())))
	for _, a := range set.list() {
		if a.kind() >= labelAtom {
			nodes = append(nodes, sl.numbers[a.node()])
		} else if a.kind() != variesAtom {
			nodes = append(nodes, sl.leaves[leafOf(a)])
		}
	}
	if len(nodes) == 0 {
		return append(nodes, 0)
	}
	return nodes
}

// dependencies returns the inputs that each node depends on. For a call, they are
// those that the callee's sinks do.
func (g *Graph) dependencies() []InputSet {
	needs := make([]InputSet, len(g.Nodes))
	for grew := true; grew; grew = grew && g.Cyclic {
		grew = false
		for id := range g.Nodes {
			add := func(operand []int32) {
				for _, other := range operand {
					grew = needs[id].addAll(needs[other]) || grew
				}
			}
			switch n := &g.Nodes[id]; n.Kind {
			case InputNode:
				needs[id].add(int(n.Index))
			case CallNode:
				for i := range n.Callee.Needs.each {
					add(n.Operands[i])
				}
			case ResultNode:
				call := &g.Nodes[n.Operands[0][0]]
				for i := range call.Callee.Outputs[n.Index].Needs.each {
					add(call.Operands[i])
				}
			default:
				for _, operand := range n.Operands {
					add(operand)
				}
			}
		}
	}
	return needs
}
