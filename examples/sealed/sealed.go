// Package sealed is an example of a state analysis. An archive takes entries until
// it is sealed, and must be sealed before it is dropped.
package sealed

import (
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/state"
	"github.com/sparseflow/sparseflow/tool"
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

// Tool reports the archives that are added to too late, or never sealed.
var Tool = tool.State("sealed", "Find archives that are not sealed, or sealed too early", Protocol{},
	tool.Rule[tool.Ending]{Name: "late", Summary: "An archive is added to after it was sealed", Find: func(e tool.Ending) string {
		if e.State == state.Broken {
			return "added to after it was sealed"
		}
		return ""
	}},
	tool.Rule[tool.Ending]{Name: "never", Summary: "An archive is dropped while it is open", Find: func(e tool.Ending) string {
		if e.State == open && !e.Returned {
			return "not sealed"
		}
		return ""
	}})
