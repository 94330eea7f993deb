package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file links what is put in a container without a body, such as a context,
// to what is got from it. Keys are told apart by type and by constant value.

type containers struct {
	puts, gets []*access
	handed     []region // what unseen code is given, and may give to its other callees
	calls      []*call  // of function values from unseen code
	// retrieved lists, for an interface value that unseen code returns, the values that it may be.
	retrieved map[pointer.Loc][]site
}

// access is a call that puts or gets.
type access struct {
	*call
	store *model.Store
	key   key
}

// key is what is known of a key. Each part is zero if it is not known.
type key struct {
	layout   *pointer.Layout
	constant ir.Constant
	variable types.Object
	exact    bool
}

func (k key) mayEqual(other key) bool {
	if k.exact && other.exact {
		return k == other
	}
	return k.layout == nil || other.layout == nil || k.layout == other.layout
}

func (cs *containers) add(p *program, c *call) {
	for _, s := range c.puts {
		cs.puts = append(cs.puts, &access{c, s, p.keyOf(c, s)})
	}
	for _, s := range c.gets {
		cs.gets = append(cs.gets, &access{c, s, p.keyOf(c, s)})
	}
	if p.instr(c.site).Op() != ir.OpCall {
		cs.handed = append(cs.handed, p.inputs(c, everyArgument)...)
	}
	// A request that is given a context is on its way to a handler.
	for _, flow := range c.flows {
		for _, inner := range p.inputs(c, flow.Wraps...) {
			if c.receiver != ir.NoValue && inner.value.Value != c.receiver {
				cs.handed = append(cs.handed, inner)
			}
		}
	}
}

func (p *program) keyOf(c *call, s *model.Store) (k key) {
	if s.Key == nil {
		return k
	}
	for _, value := range p.values(c, *s.Key) {
		origin := p.unboxed(value)
		if layout := p.layout(origin); layout.Kind != ir.KindInterface {
			k.layout, k.exact = layout, len(layout.Leaves) == 0
		}
		switch in := p.instr(origin); {
		case k.exact:
		case in.Op() == ir.OpConst:
			k.constant, k.exact = in.Const(), true
		case in.Op() == ir.OpGlobal:
			k.variable, k.exact = in.Object(), true
		case in.Op() == ir.OpLoad && in.Arg(0).Op() == ir.OpGlobal:
			k.variable, k.exact = in.Arg(0).Object(), true
		}
	}
	return k
}

// walkContainers visits the containers that some regions refer to. Unless visit
// says to stop, it goes on to those that each is a view of.
func (p *program) walkContainers(work []region, visit func(l pointer.Loc, isBase bool) (goOn bool)) {
	seen := map[pointer.Loc]bool{}
	for work = slices.Clone(work); len(work) > 0; {
		r := work[len(work)-1]
		work = work[:len(work)-1]
		for k, leaf := range r.layout.Leaves {
			if kind := leaf.Layout.Kind; kind != ir.KindInterface && kind != ir.KindPointer && kind != ir.KindMap {
				continue
			}
			for _, l := range p.targets(r, k) {
				if seen[l] {
					continue
				}
				seen[l] = true
				o := p.object(l)
				inner := p.wrapped(o)
				if o.Kind == pointer.Box && !o.Opaque {
					inner = []region{p.at(l, leaf.Layout)}
				}
				if visit(l, inner == nil) {
					work = append(work, inner...)
				}
			}
		}
	}
}

func (p *program) connectContainers() {
	cs := &p.containers
	if len(cs.puts) == 0 || len(cs.gets) == 0 {
		return
	}
	putsIn := map[pointer.Loc][]*access{}
	for _, put := range cs.puts {
		for _, container := range p.values(put.call, put.store.In) {
			for _, l := range p.pointsTo(container) {
				putsIn[l] = append(putsIn[l], put)
			}
		}
	}

	// A container that arrives from unseen code may be any that it has been given.
	for i := range pointer.InstanceID(len(p.instances)) {
		if p.instances[i].FromOutside {
			for _, ret := range p.returns(i) {
				for k := range p.instr(ret).Args() {
					cs.handed = append(cs.handed, p.whole(p.operand(ret, k)))
				}
			}
		}
	}
	for _, put := range cs.puts {
		for _, container := range p.inputs(put.call, put.store.In) {
			if slices.ContainsFunc(p.targets(container, 0), p.arrives) {
				cs.handed = append(cs.handed, container)
			}
		}
	}
	abroad := map[key][]*access{}
	p.walkContainers(cs.handed, func(l pointer.Loc, _ bool) bool {
		for _, put := range putsIn[l] {
			if put.key.exact {
				abroad[put.key] = append(abroad[put.key], put)
			}
		}
		return true
	})

	for _, get := range cs.gets {
		var puts []*access
		arrived := false
		p.walkContainers(p.inputs(get.call, get.store.In), func(l pointer.Loc, isBase bool) (goOn bool) {
			arrived, goOn = arrived || isBase && p.arrives(l), true
			for _, put := range putsIn[l] {
				if put.key.mayEqual(get.key) {
					puts = append(puts, put)
					goOn = goOn && (put.store.In.Role != model.OfResult || !put.key.exact || !get.key.exact)
				}
			}
			return goOn
		})
		if arrived {
			puts = append(puts, abroad[get.key]...)
		}
		p.retrieve(get, puts)
	}
}

// arrives reports whether unseen code passes the object at l as a parameter.
func (p *program) arrives(l pointer.Loc) bool {
	o := p.object(l)
	return o.Opaque && o.Instance != pointer.NoInstance && o.Site.Op() == ir.OpParam
}

func (p *program) retrieve(get *access, puts []*access) {
	results := p.values(get.call, *get.store.Value)
	if get.store.Value.Role == model.OfArgument { // a function, which is called with each value
		results = nil
		for _, callback := range p.pts.Callbacks(get.Instance, get.Value) {
			params := p.parameters(callback)
			results = append(results, params[max(len(params)-1, 0):]...)
		}
	}
	for _, result := range results {
		for _, put := range puts {
			values := p.values(put.call, *put.store.Value)
			p.receive(result, values, true)
			if p.layout(result).Kind != ir.KindInterface {
				continue
			}
			var data []term
			for _, value := range values {
				data = p.read(data, p.whole(value), put.site)
			}
			if stored, flows := p.pass(rule{at: put.site, step: "is stored by " + put.name}, data); flows {
				got, _ := p.pass(rule{at: get.site, step: "is retrieved by " + get.name}, []term{stored})
				p.d.Feed(result, 0, got)
			}
		}
	}
}

// connectRetrievedFuncs links each call of a function that was got from a container to those that were put there.
func (p *program) connectRetrievedFuncs() {
	for _, c := range p.containers.calls {
		value := within(c.site, c.receiver)
		for _, l := range p.pointsTo(value) {
			if o := p.object(l); o.Opaque && o.Instance != pointer.NoInstance {
				for _, box := range p.madeBy(maker(o)) {
					for _, original := range p.containers.retrieved[box] {
						p.connectBoxed(c, original, p.layout(value))
					}
				}
			}
		}
	}
}

func (p *program) connectBoxed(c *call, boxes site, funcType *pointer.Layout) {
	for _, box := range p.pointsTo(boxes) {
		if p.object(box).Layout != funcType {
			continue
		}
		for _, l := range p.pts.Locs(p.pts.Contents(box)) {
			if o := p.object(l); o.Kind == pointer.Closure && !o.Opaque {
				p.connect(c, o.Site.Closure())
			} else if body := p.body(o.Name); body != nil {
				p.connect(c, body)
			}
		}
	}
}

// receive makes a value that unseen code supplies a copy of any of some others.
func (p *program) receive(to site, from []site, isShared bool) {
	layout := p.layout(to)
	for _, original := range from {
		switch kind := p.layout(original).Kind; {
		case kind == ir.KindInterface && layout.Kind == ir.KindInterface:
			// Which fields hold the data shows only when it is asserted to a type.
			p.d.Feed(to, 0, p.d.Leaf(original, 0))
			for _, box := range p.pointsTo(to) {
				switch others := p.containers.retrieved[box]; {
				case !p.object(box).Opaque:
				case len(others) < maxMirrored:
					p.containers.retrieved[box] = append(others, original)
				default:
					p.d.Holds(box, p.d.Behind(original, original.Value))
				}
			}
		case p.layout(original) == layout:
			p.mirror(p.whole(to), p.whole(original), isShared)
		case kind == ir.KindInterface:
			boxes := p.pointsTo(original)
			if len(boxes) > maxMirrored {
				p.smear(to, p.d.Behind(original, original.Value))
				continue
			}
			for _, box := range boxes {
				if contents := p.at(box, p.layout(original)); contents.layout == layout {
					p.mirror(p.whole(to), contents, isShared)
				} else if p.object(box).Opaque {
					p.smear(to, p.d.Stored(box))
				}
			}
		}
	}
}

// smear fills all of a value that unseen code supplies.
func (p *program) smear(to site, data term) {
	owner := to
	if locs := p.pointsTo(to); len(locs) > 0 {
		owner = maker(p.object(locs[0]))
	}
	p.fill(p.whole(to), data, filling{owner: owner})
}

// selectByType copies to the target of a call such as errors.As the values of its
// type. It reports false unless the program itself makes all of those.
func (p *program) selectByType(c *call, flow *model.Propagation) (done bool) {
	for _, to := range p.inputs(c, flow.To...) {
		if !p.isResult(c, to) {
			if to = p.whole(p.unboxed(to.value)); to.layout.Kind != ir.KindPointer {
				return false
			}
			to = p.pointee(to)
			to.form = inMemory
		}
		named, isNamed := withoutPointer(to.layout.Type).(*types.Named)
		if !isNamed || types.IsInterface(named) || p.analysed[named.Obj().Pkg()] == nil || to.form == inMemory && len(to.locs) != 1 {
			return false
		}
		for _, box := range p.boxesBehind(p.inputs(c, flow.From...), to.layout) {
			p.mirror(to, box, false)
			done = true
		}
	}
	return done
}

// boxesBehind returns the boxed values of a type that some regions lead to, or nil
// if that takes too long. What a call without a body returns may wrap its operands.
func (p *program) boxesBehind(work []region, of *pointer.Layout) (boxes []region) {
	for seen := map[pointer.Loc]bool{}; len(work) > 0; work = work[1:] {
		for k, leaf := range work[0].layout.Leaves {
			for _, l := range p.targets(work[0], k) {
				if seen[l] || leaf.Layout.Kind == ir.KindFunc {
					continue
				}
				if seen[l] = true; len(seen) > maxVisited {
					return nil
				}
				o, behind := p.object(l), p.at(l, leaf.Layout)
				if work = append(work, behind); o.Kind == pointer.Box && o.Layout == of {
					boxes = append(boxes, behind)
				}
				if o.Opaque && o.Instance != pointer.NoInstance && o.Site.Op().IsCall() {
					for i := range o.Site.Args() {
						work = append(work, p.whole(p.operand(maker(o), i)))
					}
				}
			}
		}
	}
	return boxes
}
