// Package belief holds what is known on one way through a function: the outcomes
// of the tests that it passed, and the constants that it assigned. That tells a
// way that can be taken from one that cannot, as after "if err != nil" or when a
// flag is tested twice.
package belief

import (
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
)

// A Test is X == Y or X < Y. A boolean b is b == true.
type Test struct {
	Less bool
	X, Y access.Place
}

// Is returns the test x == y.
func Is(x, y access.Place) Test { return Test{X: x, Y: y} }

// Trust says how far a [Fact] can be relied on.
type Trust uint8

// The degrees of trust, from the least.
const (
	Unknown Trust = iota // it may go either way
	// Opaque is for a value that the way taken so far probably settles, though
	// nobody can say how. A branch on it is evidence for neither outcome.
	Opaque
	Likely // unless other code has interfered
	Sure
)

// A Fact is the outcome of a test. If it is [Opaque], it is about all tests of X.
type Fact struct {
	Test
	Holds bool
	Trust Trust
}

// Facts is never changed in place, so ways share it. The newest come last.
type Facts []Fact

// maxFacts keeps the cost linear. Past it, the oldest is forgotten.
const maxFacts = 32

// With adds facts, each in place of any other about the same test.
func (fs Facts) With(more ...Fact) Facts {
	for _, f := range more {
		if f.Trust != Unknown && f.X.Root != access.Constant {
			fs = append(slices.Clip(fs.Without(func(old Fact) bool { return old.Test == f.Test })), f)
		}
	}
	return fs[max(len(fs)-maxFacts, 0):]
}

// Without returns the facts that drop does not pick.
func (fs Facts) Without(drop func(Fact) bool) Facts {
	if !slices.ContainsFunc(fs, drop) {
		return fs
	}
	return slices.DeleteFunc(slices.Clone(fs), drop)
}

// Forget drops what is known of a place, and of all that it leads to.
func (fs Facts) Forget(p access.Place) Facts {
	return fs.Without(func(f Fact) bool { return p.Covers(f.X) || p.Covers(f.Y) })
}

// Meet returns what holds on both of two ways, and whether that is less than fs.
func (fs Facts) Meet(other Facts) (both Facts, changed bool) {
	for _, f := range fs {
		at := slices.IndexFunc(other, func(g Fact) bool { return g.Test == f.Test && g.Holds == f.Holds })
		if at >= 0 {
			f.Trust = min(f.Trust, other[at].Trust)
			both = append(both, f)
		}
	}
	return both, !slices.Equal(both, fs)
}

// Excludes reports whether some test has different outcomes in the two.
func (fs Facts) Excludes(other Facts) bool {
	return slices.ContainsFunc(fs, func(f Fact) bool {
		holds, trust := other.lookUp(f.Test)
		return f.Trust >= Likely && trust >= Likely && holds != f.Holds
	})
}

func (fs Facts) lookUp(t Test) (holds bool, trust Trust) {
	for _, f := range slices.Backward(fs) {
		switch {
		case f.Trust == Opaque:
			if f.X == t.X || f.X == t.Y {
				return false, Opaque
			}
		case f.Test == t:
			return f.Holds, f.Trust
		case f.X == t.X && f.Holds && !f.Less && !t.Less && f.Y.Root == access.Constant && t.Y.Root == access.Constant:
			return false, f.Trust
		}
	}
	return false, Unknown
}

// A Judge decides tests on one way through a function.
type Judge struct {
	Names *access.Names
	Facts Facts
	// Holders are the places of an object that exists. The pointers that lead there are not nil.
	Holders []access.Place
}

// Normal writes a fact with == or <, about the operands of any comparison that it names.
func Normal(names *access.Names, f Fact) Fact {
	for !f.Less {
		if f.X.Root == access.Constant || f.Y.Root != access.Constant && access.Compare(f.X, f.Y) > 0 {
			f.X, f.Y = f.Y, f.X
		}
		if f.Y == access.False {
			f.Y, f.Holds = access.True, !f.Holds
		}
		op := names.Op(f.X)
		if f.Y != access.True || op != ir.OpNot && !op.IsComparison() {
			break
		}
		in := names.Instr(f.X)
		if op == ir.OpNot {
			f.X, f.Holds = names.Of(in.Arg(0)), !f.Holds
			continue
		}
		if in.Arg(0).Kind().IsFloat() { // NaN has no order
			break
		}
		f.Test = Test{op != ir.OpEq && op != ir.OpNe, names.Of(in.Arg(0)), names.Of(in.Arg(1))}
		if op == ir.OpGt || op == ir.OpLe {
			f.X, f.Y = f.Y, f.X
		}
		f.Holds = f.Holds == (op == ir.OpEq || op == ir.OpLt || op == ir.OpGt)
	}
	if f.Less && f.X.Root == access.Constant { // facts are about X, so keep 0 < n as n under another constant
		f.X, f.Y = f.Y, access.Place{Root: access.Constant, Path: "over" + f.X.Path}
	}
	return f
}

// Decide returns the outcome of a test.
func (j Judge) Decide(t Test) (holds bool, trust Trust) {
	f := Normal(j.Names, Fact{Test: t, Holds: true})
	holds, trust = j.decide(f.Test)
	return holds == f.Holds, trust
}

func (j Judge) decide(t Test) (holds bool, trust Trust) {
	if holds, trust = j.Facts.lookUp(t); trust != Unknown || t.Less {
		return holds, trust
	}
	switch {
	case t.X.Root == access.Constant:
		return t.X == t.Y, Sure
	case t.Y == access.Nil:
		return false, j.notNil(t.X)
	case t.Y.Root == access.Constant:
		return false, Unknown
	case j.isHandle(t.X) || j.isHandle(t.Y): // as in f != os.Stdin
		return j.isHandle(t.X) && j.isHandle(t.Y), Likely
	}
	if j.leadsToObject(t.X) || j.leadsToObject(t.Y) {
		return false, Opaque
	}
	xNil, x := j.decide(Is(t.X, access.Nil))
	yNil, y := j.decide(Is(t.Y, access.Nil))
	if x >= Likely && y >= Likely && (xNil || yNil) {
		return xNil == yNil, min(x, y)
	}
	return false, Unknown
}

func (j Judge) isHandle(p access.Place) bool { return slices.Contains(j.Holders, p.Then(access.Deref)) }

func (j Judge) leadsToObject(p access.Place) bool {
	return slices.ContainsFunc(j.Holders, p.Then(access.Deref).Covers)
}

func (j Judge) notNil(p access.Place) Trust {
	switch j.Names.Op(p) {
	case ir.OpAlloc, ir.OpBox, ir.OpClosure, ir.OpComposite, ir.OpFunc, ir.OpMakeChan, ir.OpMakeMap, ir.OpMakeSlice:
		return Sure
	}
	if p.IsAddress() || j.Names.IsSentinel(p) || j.leadsToObject(p) {
		return Sure
	}
	return Unknown
}

// Copy returns what is known of a value of some kind, as facts about another place.
func (j Judge) Copy(from, to access.Place, kind ir.Kind) (copied Facts) {
	if kind == ir.KindBool || kind.IsNilable() {
		other := access.Nil
		if kind == ir.KindBool {
			other = access.True
		}
		if holds, trust := j.Decide(Is(from, other)); trust != Unknown {
			copied = Facts{{Is(to, other), holds, trust}}
		}
		return copied
	}
	if from.Root == access.Constant {
		return Facts{{Is(to, from), true, Sure}}
	}
	for _, f := range j.Facts {
		if f.X == from && f.Y.Root == access.Constant {
			f.X = to
			copied = append(copied, f)
		}
	}
	return copied
}
