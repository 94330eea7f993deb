package taint

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file has the three ways in which unseen code puts data somewhere: it
// fills a value, pours into a writer, or hands back a copy of what it was given.

// These keep the work for one call constant.
const (
	maxVisited  = 256 // objects that one call writes; past them is a gap
	maxMirrored = 32  // objects whose fields a copy keeps apart
)

// filling says how a region comes to hold data.
type filling struct {
	// Unless writes is set, the region is new, and so are the opaque objects of
	// owner that it leads to.
	owner     site
	anyObject bool // other objects are filled too

	writes bool   // the call owner writes to memory that exists
	tag    string // it is a decoder, which obeys this struct tag
}

// fill puts data in a region and in all that it leads to.
func (p *program) fill(start region, data term, how filling) {
	var seen map[pointer.Loc]bool
	for work := []region{start}; len(work) > 0; {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		var own [][2]pointer.Loc
		if how.tag != "" {
			own = p.feedUnmarshalers(r, data, how.tag)
		}
		for _, leaf := range p.leavesOf(r.layout) {
			if slices.ContainsFunc(own, func(span [2]pointer.Loc) bool { return span[0] <= leaf.Offset && leaf.Offset < span[1] }) {
				continue
			}
			if !p.put(r, leaf, data, how) || !leaf.Layout.Kind.IsNilable() {
				continue
			}
			for _, l := range p.candidates(r, leaf.index, how) {
				o := p.object(l)
				isOurs := how.writes || how.anyObject || o.Opaque && maker(o) == how.owner
				if seen[l] || !isOurs || !o.Opaque && leaf.Layout.Kind == ir.KindFunc {
					continue
				}
				if !o.Opaque && len(seen) >= maxVisited {
					p.giveUpWriting(how.owner, data)
					return
				}
				if seen == nil {
					seen = map[pointer.Loc]bool{}
				}
				seen[l], work = true, append(work, p.at(l, leaf.Layout))
			}
		}
	}
}

// candidates returns targets among which are all that a filling goes on to. A
// set may be far larger than what one call has made.
func (p *program) candidates(r region, k int, how filling) []pointer.Loc {
	if how.writes || how.anyObject {
		return p.targets(r, k)
	}
	var locs []pointer.Loc
	for _, set := range p.sets(r, k) {
		if members := p.pts.Locs(set); len(members) <= maxMirrored {
			locs = append(locs, members...)
			continue
		}
		for _, l := range p.madeBy(how.owner) {
			if p.pts.Contains(set, l) {
				locs = append(locs, l)
			}
		}
	}
	return locs
}

func (p *program) madeBy(owner site) []pointer.Loc {
	if p.families == nil {
		p.families = map[site][]pointer.Loc{}
		for id, objects := 0, p.pts.Objects(); id < len(objects); id++ {
			if o := &objects[id]; o.Opaque {
				p.families[maker(o)] = append(p.families[maker(o)], o.Base)
			}
		}
	}
	return p.families[owner]
}

func (p *program) giveUpWriting(call site, data term) {
	p.addUse(use{at: call, gap: "this call may write untrusted data to more objects than are followed"}, data)
}

func isUnmarshaler(method *types.Func) bool { return strings.HasPrefix(method.Name(), "Unmarshal") }

// feedUnmarshalers passes data to the methods by which the parts of a region
// decode themselves. It returns the spans of offsets that the decoder leaves to them.
func (p *program) feedUnmarshalers(r region, data term, format string) (own [][2]pointer.Loc) {
	for _, base := range r.locs {
		for offset := range pointer.Loc(r.layout.Size) {
			for _, method := range p.pts.Lent(base + offset) {
				params, object := p.parameters(method), p.instances[method].Func.Object
				if !isUnmarshaler(object) || len(params) < 2 {
					continue
				}
				p.fill(p.whole(params[1]), data, filling{owner: params[1]})
				if part := p.layout(params[0]).Elem(); len(r.locs) == 1 && hasPart(r.layout, offset, part) && strings.EqualFold(object.Name(), "Unmarshal"+format) {
					own = append(own, [2]pointer.Loc{offset, offset + pointer.Loc(part.Size)})
				}
			}
		}
	}
	return own
}

// hasPart reports whether a type is part, or has a field of that type, at an offset.
func hasPart(whole *pointer.Layout, offset pointer.Loc, part *pointer.Layout) bool {
	for i := 0; whole != part && whole.Kind == ir.KindStruct && i < structOf(whole.Type).NumFields(); i++ {
		if _, field := whole.Field(i); whole.FieldOffset(i) <= offset && hasPart(field, offset-whole.FieldOffset(i), part) {
			return true
		}
	}
	return whole == part && offset == 0
}

// put fills one leaf, and reports whether the filling may go on through it.
func (p *program) put(r region, leaf leaf, data term, how filling) (goesOn bool) {
	if how.tag != "" && slices.ContainsFunc(leaf.tags, func(tag reflect.StructTag) bool { return tag.Get(how.tag) == "-" }) {
		return false
	}
	if r.form == inValue {
		if !how.writes {
			p.d.Feed(r.value, r.first+leaf.index, data)
		}
		return !how.writes || !leaf.private
	}
	for _, l := range r.locs {
		switch o := p.object(l); {
		case !how.writes:
			p.d.Holds(l+leaf.Offset, data)
		case leaf.private && (how.tag != "" || !o.Opaque):
			continue
		case o.Kind != pointer.Box || o.Opaque:
			p.d.Write(how.owner, l+leaf.Offset, data)
		}
		goesOn = true
	}
	return goesOn
}

// A pour is data that a call adds to the state of an object, such as a buffer.
type pour struct {
	call     *call
	into     region
	data     term
	isOutput bool // a model says so, and so it may be a sink
}

func (p *program) pour(w pour) {
	seen := map[pointer.Loc]bool{}
	var work []region
	follow := func(r region, k int) {
		for _, l := range p.targets(r, k) {
			if !seen[l] && len(seen) <= maxVisited {
				seen[l], work = true, append(work, p.at(l, r.layout.Leaves[k].Layout))
			}
		}
	}
	followAll := func(r region) {
		for k, leaf := range r.layout.Leaves {
			if leaf.Layout.Kind.IsNilable() {
				follow(r, k)
			}
		}
	}
	for followAll(w.into); len(work) > 0; {
		if len(seen) > maxVisited {
			p.giveUpWriting(w.call.site, w.data)
			return
		}
		r := work[len(work)-1]
		work = work[:len(work)-1]
		l := r.locs[0]
		o := p.object(l)
		if sinks := p.writerSinks(r.layout); sinks != nil {
			for _, s := range sinks {
				if w.isOutput {
					p.addUse(use{at: w.call.site, kind: s.Kind, where: "in " + w.call.name, writer: l}, w.data)
				}
			}
			continue
		}
		if p.pourIntoMethod(l, w) {
			continue
		}
		for _, inner := range p.wrapped(o) {
			followAll(inner)
		}
		switch {
		case o.Kind == pointer.Box && !o.Opaque:
			followAll(r)
		case o.Kind == pointer.Array && r.layout.Kind == ir.KindInterface: // a list of writers
			followAll(r)
		case r.layout.Kind != ir.KindStruct || o.Kind == pointer.Map:
			if o.Kind != pointer.Func || o.Opaque {
				p.fill(r, w.data, filling{owner: w.call.site, writes: true})
			}
		case o.Kind != pointer.Closure:
			for _, leaf := range p.leavesOf(r.layout) {
				if leaf.hidden {
					p.d.Write(w.call.site, l+leaf.Offset, w.data)
				}
			}
			for _, leaf := range p.leavesOf(r.layout) {
				if leaf.embedded && leaf.Layout.Kind.IsNilable() {
					follow(r, leaf.index)
				}
			}
		}
	}
}

// pourIntoMethod passes data to the Write method of the value at l, if that has a body.
func (p *program) pourIntoMethod(l pointer.Loc, w pour) (found bool) {
	for _, method := range p.pts.Lent(l) {
		if params := p.parameters(method); w.isOutput && p.instances[method].Func.Object.Name() == "Write" && len(params) == 2 {
			p.fill(p.whole(params[1]), w.data, filling{owner: params[1]})
			found = true
		}
	}
	return found
}

// writerSinks returns the sinks that writing to a value of a type is.
func (p *program) writerSinks(layout *pointer.Layout) []*model.Sink {
	sinks, known := p.writers[layout]
	if !known {
		methods := methodNames(layout.Type)
		sinks = filter(p.models.Sinks, func(s *model.Sink) bool {
			return s.WriterWith != nil && !slices.ContainsFunc(s.WriterWith, func(name string) bool { return !slices.Contains(methods, name) })
		})
		p.writers[layout] = sinks
	}
	return sinks
}

// wrapped returns what an opaque object is a view of.
func (p *program) wrapped(o *pointer.Object) (inner []region) {
	if !o.Opaque {
		return nil
	}
	for _, c := range p.calls[maker(o)] {
		for _, flow := range c.flows {
			inner = append(inner, p.inputs(c, flow.Wraps...)...)
		}
	}
	return inner
}

// mirror makes the new region to, and the opaque objects behind it, hold what
// from does, field by field. If they are shared, what the program stores in
// those objects goes back to the originals.
func (p *program) mirror(to, from region, isShared bool) {
	seen := map[[2]pointer.Loc]bool{}
	for work := [][2]region{{to, from}}; len(work) > 0; {
		to, from := work[len(work)-1][0], work[len(work)-1][1]
		work = work[:len(work)-1]
		for _, leaf := range p.leavesOf(to.layout) {
			held := p.appendLeaf(nil, from, leaf.index, memory.Everywhere)
			for _, data := range held {
				p.put(to, leaf, data, filling{})
			}
			if isShared && to.form == inMemory && p.isStoredTo[to.locs[0]+leaf.Offset] {
				p.put(from, leaf, p.d.Stored(to.locs[0]+leaf.Offset), filling{})
			}
			if !leaf.Layout.Kind.IsNilable() {
				continue
			}
			originals := p.targets(from, leaf.index)
			for _, l := range p.targets(to, leaf.index) {
				switch o := p.object(l); {
				case !o.Opaque, to.form == inMemory && maker(o) != maker(p.object(to.locs[0])):
				case len(originals) == 0: // nothing has looked behind the original
					for _, data := range held {
						p.fill(p.at(l, leaf.Layout), data, filling{owner: maker(o)})
					}
				case leaf.Layout.Elem() == nil, len(seen)+len(originals) > maxMirrored:
					p.fill(p.at(l, leaf.Layout), p.d.Beyond(p.sets(from, leaf.index)[0], leaf.Layout), filling{owner: maker(o)})
				default:
					for _, original := range originals {
						if pair := [2]pointer.Loc{l, original}; !seen[pair] && l != original {
							seen[pair], work = true, append(work, [2]region{p.at(l, leaf.Layout), p.at(original, leaf.Layout)})
						}
					}
				}
			}
		}
	}
}
