package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

func pointstoCommand() *cobra.Command {
	var flags pointerFlags
	cmd := &cobra.Command{
		Use:   "pointsto [flags] [TARGET...]",
		Short: "Show what each pointer may point to",
		Long: `Show what each pointer may point to.

It prints a line for each read of a variable that is a pointer, a slice, a map,
a channel, an interface or a function. A target is named by its allocation and
a path of fields. The target "outside" is memory that unloaded code has made or
can reach. Any pointer may also be nil; "nothing" means that it always is.`,
		Example: `  sparseflow pointsto main.go
  sparseflow pointsto --deps --func handle --format=json ./cmd/server
  sparseflow pointsto --func main --format=dot main.go | dot -Tsvg -o heap.svg`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args, func(w io.Writer, r *pointer.Result, selected []*ir.Func) {
				output.PointsTo(w, flags.format, r, selected)
			})
		},
	}
	flags.addFlags(cmd, "show only the function `NAME` and its closures")
	return cmd
}
