package pointer

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// siteID is an index into calls.sites.
type siteID int32

// noSite is a site that calls nothing.
const noSite siteID = 0

// site is a call in one instance, and what it has been found to reach.
type site struct {
	callSite
	args    int32 // where the nodes of its operands start in calls.args
	results node
	outside bool // it may run code that we cannot see, and that has no contract
	unknown bool // it may call a function value, or a method, that came from there
	callees []InstanceID
}

// calls resolves each call to its callees, and connects the arguments and results.
//
// A static call is resolved at once. A dynamic one is a use of its first
// operand, so it gains a callee whenever that gains a function or a box. The
// callee's constraints may in turn bring more of those, and so the call graph
// and the points-to sets grow together.
type calls struct {
	graph      *constraintGraph
	heap       *heap
	boxes      *boxes
	functions  *functions
	instances  *instances
	outside    *outside
	reflection *reflection
	library    *library

	sites    []site // those of one instance are consecutive
	args     []node
	linked   pairs                    // of a dynamic site and a callee
	bodiless map[siteID][]*types.Func // the callees of a dynamic site that have no body

	hidden func(*types.Func) bool // see [Options.Bodiless]
}

func newCalls(b *boxes, o *outside, r *reflection, lib *library, size int) *calls {
	return &calls{
		graph: o.heap.graph, heap: o.heap, boxes: b, functions: o.functions, instances: o.instances, outside: o, reflection: r, library: lib,
		sites: make([]site, 1, 1+size), linked: pairs{},
		bodiless: map[siteID][]*types.Func{},
	}
}

// add resolves a call, given the nodes of its operands and results.
func (c *calls) add(at callSite, args []node, results node) {
	id := siteID(len(c.sites))
	c.sites = append(c.sites, site{callSite: at, args: int32(len(c.args)), results: results})
	c.args = append(c.args, args...)

	switch call := c.instr(id); call.Op() {
	case ir.OpCall:
		c.call(id, c.functions.declared(calledObject(call), call.TypeArgs(), c.instances.all[at.caller].env), 0, noClosure, empty)
	case ir.OpCallValue:
		c.graph.AddUse(args[0], use{kind: useCall, site: id})
	case ir.OpInvoke:
		// In a generic function, the receiver may be of any type.
		receiver := c.layoutAt(id, call.Arg(0))
		if _, isParam := receiver.Type.(*types.TypeParam); receiver.Kind == ir.KindInterface {
			c.graph.AddUse(args[0], use{kind: useInvoke, site: id})
		} else if isParam {
			c.outside.take(args[0], receiver)
			c.invoke(id, onlyOutside)
		} else {
			c.call(id, c.method(receiver, calledObject(call)), 0, noClosure, empty)
		}
	}
}

func (c *calls) instr(id siteID) ir.Instr {
	s := &c.sites[id]
	return c.instances.all[s.caller].Func.Instr(s.call)
}

// layoutAt returns the layout of an instruction in the instance of a site.
func (c *calls) layoutAt(id siteID, in ir.Instr) *Layout {
	return c.instances.layoutOf(&c.instances.all[c.sites[id].caller], in)
}

// operands returns the nodes of the operands of a site.
func (c *calls) operands(id siteID) []node {
	return c.args[c.sites[id].args:][:len(c.instr(id).Args())]
}

// call makes a site call f, with its operands from first on as the last
// parameters. If f is a method, it may get its receiver from some boxes.
func (c *calls) call(id siteID, f function, first int, closure ObjectID, boxes Set) {
	if c.hidden != nil && f.body != nil && f.body.Role == ir.Declared && c.hidden(f.object) {
		f.body = nil
	}
	if f.body == nil && !slices.Contains(c.bodiless[id], f.object) && c.instr(id).Op() != ir.OpCall {
		c.bodiless[id] = append(c.bodiless[id], f.object)
	}
	if effects := c.library.effectsOf(f); effects != nil && c.callLibrary(id, f, effects, first, boxes) {
		return
	}
	if f.body == nil {
		c.callOutside(id, first)
		c.graph.Include(world, boxes)
		return
	}
	in := c.link(id, f, closure, c.operands(id)[first:])
	if boxes != empty && in.sig.params[0].Layout.Pointers > 0 {
		c.heap.load(in.params, in.sig.params[0].Layout, boxes)
	}
}

// link makes an instance of f a callee of a site, with args as its last
// parameters. The result is valid until the next instance is made.
func (c *calls) link(id siteID, f function, closure ObjectID, args []node) *Instance {
	s := &c.sites[id]
	callee := c.instances.reach(f, s.callSite, closure)
	in := &c.instances.all[callee]
	if c.instr(id).Op() != ir.OpCall && !c.linked.add(int32(id), int32(callee)) {
		return in
	}
	s.callees = append(s.callees, callee)
	for i, param := range in.sig.params[len(in.sig.params)-len(args):] {
		c.graph.Flow(in.params.Plus(param.Pointer), args[i], param.Layout.Pointers)
	}
	c.graph.Flow(s.results, in.results, in.sig.results.Pointers)
	return in
}

// callLibrary is call for a function whose contract has effects. It reports
// whether it has used the contract.
func (c *calls) callLibrary(id siteID, f function, effects *model.Effects, first int, boxes Set) bool {
	s, call := c.sites[id], c.instr(id)
	var args []argument
	if boxes != empty {
		receiver := c.boxes.first(boxes).Layout
		args = append(args, argument{c.graph.NewNodes(receiver.Pointers), receiver})
		c.heap.load(args[0].value, receiver, boxes)
	}
	for i, operand := range c.operands(id)[first:] {
		args = append(args, argument{operand, c.layoutAt(id, call.Arg(first+i))})
	}
	result := argument{value: s.results}
	if call.Kind() != ir.KindVoid {
		result.layout = c.layoutAt(id, call)
	}

	if f.body != nil && !improvesOnBody(usesOf(effects, args, result), args) {
		return false
	}
	callsBack := c.library.pass(id, f.object.Pkg(), effects, args, result)
	if f.body == nil {
		if result.layout != nil {
			c.outside.supply(result.value, result.layout, s.caller, s.call)
		}
		return true
	}
	in := c.link(id, f, noClosure, nil)
	c.graph.Flow(in.params, world, in.sig.pointers)
	// To the body, its callbacks are outside code, which might write anything
	// that it can see. So it is analysed as if that code called it.
	in.FromOutside = in.FromOutside || callsBack
	return true
}

// callOutside makes a site call outside code with its operands from first on.
func (c *calls) callOutside(id siteID, first int) {
	s := &c.sites[id]
	if s.outside {
		return
	}
	s.outside = true
	call, args := c.instr(id), c.operands(id)
	for i := first; i < len(args); i++ {
		if l := c.layoutAt(id, call.Arg(i)); l.Kind == ir.KindFunc && c.keepsNoFunction(call) {
			c.graph.AddUse(args[i], use{kind: useCallback, site: id})
		} else {
			c.outside.take(args[i], l)
		}
	}
	if call.Kind() != ir.KindVoid {
		c.outside.supply(s.results, c.layoutAt(id, call), s.caller, s.call)
	}
}

// keepsNoFunction reports whether the outside code that a call runs only calls
// the functions that it is passed.
func (c *calls) keepsNoFunction(call ir.Instr) bool {
	if call.Op() != ir.OpCall {
		return false
	}
	object := calledObject(call)
	pkg := c.functions.packages[object.Pkg()]
	return pkg != nil && object.Signature().Recv() == nil && (pkg.Source.NoEscape[object.Name()] || isMcall(object))
}

// isMcall reports whether f is the runtime's switch to the scheduler's stack. It
// keeps nothing, but is not marked so, since its argument must be on the heap.
func isMcall(f *types.Func) bool { return f.Name() == "mcall" && f.Pkg().Path() == "runtime" }

// callBack lets the outside code that a site runs call the function value l.
func (c *calls) callBack(id siteID, l Loc) {
	if code := c.heap.objectAt(l).code; code != nil && code.body != nil {
		callee := c.instances.reach(code.function, c.sites[id].callSite, c.heap.closureAt(l))
		c.outside.enterInstance(callee, 0)
	}
}

// callValue makes a site call the function value l.
func (c *calls) callValue(id siteID, l Loc) {
	if code := c.heap.objectAt(l).code; code != nil {
		c.call(id, code.function, 1, c.heap.closureAt(l), empty)
		return
	}
	c.sites[id].unknown = true
	c.callOutside(id, 1)
}

// invoke makes a site call its method on some boxes, which are of one type.
func (c *calls) invoke(id siteID, boxes Set) {
	method, box := calledObject(c.instr(id)), c.boxes.first(boxes)
	if box.Kind == World {
		c.sites[id].unknown = true
		c.reflection.makeCallable(method)
		c.callOutside(id, 1)
		return
	}
	c.call(id, c.method(box.Layout, method), 1, noClosure, boxes)
}

// method returns the code of a method. In a program that does not compile, the
// method may be one that we do not know of, which may call others of its name.
func (c *calls) method(receiver *Layout, abstract *types.Func) function {
	f := c.functions.method(receiver, abstract)
	if f.body == nil && c.heap.layouts.Incomplete {
		c.reflection.makeCallable(abstract)
	}
	return f
}

// sitesOf returns the sites of an instance, in the order of their calls.
func (c *calls) sitesOf(i InstanceID) []site {
	in := &c.instances.all[i]
	return c.sites[in.firstSite:in.endSite]
}

// find returns the site of a call, or noSite.
func (c *calls) find(i InstanceID, call ir.Value) siteID {
	at, found := slices.BinarySearchFunc(c.sitesOf(i), call, func(s site, v ir.Value) int { return cmp.Compare(s.call, v) })
	if !found {
		return noSite
	}
	return c.instances.all[i].firstSite + siteID(at)
}
