// Package sealed is an example of a state analysis. An archive takes entries until
// it is sealed, and must be sealed before it is dropped.
package sealed

import (
	"context"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state"
)

const (
	open   state.State = "open"
	sealed state.State = "sealed"
)

// Protocol is that of the type Archive of a command.
type Protocol struct{}

// Moves says what a call does to an archive.
func (Protocol) Moves(call flow.Call) []state.Move {
	switch call.Name() {
	case "main.NewArchive":
		return []state.Move{{Object: state.Result(0), Starts: true, To: open}}
	case "(*main.Archive).Seal":
		return []state.Move{{Object: state.Arg(0), From: open, To: sealed}}
	case "(*main.Archive).Add":
		return []state.Move{{Object: state.Arg(0), From: sealed, To: state.Broken}}
	}
	return nil
}

// Faults returns the archives that are added to too late, or never sealed.
func Faults(ctx context.Context, pkgs []*ir.Package) (faults []state.Finding, _ error) {
	report, err := state.Analyze(ctx, pkgs, Protocol{}, state.Options{})
	for _, archive := range report.Objects {
		for _, end := range archive.Ends {
			switch {
			case end.Doubtful:
			case end.State == state.Broken:
				faults = append(faults, state.Finding{At: end.At, Message: "added to after it was sealed", Trace: end.Trace})
			case end.State == open && !end.Returned:
				faults = append(faults, state.Finding{At: archive.Start, Message: "not sealed", Trace: end.Trace})
			}
		}
	}
	return faults, err
}
