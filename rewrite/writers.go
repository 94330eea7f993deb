package rewrite

import (
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// writers answers whether a loop can change what a load reads, from points-to sets.
type writers struct {
	pts     *pointer.Result
	effects *pointer.Effects

	synchronises []bool        // by instance, counting its callees and outside code
	written      bitset.BitSet // by Loc
	shared       bitset.BitSet // written other than by the activation that allocated it
	inLoop       marks
}

func findWriters(pts *pointer.Result) *writers {
	instances := pts.Instances()
	w := &writers{pts: pts, effects: pts.Effects(nil), synchronises: make([]bool, len(instances))}
	callers := make([][]pointer.InstanceID, len(instances))
	var spreading []pointer.InstanceID
	spread := func(i pointer.InstanceID) {
		if !w.synchronises[i] {
			w.synchronises[i], spreading = true, append(spreading, i)
		}
	}
	for i := range pointer.InstanceID(len(instances)) {
		fn := instances[i].Func
		if isAtomic(fn) {
			spread(i)
		}
		for in := range fn.Instrs() {
			callees, synchronises := w.step(i, in)
			if synchronises {
				spread(i)
			}
			for _, callee := range callees {
				callers[callee] = append(callers[callee], i)
			}
			w.noteWrites(i, in)
		}
	}
	for next := 0; next < len(spreading); next++ {
		for _, caller := range callers[spreading[next]] {
			spread(caller)
		}
	}
	return w
}

// step returns what an operation calls, and whether it may synchronise by itself.
func (w *writers) step(i pointer.InstanceID, in ir.Instr) (callees []pointer.InstanceID, synchronises bool) {
	if op := in.Op(); op == ir.OpCall || op == ir.OpCallValue || op == ir.OpInvoke {
		return w.pts.Callees(i, in.Value())
	}
	return nil, usesChannel(in)
}

// writesOf leaves out maps and channels, which no load reads.
func (w *writers) writesOf(i pointer.InstanceID, in ir.Instr) (writes pointer.Set) {
	if in.Op() == ir.OpStore || in.Op() == ir.OpBuiltin {
		_, writes = w.pts.Access(i, in.Value())
	}
	return writes
}

func (w *writers) noteWrites(i pointer.InstanceID, in ir.Instr) {
	locs := w.pts.Locs(w.writesOf(i, in))
	own := in.Op() == ir.OpStore && isOwnAddress(in.Arg(0))
	for _, l := range locs {
		if w.written.Set(uint(l)); !own {
			w.shared.Set(uint(l))
		}
	}
}

// isOwnAddress reports whether an address is plainly within a variable that
// the running activation allocated.
func isOwnAddress(address ir.Instr) bool {
	for address.Op() == ir.OpFieldAddr || address.Op() == ir.OpIndexAddr && arrayLen(address.Arg(0)) >= 0 || address.Op() == ir.OpCopy {
		address = address.Arg(0)
	}
	return address.Op() == ir.OpAlloc
}

func (w *writers) enter(*ir.Func) {}

func (w *writers) add(body *loopBody, in ir.Instr) {
	for _, i := range w.pts.InstancesOf(in.Func()) {
		callees, synchronises := w.step(i, in)
		if writes := w.writesOf(i, in); writes != 0 {
			body.writes = append(body.writes, writes)
		}
		for _, callee := range callees {
			if synchronises = synchronises || w.synchronises[callee]; !synchronises {
				body.writes = append(body.writes, w.effects.Of(callee).Writes)
			}
		}
		body.synchronises = body.synchronises || synchronises
	}
}

func (w *writers) keepStable(body *loopBody) {
	slices.Sort(body.writes)
	body.writes = slices.Compact(body.writes)
	if len(body.loads) == 0 {
		return
	}
	w.inLoop.reset()
	writesEscaped := false
	for _, set := range body.writes {
		for _, l := range w.pts.Locs(set) {
			w.inLoop.add(int32(l))
			writesEscaped = writesEscaped || w.pts.Escaped(l)
		}
	}
	writesOutside := w.inLoop.has(int32(pointer.Outside))

	body.loads = slices.DeleteFunc(body.loads, func(load ir.Instr) bool {
		mayChange := func(l pointer.Loc) bool {
			switch {
			case w.inLoop.has(int32(l)), l == pointer.Outside && writesEscaped:
				return true
			case w.pts.Escaped(l):
				return writesOutside || body.synchronises
			}
			return body.synchronises && (w.shared.Test(uint(l)) || w.written.Test(uint(l)) && !isOwnAddress(load.Arg(0)))
		}
		instances := w.pts.InstancesOf(load.Func())
		return len(instances) == 0 || slices.ContainsFunc(instances, func(i pointer.InstanceID) bool {
			reads, _ := w.pts.Access(i, load.Value())
			return reads == 0 || slices.ContainsFunc(w.pts.Locs(reads), mayChange)
		})
	})
}
