package pointer

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
	"github.com/sparseflow/sparseflow/pointer/internal/limit"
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
	// Caller and Site give the first call that a clone was made for. A shared
	// instance has NoInstance.
	Caller InstanceID
	Site   ir.Value
	// Entry is set for a package's initialiser and for main, which run once.
	Entry bool
	// FromOutside is set if outside code may call it: at any time, on any
	// goroutine and with any escaped arguments.
	FromOutside bool
	// CalledBack is set if a function with a contract may call it, with unknown
	// arguments: see [LibraryCall].
	CalledBack bool
	// Merged is set if it stands in for a clone that the depth or the budget refused.
	Merged bool

	depth    int32 // how many clones lead to it
	entered  bool  // outside code supplies its parameters
	env      *layout.Env
	sig      *signature
	byTypeID *[]*Layout // if env is nil; shared by the package

	params, results, bindings node
	bindingLayout             *Layout
	closures                  []ObjectID // those that it runs as

	// The generator fills these in.
	values             []value
	firstSite, endSite siteID
	allocated          []ObjectID // in the order of their sites
}

// signature lays out the parameters of a function, a receiver included, and its results.
type signature struct {
	params   []layout.Field
	pointers int32 // in params
	results  *Layout
}

// callSite is a call in one instance.
type callSite struct {
	caller InstanceID
	call   ir.Value
}

// noCaller is the site of a call by outside code or the runtime.
var noCaller = callSite{NoInstance, ir.NoValue}

// callContext tells the instances of a function apart. A shared one has
// noCaller and noClosure.
type callContext struct {
	body    *ir.Func
	env     *layout.Env
	site    callSite
	chain   chainID // in place of the site, once the chain of calls has been cut
	closure ObjectID
}

// instances picks the instance that each call starts, and queues the new ones
// for the generator.
type instances struct {
	heap    *heap
	cloning *cloning

	all       []Instance
	byContext map[callContext]InstanceID
	byFunc    map[*ir.Func][]InstanceID
	waiting   [][]InstanceID // by depth: those without constraints yet
	bound     pairs          // of an instance and a closure

	packageLayouts map[*ir.Package]*[]*Layout
}

func newInstances(h *heap, c *cloning, size int) *instances {
	return &instances{
		heap: h, cloning: c, all: make([]Instance, 0, size),
		byContext: map[callContext]InstanceID{}, byFunc: map[*ir.Func][]InstanceID{}, bound: pairs{},
		packageLayouts: map[*ir.Package]*[]*Layout{},
	}
}

// reach returns the instance of f that a site calls, and gives it the bindings
// of the closure that it is called through, if any.
func (is *instances) reach(f function, site callSite, closure ObjectID) InstanceID {
	id := is.choose(f, site, closure)
	if closure != noClosure && is.bound.add(int32(id), int32(closure)) {
		in, o, graph := &is.all[id], &is.heap.objects[closure], is.heap.graph
		if in.bindingLayout == nil {
			in.bindingLayout, in.bindings = o.Layout, graph.NewNodes(o.Layout.Pointers)
		}
		in.closures = append(in.closures, closure)
		graph.Flow(in.bindings, is.heap.contents(o.Base), o.Layout.Pointers)
	}
	return id
}

// choose returns a clone of f for a site and an object if it can, and otherwise
// the shared instance.
func (is *instances) choose(f function, site callSite, object ObjectID) InstanceID {
	shared, refused := callContext{body: f.body, env: f.env, site: noCaller}, false
	if is.cloning.maxDepth > 0 && !is.cloning.skips(is, site) {
		clone, depth := callContext{f.body, f.env, site, noChain, object}, int32(0)
		if site != noCaller {
			depth = is.all[site.caller].depth + 1
		}
		if depth > is.cloning.maxDepth {
			clone.site, clone.chain, depth = noCaller, is.cloning.lastCalls(is, site), is.cloning.maxDepth
		}
		if id, known := is.byContext[clone]; known {
			is.all[id].Merged = is.all[id].Merged || is.all[id].Caller != site.caller
			return id
		}
		if id, found := is.onChain(f, site.caller); found {
			return id
		}
		if clone != shared && is.cloning.budget.spend(f.body.NumValues()) {
			return is.add(clone, site, depth)
		}
		refused = clone != shared
	}
	id, known := is.byContext[shared]
	if !known {
		id = is.add(shared, noCaller, 0)
	}
	if refused {
		is.all[id].Merged = true
	}
	return id
}

// onChain looks for an instance of f among last and the callers that it was
// cloned for. A recursive call returns to that one.
func (is *instances) onChain(f function, last InstanceID) (InstanceID, bool) {
	for id := last; id != NoInstance; id = is.all[id].Caller {
		if in := &is.all[id]; in.Func == f.body && in.env == f.env {
			return id, true
		}
	}
	return NoInstance, false
}

func (is *instances) add(c callContext, site callSite, depth int32) InstanceID {
	id := InstanceID(len(is.all))
	if id > limit.Instances {
		limit.Exceed("it has more than %d instances of functions, such as %s", limit.Instances, c.body.Name())
	}
	in := Instance{
		Func: c.body, TypeArgs: c.env.Args(), Caller: site.caller, Site: site.call,
		depth: depth, env: c.env, sig: is.signatureOf(c.body, c.env),
	}
	if c.env == nil {
		if is.packageLayouts[c.body.Pkg] == nil {
			is.packageLayouts[c.body.Pkg] = new([]*Layout)
		}
		in.byTypeID = is.packageLayouts[c.body.Pkg]
	}
	in.params, in.results = is.heap.graph.NewNodes(in.sig.pointers), is.heap.graph.NewNodes(in.sig.results.Pointers)
	is.all = append(is.all, in)
	is.byContext[c] = id
	is.byFunc[c.body] = append(is.byFunc[c.body], id)
	if int(depth) == len(is.waiting) {
		is.waiting = append(is.waiting, nil)
	}
	is.waiting[depth] = append(is.waiting[depth], id)
	return id
}

func (is *instances) signatureOf(fn *ir.Func, env *layout.Env) *signature {
	s := &signature{results: is.heap.layouts.In(env, fn.Sig.Results())}
	add := func(v *types.Var) {
		l := is.heap.layouts.In(env, v.Type())
		s.params = append(s.params, layout.Field{Layout: l, Pointer: s.pointers})
		s.pointers += l.Pointers
	}
	if fn.Sig.Recv() != nil {
		add(fn.Sig.Recv())
	}
	for v := range fn.Sig.Params().Variables() {
		add(v)
	}
	return s
}

// nextWaiting takes the oldest instance of a depth that has no constraints yet.
func (is *instances) nextWaiting(depth int) (id InstanceID, found bool) {
	if depth >= len(is.waiting) || len(is.waiting[depth]) == 0 {
		return NoInstance, false
	}
	id, is.waiting[depth] = is.waiting[depth][0], is.waiting[depth][1:]
	return id, true
}

// shallowestWaiting returns the lowest depth at which an instance waits.
func (is *instances) shallowestWaiting() (depth int, found bool) {
	depth = slices.IndexFunc(is.waiting, func(ids []InstanceID) bool { return len(ids) > 0 })
	return depth, depth >= 0
}

// layoutOf returns the layout of an instruction's type in an instance.
func (is *instances) layoutOf(in *Instance, instr ir.Instr) *Layout {
	if in.env != nil {
		return is.heap.layouts.In(in.env, instr.Type())
	}
	id, cache := int(instr.TypeID()), in.byTypeID
	if id >= len(*cache) {
		*cache = append(*cache, make([]*Layout, id+1-len(*cache))...)
	}
	if (*cache)[id] == nil {
		(*cache)[id] = is.heap.layouts.Of(instr.Type())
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
