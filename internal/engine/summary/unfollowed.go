package summary

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// This file says how much is guessed of a library's function that has a body. In
//
//	func (db *DB) Get(key string, into any) error {
//		return decode(db.rows[key], into) // by reflection
//	}
//
// the summary cannot show what is written to into. It shows that the rows get to code
// that is not followed, and that the key does not. So the caller adds the guess that
// it would make without a body, but with those labels for the ones that it passes.

// unfollowed is [Summary.Unfollowed] in the making.
type unfollowed struct {
	labels    []Atom
	scattered bool
}

// giveAway runs an Unseen operation.
func (f *frame) giveAway(op *sketch.Op) {
	isWanted := op.Note != nil && !f.task.program.asked[*op.Note.Want] && !f.task.program.asked[sketch.Want{Package: op.Note.Want.Package}]
	if f.guessed != nil || !isWanted && !f.body.Library { // in the first case, the callee's summary has said it
		return
	}
	values := make([]*value, len(op.Args))
	for i, r := range op.Args {
		values[i] = f.regs[r]
	}
	labels := setOf(slices.DeleteFunc(f.contents(values...).list(), func(a Atom) bool { return a.kind() < wholeAtom }))
	if labels != nil && isWanted {
		f.effects[f.place] = []nodeID{f.define(f.place, node{kind: UnseenNode, note: op.Note, operands: []*value{labels}})}
	}
	if f.body.Library {
		f.lose(labels, op.Flags&sketch.Weak == 0)
	}
}

// lose leaves out what is read from the world. That is the library's own state, and no caller's data.
func (f *frame) lose(labels *value, scattered bool) {
	for _, a := range labels.list() {
		if !a.hasPath() || !f.isShared(a.path()) {
			f.unfollowed.labels, f.unfollowed.scattered = append(f.unfollowed.labels, a), f.unfollowed.scattered || scattered
		}
	}
}

// loseInputs gives up on all that a function is given.
func (f *frame) loseInputs() {
	for i := range f.body.Params {
		root, _ := f.root(ParamRoot, sketch.Key(sketch.FirstParam+i))
		f.lose(single(atom(wholeAtom, root)), true)
	}
}

// lost returns the labels that a call has to make a guess for. A library passes them
// on to its own caller too, and guesses only what the call writes.
func (a *application) lost(call *sketch.Op) *value {
	labels, passesOn := a.value(a.callee.Unfollowed), a.body.Library || a.body.Dispatches
	if passesOn {
		a.lose(labels, a.callee.Scatters)
	}
	if call.Callee.Fills || a.callee.Scatters && !passesOn {
		return labels
	}
	return nil
}
