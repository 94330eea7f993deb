package taint

import (
	"go/types"

	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file applies the models to each instruction of the program.

// description is what applying the models leaves for later stages.
type description struct {
	d       *memory.Description
	sources []term
	uses    []use
	// calls holds the calls that wrap or check something.
	calls      map[site][]*call
	keys       map[site]term // of the map of each lookup
	among      map[site]term // all that an operand of a validator holds
	hosts      map[site]site // by builder, a call that writes the host of a URL to it
	protected  map[pointer.Loc][]protection
	protectors []*call
	entries    []entry

	leaves      map[*pointer.Layout][]leaf
	writers     map[*pointer.Layout][]*model.Sink
	extracts    map[*ir.Func]map[ir.Value][]ir.Instr
	methods     map[string][]*types.Func    // of all concrete types, by name
	bySignature map[string][]*methodSummary // of the imports
	implemented map[abstractMethod][]*types.Func
	families    map[site][]pointer.Loc // the opaque objects, by their maker
	bodies      map[types.Object]*ir.Func
	containers  containers
	pours       []pour
	links       [][2]site            // a value, and one that it is a copy of
	isStoredTo  map[pointer.Loc]bool // for the leaves of opaque objects
}

// A use is a place where the data in a term does harm, or is lost sight of.
type use struct {
	at     site
	data   term
	kind   int
	gap    string // if set, there is no kind
	unseen bool   // the gap is a callee that cannot be seen, and no limit
	// If open is set, there is no kind either. isMatched says that an imported method fits it.
	open      *openCall
	isMatched bool

	where  string // "in os.Open"
	call   *call
	sink   *model.Sink
	writer pointer.Loc
	after  []Step // how the data goes on to a sink that is known by a summary
}

func (p *program) describe(d *memory.Description) {
	p.description = description{
		d: d, calls: map[site][]*call{}, keys: map[site]term{}, among: map[site]term{}, protected: map[pointer.Loc][]protection{},
		leaves: map[*pointer.Layout][]leaf{}, writers: map[*pointer.Layout][]*model.Sink{},
		extracts: map[*ir.Func]map[ir.Value][]ir.Instr{}, implemented: map[abstractMethod][]*types.Func{},
		hosts: map[site]site{}, isStoredTo: map[pointer.Loc]bool{}, containers: containers{retrieved: map[pointer.Loc][]site{}},
	}
	var assertions, panics, recoveries []site
	for i := range pointer.InstanceID(len(p.instances)) {
		for in := range p.instances[i].Func.Instrs() {
			switch at := (site{Instance: i, Value: in.Value()}); {
			case in.Op() == ir.OpTypeAssert:
				assertions = append(assertions, at)
			case in.Op() == ir.OpPanic:
				panics = append(panics, at)
			case in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinRecover && in.Mode() == ir.Now:
				recoveries = append(recoveries, at)
			default:
				p.describeInstr(at, in)
			}
		}
		p.describeEntry(i)
	}
	// These look back at calls, which must all be known by now.
	for _, w := range p.pours {
		p.pour(w)
	}
	p.connectContainers()
	p.connectRetrievedFuncs()
	for _, link := range p.links {
		p.receive(link[0], link[1:], false)
	}
	p.addProtections()
	for _, at := range assertions {
		p.describeAssertion(at)
	}
	p.connectPanics(panics, recoveries)
	p.connectReceivers()
	p.watchRefused()
	if p.Summarize {
		p.matchInMain()
	}
}

func (p *program) describeInstr(at site, in ir.Instr) {
	switch in.Op() {
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		p.describeCall(at, in)
	case ir.OpParam:
		p.describeParameter(at, in)
	case ir.OpField:
		p.fieldSource(at, p.selected(in))
	case ir.OpLoad:
		for address := in.Arg(0); address.Op() == ir.OpFieldAddr || address.Op() == ir.OpIndexAddr; address = address.Arg(0) {
			p.fieldSource(at, p.selected(address))
		}
	case ir.OpStore:
		p.fieldSink(at, p.selected(in.Arg(0)), p.operand(at, 1))
		p.noteStore(p.operand(at, 0))
	case ir.OpMapStore:
		p.entrySinks(at, in)
		p.noteStore(p.operand(at, 0))
	case ir.OpSend:
		p.noteStore(p.operand(at, 0))
	case ir.OpComposite:
		for i := 0; in.Kind() == ir.KindStruct && i < len(in.Args()); i++ {
			p.fieldSink(at, p.field(in.Type(), in.Key(i)), p.operand(at, i))
		}
	case ir.OpConvert, ir.OpCopy:
		p.describeConversion(at, in)
	case ir.OpLookup:
		if m := p.whole(p.operand(at, 0)); m.layout.Kind == ir.KindMap && p.mayCarry(p.operand(at, 1)) {
			p.keys[at] = p.watch(at, p.read(nil, p.part(p.pointee(m), 0), at))
		}
	}
}

func (p *program) noteStore(through site) {
	for _, l := range p.pointsTo(through) {
		if elem := p.layout(through).Elem(); p.object(l).Opaque && elem != nil {
			for _, leaf := range p.leavesOf(elem) {
				p.isStoredTo[l+leaf.Offset] = true
			}
		}
	}
}

// pass returns the data after a rule, and false if there is none.
func (p *program) pass(r rule, data []term) (term, bool) {
	if len(data) == 0 {
		return term{}, false
	}
	return p.d.Through(r.at, p.addRule(r), p.d.Join(r.at, data...)), true
}

// source returns new untrusted data.
func (p *program) source(r rule, kinds model.Kinds) term {
	r.adds = marks(kinds) | derived
	t := p.d.Through(r.at, p.addRule(r))
	p.d.Watch(t)
	p.sources = append(p.sources, t)
	return t
}

// watch returns a term whose fact can be read in the solution.
func (p *program) watch(at site, data []term) term {
	t := p.d.Join(at, data...)
	p.d.Watch(t)
	return t
}

func (p *program) addUse(u use, data ...term) {
	if len(data) > 0 {
		u.data = p.watch(u.at, data)
		p.uses = append(p.uses, u)
	}
}

func (p *program) describeParameter(at site, in ir.Instr) {
	instance := &p.instances[at.Instance]
	for _, s := range p.parameterSources(in) {
		how := filling{owner: at, anyObject: !s.Entry}
		if !s.Entry || instance.FromOutside && (p.withSource[instance.Func] || instance.Func.Role == ir.Wrapper) && !p.isEnteredOnlyForSummary(at.Instance) {
			step := s.Label + " enters as " + describeParameter(in)
			p.fill(p.whole(at), p.source(rule{at: p.declaration(at), step: step, label: s.Label}, s.Kinds), how)
		}
	}
}

// declaration returns the parameter that one of a wrapper is passed on to.
func (p *program) declaration(param site) site {
	fn := p.instances[param.Instance].Func
	if fn.Role != ir.Wrapper {
		return param
	}
	for in := range fn.Instrs() {
		if callees, _ := p.pts.Callees(param.Instance, in.Value()); len(callees) > 0 {
			inner := p.parameters(callees[0])
			return inner[max(0, len(inner)-fn.Sig.Params().Len()+p.instr(param).Index())]
		}
	}
	return param
}

func describeParameter(in ir.Instr) string {
	if name := in.VarName(); name != "" && name != "_" {
		return "the parameter " + name
	}
	return "a parameter"
}

func (p *program) fieldSource(at site, f *field) {
	if f == nil {
		return
	}
	for _, s := range f.sources {
		data := p.source(rule{at: at, step: s.Label + " is read from " + f.name, label: s.Label}, s.Kinds)
		p.fill(p.whole(at), data, filling{owner: at, anyObject: true})
	}
}

func (p *program) fieldSink(at site, f *field, value site) {
	if f == nil {
		return
	}
	for _, s := range f.sinks {
		p.addUse(use{at: at, kind: s.Kind, where: "in the field " + f.name}, p.read(nil, p.whole(value), at)...)
	}
}

// entrySinks takes m[key] = value for the sinks that m.Set(key, value) is.
func (p *program) entrySinks(at site, store ir.Instr) {
	named, isNamed := types.Unalias(store.Arg(0).Type()).(*types.Named)
	if !isNamed {
		return
	}
	for method := range named.Origin().Methods() {
		if method.Name() == "Set" && method.Signature().Params().Len() == 2 {
			p.applySinks(p.newCall(at, p.callee(method), method.Signature()), "in an entry of "+shortType(named))
		}
	}
}

func (p *program) describeConversion(at site, in ir.Instr) {
	x := p.operand(at, 0)
	if from, to := p.layout(x), p.layout(at); from.Kind == ir.KindSlice && to.Kind != ir.KindSlice && len(to.Leaves) == 1 {
		p.d.Feed(at, 0, p.d.Behind(x, at.Value))
	}
	if _, named := types.Unalias(in.Type()).(*types.Named); !named || types.Identical(in.Type(), in.Arg(0).Type()) {
		return
	}
	names := typeNames(in.Type())
	for _, s := range p.models.Sinks {
		if s.Conversion.Match(names...) {
			p.addUse(use{at: at, kind: s.Kind, where: "in a conversion to " + shortType(in.Type())}, p.read(nil, p.whole(x), at)...)
		}
	}
}

// describeAssertion opens the interface values that unseen code has made.
func (p *program) describeAssertion(at site) {
	if p.layout(at).Kind == ir.KindInterface || len(p.leavesOf(p.layout(at))) == 0 {
		return
	}
	opened := 0
	for _, box := range p.pointsTo(p.operand(at, 0)) {
		o := p.object(box)
		if !o.Opaque {
			continue
		}
		if opened++; opened > maxMirrored {
			x := p.operand(at, 0)
			p.addUse(use{at: at, gap: "this assertion may open more values from other packages than are followed"}, p.d.Leaf(x, 0))
			return
		}
		p.fill(p.whole(at), p.d.Stored(box), filling{owner: maker(o)})
		p.receive(at, p.containers.retrieved[box], true)
	}
}

// connectPanics lets each recovery see the panics of the calls that it may stop.
func (p *program) connectPanics(panics, recoveries []site) {
	stoppers := map[pointer.InstanceID][]site{} // by the instance that defers them
	for _, at := range recoveries {
		if caller := p.instances[at.Instance].Caller; caller != pointer.NoInstance {
			stoppers[caller] = append(stoppers[caller], at)
		}
	}
	for _, at := range panics {
		i := at.Instance
		for stoppers[i] == nil && p.instances[i].Caller != pointer.NoInstance {
			i = p.instances[i].Caller
		}
		if stoppers[i] == nil {
			if p.instances[i].Merged && recoveries != nil {
				p.addUse(use{at: at, gap: "this panic is not followed, as the calls that lead here are too deep or too many"}, p.read(nil, p.whole(p.operand(at, 0)), at)...)
			}
			continue
		}
		if data, flows := p.pass(rule{at: at, step: "is the value of a panic"}, p.read(nil, p.whole(p.operand(at, 0)), at)); flows {
			for _, recovery := range stoppers[i] {
				p.d.Feed(recovery, 0, data)
			}
		}
	}
}

// connectReceivers gives the methods that unseen code calls the values that it was handed.
func (p *program) connectReceivers() {
	for l := range pointer.Loc(p.pts.NumLocs()) {
		if !p.pts.Escaped(l) {
			continue
		}
		for _, method := range p.pts.Lent(l) {
			if receiver := p.parameters(method)[0]; p.layout(receiver) == p.pts.LayoutAt(l) {
				for _, leaf := range p.leavesOf(p.layout(receiver)) {
					p.d.Feed(receiver, leaf.index, p.d.Stored(l+leaf.Offset))
				}
			}
		}
	}
}

// watchRefused makes a gap of untrusted data in an object that some pointer was
// too crowded to take, or in those that it did take, where a write would land.
func (p *program) watchRefused() {
	type crowd struct {
		at   site
		data []term
	}
	var crowds []*crowd
	byFunc := map[*ir.Func]*crowd{} // one note for each is enough
	for l, set := range p.pts.Refused() {
		o := p.object(l)
		if o.Instance == pointer.NoInstance {
			continue
		}
		c := byFunc[o.Site.Func()]
		if c == nil {
			c = &crowd{at: maker(o)}
			byFunc[o.Site.Func()], crowds = c, append(crowds, c)
		}
		refused := region{layout: p.pts.LayoutAt(l), form: inMemory, locs: []pointer.Loc{l}}
		c.data = append(p.read(c.data, refused, memory.Everywhere), p.d.Beyond(set, nil))
	}
	for _, c := range crowds {
		p.addUse(use{at: c.at, gap: "what is made here meets more objects in one variable than are followed, so a flow through that variable may be missed"}, c.data...)
	}
}
