package flow

import (
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// Product describes two analyses that run as one. A branch is dead if either
// says so, and a value that either finds impossible is bottom in both. So an
// analysis of your own can borrow the dead branches of constant propagation.
type Product[A, B any] struct {
	First  Analysis[A]
	Second Analysis[B]

	// Reduce, if set, lets the two facts about a value sharpen each other, under
	// the laws of [lattice.Product]. Neither is bottom.
	Reduce func(kind ir.Kind, a A, b B) (A, B)
	// Format, if set, is the product's [Formatter]. Otherwise both facts are shown.
	Format func(fact lattice.Pair[A, B], kind ir.Kind) string
}

// Analysis returns the product. It has each optional method that either half
// has, and is a [lattice.Widener] only if one of them is.
func (p Product[A, B]) Analysis() Analysis[lattice.Pair[A, B]] {
	if p.First == nil || p.Second == nil {
		panic("flow: a Product needs both First and Second")
	}
	both := &product[A, B]{spec: p, first: halfOf(p.First), second: halfOf(p.Second)}
	both.First, both.Second = p.First, p.Second
	both.scratch.New = func() any { return new(splitArgs[A, B]) }
	if both.first.Widener != nil || both.second.Widener != nil {
		return wideningProduct[A, B]{both}
	}
	return both
}

type product[A, B any] struct {
	lattice.Product[A, B, Analysis[A], Analysis[B]]
	spec    Product[A, B]
	first   half[A]
	second  half[B]
	scratch sync.Pool // of *splitArgs: a slice passed to an interface cannot stay on the stack
}

type splitArgs[A, B any] struct {
	first  []A
	second []B
}

func (p *product[A, B]) impossible(a A, b B) bool {
	return p.First.Equal(a, p.first.bottom) || p.Second.Equal(b, p.second.bottom)
}

func (p *product[A, B]) pair(kind ir.Kind, a A, b B) lattice.Pair[A, B] {
	impossible := p.impossible(a, b)
	if !impossible && p.spec.Reduce != nil {
		a, b = p.spec.Reduce(kind, a, b)
		impossible = p.impossible(a, b)
	}
	if impossible {
		a, b = p.first.bottom, p.second.bottom
	}
	return lattice.Pair[A, B]{First: a, Second: b}
}

// split takes the pairs apart, into scratch space that the caller gives back.
func (p *product[A, B]) split(args []lattice.Pair[A, B]) *splitArgs[A, B] {
	split, _ := p.scratch.Get().(*splitArgs[A, B])
	split.first, split.second = split.first[:0], split.second[:0]
	for i := range args {
		split.first, split.second = append(split.first, args[i].First), append(split.second, args[i].Second)
	}
	return split
}

func (p *product[A, B]) Transfer(in ir.Instr, args []lattice.Pair[A, B]) lattice.Pair[A, B] {
	if len(args) == 0 {
		return p.pair(in.Kind(), p.First.Transfer(in, nil), p.Second.Transfer(in, nil))
	}
	split := p.split(args)
	a, b := p.First.Transfer(in, split.first), p.Second.Transfer(in, split.second)
	p.scratch.Put(split)
	return p.pair(in.Kind(), a, b)
}

func (p *product[A, B]) Refine(in ir.Instr, x, y lattice.Pair[A, B]) lattice.Pair[A, B] {
	return p.pair(in.Kind(), p.first.refine(in, x.First, y.First), p.second.refine(in, x.Second, y.Second))
}

func (p *product[A, B]) Understands(test ir.Instr) bool {
	return p.first.understands(test) || p.second.understands(test)
}

func (p *product[A, B]) Assume(g Guard, x lattice.Pair[A, B], operands []lattice.Pair[A, B], bound lattice.Pair[A, B]) lattice.Pair[A, B] {
	split := p.split(operands)
	defer p.scratch.Put(split)
	return p.pair(Operands(g.Test)[g.Operand].Kind(), p.first.assume(g, x.First, split.first, bound.First), p.second.assume(g, x.Second, split.second, bound.Second))
}

func (p *product[A, B]) Succeeded(s Success, x lattice.Pair[A, B]) lattice.Pair[A, B] {
	a, b := p.first.succeeded(s, x.First), p.second.succeeded(s, x.Second)
	if p.impossible(a, b) {
		return p.Bottom()
	}
	return lattice.Pair[A, B]{First: a, Second: b}
}

func (p *product[A, B]) ModelCall(r CallResult, args []lattice.Pair[A, B], found lattice.Pair[A, B]) lattice.Pair[A, B] {
	split := p.split(args)
	defer p.scratch.Put(split)
	return p.pair(r.Kind(), p.first.modelCall(r, split.first, found.First), p.second.modelCall(r, split.second, found.Second))
}

func (p *product[A, B]) Seed(s Source, found lattice.Pair[A, B]) lattice.Pair[A, B] {
	return p.pair(s.Instr.Kind(), p.first.seed(s, found.First), p.second.seed(s, found.Second))
}

func (p *product[A, B]) Cross(c Crossing, fact lattice.Pair[A, B]) lattice.Pair[A, B] {
	return lattice.Pair[A, B]{First: p.first.cross(c, fact.First), Second: p.second.cross(c, fact.Second)}
}

func (p *product[A, B]) Names(in ir.Instr) bool { return p.first.names(in) || p.second.names(in) }

func (p *product[A, B]) Name(s Symbol, found lattice.Pair[A, B]) lattice.Pair[A, B] {
	return p.pair(s.Instr.Kind(), p.first.name(s, found.First), p.second.name(s, found.Second))
}

func (p *product[A, B]) CallDepth() int { return max(p.first.callDepth(), p.second.callDepth()) }

func (p *product[A, B]) Hear(e Effect[lattice.Pair[A, B]]) {
	split := p.split(e.Args)
	defer p.scratch.Put(split)
	p.first.hear(Effect[A]{e.Instr, e.Call, slices.Clone(split.first)})
	p.second.hear(Effect[B]{e.Instr, e.Call, slices.Clone(split.second)})
}

// dropUnused takes out the methods that neither half has, since each costs the
// solver nodes or time.
func (p *product[A, B]) dropUnused(o *Optional[lattice.Pair[A, B]]) {
	if p.first.Assumer == nil && p.second.Assumer == nil {
		o.Assumer = nil
	}
	if p.first.Pairer == nil && p.second.Pairer == nil {
		o.Pairer = nil
	}
	if p.first.CallModeler == nil && p.second.CallModeler == nil {
		o.CallModeler = nil
	}
	if p.first.Seeder == nil && p.second.Seeder == nil {
		o.Seeder = nil
	}
	if p.first.Crosser == nil && p.second.Crosser == nil {
		o.Crosser = nil
	}
	if p.first.Namer == nil && p.second.Namer == nil {
		o.Namer = nil
	}
	if p.first.Listener == nil && p.second.Listener == nil {
		o.Listener = nil
	}
}

func (p *product[A, B]) Decide(cond lattice.Pair[A, B]) (mayBeTrue, mayBeFalse bool) {
	firstTrue, firstFalse := p.first.decide(cond.First)
	secondTrue, secondFalse := p.second.decide(cond.Second)
	return firstTrue && secondTrue, firstFalse && secondFalse
}

func (p *product[A, B]) Contains(fact lattice.Pair[A, B], value ir.Constant) bool {
	return p.first.contains(fact.First, value) && p.second.contains(fact.Second, value)
}

func (p *product[A, B]) Format(fact lattice.Pair[A, B], kind ir.Kind) string {
	if p.spec.Format != nil {
		return p.spec.Format(fact, kind)
	}
	a, b := p.first.format(fact.First, kind), p.second.format(fact.Second, kind)
	if a == "" || b == "" {
		return a + b
	}
	return a + ", " + b
}

type wideningProduct[A, B any] struct{ *product[A, B] }

func (p wideningProduct[A, B]) halves() lattice.WideningProduct[A, B, Analysis[A], Analysis[B]] {
	return lattice.WideningProduct[A, B, Analysis[A], Analysis[B]]{Product: p.Product}
}

func (p wideningProduct[A, B]) Widen(prev, next lattice.Pair[A, B]) lattice.Pair[A, B] {
	return p.halves().Widen(prev, next)
}

func (p wideningProduct[A, B]) Narrow(prev, next lattice.Pair[A, B]) lattice.Pair[A, B] {
	return p.halves().Narrow(prev, next)
}
