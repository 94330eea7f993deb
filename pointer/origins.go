package pointer

import (
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/constraint"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// origins narrows down what Outside stands for in an interface or a function
// value, for the call graph of a whole program.
//
// All escaped memory is one node, so once a *bufio.Reader has been in a
// sync.Pool, its call b.rd.Read(p) may reach every Reader that has escaped.
// But rd is unexported. Only package bufio can assign it, and reflection can
// only copy it from one bufio.Reader to another. So whichever object b is, b.rd
// holds something that was assigned to a field called rd:
//
//	b.rd  <-  field rd  <-  parameter r of reset  <-  its arguments  <-  ...
//
// The search goes backwards in this way until it meets values whose points-to
// sets lack Outside. That is variable type analysis (Sundaresan and others,
// "Practical Virtual Method Call Resolution for Java", 2000). But where
// reflection, unsafe or assembly can supply a value, all that is known is its
// static type: at an exported field, at an element, and at a parameter of a
// function that outside code may call.
type origins struct {
	r           *Result
	assignments *assignments
	candidates  *candidates

	graph   *constraint.Graph[resultUse]
	nodes   map[holder]node
	pending []holder // those whose nodes have no edges yet

	// The sets of the graph hold the numbers of origins, in place of locations.
	sets    *locset.Table
	all     []origin
	numbers map[origin]Loc
	seeds   map[Set]Set // by points-to set
}

// holder is something that holds an interface or a function value. One of its
// fields is set.
type holder struct {
	value    instrAt
	result   resultOf
	field    fieldName // of any object
	variable Loc
}

// instrAt is an instruction in one instance.
type instrAt struct {
	instance InstanceID
	in       ir.Instr
}

func (at instrAt) arg(i int) instrAt { return instrAt{at.instance, at.in.Arg(i)} }

func (r *Result) layoutAt(at instrAt) *Layout { return r.Layout(at.instance, at.in.Value()) }

func (r *Result) pointsToAt(at instrAt) Set { return r.PointsTo(at.instance, at.in.Value()) }

// resultOf is one result of an instance of fn.
type resultOf struct {
	fn       *ir.Func
	instance InstanceID
	index    int
}

// resultUse asks for one result of all that a call of a value from outside reaches.
type resultUse struct {
	site   siteID
	index  int
	into   node
	layout *Layout
}

// newOrigins solves for the first operands of all the calls of a value from outside.
func newOrigins(r *Result, cs *candidates) *origins {
	o := &origins{
		r: r, assignments: newAssignments(r), candidates: cs, nodes: map[holder]node{},
		sets: locset.NewTable(), all: make([]origin, 1), numbers: map[origin]Loc{}, seeds: map[Set]Set{},
	}
	o.graph = constraint.New(o, o.sets, locset.NewEscaped(o.sets), 0)
	o.graph.Admit = func(_, more Set) Set { return more }
	for id, s := range r.calls.sites {
		if s.unknown {
			o.operandOf(siteID(id))
		}
	}
	for len(o.pending) > 0 || !o.graph.Solved() {
		for len(o.pending) > 0 {
			s := o.pending[len(o.pending)-1]
			o.pending = o.pending[:len(o.pending)-1]
			o.define(o.nodes[s], s)
		}
		o.graph.Wave()
	}
	return o
}

// of returns what the first operand of a site may be.
func (o *origins) of(id siteID) (all []origin) {
	for _, number := range o.sets.Locs(o.graph.SetOf(o.operandOf(id))) {
		all = append(all, o.all[number])
	}
	return all
}

func (o *origins) operandOf(id siteID) node {
	return o.nodeOf(holder{value: instrAt{o.r.calls.sites[id].caller, o.r.calls.instr(id).Arg(0)}})
}

func (o *origins) nodeOf(s holder) node {
	n, known := o.nodes[s]
	if !known {
		n = o.graph.NewNodes(1)
		o.nodes[s], o.pending = n, append(o.pending, s)
	}
	return n
}

func (o *origins) flow(to node, from holder) { o.graph.Flow(to, o.nodeOf(from), 1) }

func (o *origins) flowValues(to node, values ...instrAt) {
	for _, at := range values {
		o.flow(to, holder{value: at})
	}
}

func (o *origins) flowResult(to node, i InstanceID, index int) {
	o.flow(to, holder{result: resultOf{o.r.instances.all[i].Func, i, index}})
}

// giveUp lets n be anything of a static type.
func (o *origins) giveUp(n node, static *Layout) { o.graph.Include(n, o.setOf(origin{anyOf: static})) }

// define adds the edges into the node of a holder.
func (o *origins) define(n node, s holder) {
	switch {
	case s.field.layout != nil && o.assignments.knowsField(s.field):
		o.flowValues(n, o.assignments.fields[s.field]...)
	case s.field.layout != nil:
		o.giveUp(n, s.field.layout)
	case s.variable != Outside:
		o.flowValues(n, o.assignments.variables[s.variable]...)
	case s.result.fn != nil:
		for b := range s.result.fn.Blocks() {
			if last := s.result.fn.Instr(s.result.fn.Last(b)); last.Op() == ir.OpReturn {
				o.flowValues(n, instrAt{s.result.instance, last.Arg(s.result.index)})
			}
		}
	case o.r.layoutAt(s.value).Open:
		o.giveUp(n, o.r.layoutAt(s.value))
	case !o.r.sets.HasOutside(o.r.pointsToAt(s.value)):
		o.graph.Include(n, o.originsOf(o.r.pointsToAt(s.value)))
	case !o.defineValue(n, s.value):
		o.giveUp(n, o.r.layoutAt(s.value))
	}
}

// defineValue adds the edges into the node of a value. It reports whether those
// are all that the value can come from.
func (o *origins) defineValue(n node, at instrAt) bool {
	switch in := at.in; in.Op() {
	case ir.OpGet, ir.OpSet, ir.OpAssume, ir.OpCopy, ir.OpConvert, ir.OpBox, ir.OpTypeAssert:
		if o.r.layoutAt(at).Kind != o.r.layoutAt(at.arg(0)).Kind {
			return false
		}
		o.flowValues(n, at.arg(0))
	case ir.OpPhi:
		for i := range in.Args() {
			o.flowValues(n, at.arg(i))
		}
	case ir.OpField:
		o.flow(n, holder{field: fieldNameOf(o.r.layoutAt(at.arg(0)), in.Index())})
	case ir.OpLoad:
		return o.defineLoad(n, at.arg(0))
	case ir.OpParam:
		return o.defineParam(n, at)
	case ir.OpFreeVar:
		for _, closure := range o.r.Bindings(at.instance) {
			made := &o.r.heap.objects[closure]
			o.flowValues(n, instrAt{made.Instance, made.Site.Arg(in.Index())})
		}
	case ir.OpExtract:
		return o.defineResult(n, at.arg(0), in.Index(), o.r.layoutAt(at))
	default:
		return o.defineResult(n, at, 0, o.r.layoutAt(at))
	}
	return true
}

func (o *origins) defineLoad(n node, address instrAt) bool {
	if address.in.Op() == ir.OpFieldAddr {
		o.flow(n, holder{field: fieldNameOf(o.r.layoutAt(address.arg(0)).Elem(), address.in.Index())})
		return true
	}
	for _, l := range o.r.Locs(o.r.pointsToAt(address)) {
		if !o.assignments.knowsVariable(l) {
			return false
		}
		o.flow(n, holder{variable: l})
	}
	return true
}

func (o *origins) defineParam(n node, param instrAt) bool {
	if in := &o.r.instances.all[param.instance]; in.entered || in.CalledBack {
		return false
	}
	for _, id := range o.assignments.callers[param.instance] {
		call, i := instrAt{o.r.calls.sites[id].caller, o.r.calls.instr(id)}, param.in.Index()
		if call.in.Op() == ir.OpInvoke && i == 0 {
			return false // it is the value in a box
		}
		if call.in.Op() == ir.OpCallValue {
			i++
		}
		o.flowValues(n, call.arg(i))
	}
	return true
}

// defineResult is defineValue for a result, if the instruction is a call.
func (o *origins) defineResult(n node, call instrAt, index int, result *Layout) bool {
	id := o.r.calls.find(call.instance, call.in.Value())
	s := &o.r.calls.sites[id]
	if id == noSite || len(o.r.calls.bodiless[id]) > 0 || !s.unknown && len(s.callees) == 0 {
		return false
	}
	for _, callee := range s.callees {
		o.flowResult(n, callee, index)
	}
	if s.unknown {
		o.graph.AddUse(o.operandOf(id), resultUse{id, index, n, result})
	}
	return true
}

// Apply follows a call of a value from outside to the results of its candidates.
func (o *origins) Apply(u resultUse, added Set) {
	for _, number := range o.sets.Locs(added) {
		key := o.candidates.keyOf(u.site, o.all[number])
		if key.from.anyOf != nil && key.method == nil {
			o.giveUp(u.into, u.layout) // reflection may have made the function
			continue
		}
		for _, c := range o.candidates.of(key) {
			instances := []InstanceID{c.instance}
			if c.instance == NoInstance {
				body := o.r.calls.functions.bodies[c.object]
				if body == nil {
					o.giveUp(u.into, u.layout)
				}
				instances = o.r.instances.byFunc[body]
			}
			for _, i := range instances {
				o.flowResult(u.into, i, u.index)
			}
		}
	}
}

// Escape is never called: nothing flows into this graph's World.
func (o *origins) Escape(Set) {}

// originsOf returns the origins of the members of a points-to set that lacks Outside.
func (o *origins) originsOf(set Set) Set {
	seed, known := o.seeds[set]
	if known {
		return seed
	}
	var parts []Set
	for _, l := range o.r.Locs(set) {
		if object := o.r.heap.objectAt(l); object.Kind == Box {
			parts = append(parts, o.setOf(origin{dynamic: object.Layout}))
		} else {
			parts = append(parts, o.setOf(origin{function: object.code}))
		}
	}
	o.seeds[set] = o.sets.UnionAll(parts)
	return o.seeds[set]
}

// setOf returns the set of one origin.
func (o *origins) setOf(from origin) Set {
	number, known := o.numbers[from]
	if !known {
		number = Loc(len(o.all))
		o.numbers[from], o.all = number, append(o.all, from)
	}
	return o.sets.Singleton(number)
}
