package pointer

import (
	"github.com/sparseflow/sparseflow/internal/engine/modref/access"
	"github.com/sparseflow/sparseflow/internal/engine/modref/reach"
	"github.com/sparseflow/sparseflow/ir"
)

// Access returns the leaves that instruction v itself may read and write in
// instance i. What a callee does is not counted, nor is the first value of a
// new object, nor the reading of boxes and closures, which never change. A call
// writes what a contract says, and what it reads counts as read by outside code.
func (r *Result) Access(i InstanceID, v ir.Value) (reads, writes Set) {
	in := r.instances.all[i].Func.Instr(v)
	if access.WriteOf(in) != access.None {
		writes = r.leaves(i, access.Written(in))
	} else if in.Op().IsCall() && in.Op() != ir.OpBuiltin {
		call, _ := r.Library(i, v)
		writes = call.Writes
	}
	return r.reads(i, in), writes
}

func (r *Result) reads(i InstanceID, in ir.Instr) Set {
	all := func(k int) Set { return r.leaves(i, in.Arg(k)) }
	switch in.Op() {
	case ir.OpLoad, ir.OpLookup, ir.OpRange, ir.OpRecv, ir.OpCase:
		return all(0)
	case ir.OpNext:
		return r.leaves(i, in.Arg(0).Arg(0))
	case ir.OpLen:
		if kind := r.Layout(i, in.Args()[0]).Kind; kind == ir.KindMap || kind == ir.KindChan || kind == ir.KindGeneric {
			return all(0)
		}
	case ir.OpIndex, ir.OpIndexAddr:
		if indexing(in, r.Layout(i, in.Args()[0])) != inPlace {
			return all(0)
		}
	case ir.OpConvert:
		from, to := r.Layout(i, in.Args()[0]).Kind, r.Layout(i, in.Value()).Kind
		if (from == ir.KindSlice || from == ir.KindGeneric) && (to == ir.KindString || to == ir.KindArray || to == ir.KindGeneric) {
			return all(0)
		}
	case ir.OpBuiltin:
		switch in.Builtin() {
		case ir.BuiltinAppend:
			return r.union(all(0), all(1))
		case ir.BuiltinCopy:
			return all(1)
		case ir.BuiltinString:
			return all(0)
		}
	}
	return empty
}

func (r *Result) union(parts ...Set) Set { return r.escaped.Canonical(r.sets.UnionAll(parts)) }

// leaves returns the leaves of what a value refers to.
func (r *Result) leaves(i InstanceID, address ir.Instr) Set {
	targets, elem := r.PointsTo(i, address.Value()), r.Layout(i, address.Value()).Elem()
	if elem == nil || len(elem.Leaves) == int(elem.Size) {
		return targets
	}
	var locs []Loc
	for _, l := range r.Locs(targets) {
		if l == Outside {
			locs = append(locs, l)
			continue
		}
		for _, leaf := range elem.Leaves {
			locs = append(locs, l+leaf.Offset)
		}
	}
	return r.escaped.Canonical(r.sets.Intern(locs))
}

// Effect is what some code may read and write, its callees included.
type Effect struct {
	Reads, Writes Set
	// CallsOutside adds all of [Effects.OfOutside], which the sets leave out to stay small.
	CallsOutside bool
}

// Effects holds the effect of each instance. A call under go or defer counts
// in the function that holds the statement.
type Effects struct {
	r       *Result
	calls   *reach.Graph[InstanceID]
	effects []Effect // by rank
	outside Effect
}

// Effects computes the effects on the locations that keep accepts, or on all if
// it is nil. Outside is always kept.
func (r *Result) Effects(keep func(Loc) bool) *Effects {
	instances := r.instances.all
	callees := make([][]InstanceID, len(instances))
	for i := range InstanceID(len(instances)) {
		for _, s := range r.calls.sitesOf(i) {
			callees[i] = append(callees[i], s.callees...)
		}
	}
	e := &Effects{r: r, calls: reach.NewGraph(callees)}
	e.effects = make([]Effect, e.calls.NumRanks())

	// First what outside code can start, so that the others can leave it out.
	byOutside := e.calls.Below(func(i InstanceID) bool { return instances[i].FromOutside || instances[i].CalledBack })
	all := effectSum{reads: []Set{r.graph.SetOf(world), r.calls.library.readable()}, writes: []Set{r.graph.SetOf(world)}}
	for rank := range e.calls.NumRanks() {
		var own effectSum
		for _, i := range e.calls.Members(rank) {
			own.addInstance(r, i)
		}
		e.effects[rank] = own.total(r, keep)
		if byOutside[rank] {
			all.add(e.effects[rank])
		}
	}
	e.outside = all.total(r, nil)
	e.outside.CallsOutside = false

	for rank := range e.calls.NumRanks() {
		var sum effectSum
		for _, i := range e.calls.Members(rank) {
			for _, callee := range callees[i] {
				sum.add(e.Of(callee))
			}
		}
		sum.add(e.effects[rank])
		e.effects[rank] = e.total(sum)
	}
	return e
}

type effectSum struct {
	reads, writes []Set
	callsOutside  bool
}

func (s *effectSum) add(e Effect) {
	s.reads, s.writes, s.callsOutside = append(s.reads, e.Reads), append(s.writes, e.Writes), s.callsOutside || e.CallsOutside
}

func (s *effectSum) addInstance(r *Result, i InstanceID) {
	in := &r.instances.all[i]
	for instr := range in.Func.Instrs() {
		if reads, writes := r.Access(i, instr.Value()); reads != empty || writes != empty {
			s.add(Effect{Reads: reads, Writes: writes})
		}
	}
	for _, call := range r.calls.sitesOf(i) {
		_, outside := r.Callees(i, call.call)
		s.callsOutside = s.callsOutside || outside
	}
}

func (s *effectSum) total(r *Result, keep func(Loc) bool) Effect {
	join := func(parts []Set) Set {
		if keep == nil {
			return r.union(parts...)
		}
		return r.sets.Filter(r.union(parts...), func(l Loc) bool { return l == Outside || keep(l) })
	}
	return Effect{join(s.reads), join(s.writes), s.callsOutside}
}

func (e *Effects) total(s effectSum) Effect {
	sum := s.total(e.r, nil)
	if sum.CallsOutside {
		sum.Reads = e.r.sets.Filter(sum.Reads, func(l Loc) bool { return !e.r.Contains(e.outside.Reads, l) })
		sum.Writes = e.r.sets.Filter(sum.Writes, func(l Loc) bool { return !e.r.Contains(e.outside.Writes, l) })
	}
	return sum
}

// Of returns the effect of an instance.
func (e *Effects) Of(i InstanceID) Effect { return e.effects[e.calls.Rank(i)] }

// OfOutside returns the effect of outside code, and of all that it can call.
func (e *Effects) OfOutside() Effect { return e.outside }

// OfCall returns the effect of a call, which may be of a built-in function.
func (e *Effects) OfCall(i InstanceID, call ir.Value) Effect {
	var sum effectSum
	reads, writes := e.r.Access(i, call)
	callees, outside := e.r.Callees(i, call)
	sum.add(Effect{reads, writes, outside})
	for _, callee := range callees {
		sum.add(e.Of(callee))
	}
	return e.total(sum)
}

// MayRead reports whether code with the given effect may read the leaf l.
func (e *Effects) MayRead(effect Effect, l Loc) bool {
	return e.r.Contains(effect.Reads, l) || effect.CallsOutside && e.r.Contains(e.outside.Reads, l)
}

// MayWrite reports whether code with the given effect may write the leaf l.
func (e *Effects) MayWrite(effect Effect, l Loc) bool {
	return e.r.Contains(effect.Writes, l) || effect.CallsOutside && e.r.Contains(e.outside.Writes, l)
}
