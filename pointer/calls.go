package pointer

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/frontend/dynamic"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/ssa"
)

type siteID int32

const noSite siteID = 0

// site is a call in one instance.
type site struct {
	caller  InstanceID
	call    ir.Value
	args    int32 // where the nodes of its operands start in analysis.args
	results node
	outside bool // it may run code that we cannot see
	unknown bool // it may call a function value, or a method, that came from there
	callees []InstanceID
}

type methodKey struct {
	receiver *Layout
	pkg      *types.Package // nil if the name is exported
	name     string
}

func keyOfMethod(receiver *Layout, m *types.Func) methodKey {
	if m.Exported() {
		return methodKey{receiver, nil, m.Name()}
	}
	return methodKey{receiver, m.Pkg(), m.Name()}
}

func (a *analysis) instrAt(id siteID) ir.Instr {
	s := &a.sites[id]
	return a.instances[s.caller].Func.Instr(s.call)
}

func (g *generator) call(in ir.Instr) {
	id := siteID(len(g.sites))
	s := site{caller: g.id, call: in.Value(), args: int32(len(g.args))}
	for i := range in.Args() {
		g.args = append(g.args, g.operand(in, i))
	}
	if in.Kind() != ir.KindVoid {
		s.results = g.result(in)
	}
	g.sites = append(g.sites, s)

	switch in.Op() {
	case ir.OpCall:
		object, _ := in.Object().(*types.Func)
		g.callFunction(id, g.declared(object, in.TypeArgs(), g.env), 0, 0)
	case ir.OpCallValue:
		g.addUse(g.args[s.args], use{kind: useCall, site: id})
	case ir.OpInvoke:
		method, _ := in.Object().(*types.Func)
		switch receiver := g.layout(in.Arg(0)); {
		case receiver.Kind == ir.KindInterface:
			g.addUse(g.args[s.args], use{kind: useInvoke, site: id})
		case isTypeParam(receiver):
			g.toOutside(g.args[s.args], receiver)
			g.invoke(id, onlyOutside)
		default:
			g.callFunction(id, g.method(receiver, method), 0, 0)
		}
	}
}

func isTypeParam(l *Layout) bool {
	_, is := l.Type.(*types.TypeParam)
	return is
}

// callFunction makes a site call f, with its operands from skip on as the last
// parameters. It returns NoInstance if f has no body.
func (a *analysis) callFunction(id siteID, f function, skip int, closure ObjectID) InstanceID {
	if f.fn == nil || a.Bodiless != nil && f.fn.Role == ir.Declared && a.Bodiless(f.object) {
		if a.instrAt(id).Op() != ir.OpCall && !slices.Contains(a.bodiless[id], f.object) {
			a.bodiless[id] = append(a.bodiless[id], f.object)
		}
		a.callOutside(id, skip)
		return NoInstance
	}
	callee := a.instanceFor(f, id, closure)
	s, in := &a.sites[id], &a.instances[callee]
	if skip > 0 && !a.linked.add(int32(id), int32(callee)) {
		return callee
	}
	s.callees = append(s.callees, callee)
	args := a.args[s.args:][skip:len(a.instrAt(id).Args())]
	for i, param := range in.shape.params[len(in.shape.params)-len(args):] {
		a.flow(in.params.plus(param.pointer), args[i], param.layout.pointers)
	}
	a.flow(s.results, in.results, in.shape.results.pointers)
	return callee
}

func (a *analysis) callOutside(id siteID, skip int) {
	s := &a.sites[id]
	if s.outside {
		return
	}
	s.outside = true
	caller, call := a.instances[s.caller], a.instrAt(id)
	for i := skip; i < len(call.Args()); i++ {
		if arg, l := a.args[int(s.args)+i], a.layoutOf(&caller, call.Arg(i)); l.Kind == ir.KindFunc && a.onlyCallsBack(call) {
			a.addUse(arg, use{kind: useCallback, site: id})
		} else {
			a.toOutside(arg, l)
		}
	}
	if call.Kind() != ir.KindVoid {
		a.fromOutside(s.results, a.layoutOf(&caller, call), family{instance: s.caller, site: s.call})
	}
}

// onlyCallsBack reports whether the outside code that a call runs keeps none of
// the functions that it is passed.
func (a *analysis) onlyCallsBack(call ir.Instr) bool {
	if a.Optimistic || call.Op() != ir.OpCall {
		return a.Optimistic
	}
	object, _ := call.Object().(*types.Func)
	pkg := a.packages[object.Pkg()]
	return pkg != nil && object.Signature().Recv() == nil && pkg.Source.NoEscape[object.Name()]
}

func (a *analysis) callBack(id siteID, l Loc) {
	if o := a.objectAt(l); o.code != nil && o.code.fn != nil {
		callee := a.instanceFor(o.code.function, id, a.closureAt(l))
		a.enterInstance(callee, 0)
		if !slices.Contains(a.callbacks[id], callee) {
			a.callbacks[id] = append(a.callbacks[id], callee)
		}
	}
}

// closureAt returns the object of a function value if it has bindings, and otherwise 0.
func (a *analysis) closureAt(l Loc) ObjectID {
	if a.objectAt(l).Kind != Closure {
		return 0
	}
	return a.cells[l].object
}

func (a *analysis) callValue(id siteID, l Loc) {
	if code := a.objectAt(l).code; code != nil {
		a.callFunction(id, code.function, 1, a.closureAt(l))
		return
	}
	a.sites[id].unknown = true
	a.callOutside(id, 1)
}

// invoke makes a site call the method of some boxes, which are of one type.
func (a *analysis) invoke(id siteID, boxes Set) {
	method, _ := a.instrAt(id).Object().(*types.Func)
	o := a.objectAt(a.sets.locs(boxes)[0])
	if o.Kind == World || o.Opaque {
		a.sites[id].unknown = true
		a.openMethod(method)
		a.callOutside(id, 1)
		return
	}
	receiver := o.Layout
	if callee := a.callFunction(id, a.method(receiver, method), 1, 0); callee == NoInstance {
		a.include(world, boxes)
	} else if receiver.pointers > 0 {
		a.access(use{kind: useLoad, other: a.instances[callee].params, layout: receiver}, boxes)
	}
}

// method returns the function that takes a receiver of the given type and does
// the work of the abstract method.
func (a *analysis) method(receiver *Layout, abstract *types.Func) function {
	key := keyOfMethod(receiver, abstract)
	f, known := a.methods[key]
	if known {
		return f
	}
	object, _, _ := types.LookupFieldOrMethod(dynamic.Receiver(receiver.Type), false, abstract.Pkg(), abstract.Name())
	concrete, found := object.(*types.Func)
	switch {
	case !found: // of a type parameter whose caller is outside
		f = function{object: abstract}
	case a.incomplete && !types.Identical(concrete.Type(), abstract.Type()):
		a.openMethod(abstract)
		f = function{object: abstract}
	case a.layouts.of(concrete.Signature().Recv().Type()) == receiver:
		f = a.declared(concrete, nil, nil)
	default:
		f = function{object: concrete, fn: lower.MethodWrapper(a.wrappers, receiver.Type, concrete)}
		if err := ssa.Convert(f.fn); err != nil {
			panic(tooLarge(err.Error()))
		}
		f.fn.Shrink()
	}
	a.methods[key] = f
	return f
}

// siteOf returns the site of a call, or noSite.
func (a *analysis) siteOf(i InstanceID, call ir.Value) siteID {
	in := &a.instances[i]
	at, found := slices.BinarySearchFunc(a.sites[in.firstSite:in.endSite], call, func(s site, v ir.Value) int { return cmp.Compare(s.call, v) })
	if !found {
		return noSite
	}
	return in.firstSite + siteID(at)
}

// Callees returns the instances that a call may start, and whether it may run
// outside code. If so it may also reach any instance that is FromOutside,
// listed or not.
//
// The operands of the call are the parameters of each callee, less the function
// of an OpCallValue. For an OpInvoke on an interface, parameter 0 is the
// contents of those boxes of operand 0 that have the parameter's layout.
func (r *Result) Callees(i InstanceID, call ir.Value) (callees []InstanceID, outside bool) {
	s := &r.a.sites[r.a.siteOf(i, call)]
	return s.callees, s.outside
}

// Callbacks returns, under [Options.Optimistic], the instances of the function
// values that a call passes to outside code. Each is FromOutside.
func (r *Result) Callbacks(i InstanceID, call ir.Value) []InstanceID {
	return r.a.callbacks[r.a.siteOf(i, call)]
}

// Unseen returns the functions without a body that a call may run, and whether
// it may also run a function value or a method that outside code supplied.
func (r *Result) Unseen(i InstanceID, call ir.Value) (funcs []*types.Func, unknown bool) {
	id := r.a.siteOf(i, call)
	s := &r.a.sites[id]
	if in := r.a.instances[i].Func.Instr(call); s.outside && in.Op() == ir.OpCall {
		object, _ := in.Object().(*types.Func)
		return []*types.Func{object.Origin()}, false
	}
	return r.a.bodiless[id], s.unknown
}
