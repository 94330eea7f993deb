package summary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// A target is a body that a call may run.
type target struct {
	key      sketch.Key
	body     *sketch.Body // if it is not the program's
	self     *value       // the closure
	unbound  bool         // the receiver is that closure, and no argument
	indirect bool
}

// targets returns what a call may run, and whether it may run something else.
func (f *frame) targets(op *sketch.Op, callee *value) (list []target, open bool) {
	program := f.task.program
	if op.Key != 0 {
		return []target{{key: op.Key, self: callee}}, false
	}
	if op.Callee.Method == 0 {
		known := f.ask(callee, funcAtom, depthFor(op))
		for _, key := range known.keys {
			list = append(list, target{key: key, self: callee, indirect: true})
		}
		return list, known.open || list == nil && !known.zero
	}
	known := f.ask(f.project(callee, sketch.DynamicType), typeAtom, depthFor(op))
	open = known.open || len(known.keys) == 0
	if op.Callee.Interface != nil && (open || len(known.keys) > maxTargets) {
		if program.body(op.Callee.Interface.Key) != nil {
			return []target{{key: op.Callee.Interface.Key}}, program.partial[op.Callee.Interface.Key]
		}
		f.missing = append(f.missing, op.Callee.Interface.Key)
	}
	for _, key := range known.keys {
		switch method, found := program.types[key].Method(op.Callee.Method); {
		case method.Func != 0 && program.body(method.Func) != nil:
			list = append(list, target{key: method.Func, indirect: true})
		case found && program.types[key].IsFunc && len(program.types[key].Methods) == 1: // an adapter, as http.HandlerFunc is
			funcs := f.ask(callee, funcAtom, depthFor(op))
			for _, fn := range funcs.keys {
				list = append(list, target{key: fn, self: callee, unbound: true, indirect: true})
			}
			open = open || funcs.open
		case method.Func != 0:
			f.missing, open = append(f.missing, method.Func), true
		default:
			open = open || found || op.Flags&sketch.Quiet != 0 || op.Callee.Interface == nil
		}
	}
	return list, open
}

// call runs a call, and what stands in for a callee without a body. It reports whether either returns.
func (f *frame) call(at int32, op *sketch.Op, within sketch.Key) bool {
	args := make([]*value, 1+len(op.Args))
	for i, r := range op.Args {
		args[1+i] = f.regs[r]
	}
	callee := args[1]
	if op.Callee.Method != 0 {
		callee = args[sketch.FirstParam]
	}
	args[sketch.Panicking] = cmp.Or(f.panicking, zero)
	f.mayPanic()
	list, open := f.targets(op, callee)
	if len(list) > maxTargets && !f.body.Dispatches && !slices.ContainsFunc(list, func(t target) bool { return t.unbound }) {
		list = []target{dispatching(list, op, callee)}
	}
	place, before := f.place, f.state
	f.effects[place], f.applied[place] = nil, nil

	var after *state
	var lost *value
	results, proofs := make([]*value, len(op.Callee.Results)), make([][2]proof, len(op.Callee.Results))
	for _, t := range list {
		if t.body == nil && f.task.program.body(t.key) == nil {
			f.missing, open = append(f.missing, t.key), true
			continue
		}
		f.state, f.stretch = before, f.stretch+1
		a := f.apply(t, args, op.Note, len(list) <= maxTargets && t.body == nil)
		lost = f.join(lost, a.lost(op))
		if !a.callee.Returns {
			f.mayPanic()
			continue
		}
		for i := range min(len(results), len(a.callee.Results)) {
			results[i] = f.join(results[i], f.narrow(a.value(a.callee.Results[i]), op.Callee.Results[i], nil))
			for outcome := range proofs[i] {
				p := a.proof(i, outcome)
				if after != nil {
					p = f.eitherProof(proofs[i][outcome], p)
				}
				proofs[i][outcome] = p
			}
		}
		after = f.including(after)
	}
	f.stretch++
	for i, v := range results {
		r := op.Dst + sketch.Reg(i)
		f.regs[r], f.bases[r] = v, at+1
		f.setProofs(r, proofs[i])
	}
	if open {
		lost = nil // the guess is for all that is passed
	}
	if isGuessed := open || lost != nil; isGuessed || list == nil {
		outer := f.guessed
		f.state, f.guessed = before, lost
		if !isGuessed || f.run(at+1, at+1+op.N, within) {
			after = f.including(after)
		}
		f.guessed = outer
	} else {
		f.forget(at+1, at+1+op.N, within)
	}
	if after != nil {
		f.state = *after
	}
	return after != nil
}

// dispatching returns one target that stands for many. Its summary is small, and serves every call with the same ones.
func dispatching(list []target, op *sketch.Op, self *value) target {
	key, functions := sketch.Key(len(op.Args)), make([]sketch.Key, len(list))
	for i, t := range list {
		key, functions[i] = key.Mix(uint64(t.key)), t.key
	}
	return target{key: key, body: sketch.Dispatcher(key, functions, len(op.Args)-1, op.Callee.Results), self: self}
}

// forget drops what an earlier trip made of some operations that no longer run.
func (f *frame) forget(first, end int32, within sketch.Key) {
	for at := first; at < end && f.inLoop; at++ {
		delete(f.effects, within.Mix(uint64(at)))
	}
}

func (f *frame) including(other *state) *state {
	if other == nil {
		return new(f.state)
	}
	return new(f.joinStates(*other, f.state))
}

// callback has unseen code call a function or a method. It returns the labels of the results.
func (f *frame) callback(op *sketch.Op) (labels *value) {
	callee := f.regs[op.Args[0]]
	list, _ := f.targets(op, callee)
	f.effects[f.place], f.applied[f.place] = nil, nil
	fill := f.nodeOf(f.regs[op.Args[1]], f.place, nil)
	for _, t := range list {
		body := f.task.program.body(t.key)
		if body == nil || op.Callee.Method != 0 && body.Entry == 0 {
			continue
		}
		args := make([]*value, sketch.FirstParam+len(body.Params))
		args[sketch.Panicking] = zero
		for i := sketch.FirstParam; i < len(args); i++ {
			args[i] = f.opaque(f.place.Mix(uint64(i)), fill, 0, true)
		}
		if op.Callee.Method != 0 && !t.unbound {
			args[sketch.FirstParam] = callee
		}
		t.key, t.unbound, t.indirect = cmp.Or(body.Entry, t.key), false, true
		a := f.apply(t, args, op.Note, len(list) <= maxTargets)
		for _, result := range a.callee.Results {
			labels = f.join(labels, f.contents(a.value(result)))
		}
	}
	return labels
}

// apply finds the summary of a target for the arguments at hand, and applies it.
func (f *frame) apply(t target, args []*value, note *sketch.Note, specialise bool) *application {
	args = slices.Clone(args)
	if t.unbound {
		args = slices.Delete(args, sketch.FirstParam, sketch.FirstParam+1)
	}
	args[sketch.Self] = t.self
	body := cmp.Or(t.body, f.task.program.body(t.key))
	a := newApplication(f, f.task.summary(body, nil), args)
	var given answers
	const rounds = 6 // an answer may lead to further questions
	for i := 0; i < rounds && specialise && !f.isTired(); i++ {
		more := a.answer(given)
		if len(more) == len(given) {
			break
		}
		given = more
		a = newApplication(f, f.task.summary(body, given), args)
	}
	f.applied[f.place] = append(f.applied[f.place], Callee{a.callee, t.indirect})
	f.recovered = f.recovered || f.panicking != nil && a.callee.Recovers
	a.run(note)
	return a
}

// answer adds to some answers those that the caller has for the callee's questions.
func (a *application) answer(given answers) answers {
	all := given
	for _, q := range a.callee.Questions {
		known := a.ask(a.atPath(q.Path), q.About, q.Depth+1)
		if !known.saysSomething() || len(known.keys) > maxTargets || len(all) >= 2*maxQuestions {
			continue
		}
		if len(all) == len(given) {
			all = make(answers, len(given)+1)
			maps.Copy(all, given)
		}
		all[topic(a.callee.hashOf(q.Path), q.About)] = known
	}
	return all
}

func (s *Shape) hashOf(id int32) sketch.Key {
	p := &s.Paths[id]
	if p.Root != Step {
		return p.Key.Mix(uint64(p.Root))
	}
	return s.hashOf(p.Parent).Mix(uint64(p.Sel))
}
