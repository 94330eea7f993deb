// Package flowtest tests an analysis on generated Go programs, and with [Run] on
// programs of your own that say in comments what they expect.
//
// One call, [Check], tests that the lattice keeps its laws, that the transfer
// function is monotone, that all solvers agree, and that every fact holds when
// the program runs. The facts to test with come from solving the programs, so
// an author writes no generator.
//
// The flags -flowtest.programs, -flowtest.seed and -flowtest.size give the
// number of programs, the seed of the first, and the statements in each.
package flowtest

import (
	"cmp"
	"flag"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/testkit/gen"
)

const defaultPrograms, shortPrograms = 500, 25

var (
	programsFlag = flag.Uint64("flowtest.programs", 0, "how many programs flowtest checks (default 500, or what the test asks for)")
	seedFlag     = flag.Uint64("flowtest.seed", 0, "the seed of flowtest's first program")
	sizeFlag     = flag.Int("flowtest.size", 30, "about how many statements flowtest's programs have")
)

// TB is the part of [testing.TB] that this package uses.
type TB interface {
	Helper()
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
}

// An Option adjusts a test. The flags override it.
type Option func(*settings)

type settings struct {
	programs uint64
	engine   sparseflow.Options
	build    sparseflow.Config
	library  []any
}

func settingsOf(options []Option) (s settings) {
	for _, option := range options {
		option(&s)
	}
	return s
}

// programsToCheck is the number that the options and the flags ask for.
func programsToCheck(options []Option) uint64 {
	programs := cmp.Or(settingsOf(options).programs, defaultPrograms)
	if short := flag.Lookup("test.short"); short != nil && short.Value.String() == "true" {
		programs = min(programs, shortPrograms)
	}
	return cmp.Or(*programsFlag, programs)
}

// Programs sets how many programs to check. The default is 500. Under -short,
// it checks at most 25.
func Programs(n uint64) Option { return func(s *settings) { s.programs = n } }

// Check fails the test if it finds a fault in the analysis, and prints the
// fault with the shortest program that it could find to show it. It checks the
// same programs every time.
//
// It also calls the plain functions of the standard library, and those that
// [Functions] names, and compares their results with the analysis's model of them.
//
// Values are compared with facts only if the analysis is a [flow.Matcher].
func Check[T any](t TB, analysis flow.Analysis[T], options ...Option) Coverage {
	t.Helper()
	if err := checkMethods(analysis); err != nil {
		assert.Fail(t, err.Error())
		return Coverage{}
	}
	coverage, failure := search(func() *checker[T] { return newChecker(analysis) }, programsToCheck(options))
	if failure != nil {
		assert.Fail(t, failure.String())
		return coverage
	}
	if found := checkLibrary(analysis, settingsOf(options).library); found != nil {
		assert.Fail(t, found.String())
		return coverage
	}
	t.Logf("%s", coverage)
	if _, ok := analysis.(flow.Matcher[T]); !ok {
		t.Logf("%T has no method Contains, so no value was compared with its fact", analysis)
	}
	return coverage
}

// failure is a fault, with the program that shows it.
type failure struct {
	*fault
	source string
	seed   uint64
}

func (f *failure) String() string {
	return fmt.Sprintf("%s\n\n%s\nTo repeat it: go test -flowtest.programs=1 -flowtest.seed=%d -flowtest.size=%d",
		f.fault, listing(f.source, f.line), f.seed, *sizeFlag)
}

func program(seed uint64) *gen.Program { return gen.New(gen.Config{Size: *sizeFlag}, seed) }

// search checks programs on every processor. It shrinks the failure with the
// lowest seed, so that timing does not change the report.
func search[C interface {
	check(source string) (Coverage, *fault)
}](newChecker func() C, programs uint64) (Coverage, *failure) {
	var (
		next     atomic.Uint64
		failed   atomic.Bool
		workers  sync.WaitGroup
		mu       sync.Mutex
		coverage Coverage
		first    *failure
	)
	// Little outlives a program, so the collector would run all the time. This
	// spaces its runs, with no setting to change under other tests.
	defer runtime.KeepAlive(make([]byte, 32<<20))

	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			c := newChecker()
			for !failed.Load() {
				i := next.Add(1) - 1
				if i >= programs {
					return
				}
				seed := *seedFlag + i
				source := program(seed).Source()
				covered, found := c.check(source)

				mu.Lock()
				coverage.add(covered)
				if found != nil && (first == nil || seed < first.seed) {
					first = &failure{found, source, seed}
					failed.Store(true)
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()

	if first != nil {
		c := newChecker()
		program(first.seed).Shrink(func(source string) bool {
			_, found := c.check(source)
			if found == nil || found.rule != first.rule {
				return false
			}
			first.fault, first.source = found, source
			return true
		})
	}
	return coverage, first
}
