package lower

import "github.com/sparseflow/sparseflow/ir"

// Go orders the calls of a statement among themselves, but not against its
// reads: in "x + f()", x may be read before or after f runs. The IR has one
// order, so each read records the calls that could have been on its other side.

// order tracks the reads and calls since the last sequence point.
type order struct {
	firstCall, lastCall ir.Value
	pending             []read // later calls may still be unordered with these
	settled             []read
	indexed             bool // some bounds have been checked
	logicals            int  // how many && and || around the current expression are wanted for their value
}

// read is unordered with the calls from lo to hi.
type read struct{ value, lo, hi ir.Value }

// noteRead records a read whose own operands, which come before it in any
// order, are the instructions in [start, end).
func (o *order) noteRead(value, start, end ir.Value) {
	r := read{value, value, value}
	if o.firstCall != ir.NoValue && (o.firstCall < start || o.lastCall >= end) {
		r.lo = o.firstCall
	}
	o.pending = append(o.pending, r)
}

// noteCall records a call, whose operands hold the pending reads from mark on.
func (o *order) noteCall(call ir.Value, mark int) {
	o.settle(mark)
	o.lastCall = call
	if o.firstCall == ir.NoValue {
		o.firstCall = call
	}
}

// settle says that the pending reads from mark on precede all further calls.
func (o *order) settle(mark int) {
	if o.lastCall != ir.NoValue {
		for _, r := range o.pending[mark:] {
			if r.hi = max(r.hi, o.lastCall); r.lo < r.hi {
				o.settled = append(o.settled, r)
			}
		}
	}
	o.pending = o.pending[:mark]
}

// sequencePoint says that all that came before precedes all that follows.
func (vs *variables) sequencePoint() {
	vs.settle(0)
	vs.firstCall, vs.lastCall = ir.NoValue, ir.NoValue
	vs.checksDone()
}

// checksDone says that the bounds checks so far precede all that follows.
func (vs *variables) checksDone() {
	if vs.indexed {
		vs.MarkSequencePoint()
		vs.indexed = false
	}
}
