package taint

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// call is a call of one function whose body is not followed.
type call struct {
	*callee
	site
	sig      *types.Signature
	receiver ir.Value // or the function value; NoValue if there is neither
	args     []ir.Value
}

// unknownFunction is the callee of a function value that came from unseen code.
var unknownFunction = &callee{name: "a function value"}

func (p *program) describeCall(at site, in ir.Instr) {
	funcs, unknown := p.pts.Unseen(at.Instance, at.Value)
	if callees, _ := p.pts.Callees(at.Instance, at.Value); len(callees)+len(funcs) == 0 && in.Op() != ir.OpCall {
		// The value is set where we cannot see, unless it is that of an assertion which fails.
		from := p.d.Origin(p.operand(at, 0))
		unknown = unknown || p.instr(from).Op() != ir.OpTypeAssert || len(p.pointsTo(p.operand(from, 0))) == 0
	}
	for _, fn := range funcs {
		p.apply(p.newCall(at, p.callee(fn), fn.Signature()))
	}
	switch {
	case !unknown:
	case in.Op() == ir.OpInvoke:
		p.describeUnknownMethod(at, in)
	default:
		if sig, ok := ir.CoreType(in.Arg(0).Type()).(*types.Signature); ok {
			c := p.newCall(at, unknownFunction, sig)
			c.receiver = in.Args()[0]
			p.containers.calls = append(p.containers.calls, c)
			p.apply(c)
		}
	}
}

func (p *program) newCall(at site, callee *callee, sig *types.Signature) *call {
	args := p.instr(at).Args()
	c := &call{callee, at, sig, ir.NoValue, args[len(args)-sig.Params().Len():]}
	if sig.Recv() != nil {
		c.receiver = args[0]
	}
	return c
}

// describeUnknownMethod handles a call on an interface value that came from
// unseen code. If the interface is the program's own, as under dependency
// injection, any type that implements it may be behind it.
func (p *program) describeUnknownMethod(at site, in ir.Instr) {
	abstract, _ := in.Object().(*types.Func)
	c := p.newCall(at, p.callee(abstract.Origin()), abstract.Signature())
	iface, _ := in.Arg(0).Type().Underlying().(*types.Interface)
	if p.Summarize && iface != nil && !c.replaced && !c.hasFlows() {
		p.leaveOpen(c, methodOf(in.Arg(0).Type(), abstract))
	}
	if p.analysed[abstract.Pkg()] == nil || c.replaced || iface == nil {
		p.apply(c)
		return
	}
	found := false
	methods := p.implementations(iface, abstract)
	if len(methods) > maxImplementations {
		p.apply(c)
		p.addUse(use{at: at, gap: "untrusted data goes to " + c.name + ", which has more implementations than are followed"}, p.readAll(c, p.inputs(c, everyArgument))...)
		return
	}
	for _, method := range methods {
		if callee := p.callee(method); callee.replaced || callee.summary != nil {
			p.apply(p.newCall(at, callee, method.Signature()))
			found = true
		} else if body := p.body(method); body != nil {
			found = p.connect(c, body) || found
		}
	}
	if !found {
		p.apply(c)
		if !p.Summarize { // one package at a time, this is the rule
			p.addUse(use{at: at, unseen: true, gap: "untrusted data goes to " + c.name + ", whose implementation is not known"}, p.readAll(c, p.inputs(c, everyArgument))...)
		}
	}
}

// maxImplementations is how many methods one call is taken to reach by their types alone.
const maxImplementations = 16

func (p *program) implementations(iface *types.Interface, abstract *types.Func) []*types.Func {
	methods, known := p.implemented[abstractMethod{iface, abstract}]
	if !known {
		for _, method := range p.methodsNamed(abstract.Name()) {
			if types.Implements(types.NewPointer(withoutPointer(method.Signature().Recv().Type())), iface) {
				methods = append(methods, method)
			}
		}
		p.implemented[abstractMethod{iface, abstract}] = methods
	}
	return methods
}

type abstractMethod struct {
	of     *types.Interface
	method *types.Func
}

func (p *program) methodsNamed(name string) []*types.Func {
	if p.methods != nil {
		return p.methods[name]
	}
	p.methods = map[string][]*types.Func{}
	for _, pkg := range withImports(p.pkgs) {
		for _, name := range pkg.Scope().Names() {
			declared, isType := pkg.Scope().Lookup(name).(*types.TypeName)
			if !isType {
				continue
			}
			if t, named := declared.Type().(*types.Named); named && t.TypeParams() == nil {
				for method := range t.Methods() {
					p.methods[method.Name()] = append(p.methods[method.Name()], method)
				}
			}
		}
	}
	return p.methods[name]
}

// body returns the body of a declared function, or nil.
func (p *program) body(object types.Object) *ir.Func {
	if p.bodies == nil {
		p.bodies = map[types.Object]*ir.Func{}
		for _, pkg := range p.pkgs {
			for _, fn := range pkg.Funcs {
				if fn.Role == ir.Declared {
					p.bodies[fn.Object] = fn
				}
			}
		}
	}
	return p.bodies[object]
}

// connect links a call to the instances of a function that unseen code enters.
func (p *program) connect(c *call, fn *ir.Func) (found bool) {
	for _, i := range p.pts.InstancesOf(fn) {
		if !p.instances[i].FromOutside {
			continue
		}
		found = true
		params := p.parameters(i)
		for k, param := range params[len(params)-len(c.args):] {
			p.links = append(p.links, [2]site{param, within(c.site, c.args[k])})
		}
		for k := range c.sig.Results().Len() {
			for _, result := range p.results(c, k) {
				for _, ret := range p.returns(i) {
					p.links = append(p.links, [2]site{result, p.operand(ret, k)})
				}
			}
		}
	}
	return found
}

var (
	theReceiver   = model.Place{Role: model.OfReceiver}
	everyArgument = model.Place{Index: model.Every}
	everyResult   = model.Place{Role: model.OfResult, Index: model.Every}
)

// listed returns the variadic arguments of a call, if it spells them out.
func (p *program) listed(c *call) ([]ir.Value, bool) {
	if !c.sig.Variadic() {
		return nil, false
	}
	list := p.instr(within(c.site, c.args[len(c.args)-1]))
	return list.Args(), list.Op() == ir.OpComposite
}

// parameterIndex returns the parameter that a place names, or -1.
func parameterIndex(sig *types.Signature, place model.Place) int {
	count := sig.Params().Len()
	switch {
	case place.Name != "":
		return slices.IndexFunc(slices.Collect(sig.Params().Variables()), func(v *types.Var) bool { return v.Name() == place.Name })
	case place.Index < count:
		return place.Index
	case sig.Variadic():
		return count - 1
	}
	return -1
}

// values returns the operands or results at a place, before its fields.
func (p *program) values(c *call, place model.Place) (values []site) {
	var operands []ir.Value
	list, isListed := p.listed(c)
	switch last, index := len(c.args)-1, parameterIndex(c.sig, place); {
	case place.Role == model.OfResult:
		return p.results(c, place.Index)
	case place.Role == model.OfReceiver:
		if c.receiver != ir.NoValue {
			operands = []ir.Value{c.receiver}
		}
	case place.Index == model.Every && isListed:
		operands = slices.Concat(c.args[:last], list)
	case place.Index == model.Every:
		operands = c.args
	case index < 0:
	case index < last || !isListed:
		operands = c.args[index : index+1]
	case place.Name != "":
		operands = list
	case place.Index-last < len(list):
		operands = list[place.Index-last:][:1]
	}
	for _, v := range operands {
		values = append(values, within(c.site, v))
	}
	return values
}

// inputs returns the regions at some places of a call.
func (p *program) inputs(c *call, places ...model.Place) (regions []region) {
	for _, place := range places {
		for _, value := range p.values(c, place) {
			if r, exists := p.selectFields(p.whole(value), place.Fields); exists {
				regions = append(regions, r)
			}
		}
	}
	return regions
}

// results returns the values that are the result index of a call, or any of its results.
func (p *program) results(c *call, index int) (values []site) {
	in := p.instr(c.site)
	if in.Kind() != ir.KindTuple {
		if in.Kind() != ir.KindVoid && index <= 0 {
			return []site{c.site}
		}
		return nil
	}
	extracts, known := p.extracts[in.Func()]
	if !known {
		extracts = map[ir.Value][]ir.Instr{}
		for other := range in.Func().Instrs() {
			if other.Op() == ir.OpExtract {
				extracts[other.Args()[0]] = append(extracts[other.Args()[0]], other)
			}
		}
		p.extracts[in.Func()] = extracts
	}
	for _, extract := range extracts[c.Value] {
		if index == model.Every || extract.Index() == index {
			values = append(values, within(c.site, extract.Value()))
		}
	}
	return values
}
