package ir

import "go/token"

// A Fault is the cause of an error in a function, with its place. The errors of
// the verifiers and of SSA construction wrap one where they can.
type Fault struct {
	Pos   token.Pos
	Cause error
}

func (f *Fault) Error() string { return f.Cause.Error() }
func (f *Fault) Unwrap() error { return f.Cause }
