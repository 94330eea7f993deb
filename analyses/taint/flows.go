package taint

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file says what flows through a call whose body is not followed.

func (p *program) apply(c *call) {
	for _, s := range c.sources {
		data := p.source(rule{at: c.site, step: s.Label + " comes from " + c.name, label: s.Label}, s.Kinds)
		for _, to := range p.inputs(c, s.To...) {
			p.output(c, to, data, s.Tag)
		}
	}
	p.applySinks(c, "in "+c.name)
	for _, v := range c.validators {
		if v.Among != nil {
			for _, accepted := range p.values(c, *v.Among) {
				p.among[accepted] = p.watch(c.site, p.read(nil, p.whole(accepted), c.site))
			}
		}
	}
	if c.protects != nil {
		p.protectors = append(p.protectors, c)
	}
	if c.validators != nil || slices.ContainsFunc(c.flows, func(f *model.Propagation) bool { return f.Wraps != nil }) {
		p.calls[c.site] = append(p.calls[c.site], c)
	}
	p.containers.add(p, c)
	switch {
	case c.summary != nil:
		p.applySummary(c)
	case c.hasFlows():
		for _, flow := range c.flows {
			p.applyFlow(c, flow)
		}
	default:
		p.applyDefault(c)
	}
}

func (p *program) applySinks(c *call, where string) {
	for _, s := range c.sinks {
		p.addUse(use{at: c.site, kind: s.Kind, where: where, call: c, sink: s}, p.readAll(c, p.sinkInputs(c, s))...)
	}
}

func (p *program) sinkInputs(c *call, s *model.Sink) []region {
	inputs := p.inputs(c, s.Args...)
	if s.Type == nil {
		return inputs
	}
	var boxes []region
	for _, r := range inputs {
		if r.layout.Kind == ir.KindSlice { // a variadic list that is passed on
			r = p.pointee(r)
		}
		if r.layout.Kind != ir.KindInterface {
			continue
		}
		for _, l := range p.targets(r, 0) {
			if box := p.at(l, r.layout); s.Type.Match(typeNames(box.layout.Type)...) {
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}

func (p *program) readAll(c *call, regions []region) (data []term) {
	for _, r := range regions {
		data = p.read(data, r, c.site)
	}
	return data
}

// readCallbacks adds what the functions that a call is given return or yield.
// Their errors are kept apart.
func (p *program) readCallbacks(data []term, c *call) (_, errs []term) {
	for _, i := range p.pts.Callbacks(c.Instance, c.Value) {
		results, failures := p.readResults(i)
		data, errs = append(data, results...), append(errs, failures...)
		for _, param := range p.parameters(i) {
			if layout := p.layout(param); layout.Kind == ir.KindFunc {
				data = append(data, p.d.Beyond(p.pts.PointsTo(i, param.Value), layout))
			}
		}
	}
	return data, errs
}

func (p *program) readResults(i pointer.InstanceID) (data, errs []term) {
	for _, ret := range p.returns(i) {
		for k := range p.instr(ret).Args() {
			result := p.whole(p.operand(ret, k))
			switch returned, flows := p.pass(rule{at: ret, step: "is returned"}, p.read(nil, result, ret)); {
			case flows && isError(result.layout.Type):
				errs = append(errs, returned)
			case flows:
				data = append(data, returned)
			}
		}
	}
	return data, errs
}

// output sends data to a region of a call, as a model says.
func (p *program) output(c *call, to region, data term, tag string) {
	if p.isResult(c, to) {
		p.fill(to, data, filling{owner: c.site})
		return
	}
	abstract, _ := to.layout.Type.Underlying().(*types.Interface)
	switch isOperand := to.form == inValue; {
	case isOperand && to.value.Value == c.receiver, abstract != nil && abstract.NumMethods() > 0:
		p.pours = append(p.pours, pour{c, to, data, true})
	case isOperand && to.layout.Kind == ir.KindFunc:
		p.feedCallbacks(c, data)
	default:
		p.fill(to, data, filling{owner: c.site, writes: true, tag: tag})
	}
}

func (p *program) isResult(c *call, r region) bool {
	if r.form == inMemory {
		return !slices.ContainsFunc(r.locs, func(l pointer.Loc) bool { return maker(p.object(l)) != c.site })
	}
	in := p.instr(r.value)
	return r.value == c.site || in.Op() == ir.OpExtract && in.Args()[0] == c.Value
}

func (p *program) feedCallbacks(c *call, data term) {
	for _, i := range p.pts.Callbacks(c.Instance, c.Value) {
		for _, param := range p.parameters(i) {
			p.fill(p.whole(param), data, filling{owner: param})
		}
	}
}

// through is the rule for data that passes through a call, to a region. An error
// may repeat what a sanitiser was given.
func through(c *call, to region) rule {
	r := rule{call: c, at: c.site, step: "passes through " + c.name}
	if !isError(to.layout.Type) {
		r.clears = both(c.clears)
	}
	return r
}

func (p *program) applyFlow(c *call, flow *model.Propagation) {
	if flow.Resets != nil {
		for _, value := range p.values(c, *flow.Resets) {
			p.d.Reset(c.site, value.Value)
			delete(p.hosts, p.unboxed(value))
		}
	}
	if flow.Copies != nil {
		for _, original := range p.values(c, *flow.Copies) {
			if result := p.results(c, 0); result != nil && p.layout(result[0]) == p.layout(original) {
				p.mirror(p.whole(result[0]), p.whole(original), false)
			}
		}
	}
	if flow.Selects && p.selectByType(c, flow) {
		return
	}
	var data []term
	harmless := p.formatted(c, flow.Format)
	for _, from := range p.inputs(c, flow.From...) {
		read := p.readVia(c, from, flow.Via)
		if from.layout.Kind == ir.KindFunc {
			read, _ = p.readCallbacks(read, c)
		}
		if kinds := harmless[from.value.Value]; kinds == 0 {
			data = append(data, read...)
		} else if rest, flows := p.pass(rule{at: c.site, clears: both(kinds)}, read); flows {
			data = append(data, rest)
		}
	}
	for _, to := range p.inputs(c, flow.To...) {
		r := through(c, to)
		r.clears, r.restores = r.clears|both(flow.Clears), flow.Restores
		if p.followsHost(c, flow, to) {
			r.clears |= both(p.hostOnly)
		}
		if flow.Removes != nil {
			r.removal = flow
		}
		if passed, flows := p.pass(r, data); flows {
			p.output(c, to, passed, flow.Tag)
		}
	}
}

// followsHost reports whether an earlier call has surely written the host of a URL
// to the same builder. It notes the calls that do so.
func (p *program) followsHost(c *call, flow *model.Propagation, to region) bool {
	builder := p.unboxed(to.value)
	if p.isResult(c, to) || p.layout(builder).Kind != ir.KindPointer {
		return false
	}
	if first, settled := p.hosts[builder]; settled && first.Instance == c.Instance && p.precedes(first, c.site) {
		return true
	}
	if from := p.inputs(c, flow.From...); from != nil {
		text, _ := p.literal(from[0].value)
		if start, _, _ := strings.Cut(text.Text, "%"); settlesHost(start) {
			p.hosts[builder] = c.site
		}
	}
	return false
}

// readVia reads an interface value by the first of some methods that each of
// its dynamic types has. If one has none, it reads all of the value.
func (p *program) readVia(c *call, r region, names []string) (data []term) {
	if names == nil || r.layout.Kind != ir.KindInterface {
		return p.read(nil, r, c.site)
	}
	var methods []pointer.InstanceID
	for _, box := range p.targets(r, 0) {
		receivers := []pointer.Loc{box}
		if p.object(box).Layout.Kind == ir.KindPointer {
			receivers = p.pts.Locs(p.pts.Contents(box))
		}
		for _, receiver := range receivers {
			method, found := p.lentMethod(receiver, names)
			if !found || p.instances[method].Merged {
				return p.read(nil, r, c.site)
			}
			methods = append(methods, method)
		}
	}
	if methods == nil {
		return p.read(nil, r, c.site)
	}
	for _, method := range methods {
		text, _ := p.readResults(method)
		data = append(data, text...)
	}
	return data
}

func (p *program) lentMethod(receiver pointer.Loc, names []string) (pointer.InstanceID, bool) {
	for _, name := range names {
		for _, method := range p.pts.Lent(receiver) {
			if p.instances[method].Func.Object.Name() == name {
				return method, true
			}
		}
	}
	return pointer.NoInstance, false
}

// formatted returns the kinds of harm that a constant format keeps each variadic argument from.
func (p *program) formatted(c *call, place *model.Place) map[ir.Value]model.Kinds {
	args, isListed := p.listed(c)
	if place == nil || !isListed {
		return nil
	}
	harmless := map[ir.Value]model.Kinds{}
	for _, value := range p.values(c, *place) {
		format, _ := p.literal(value)
		var printed strings.Builder
		for rest := format.Text; len(args) > 0; {
			before, after, _ := strings.Cut(rest, "%")
			if after = strings.TrimLeft(after, "+-# 0123456789."); after == "" || after[0] == '[' || after[0] == '*' {
				break
			}
			printed.WriteString(before)
			if rest = after[1:]; after[0] == '%' {
				continue
			}
			if strings.Contains("xXTp", after[:1]) {
				harmless[args[0]] = model.AllKinds
			} else if settlesHost(printed.String()) {
				harmless[args[0]] = p.hostOnly
			}
			if arg, isConstant := p.literal(within(c.site, args[0])); isConstant && arg.Kind == ir.KindString {
				printed.WriteString(arg.Text)
			} else {
				printed.WriteString("x")
			}
			args = args[1:]
		}
	}
	return harmless
}

// unboxed returns the instruction that computes a value, or what it holds if it is an interface.
func (p *program) unboxed(value site) site {
	if value = p.d.Origin(value); p.instr(value).Op() == ir.OpBox {
		return p.d.Origin(p.operand(value, 0))
	}
	return value
}

// literal returns the constant that a value plainly is.
func (p *program) literal(value site) (ir.Constant, bool) {
	if in := p.instr(p.unboxed(value)); in.Op() == ir.OpConst {
		return in.Const(), true
	}
	return ir.Constant{}, false
}

// applyDefault passes taint through a function of which nothing is known: from
// all that it is given, to its results and to the functions that it is given.
// One that returns no data must be there for its effect, so it also writes to its
// receiver and to the variables whose address it is given.
func (p *program) applyDefault(c *call) {
	args := p.inputs(c, everyArgument)
	given, held := p.readAll(c, args), p.readAll(c, p.inputs(c, theReceiver))
	var errs []term
	if p.pts.Callbacks(c.Instance, c.Value) != nil {
		if data, flows := p.pass(rule{at: c.site, step: "is handed on by " + c.name}, slices.Concat(given, held)); flows {
			p.feedCallbacks(c, data)
		}
		given, errs = p.readCallbacks(given, c)
	}
	all := slices.Concat(given, held)
	if len(all)+len(errs) == 0 {
		return
	}
	if strings.HasPrefix(c.name, "(reflect.Value).Call") || strings.HasPrefix(c.name, "(reflect.Value).Set") {
		p.addUse(use{at: c.site, unseen: true, gap: "untrusted data goes to " + c.name + ", which is not followed"}, given...)
	}
	for _, to := range p.inputs(c, everyResult) {
		from := all
		if isError(to.layout.Type) {
			from = slices.Concat(all, errs)
		}
		if c.sinks != nil { // what a sink returns is not the data, but its error may quote that
			if from = nil; isError(to.layout.Type) {
				from = p.readAll(c, p.sinkInputs(c, c.sinks[0]))
			}
		}
		if len(p.leavesOf(to.layout)) > 0 {
			if data, flows := p.pass(through(c, to), from); flows {
				p.fill(to, data, filling{owner: c.site})
			}
		}
	}
	if p.returnsData(c) {
		return
	}
	for _, to := range p.inputs(c, theReceiver) {
		if data, flows := p.pass(through(c, to), slices.Concat(given, errs)); flows {
			p.pours = append(p.pours, pour{c, to, data, false})
		}
	}
	for k, to := range args {
		if op := p.instr(p.unboxed(to.value)).Op(); c.sinks != nil || op != ir.OpAlloc && op != ir.OpFieldAddr && op != ir.OpGlobal {
			continue
		}
		others := append(p.readAll(c, slices.Concat(args[:k], args[k+1:])), held...)
		if data, flows := p.pass(through(c, to), others); flows {
			p.output(c, to, data, "")
		}
	}
}

// returnsData reports whether a call returns more than errors, numbers and its own
// receiver. The boolean of a function value, such as a yield, does not count.
func (p *program) returnsData(c *call) bool {
	for result := range c.sig.Results().Variables() {
		t := result.Type()
		basic, isBasic := t.Underlying().(*types.Basic)
		isSelf := c.sig.Recv() != nil && types.Identical(t, c.sig.Recv().Type()) && structOf(t) != nil
		isAnswer := isBasic && (basic.Info()&types.IsString != 0 || basic.Info()&types.IsBoolean != 0 && c.callee != unknownFunction)
		if !isError(t) && !isSelf && (!isBasic || isAnswer) {
			return true
		}
	}
	return false
}
