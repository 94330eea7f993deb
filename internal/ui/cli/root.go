// Package cli is the sparseflow command line, with a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow/internal/ui/collector"
	"github.com/sparseflow/sparseflow/internal/ui/output"
)

// The exit statuses.
const (
	statusDone        = 0
	statusFound       = 1
	statusFailed      = 2 // bad usage or input, or not everything was analysed
	statusInterrupted = 130
)

// errFound ends a command with status 1, once it has printed its findings,
// mismatches or broken facts.
var errFound = errors.New("found something")

// Main runs the sparseflow command that the process's arguments name, and returns its exit status.
func Main() int {
	root := &cobra.Command{
		Use:   "sparseflow",
		Short: "Sparse dataflow analysis of Go programs",
		Long:  "Sparseflow finds facts about Go programs by sparse dataflow analysis.",
		Example: `  sparseflow const ./...
  sparseflow dump --stage=ssa --func main main.go`,
	}
	root.AddCommand(checkCommand(), taintCommand(), factsCommand(constants), factsCommand(signs), factsCommand(intervals), boundsCommand())
	root.AddCommand(explainCommand(explainable), reportCommand(explorable, ruleSet{}), compareCommand(compared), verifyCommand(verifiable))
	root.AddCommand(pointstoCommand(), callgraphCommand(), optCommand(), dumpCommand())
	return execute(root)
}

func execute(root *cobra.Command) int {
	collector.Pace()
	ctx, stop := interruptible()
	defer stop()

	completeRoot(root)
	root.SetArgs(withTwoDashes(root, os.Args[1:]))
	err := root.ExecuteContext(ctx)
	switch {
	case ctx.Err() != nil:
		return statusInterrupted
	case err == nil:
		return statusDone
	case errors.Is(err, errFound):
		return statusFound
	}
	fmt.Fprintln(os.Stderr, output.Failure(err))
	return statusFailed
}

// interruptible returns a context that Ctrl-C cancels. The command then has a
// moment to clean up; the type checker cannot be asked to stop.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		time.Sleep(time.Second)
		os.Exit(statusInterrupted)
	}()
	return ctx, cancel
}

// completeRoot adds what every executable has.
func completeRoot(root *cobra.Command) {
	root.Long += `

A target is whatever go vet takes: import paths, patterns such as ./... or std,
directories, or .go files. The default is the package in the current directory.`
	if !strings.Contains(root.Long, "Exit status:") { // a command for findings has its own
		root.Long += `

Exit status: 0 done; 1 findings, a mismatch or a broken fact; 2 bad usage or
input, or not everything was analysed.`
	}
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	var dir string
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		if dir == "" {
			return nil
		}
		return os.Chdir(dir)
	}
	root.PersistentFlags().StringVarP(&dir, "directory", "C", "", "change to `DIR` first")
	_ = root.MarkPersistentFlagDirname("directory")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	return info.Main.Version + " " + info.GoVersion
}
