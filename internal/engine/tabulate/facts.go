package tabulate

import (
	"encoding/binary"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/ir"
)

// An Algebra is what an analysis does with facts.
type Algebra[T comparable] struct {
	Bottom, Unknown T
	Join, Meet      func(a, b T) T
	Widen           func(prev, next T) T
	Constant        func(ir.Constant) T
	Labelled        func(T) bool
	Transfer        func(rule sketch.Rule, args []T) T
}

// A Fact is the number of one. A large program has millions of nodes to evaluate and
// a few thousand facts, so a table holds numbers, and computes each operation once.
type Fact uint32

// Number returns an algebra on the numbers of facts, and the way back from those.
// Both serve one goroutine.
func Number[T comparable](a Algebra[T]) (numbered Algebra[Fact], factOf func(Fact) T) {
	n := &numbering[T]{Algebra: a, numbers: map[T]Fact{}, constants: map[ir.Constant]Fact{}, results: map[sketch.Rule]map[string]Fact{}}
	return Algebra[Fact]{
		Bottom: n.number(a.Bottom), Unknown: n.number(a.Unknown), Join: n.binary(a.Join), Meet: n.binary(a.Meet), Widen: n.binary(a.Widen),
		Constant: n.constant, Labelled: func(f Fact) bool { return n.labelled[f] }, Transfer: n.transfer,
	}, func(f Fact) T { return n.facts[f] }
}

type numbering[T comparable] struct {
	Algebra[T]
	facts     []T
	labelled  []bool
	numbers   map[T]Fact
	constants map[ir.Constant]Fact
	results   map[sketch.Rule]map[string]Fact
}

func (n *numbering[T]) number(fact T) Fact {
	f, known := n.numbers[fact]
	if !known {
		f = Fact(len(n.facts))
		n.numbers[fact], n.facts, n.labelled = f, append(n.facts, fact), append(n.labelled, n.Labelled(fact))
	}
	return f
}

// binary remembers an idempotent operation.
func (n *numbering[T]) binary(operation func(a, b T) T) func(a, b Fact) Fact {
	type result struct {
		key  uint64
		fact Fact
	}
	const recentBits = 12
	results, recent := map[uint64]Fact{}, new([1 << recentBits]result)
	return func(a, b Fact) Fact {
		if a == b {
			return a
		}
		key := uint64(a)<<32 | uint64(b)
		slot := &recent[key*0x9e3779b97f4a7c15>>(64-recentBits)]
		if slot.key == key {
			return slot.fact
		}
		f, known := results[key]
		if !known {
			f = n.number(operation(n.facts[a], n.facts[b]))
			results[key] = f
		}
		*slot = result{key, f}
		return f
	}
}

func (n *numbering[T]) constant(c ir.Constant) Fact {
	f, known := n.constants[c]
	if !known {
		f = n.number(n.Constant(c))
		n.constants[c] = f
	}
	return f
}

func (n *numbering[T]) transfer(rule sketch.Rule, args []Fact) Fact {
	results := n.results[rule]
	if results == nil {
		results = map[string]Fact{}
		n.results[rule] = results
	}
	key := appendVector(make([]byte, 0, 32), args)
	f, known := results[string(key)]
	if !known {
		facts := make([]T, len(args))
		for i, arg := range args {
			facts[i] = n.facts[arg]
		}
		f = n.number(n.Transfer(rule, facts))
		results[string(key)] = f
	}
	return f
}

func appendVector(key []byte, facts []Fact) []byte {
	for _, f := range facts {
		key = binary.AppendUvarint(key, uint64(f))
	}
	return key
}
