package memory

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file links each read of a cell to the writes that reach it.

// reaching returns the definition of a cell that is current just before an instruction.
func (m *Model) reaching(c Cell, at ir.Value) Term {
	f, p := m.frames[c.instance], m.placeOf(c)
	here := f.pointOf[at]
	link := m.recoveryChain(f).before(here)
	for _, base := range p.bases {
		link = max(link, m.chainOf(f, base+p.offset).before(here))
	}
	if m.mayBeOpen(p) {
		link = max(link, m.blindChain(f).before(here))
	}
	if p.outside {
		link = max(link, f.openStore.get(f, m, m.isOpenWrite).before(here))
	}
	root, origin := m.Origin(c)
	switch {
	case link == beforeEntry, root != ir.NoValue && link <= f.pointOf[root]:
		return origin
	case f.what[link] < 0:
		return c.term(termMerged, ^f.what[link])
	}
	return c.term(termAfter, f.what[link])
}

func (m *Model) afterEquation(c Cell, at ir.Value) Equation {
	keeps, inputs := m.Effect(c, at)
	if keeps && len(inputs) == 0 {
		return join(m.reaching(c, at))
	}
	if keeps {
		inputs = append(inputs, m.reaching(c, at))
	}
	e := join(inputs...)
	if !m.absorbs(inputs[0]) {
		e.At = Site{c.instance, at}
	}
	return e
}

func (m *Model) mergedEquation(c Cell, b ir.BlockID) Equation {
	fn := m.instances[c.instance].Func
	e := Equation{Form: Phi, At: Site{c.instance, fn.First(b)}}
	for _, pred := range fn.Preds(b) {
		e.add(m.reaching(c, fn.Last(pred)), Everywhere)
	}
	return e
}

// chainOf links the stores and the calls that may write a location.
func (m *Model) chainOf(f *frame, l pointer.Loc) chain {
	if m.locs[l]&written == 0 {
		return nil
	}
	c, built := f.chains[l]
	if built {
		return c
	}
	var writes []ir.Value
	for _, w := range m.writesIn(l, f) {
		writes = append(writes, w.at.Value)
	}
	if !f.crowded && m.locs[l]&(published|writtenByOthers) != 0 {
		for _, call := range f.calls {
			if m.mayWrite(call.reach, l) || call.reach.does&synchronises != 0 && m.locs[l]&published != 0 {
				writes = append(writes, call.value)
			}
		}
	}
	if f.chains == nil {
		f.chains = map[pointer.Loc]chain{}
	}
	c = f.chain(writes)
	f.chains[l] = c
	return c
}

// blindChain links what may write any open location.
func (m *Model) blindChain(f *frame) chain {
	return f.blind.get(f, m, func(at Site) bool {
		if runsNow(m.Instr(at)) {
			return f.reachOf(at.Value).does&writesOpen != 0
		}
		return m.isBlindWrite(at)
	})
}

// recoveryChain links the point where the function resumes after a panic.
func (m *Model) recoveryChain(f *frame) chain {
	recovered := m.calls.nodes[f.id].recovered
	if recovered == ir.NoBlock {
		return nil
	}
	return f.recovery.get(f, m, func(at Site) bool {
		in := m.Instr(at)
		return in.Op() == ir.OpRunDefers && in.Block() == recovered
	})
}

func (l *lazyChain) get(f *frame, m *Model, links func(Site) bool) chain {
	if !l.built {
		var writes []ir.Value
		for at, in := range m.code(f.id) {
			if (writesVariables(in.Op()) || runsNow(in)) && links(at) {
				writes = append(writes, at.Value)
			}
		}
		l.chain, l.built = f.chain(writes), true
	}
	return l.chain
}

func (f *frame) reachOf(v ir.Value) reach {
	k, _ := slices.BinarySearchFunc(f.calls, v, func(c call, v ir.Value) int { return cmp.Compare(c.value, v) })
	return f.calls[k].reach
}
