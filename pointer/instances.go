package pointer

import (
	"cmp"
	"fmt"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// InstanceID is an index into [Result.Instances].
type InstanceID int32

// NoInstance names no instance.
const NoInstance InstanceID = -1

// Instance is a function with a body, under one list of type arguments and in
// one calling context.
type Instance struct {
	// Func may be a wrapper for a promoted method, which the analysis has made
	// in a package of its own.
	Func     *ir.Func
	TypeArgs []types.Type // the receiver's, and then the function's own
	// Caller and Site give the call that a clone was made for. A shared
	// instance has NoInstance.
	Caller InstanceID
	Site   ir.Value
	// Entry is set for a package's initialiser and for main, which run once.
	Entry bool
	// FromOutside is set if outside code may call it: at any time, on any
	// goroutine and with any escaped arguments.
	FromOutside bool
	// Merged is set if it stands in for a clone that the depth or the budget refused.
	Merged bool

	depth    int32
	inFocus  bool
	env      *instantiation
	shape    *signature
	byTypeID *[]*Layout // by TypeID, if env is nil; shared by the package

	params, results, bindings node
	bindingLayout             *Layout
	closures                  []ObjectID

	values             []value
	firstSite, endSite siteID
	allocated          []ObjectID // in the order of their sites
}

// signature lays out the parameters of a function, a receiver included, and its results.
type signature struct {
	params  []field
	inputs  int32 // the pointers in params
	results *Layout
}

// function is what a call can reach. Without fn, it has no body.
type function struct {
	object *types.Func // nil for a function literal
	fn     *ir.Func
	env    *instantiation
}

// callable is a function as a value of a type.
type callable struct {
	function
	typ *Layout
}

// callContext tells the instances of a function apart. The site and the closure are
// zero for a shared one.
type callContext struct {
	fn      *ir.Func
	env     *instantiation
	site    siteID
	closure ObjectID
	inFocus bool
}

// declared returns a function or a concrete method, given type arguments in the scope of from.
func (a *analysis) declared(object *types.Func, own *types.TypeList, from *instantiation) function {
	f := function{object: object.Origin(), fn: a.bodies[object.Origin()]}
	if a.StandIn != nil {
		f.fn = cmp.Or(a.StandIn(f.object), f.fn)
	}
	args := typeArgsOf(object, own)
	if f.fn != nil {
		f.env = a.instantiate(f.fn, args, from)
		return f
	}
	for _, arg := range args {
		a.expose(a.layoutIn(from, arg))
	}
	return f
}

// instanceFor returns the instance of f that a site calls, or that outside code
// does if site is noSite. Closure is the object that f is called through, if any.
func (a *analysis) instanceFor(f function, site siteID, closure ObjectID) InstanceID {
	id := a.selectInstance(f, site, closure)
	if closure != 0 && a.bound.add(int32(id), int32(closure)) {
		in, o := &a.instances[id], &a.objects[closure]
		if in.bindingLayout == nil {
			in.bindingLayout, in.bindings = o.Layout, a.newNodes(o.Layout.pointers)
		}
		in.closures = append(in.closures, closure)
		a.flow(in.bindings, a.cells[o.Base].contents, o.Layout.pointers)
	}
	return id
}

func (a *analysis) selectInstance(f function, site siteID, closure ObjectID) InstanceID {
	key, merged := callContext{fn: f.fn, env: f.env}, false
	if a.CloneDepth > 0 {
		key.inFocus = a.isInFocus(f, site, closure)
		clone, depth := callContext{f.fn, f.env, site, closure, key.inFocus}, int32(0)
		if id, known := a.contexts[clone]; known {
			return id
		}
		if site != noSite {
			caller := a.sites[site].caller
			for id := caller; id != NoInstance; id = a.instances[id].Caller {
				if in := &a.instances[id]; in.Func == f.fn && in.env == f.env {
					return id
				}
			}
			depth = a.instances[caller].depth + 1
		}
		budget := &a.budget
		if key.inFocus {
			budget = &a.focusBudget
		}
		if merged = clone != key; merged && int(depth) <= a.CloneDepth && budget.afford(f.fn.NumValues()) {
			return a.newInstance(clone, depth)
		}
	}
	id, known := a.contexts[key]
	if !known {
		id = a.newInstance(key, 0)
	}
	if merged {
		a.instances[id].Merged = true
	}
	return id
}

// isInFocus reports whether a function is picked by Focus, or is called from an
// instance in focus, or is called by outside code on an object that one made.
func (a *analysis) isInFocus(f function, site siteID, object ObjectID) bool {
	origin := a.objects[object].Instance
	if site != noSite {
		origin = a.sites[site].caller
	}
	return a.Focus != nil && (origin != NoInstance && a.instances[origin].inFocus || a.Focus(f.fn))
}

// budget is the instructions that clones may still add. Large functions may
// have only half: small ones, such as constructors, gain most from being cloned.
type budget struct{ left, forLarge int }

func (b *budget) afford(size int) bool {
	const small = 96
	if size > b.left || size > small && size > b.forLarge {
		return false
	}
	if b.left -= size; size > small {
		b.forLarge -= size
	}
	return true
}

func (a *analysis) newInstance(c callContext, depth int32) InstanceID {
	id := InstanceID(len(a.instances))
	if id > maxInstances {
		panic(tooLarge(fmt.Sprintf("it has more than %d instances of functions, such as %s", maxInstances, c.fn.Name())))
	}
	in := Instance{Func: c.fn, Caller: NoInstance, Site: ir.NoValue, depth: depth, inFocus: c.inFocus, env: c.env, shape: a.signatureOf(c.fn, c.env)}
	if c.site != noSite {
		in.Caller, in.Site = a.sites[c.site].caller, a.sites[c.site].call
	}
	if c.env != nil {
		in.TypeArgs = c.env.args
	} else if in.byTypeID = a.packageLayouts[c.fn.Pkg]; in.byTypeID == nil {
		in.byTypeID = new([]*Layout)
		a.packageLayouts[c.fn.Pkg] = in.byTypeID
	}
	in.params, in.results = a.newNodes(in.shape.inputs), a.newNodes(in.shape.results.pointers)
	a.instances = append(a.instances, in)
	a.contexts[c] = id
	if int(depth) == len(a.waiting) {
		a.waiting = append(a.waiting, nil)
	}
	a.waiting[depth] = append(a.waiting[depth], id)
	a.instancesOf[c.fn] = append(a.instancesOf[c.fn], id)
	return id
}

func (a *analysis) signatureOf(fn *ir.Func, env *instantiation) *signature {
	s := &signature{results: a.layoutIn(env, fn.Sig.Results())}
	add := func(v *types.Var) {
		l := a.layoutIn(env, v.Type())
		s.params = append(s.params, field{layout: l, pointer: s.inputs})
		s.inputs += l.pointers
	}
	if fn.Sig.Recv() != nil {
		add(fn.Sig.Recv())
	}
	for v := range fn.Sig.Params().Variables() {
		add(v)
	}
	return s
}

// layoutOf returns the layout of an instruction's type in an instance.
func (a *analysis) layoutOf(in *Instance, instr ir.Instr) *Layout {
	if in.env != nil {
		return a.layoutIn(in.env, instr.Type())
	}
	id, cache := int(instr.TypeID()), in.byTypeID
	if id >= len(*cache) {
		*cache = append(*cache, make([]*Layout, id+1-len(*cache))...)
	}
	if (*cache)[id] == nil {
		(*cache)[id] = a.layouts.of(instr.Type())
	}
	return (*cache)[id]
}

// pairs is a set of pairs of ids.
type pairs map[[2]int32]struct{}

// add reports whether the pair is new.
func (p pairs) add(x, y int32) bool {
	before := len(p)
	p[[2]int32{x, y}] = struct{}{}
	return len(p) > before
}

// Instances returns the instances, by InstanceID. Do not modify them.
func (r *Result) Instances() []Instance { return r.a.instances }

// InstancesOf returns the instances of fn. There is none if no run calls it.
func (r *Result) InstancesOf(fn *ir.Func) []InstanceID { return r.a.instancesOf[fn] }

// Bindings returns the closures that instance i runs as. Its OpFreeVar k reads
// their field k.
func (r *Result) Bindings(i InstanceID) []ObjectID { return r.a.instances[i].closures }
