package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/ir"
)

type dumpFlags struct {
	targets
	stage            output.Stage
	function, format string
}

func dumpCommand() *cobra.Command {
	var flags dumpFlags
	cmd := &cobra.Command{
		Use:   "dump [flags] [TARGET...]",
		Short: "Show a stage of the analysis, as text or as a graph",
		Long: `Show a stage of the analysis, as text or as a graph for Graphviz.

  ir      the blocks and instructions, before SSA
  dfs     the depth-first tree, and the class of each edge
  dom     dominators, post-dominators and dominance frontiers
  ssa     the blocks and instructions, with phis
  defuse  each value and its uses

The text of ir and of ssa is a program: save it as a .ir file to use it as a target.`,
		Example: `  sparseflow dump --stage=ssa --func main main.go
  sparseflow dump --stage=dom --func Reader.Read bufio
  sparseflow dump --stage=dfs --func Index --format=dot strings | dot -Tsvg -o dfs.svg`,
		RunE: func(cmd *cobra.Command, args []string) error { return dump(cmd, flags, args) },
	}
	flags.addFlags(cmd)
	choiceFlag(cmd, &flags.stage, "stage", "the stage", output.SSA, output.IR, output.DFS, output.Dom, output.DefUse)
	choiceFlag(cmd, &flags.format, "format", "the output format", "text", "dot")
	cmd.Flags().StringVar(&flags.function, "func", "", "show only the function `NAME` and its closures: f, T.m, or the full name")
	return cmd
}

func dump(cmd *cobra.Command, flags dumpFlags, patterns []string) error {
	flags.NoSSA = flags.stage == output.IR
	opening, closing, show := "", "", flags.stage.Text
	if flags.format == "dot" {
		opening, closing, show = output.DOTOpening, output.DOTClosing, flags.stage.DOT
	}
	shown := false
	err := stream(cmd, flags.targets, patterns, func(prog *sparseflow.Program) []byte {
		chosen := slices.DeleteFunc(slices.Collect(output.DistinctFuncs(prog)), func(fn *ir.Func) bool {
			return flags.function != "" && !isNamed(fn, flags.function)
		})
		var out bytes.Buffer
		show(&out, chosen)
		return out.Bytes()
	}, func(w io.Writer, text []byte) error {
		if len(text) > 0 && !shown {
			shown, text = true, append([]byte(opening), text...)
		}
		_, err := w.Write(text)
		return err
	})
	if shown {
		_, writeErr := io.WriteString(cmd.OutOrStdout(), closing)
		return cmp.Or(err, writeErr)
	}
	if err == nil && flags.function != "" {
		return errNoSuchFunc(flags.function)
	}
	return err
}

func errNoSuchFunc(name string) error {
	return fmt.Errorf("no function named %q has a body in the targets", name)
}

var receiverMarks = regexp.MustCompile(`[(*)]|\[.*\]`)

// isNamed reports whether name is fn's, or that of a function around it. Any
// leading part of the name may be left out, and so may the marks of a receiver.
func isNamed(fn *ir.Func, name string) bool {
	name = receiverMarks.ReplaceAllString(name, "")
	for ; fn != nil; fn = fn.Parent {
		lead, found := strings.CutSuffix(receiverMarks.ReplaceAllString(fn.Name(), ""), name)
		if found && (lead == "" || strings.HasSuffix(lead, ".") || strings.HasSuffix(lead, "/")) {
			return true
		}
	}
	return false
}
