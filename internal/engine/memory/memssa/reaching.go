package memssa

import (
	"cmp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/dominance"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A Def is a definition of a cell.
type Def struct {
	Kind  DefKind
	Instr ir.Value   // of an Update
	Block ir.BlockID // of a Phi
}

// DefKind says what defines a cell.
type DefKind uint8

// The kinds of definition.
const (
	Origin DefKind = iota // what the cell holds when it comes into scope
	Update                // an instruction that may write it
	Phi                   // a meeting of definitions at the start of a block
)

// Reaching returns the definition of a tracked cell that is current just before an instruction.
func (s *Form) Reaching(c Cell, at ir.Value) Def {
	f := s.frame(c.Instance)
	link, birth := s.nearestWrite(f, s.AliasesOf(c), at), s.Birth(c)
	switch {
	case link == dominance.BeforeEntry, birth != ir.NoValue && link <= f.tree.PointOf(birth):
		return Def{Kind: Origin}
	case f.tree.ValueAt(link) == ir.NoValue:
		return Def{Kind: Phi, Block: f.tree.BlockAt(link)}
	}
	return Def{Kind: Update, Instr: f.tree.ValueAt(link)}
}

// nearestWrite returns the last point before an instruction at which some locations may have changed.
func (s *Form) nearestWrite(f *frame, a Aliases, at ir.Value) dominance.Point {
	here := f.tree.PointOf(at)
	link := dominance.BeforeEntry
	if s.calls.Defers(f.id).Recovery != ir.NoBlock {
		link = s.generalChain(f, recovery).Before(here)
	}
	for _, base := range a.Bases {
		link = max(link, s.chainOf(f, base+a.Offset).Before(here))
	}
	if s.MayBeOpen(a) {
		link = max(link, s.generalChain(f, unlistedWrites).Before(here))
	}
	if a.Outside {
		link = max(link, s.generalChain(f, openStores).Before(here))
	}
	return link
}

// chainOf links the stores and the calls that may run a listed write to l.
func (s *Form) chainOf(f *frame, l pointer.Loc) dominance.Chain {
	if !s.modref.Is(l, modref.Written) {
		return nil
	}
	c, built := f.chains[l]
	if built {
		return c
	}
	var writes []ir.Value
	for _, w := range s.modref.WritesIn(l, f.id) {
		writes = append(writes, w.At.Value)
	}
	if published := s.sharing.IsPublished(l); !f.crowded && (published || s.modref.Is(l, modref.WrittenByOthers)) {
		for _, call := range f.calls {
			if published && call.reach.May(modref.Synchronises) || s.modref.MayWrite(call.reach, l) {
				writes = append(writes, call.value)
			}
		}
	}
	if f.chains == nil {
		f.chains = map[pointer.Loc]dominance.Chain{}
	}
	c = s.chain(f, writes)
	f.chains[l] = c
	return c
}

func (s *Form) chain(f *frame, writes []ir.Value) dominance.Chain {
	return f.tree.Chain(writes, func(b ir.BlockID) bool { return s.opts.Halts != nil && s.opts.Halts(f.id, b) })
}

// A chainKind names one of the chains that all the cells of a function share.
type chainKind uint8

const (
	recovery       chainKind = iota // where the function resumes after a panic, which may have come anywhere
	unlistedWrites                  // what may write any open location
	openStores                      // the stores to some open location, which a pointer from outside may address
	allWrites                       // whatever stores or runs other code
	numGeneralChains
)

type lazyChain struct {
	chain dominance.Chain
	built bool
}

func (s *Form) generalChain(f *frame, kind chainKind) dominance.Chain {
	lazy := &f.general[kind]
	if !lazy.built {
		var links []ir.Value
		for at, in := range s.prog.Code(f.id) {
			if (modref.MayStore(in.Op()) || modref.RunsCode(in)) && s.isLink(kind, at, in) {
				links = append(links, at.Value)
			}
		}
		*lazy = lazyChain{s.chain(f, links), true}
	}
	return lazy.chain
}

func (s *Form) isLink(kind chainKind, at analysed.Site, in ir.Instr) bool {
	switch {
	case kind == recovery:
		return in.Op() == ir.OpRunDefers && in.Block() == s.calls.Defers(at.Instance).Recovery
	case kind == openStores:
		return s.modref.StoresOpen(at)
	case kind == allWrites:
		return modref.RunsCode(in) || s.modref.Stores(at)
	case modref.RunsCode(in):
		return s.ReachOf(at).May(modref.WritesOpen)
	}
	return s.modref.StoresUnlisted(at)
}

// ReachOf is [modref.Index.ReachOf] from a cache, for an instruction that [modref.RunsCode].
func (s *Form) ReachOf(at analysed.Site) modref.Reach {
	calls := s.frame(at.Instance).calls
	k, _ := slices.BinarySearchFunc(calls, at.Value, func(c call, v ir.Value) int { return cmp.Compare(c.value, v) })
	return calls[k].reach
}
