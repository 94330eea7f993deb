package sparseflow

import (
	"go/token"

	"github.com/sparseflow/sparseflow/ir"
)

// A Result is what an analysis found in the targets. Where a file is in several
// builds, it says only what holds in all of them.
type Result[T any] struct {
	Facts       []Fact[T] // sorted by position
	Unreachable []Range   // sorted, and none inside another

	// How much was analysed. Reads counts those of variables in reachable code.
	Packages, Funcs, Reads int
}

// A Fact is what is known about a variable where the source reads it.
type Fact[T any] struct {
	// Position is in the user's own file, whatever //line directives say.
	// Its column is 0 where cgo has rewritten the code.
	Position token.Position
	Name     string
	Value    T
	Text     string   // Value as the analysis prints it
	Read     ir.Instr // the read, in one of the builds
}

// A Range is a run of whole statements. End is just after the last.
type Range struct{ Start, End token.Position }
