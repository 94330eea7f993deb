package pointer

import (
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// Access returns the leaves that instruction v itself may read and write in
// instance i. What a callee does is not counted, nor is the first value of a
// new object, nor the reading of boxes and closures, which never change. A call
// writes what a contract says, and what it reads counts as read by outside code.
func (r *Result) Access(i InstanceID, v ir.Value) (reads, writes Set) {
	in := r.instances.all[i].Func.Instr(v)
	all := func(k int) Set { return r.leaves(i, in.Arg(k)) }
	switch in.Op() {
	case ir.OpLoad, ir.OpLookup, ir.OpRange:
		return all(0), empty
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		call, _ := r.Library(i, v)
		return empty, call.Writes
	case ir.OpNext:
		return r.leaves(i, in.Arg(0).Arg(0)), empty
	case ir.OpStore, ir.OpMapStore, ir.OpSend:
		return empty, all(0)
	case ir.OpRecv, ir.OpCase:
		return all(0), all(0)
	case ir.OpLen:
		if kind := r.Layout(i, in.Args()[0]).Kind; kind == ir.KindMap || kind == ir.KindChan || kind == ir.KindGeneric {
			return all(0), empty
		}
	case ir.OpIndex, ir.OpIndexAddr:
		if indexing(in, r.Layout(i, in.Args()[0])) != inPlace {
			return all(0), empty
		}
	case ir.OpConvert:
		from, to := r.Layout(i, in.Args()[0]).Kind, r.Layout(i, v).Kind
		if (from == ir.KindSlice || from == ir.KindGeneric) && (to == ir.KindString || to == ir.KindArray || to == ir.KindGeneric) {
			return all(0), empty
		}
	case ir.OpBuiltin:
		switch in.Builtin() {
		case ir.BuiltinAppend:
			return r.union(all(0), all(1)), r.leaves(i, in)
		case ir.BuiltinCopy:
			return all(1), all(0)
		case ir.BuiltinClear, ir.BuiltinClose, ir.BuiltinDelete:
			return empty, all(0)
		case ir.BuiltinString:
			return all(0), empty
		}
	}
	return empty, empty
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
	r          *Result
	components graph.Components[InstanceID]
	effects    []Effect // by component
	outside    Effect
}

// Effects computes the effects on the locations that keep accepts, or on all if
// it is nil. Outside is always kept.
func (r *Result) Effects(keep func(Loc) bool) *Effects {
	e := &Effects{r: r}
	var calls callees
	for i := range InstanceID(len(r.instances.all)) {
		var all []InstanceID
		for _, s := range r.calls.sitesOf(i) {
			all = append(all, s.callees...)
		}
		calls = append(calls, all)
	}
	e.components.Compute(&calls)
	e.effects = make([]Effect, e.components.Len())

	// First what outside code can start, so that the others can leave it out.
	byOutside := make([]bool, len(e.effects))
	all := effectSum{reads: []Set{r.graph.SetOf(world), r.calls.library.readable()}, writes: []Set{r.graph.SetOf(world)}}
	for c := range e.effects {
		var own effectSum
		members := e.components.Nodes(c)
		for _, i := range members {
			byOutside[c] = byOutside[c] || r.instances.all[i].FromOutside || r.instances.all[i].CalledBack
			own.addInstance(r, i)
		}
		e.effects[c] = own.total(r, keep)
		if byOutside[c] {
			all.add(e.effects[c])
			for _, i := range members {
				for _, callee := range calls.Succs(i) {
					byOutside[e.components.Of(callee)] = true
				}
			}
		}
	}
	e.outside = all.total(r, nil)
	e.outside.CallsOutside = false

	for c := len(e.effects) - 1; c >= 0; c-- {
		var sum effectSum
		for _, i := range e.components.Nodes(c) {
			for _, callee := range calls.Succs(i) {
				sum.add(e.Of(callee))
			}
		}
		sum.add(e.effects[c])
		e.effects[c] = e.total(sum)
	}
	return e
}

// callees is the call graph of instances.
type callees [][]InstanceID

func (c callees) Len() int                        { return len(c) }
func (c callees) Preds(InstanceID) []InstanceID   { return nil }
func (c callees) Succs(i InstanceID) []InstanceID { return c[i] }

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
func (e *Effects) Of(i InstanceID) Effect { return e.effects[e.components.Of(i)] }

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
