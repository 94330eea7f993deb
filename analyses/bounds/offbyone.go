package bounds

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// A Slip is an index that the program's own guard or loop lets be equal to the length.
type Slip struct {
	Index ir.Instr
	// Cause is a comparison such as i <= len(s), or the assignment that starts a
	// loop at len(s).
	Cause ir.Instr
}

// maxGuards is how many enclosing blocks are searched for the cause of a slip.
const maxGuards = 32

// Slips returns the indices of a function that are off by one. Not being proved
// is no evidence, so each has a cause that names this very index and this very length.
func Slips(r flow.Result[Fact]) (slips []Slip) {
	var dominators *graph.Dominators[ir.BlockID]
	for _, verdict := range Verdicts(r) {
		in := verdict.Instr
		if verdict.Safe || in.Op() == ir.OpSlice {
			continue
		}
		args, _ := factsOf(r, in)
		if args[1].minus(args[0]).hi != 0 {
			continue
		}
		if dominators == nil {
			dominators = new(graph.Dominators[ir.BlockID])
			dominators.Compute(r.Func, ir.Entry)
		}
		s := suspect{r, dominators, in, args[0], args[1]}
		if cause, found := s.lenientGuard(); found {
			slips = append(slips, Slip{in, cause})
		} else if cause, found := s.startAtLength(); found {
			slips = append(slips, Slip{in, cause})
		}
	}
	return slips
}

// A suspect is an index that may equal the length, and is never more.
type suspect struct {
	flow.Result[Fact]
	dominators    *graph.Dominators[ir.BlockID]
	in            ir.Instr
	length, index Fact
}

func (s suspect) equals(in ir.Instr, f Fact) bool {
	in = unconverted(in)
	return in.Kind().IsInteger() && !s.Fact(in.Value()).Range.IsEmpty() && s.Fact(in.Value()).minus(f) == same
}

// lenientGuard finds the branch that says index <= length on every way here.
func (s suspect) lenientGuard() (ir.Instr, bool) {
	b := s.in.Block()
	for n := 0; n < maxGuards && b != ir.Entry; n, b = n+1, s.dominators.Idom(b) {
		preds := s.Func.Preds(b)
		branch := s.Func.Instr(s.Func.Last(preds[0]))
		if len(preds) > 1 || branch.Op() != ir.OpIf {
			continue
		}
		index, length, truth, compares := atMostLength(branch.Arg(0))
		if compares && truth == (branch.Succs()[0] == b) && s.equals(index, s.index) && s.equals(length, s.length) {
			return branch.Arg(0), true
		}
		// A constant often follows from the data, as a character's second byte does
		// from its first. So only the nearest branch counts as its guard.
		if s.in.Arg(1).Op() == ir.OpConst {
			break
		}
	}
	return ir.Instr{}, false
}

// atMostLength takes apart a comparison that says x <= len(…) when it has some truth.
func atMostLength(cond ir.Instr) (x, length ir.Instr, truth, found bool) {
	switch op := cond.Op(); {
	case (op == ir.OpLe || op == ir.OpGt) && isLength(cond.Arg(1)):
		return cond.Arg(0), cond.Arg(1), op == ir.OpLe, true
	case (op == ir.OpGe || op == ir.OpLt) && isLength(cond.Arg(0)):
		return cond.Arg(1), cond.Arg(0), op == ir.OpGe, true
	}
	return x, length, false, false
}

// startAtLength finds the start of a loop that counts down from the length itself.
func (s suspect) startAtLength() (ir.Instr, bool) {
	counter := assigned(s.in.Arg(1))
	if counter.Op() != ir.OpPhi || len(counter.Args()) != 2 || !s.isOnEveryTrip(counter.Block()) {
		return ir.Instr{}, false
	}
	start := counter.Arg(0)
	return start, isLength(start) && s.equals(start, s.length)
}

// isOnEveryTrip reports whether a block heads a loop that cannot go round without the index.
func (s suspect) isOnEveryTrip(head ir.BlockID) bool {
	latch := s.Func.Preds(head)[1]
	return s.dominators.Dominates(head, latch) && s.dominators.Dominates(s.in.Block(), latch)
}

// maxCopies bounds the search for where a value came from.
const maxCopies = 16

// assigned looks through reads and branches, for the assignment or the phi behind a value.
func assigned(in ir.Instr) ir.Instr {
	for n := 0; n < maxCopies && (in.Op() == ir.OpGet || in.Op() == ir.OpAssume); n++ {
		in = in.Arg(0)
	}
	return in
}

func unconverted(in ir.Instr) ir.Instr {
	if in.Op() == ir.OpConvert || in.Op() == ir.OpCopy {
		return in.Arg(0)
	}
	return in
}

// isLength reports whether a value starts as a len, perhaps converted or kept in
// a variable. Its fact says whether it still is one.
func isLength(in ir.Instr) bool {
	for range maxCopies {
		switch in.Op() {
		case ir.OpGet, ir.OpSet, ir.OpAssume, ir.OpPhi, ir.OpCopy, ir.OpConvert:
			in = in.Arg(0)
		default:
			return in.Op() == ir.OpLen
		}
	}
	return false
}

// MaySlip reports whether [Slips] can find anything in a function. It is quick,
// and rules out most: see [Analysis.Within].
func MaySlip(fn *ir.Func) bool {
	indexes, hasCause := false, false
	for in := range fn.Instrs() {
		_, _, _, compares := atMostLength(in)
		indexes = indexes || in.IsIndexing() && in.Op() != ir.OpSlice
		hasCause = hasCause || compares || in.Op() == ir.OpPhi && isLength(in.Arg(0))
	}
	return indexes && hasCause
}
