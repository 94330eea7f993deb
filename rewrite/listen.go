package rewrite

import (
	"fmt"
	"io"

	"github.com/sparseflow/sparseflow/ir"
)

// Printer returns a listener that writes a line for each edit: what was done,
// in which block, and to what. It leaves errors to w to keep.
func Printer(w io.Writer) ir.Listener {
	return ir.ListenerFunc(func(e ir.Edit) {
		fmt.Fprintf(w, "%-7s %s: %s\n", e.Action, e.Block, e.Subject())
	})
}

// Counts is a listener that counts the edits of each [ir.Action].
type Counts [ir.NumActions]int

// Notify counts an edit.
func (c *Counts) Notify(e ir.Edit) { c[e.Action]++ }

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	for action, n := range other {
		c[action] += n
	}
}
