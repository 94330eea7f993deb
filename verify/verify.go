// Package verify checks what an analysis says against real runs.
//
// [Run] compiles a probe into each read that has a fact, each statement that is
// said to be unreachable and, for a call graph, each function. It does so in an
// overlay, which leaves the source files alone. It then runs the targets' own
// tests, or their main functions, and checks what the probes saw.
//
// A probe keeps the least and the greatest value, zero, a witness for each
// state of each bit, and a few others. So it misses no value that breaks a
// constant, a sign, a range, known bits or nilness. Other facts are checked on
// that sample.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
)

// Options say how to run the program. The zero value runs its tests, or else its main.
type Options struct {
	Main      bool          // run main packages even if they have tests, and no tests
	TestFlags []string      // for go test, such as -short
	Skip      string        // tests to leave out, as for go test -skip
	Args      []string      // for each main function
	Timeout   time.Duration // for each test binary or program; zero means ten minutes
	Output    io.Writer     // gets all that they print; nil discards it
}

// A Result says how the claims fared.
type Result struct {
	Tallies []Tally  // one for each of the Claims, in order
	Broken  []Broken // sorted by position
	// Skipped names the tests that were left out because they count allocations,
	// which probes can add.
	Skipped []string
	// Failure is why the instrumented code did not run to a successful end, if
	// it did not. What it had seen by then is checked all the same.
	Failure error
}

// A Tally counts the facts of one analysis. An unreachable range is a fact, and
// is exercised when the function around it runs. For a call graph, the facts
// are the pairs of a calling line and a function that were seen.
type Tally struct {
	Name                     string
	Facts, Exercised, Broken int
	// Unchecked facts could take no probe: those in cgo files, in the packages
	// that probes import, and about values that [ir.Constant] cannot describe.
	Unchecked int
}

// Broken is a fact that a run contradicted.
type Broken struct {
	Analysis string
	Position token.Position
	Message  string
}

func (b Broken) String() string { return fmt.Sprintf("%s: %s: %s", b.Position, b.Analysis, b.Message) }

// ErrNothingExercised is the [Result.Err] of a run that put no fact to the test.
var ErrNothingExercised = errors.New("the run exercised no fact, so nothing was verified")

// Err returns nil only for a pass: the run succeeded, exercised something and broke nothing.
func (r *Result) Err() error {
	switch {
	case len(r.Broken) > 0:
		return fmt.Errorf("facts broken: %d; the first is %s", len(r.Broken), r.Broken[0])
	case r.Failure != nil:
		return r.Failure
	case !slices.ContainsFunc(r.Tallies, func(t Tally) bool { return t.Exercised > 0 }):
		return ErrNothingExercised
	}
	return nil
}

// Run checks claims about the program in one run of it. It executes the
// program's code, with the caller's rights, and needs a Unix system.
//
// An error means that the run could not be set up. See [Result.Err] for the verdict.
func Run(ctx context.Context, prog *sparseflow.Program, opts Options, claims ...Claims) (*Result, error) {
	if !supported {
		return nil, errors.New("verify needs a Unix system, where processes can share a mapped file")
	}
	if prog == nil {
		return nil, errors.New("the program is nil")
	}
	if err := ir.RequireTarget(prog.Packages); err != nil {
		return nil, err
	}
	if files := prog.Files(); len(files) > 0 && filepath.Ext(files[0]) == irtext.Extension {
		return nil, errors.New(files[0] + " cannot be run: verify needs Go source")
	}
	for _, c := range claims {
		if c.err != nil {
			return nil, c.err
		}
	}
	opts.Timeout = cmp.Or(opts.Timeout, 10*time.Minute)
	scratch, err := os.MkdirTemp("", "sparseflow-verify-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	b, err := newBuild(ctx, prog, opts, scratch)
	if err != nil {
		return nil, err
	}
	p, err := newPlan(prog, b.probeImports, claims)
	if err != nil {
		return nil, err
	}
	result := new(Result)
	if len(p.sites) > 0 {
		if err := b.writeOverlay(p); err != nil {
			return nil, err
		}
		if !opts.Main {
			result.Skipped = allocationTests(b.prog.Overlay(), b.targets)
		}
		result.Failure = b.run(ctx, result.Skipped)
		if err := cmp.Or(ctx.Err(), p.observe(b.logPath())); err != nil {
			return nil, err
		}
	}
	for _, check := range p.checks {
		check(result)
	}
	slices.SortStableFunc(result.Broken, func(a, b Broken) int { return position.Compare(a.Position, b.Position) })
	return result, nil
}
