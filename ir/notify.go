package ir

import "slices"

// An Action is what an edit does. Listeners hear of Erase and Replace before
// the fact, while the old code is there to be read, and of the others after it.
type Action uint8

// The actions.
const (
	Insert  Action = iota
	Erase          // an operation, a block or an edge; a block's code and edges follow it
	Update         // an operation changed in place
	Replace        // an Update of each use follows

	// NumActions is one more than the last action.
	NumActions
)

func (a Action) String() string { return [NumActions]string{"insert", "erase", "update", "replace"}[a] }

// AnyOperand is the [Edit.Operand] of an edit that is not about a single one.
const AnyOperand = -1

// An Edit is one change to an operation, a block or an edge.
type Edit struct {
	Action Action
	Func   *Func
	Value  Value   // the operation; NoValue for a block or an edge
	Block  BlockID // the operation's block, the block itself, or the source of the edge
	To     BlockID // the target of the edge, or NoBlock
	With   Value   // for Replace, what takes the place of Value

	// Operand, for Update, is the one operand that changed, or AnyOperand.
	Operand int
}

// Instr returns the operation. Value must not be NoValue.
func (e Edit) Instr() Instr { return Instr{e.Func, e.Value} }

// Subject returns what was edited, as a listing shows it now.
func (e Edit) Subject() string {
	switch {
	case e.To != NoBlock:
		return "edge " + e.Block.String() + " -> " + e.To.String()
	case e.Value == NoValue:
		return "block " + e.Block.String()
	case e.Action == Replace:
		return e.Instr().String() + "  =>  " + e.Func.Instr(e.With).String()
	}
	return e.Instr().String()
}

// A Listener hears of every edit to a function, by whatever builder. It may
// read the function, which can be midway through a larger change, but must not
// edit it.
type Listener interface {
	Notify(Edit)
}

// ListenerFunc makes a function a [Listener].
type ListenerFunc func(Edit)

// Notify calls f.
func (f ListenerFunc) Notify(e Edit) { f(e) }

// Listen adds a listener, after those that f has, until stop is called.
func (f *Func) Listen(l Listener) (stop func()) {
	entry := &l
	f.listeners, f.watched = append(f.listeners, entry), true
	return func() {
		// A new slice, since a notification may be under way.
		if i := slices.Index(f.listeners, entry); i >= 0 {
			f.listeners = slices.Concat(f.listeners[:i], f.listeners[i+1:])
		}
	}
}

func (f *Func) notify(e Edit) {
	f.edited = f.inSSA
	for _, l := range f.listeners {
		(*l).Notify(e)
	}
}

// notifyOf is silent about an operation in no block: that is no part of f.
func (f *Func) notifyOf(action Action, v Value, operand int) {
	if b := f.instrs[v].block; b != NoBlock {
		f.notify(Edit{action, f, v, b, NoBlock, NoValue, operand})
	}
}

func (f *Func) blockEdit(action Action, b, to BlockID) Edit {
	return Edit{action, f, NoValue, b, to, NoValue, AnyOperand}
}
