// Package access names the values of a function by access paths, so that two
// instructions that surely yield the same thing have the same name.
//
// In this method, both mentions of s.mu get the name "parameter 0, what it points
// to, the field mu, its address", though the closure makes s live in memory.
//
//	func (s *store) put(f *os.File) {
//		s.mu.Lock()
//		defer func() { s.mu.Unlock() }()
//		old := s.file
//		s.file = f
//	}
//
// The function writes the field file, so old cannot be named after it. That load
// is a root of its own, and whoever follows the code copies what it knows of the
// field to the load when it gets there.
package access

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// A Path is a run of steps, each of which ends in a semicolon.
type Path string

// The steps other than fields.
const (
	Deref   Path = "*;"    // what a pointer, an interface or a function value refers to
	Address Path = "&;"    // only ever last
	Hidden  Path = "?;"    // somewhere inside, out of reach; only ever last
	Owned   Path = "*;();" // by a closure, whose call deals with it; only ever last
	Length  Path = "len;"  // no field has this name in a string or a slice
)

// Step returns the step to a field, or to a package variable.
func Step(name string) Path { return Path(name + ";") }

// Component returns the step to one of several results.
func Component(i int) Path { return Step(strconv.Itoa(i)) }

// Len returns the number of steps.
func (p Path) Len() int { return strings.Count(string(p), ";") }

// Derefs returns the number of pointers that p follows.
func (p Path) Derefs() int { return strings.Count(string(p), string(Deref)) }

// IsHidden reports whether p ends in [Hidden].
func (p Path) IsHidden() bool { return strings.HasSuffix(string(p), string(Hidden)) }

// Root says what a [Place] starts from.
type Root uint8

// The roots.
const (
	Local    Root = iota // the instruction Index
	Param                // the parameter Index
	Captured             // the binding Index of a closure
	Global               // the first step names a package variable
	Result               // the result Index, in a summary
	Constant             // the path spells the value
)

// A Place is a value, or something that it leads to.
type Place struct {
	Root  Root
	Index int32
	Path  Path
}

// The constants that conditions are written with.
var (
	Nil   = Place{Root: Constant, Path: "nil"}
	True  = Place{Root: Constant, Path: "true"}
	False = Place{Root: Constant, Path: "false"}
)

// Of returns the place that is an instruction's own value.
func Of(in ir.Instr) Place { return Place{Index: int32(in.Value())} }

// ResultOf returns the place of a result of a call.
func ResultOf(call ir.Instr, i int) Place {
	if call.Kind() == ir.KindTuple {
		return Of(call).Then(Component(i))
	}
	return Of(call)
}

// Then returns the place that more steps lead to.
func (p Place) Then(steps Path) Place {
	for p.IsAddress() && strings.HasPrefix(string(steps), string(Deref)) {
		p.Path, steps = p.Path[:len(p.Path)-len(Address)], steps[len(Deref):]
	}
	p.Path += steps
	return p
}

// IsAddress reports whether p is the address of another place.
func (p Place) IsAddress() bool { return strings.HasSuffix(string(p.Path), string(Address)) }

// IsInput reports whether p means something to a caller too.
func (p Place) IsInput() bool { return p.Root == Param || p.Root == Captured || p.Root == Global }

// To returns the steps from p to target, if there are any that lead there.
func (p Place) To(target Place) (steps Path, leads bool) {
	if p.Root != target.Root || p.Index != target.Index || p.Root == Constant {
		return "", false
	}
	if p.IsAddress() {
		steps, leads = p.Then(Deref).To(target)
		return Deref + steps, leads
	}
	rest, leads := strings.CutPrefix(string(target.Path), string(p.Path))
	return Path(rest), leads
}

// Covers reports whether target is p, or is reached through it.
func (p Place) Covers(target Place) bool {
	_, leads := p.To(target)
	return leads
}

// Compare orders places.
func Compare(a, b Place) int {
	return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Index, b.Index), cmp.Compare(a.Path, b.Path))
}
