// Package limit holds the sizes past which the pointer analysis refuses a program.
package limit

import "fmt"

// The limits keep every index within 32 bits, and memory use within reason.
const (
	TypeSize   = 1 << 18 // the locations of one type
	Locations  = 1 << 26
	SetMembers = 1 << 30 // of all distinct sets together
	Instances  = 1 << 22
)

// Exceeded is the panic that ends an analysis. It says which limit was passed.
type Exceeded string

// Exceed ends the analysis.
func Exceed(format string, args ...any) { panic(Exceeded(fmt.Sprintf(format, args...))) }
