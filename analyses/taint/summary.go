package taint

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// Summary says what a function does with untrusted data, for the analysis of
// the packages that import it. It holds for the models that it was made with.
// Its fields are exported only so that package gob can encode it.
type Summary struct {
	Flows   []summaryFlow
	Sources []summarySource
	Sinks   []summarySink
	Calls   []openCall
}

// summaryFlow says that data of some kinds goes from one place to another.
type summaryFlow struct {
	From, To model.Place
	Kinds    model.Kinds
}

// summarySource says that the function itself supplies untrusted data.
type summarySource struct {
	To    model.Place
	Kinds model.Kinds
	Label string
	Trace []Step
}

// summarySink says that data goes on to a sink.
type summarySink struct {
	From  model.Place
	Kind  int
	Where string
	Trace []Step
}

// AFact makes a summary a fact of package go/analysis.
func (*Summary) AFact() {}

func (s *Summary) String() string {
	return fmt.Sprintf("taint(%d flows, %d sources, %d sinks)", len(s.Flows), len(s.Sources), len(s.Sinks))
}

const (
	// maxSummaryFields is the size of the largest struct whose fields a summary tells apart.
	maxSummaryFields = 32
	// summaryEffort bounds the searches for summaries, in visits to each node.
	summaryEffort = 64
)

// entry is a function that is summarised.
type entry struct {
	instance        pointer.InstanceID
	inputs, outputs []port
}

// port is the data at one place of an entry.
type port struct {
	place model.Place
	data  term
}

func (p *program) isSummarised(fn *ir.Func) bool {
	return p.Summarize && fn.Role == ir.Declared && fn.Pkg.Source.Target && fn.Object.Exported() && fn.Pkg.Types.Name() != "main"
}

func (p *program) isEntry(i pointer.InstanceID) bool {
	fn := p.instances[i].Func
	return p.isSummarised(fn) && p.pts.InstancesOf(fn)[0] == i
}

// isEnteredOnlyForSummary reports whether an instance would not be entered
// otherwise, as its own package calls the function.
func (p *program) isEnteredOnlyForSummary(i pointer.InstanceID) bool {
	return p.isEntry(i) && len(p.pts.InstancesOf(p.instances[i].Func)) > 1
}

// ports splits a value by its fields, and visits each part.
func (p *program) ports(value site, place model.Place, visit func(region, model.Place)) {
	whole := p.whole(value)
	s := structOf(whole.layout.Type)
	if len(p.leavesOf(whole.layout)) == 0 {
		return
	}
	// Of another package's struct, this one may not be able to name all the fields.
	if s == nil || s.NumFields() > maxSummaryFields ||
		slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !f.Exported() && p.analysed[f.Pkg()] == nil }) {
		visit(whole, place)
		return
	}
	for f := range s.Fields() {
		place.Fields = []string{f.Name()}
		if part, _ := p.selectFields(whole, place.Fields); len(p.leavesOf(part.layout)) > 0 {
			visit(part, place)
		}
	}
}

// describeEntry assumes that the parameters of a summarised function are untrusted.
func (p *program) describeEntry(i pointer.InstanceID) {
	if !p.isEntry(i) {
		return
	}
	e := entry{instance: i}
	for _, param := range p.parameters(i) {
		in, place := p.instr(param), theReceiver
		if sig := in.Func().Sig; sig.Recv() == nil {
			place = model.Place{Index: in.Index()}
		} else if in.Index() > 0 {
			place = model.Place{Index: in.Index() - 1}
		}
		if v, _ := parameter(in); in.Func().Sig.Variadic() && place.Index == in.Func().Sig.Params().Len()-1 && place.Role == model.OfArgument {
			place.Name = v.Name() // a number would name one element
		}
		p.ports(param, place, func(r region, place model.Place) {
			data := p.d.Through(param, p.addRule(rule{at: param, adds: assumed, step: "arrives as " + describeParameter(in)}))
			p.d.Watch(data)
			p.fill(r, data, filling{owner: param})
			e.inputs = append(e.inputs, port{place, data})

			var written []term
			if r.form != inValue {
				r.form = inMemory
				written = p.read(nil, r, memory.Everywhere)
			} else {
				for _, leaf := range p.leavesOf(r.layout) {
					written = append(written, p.d.Beyond(p.sets(r, leaf.index)[0], leaf.Layout))
				}
			}
			e.outputs = append(e.outputs, port{place, p.watch(param, written)})
		})
	}
	for _, ret := range p.returns(i) {
		for k := range p.instr(ret).Args() {
			p.ports(p.operand(ret, k), model.Place{Role: model.OfResult, Index: k}, func(r region, place model.Place) {
				e.outputs = append(e.outputs, port{place, p.watch(ret, p.read(nil, r, ret))})
			})
		}
	}
	p.entries = append(p.entries, e)
}

func samePlace(a, b model.Place) bool {
	return a.Role == b.Role && a.Index == b.Index && slices.Equal(a.Fields, b.Fields)
}

func (p *program) summarise(actual *paths, result *Result) {
	result.Summaries = map[*types.Func]*Summary{}
	sinks := map[defuse.NodeID][]use{}
	for _, u := range p.uses {
		if n := p.graph.Node(u.data); u.gap == "" && p.marksOf(n).harm()&u.kinds() != 0 && !p.isReached(u) && p.isArmed(u) {
			sinks[n] = append(sinks[n], u)
		}
	}
	effort := summaryEffort * len(p.graph.Nodes)
	for _, e := range p.entries {
		fn, s := p.instances[e.instance].Func, new(Summary)
		if effort < 0 {
			result.Gaps = append(result.Gaps, Gap{fn.Pos, fn.Pkg.Position(fn.Pos), shortFunc(fn) + " was not summarised, as its package has too many flows", true})
			continue
		}
		for _, out := range e.outputs {
			p.summariseSource(s, e, out, actual)
		}
		for _, in := range e.inputs {
			ps := p.trace(in.data)
			effort -= len(ps.arrivals)
			p.summariseInput(s, e, in, ps, sinks)
		}
		result.Summaries[fn.Object] = s
	}
	result.Package = p.summarisePackage(actual, result.Summaries)
}

func (p *program) summariseSource(s *Summary, e entry, out port, actual *paths) {
	n := p.graph.Node(out.data)
	path := actual.to(n, marks(model.AllKinds))
	if path == nil || slices.ContainsFunc(s.Sources, func(other summarySource) bool { return samePlace(other.To, out.place) }) {
		return
	}
	// Whether a request is an incoming one is the caller's to know.
	if moves, source := p.moves(path); source.at.Instance != e.instance || p.instr(source.at).Op() != ir.OpParam {
		s.Sources = append(s.Sources, summarySource{out.place, actual.reached(n).harm(), source.label, slices.Concat(source.before, p.steps(moves))})
	}
}

func (p *program) summariseInput(s *Summary, e entry, in port, ps *paths, sinks map[defuse.NodeID][]use) {
	for _, out := range e.outputs {
		reached := ps.reached(p.graph.Node(out.data))
		if reached == 0 || samePlace(in.place, out.place) {
			continue
		}
		if k := slices.IndexFunc(s.Flows, func(f summaryFlow) bool { return samePlace(f.From, in.place) && samePlace(f.To, out.place) }); k >= 0 {
			s.Flows[k].Kinds |= reached.harm()
		} else {
			s.Flows = append(s.Flows, summaryFlow{in.place, out.place, reached.harm()})
		}
	}
	var found model.Kinds // the nearest sink of each kind is enough
	for _, a := range ps.arrivals {
		for _, u := range sinks[a.node] {
			if kinds := a.marks.harm() & u.kinds(); u.open != nil && kinds != 0 {
				moves, _ := p.movesTo(u, ps.to(a.node, both(kinds)))
				s.Calls = addCall(s.Calls, openCall{From: in.place, Method: u.open.Method, To: u.open.To, Kinds: kinds, Trace: append(p.steps(moves), u.after...)})
			} else if kinds&^found != 0 {
				found |= u.kinds()
				moves, _ := p.movesTo(u, ps.to(a.node, both(u.kinds())))
				s.Sinks = append(s.Sinks, summarySink{in.place, u.kind, u.where, append(p.steps(moves), u.after...)})
			}
		}
	}
}

func (p *program) applySummary(c *call) {
	for _, f := range c.summary.Flows {
		p.applyFlow(c, &model.Propagation{From: []model.Place{f.From}, To: []model.Place{f.To}, Clears: model.AllKinds &^ f.Kinds})
	}
	for _, s := range c.summary.Sources {
		data := p.source(rule{at: c.site, step: "comes out of " + c.name, label: s.Label, before: s.Trace}, s.Kinds)
		for _, to := range p.inputs(c, s.To) {
			p.output(c, to, data, "")
		}
	}
	for _, open := range c.summary.Calls {
		p.match(c, open, p.readAll(c, p.inputs(c, open.From)))
	}
	for _, s := range c.summary.Sinks {
		if s.Kind < len(p.models.Kinds) {
			p.addUse(use{at: c.site, kind: s.Kind, where: s.Where, call: c, after: s.Trace}, p.readAll(c, p.inputs(c, s.From))...)
		}
	}
}
