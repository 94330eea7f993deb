package sparseflow

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
)

// A collector turns the results for a target's functions into facts about its
// source. A file has the same positions in every build, so the facts at one
// position are joined.
type collector[T any] struct {
	analysis flow.Analysis[T]
	builds   []*ir.Package
	places   *locator
	topShows [ir.KindGeneric + 1]bool // by kind: even top says something, as of the sign of a uint

	known   []read[T]
	unknown []token.Pos   // the reads at top, which are most
	dead    []flow.Ranges // by build
	funcs   []token.Pos

	// Code that was built by hand may have no positions to tell things apart by.
	unplaced      []read[T]
	unplacedFuncs int

	listens bool
	effects []flow.Effect[T]
}

type read[T any] struct {
	in   ir.Instr
	fact T
}

func newCollector[T any](a flow.Analysis[T], builds []*ir.Package) *collector[T] {
	c := &collector[T]{analysis: a, builds: builds, places: newLocator(builds), dead: make([]flow.Ranges, len(builds))}
	c.listens = flow.OptionalOf(a).Listener != nil
	for kind := ir.KindBool; kind <= ir.KindGeneric; kind++ {
		c.topShows[kind] = flow.Format(a, a.Top(), kind) != ""
	}
	return c
}

func (c *collector[T]) add(build int, r flow.Result[T]) {
	switch role := r.Func.Role; {
	case role != ir.Declared && role != ir.Literal:
	case !c.places.isInFile(r.Func.Pos):
		c.unplacedFuncs++
	case c.places.isUsers(r.Func.Pos, "func"):
		c.funcs = append(c.funcs, r.Func.Pos)
	}
	top := c.analysis.Top()
	for in, fact := range r.Reads() {
		switch {
		case !c.places.isInFile(in.Pos()):
			c.unplaced = append(c.unplaced, read[T]{in, fact})
		case !c.places.isUsers(in.Pos(), in.VarName()):
		case !c.topShows[in.Kind()] && c.analysis.Equal(fact, top):
			c.unknown = append(c.unknown, in.Pos())
		default:
			c.known = append(c.known, read[T]{in, fact})
		}
	}
	c.dead[build] = append(c.dead[build], r.Unreachable()...)
	if c.listens && r.Func.Role != ir.Wrapper {
		c.effects = slices.AppendSeq(c.effects, r.Effects())
	}
}

// addUnsolved keeps what another build finds in fn from being claimed for all.
func (c *collector[T]) addUnsolved(fn *ir.Func) {
	for in := range fn.Instrs() {
		if in.IsRead() {
			c.unknown = append(c.unknown, in.Pos())
		}
	}
}

func (c *collector[T]) result() *Result[T] {
	for i := range c.dead {
		c.dead[i] = outermost(c.dead[i])
	}
	dead := deadInAll(c.builds, c.dead)
	unknown := slices.DeleteFunc(distinct(c.unknown), dead.Contains)
	result := &Result[T]{Packages: 1, Funcs: len(distinct(c.funcs)) + c.unplacedFuncs, Reads: len(unknown)}

	for _, r := range append(c.joined(), c.unplaced...) {
		if _, found := slices.BinarySearch(unknown, r.in.Pos()); found || dead.Contains(r.in.Pos()) {
			continue
		}
		result.Reads++
		if text := flow.Format(c.analysis, r.fact, r.in.Kind()); text != "" {
			at, _ := c.places.locate(r.in.Pos(), r.in.VarName())
			result.Facts = append(result.Facts, Fact[T]{at, r.in.VarName(), r.fact, text, r.in})
		}
	}
	for _, r := range dead {
		start, startOK := c.places.locate(r.Pos, "")
		end, endOK := c.places.locate(r.End, "")
		if startOK && endOK {
			result.Unreachable = append(result.Unreachable, Range{start, end})
		}
	}
	return result
}

func distinct(positions []token.Pos) []token.Pos {
	slices.Sort(positions)
	return slices.Compact(positions)
}

// joined returns one known read for each position.
func (c *collector[T]) joined() []read[T] {
	slices.SortStableFunc(c.known, func(a, b read[T]) int { return cmp.Compare(a.in.Pos(), b.in.Pos()) })
	reads := c.known[:0]
	for _, r := range c.known {
		switch last := len(reads) - 1; {
		case last < 0 || reads[last].in.Pos() != r.in.Pos():
			reads = append(reads, r)
		case reads[last].in.Kind() == r.in.Kind():
			reads[last].fact = c.analysis.Join(reads[last].fact, r.fact)
		default:
			reads[last].fact = c.analysis.Top()
		}
	}
	return reads
}

// merged returns the results of all targets as one, in order.
func merged[T any](parts []*Result[T]) *Result[T] {
	if len(parts) == 0 {
		return new(Result[T])
	}
	all := parts[0]
	for _, part := range parts[1:] {
		all.Facts = append(all.Facts, part.Facts...)
		all.Unreachable = append(all.Unreachable, part.Unreachable...)
		all.Packages += part.Packages
		all.Funcs += part.Funcs
		all.Reads += part.Reads
	}
	slices.SortStableFunc(all.Facts, func(a, b Fact[T]) int { return position.Compare(a.Position, b.Position) })
	slices.SortStableFunc(all.Unreachable, func(a, b Range) int { return position.Compare(a.Start, b.Start) })
	return all
}
