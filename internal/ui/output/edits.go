package output

import (
	"go/token"
	"io"

	"github.com/sparseflow/sparseflow/ir"
)

type editRecord struct {
	Kind   string `json:"kind"`
	Pass   string `json:"pass"`
	Action string `json:"action"`
	Func   string `json:"func"`
	location
	Block   string `json:"block"`
	Op      string `json:"op,omitempty"`
	Subject string `json:"subject"`
}

// EditsJSON returns a listener that writes a line for each edit of a pass. It
// leaves errors to w to keep.
func EditsJSON(w io.Writer, pass string) ir.Listener {
	encoder := JSONLines(w)
	return ir.ListenerFunc(func(e ir.Edit) {
		v, op, pos := e.Value, "", token.NoPos
		if v == ir.NoValue {
			v = e.Func.First(e.Block)
		} else {
			op = e.Instr().Op().String()
		}
		if v != ir.NoValue {
			pos = e.Func.Instr(v).Pos()
		}
		at := EditPosition(e.Func, pos)
		_ = encoder.Encode(editRecord{"edit", pass, e.Action.String(), e.Func.Name(), locationOf(at), e.Block.String(), op, e.Subject()})
	})
}

// EditPosition returns pos as users see it or, if there is none, the first
// position that the function has.
func EditPosition(fn *ir.Func, pos token.Pos) token.Position {
	if !pos.IsValid() {
		pos = fn.Pos
	}
	for v := 0; !pos.IsValid() && v < fn.NumValues(); v++ {
		pos = fn.Instr(ir.Value(v)).Pos()
	}
	at := fn.Pkg.Position(pos)
	at.Filename = Path(at.Filename)
	return at
}
