package flowtest

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/backward"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// CheckBackward is [Check] for a backward analysis. After the laws and the
// agreement of the solvers, it runs each program twice. The second run changes
// what is said not to be needed, and must take the same way and print the same.
// It returns how many values it changed.
//
// A value that is needed in part is changed only if the analysis is a [backward.Scrambler].
func CheckBackward[T any](t TB, analysis backward.Analysis[T], options ...Option) (changed int) {
	t.Helper()
	coverage, failure := search(func() *backwardChecker[T] { return newBackwardChecker(analysis) }, programsToCheck(options))
	if failure != nil {
		assert.Fail(t, failure.String())
	} else {
		t.Logf("%d programs: %d values were changed", coverage.Programs, coverage.Values)
	}
	return coverage.Values
}

type backwardChecker[T any] struct {
	backward.Analysis[T]
	laws *checker[T]
}

// onlyLattice lets the checks of a forward analysis see a lattice.
type onlyLattice[T any] struct{ lattice.Lattice[T] }

func (l onlyLattice[T]) Transfer(ir.Instr, []T) T { return l.Top() }

func newBackwardChecker[T any](a backward.Analysis[T]) *backwardChecker[T] {
	return &backwardChecker[T]{a, &checker[T]{Analysis: onlyLattice[T]{a}}}
}

func (c *backwardChecker[T]) check(src string) (covered Coverage, found *fault) {
	covered.Programs = 1
	pkg, err := source.Build(src)
	if err != nil {
		return covered, broken(engineFault, "%v", err)
	}
	defer func() {
		if cause := recover(); cause != nil {
			found = broken(panicked, "%v\n%s", cause, debug.Stack())
		}
	}()
	pkgs := []*ir.Package{pkg}
	sparse, sparseErr := backward.Analyze(context.Background(), pkgs, c.Analysis, backward.Options{})
	dense, denseErr := backward.Analyze(context.Background(), pkgs, c.Analysis, backward.Options{Dense: true})
	if err := cmp.Or(sparseErr, denseErr); err != nil {
		return covered, broken("the analysis cannot be solved", "%v", err)
	}
	needs := c.harvest(pkg, sparse)
	if found := cmp.Or(c.laws.checkLaws(needs), c.checkMonotone(pkg, needs), c.checkAgreement(pkg, sparse, dense)); found != nil {
		return covered, found
	}
	return covered, c.checkRun(pkg, sparse, &covered)
}

func (c *backwardChecker[T]) harvest(pkg *ir.Package, r *backward.Result[T]) *samples[T] {
	var all samples[T]
	for _, fn := range pkg.Funcs {
		for in := range fn.Instrs() {
			for _, need := range []T{c.Top(), r.Need(in)} {
				kept := &all[in.Kind()]
				if len(*kept) < maxSamples && !c.laws.isBottom(need) && !slices.ContainsFunc(*kept, func(x T) bool { return c.Equal(x, need) }) {
					*kept = append(*kept, need)
				}
			}
		}
	}
	return &all
}

func (c *backwardChecker[T]) checkMonotone(pkg *ir.Package, all *samples[T]) *fault {
	for _, fn := range pkg.Funcs {
		for in := range fn.Instrs() {
			if in.Op() < ir.OpAdd || in.Op() > ir.OpConvert || in.Op() == ir.OpCopy {
				continue
			}
			needs := all[in.Kind()]
			for k, low := range needs {
				high := c.Join(low, needs[(k+1)%len(needs)])
				for i := range in.Args() {
					if atLow, atHigh := c.Transfer(in, i, low), c.Transfer(in, i, high); !c.laws.leq(atLow, atHigh) {
						return broken("Transfer is not monotone", "for operand %d, %v gives %v, but the higher %v gives %v", i, low, atLow, high, atHigh).at(in)
					}
				}
			}
		}
	}
	return nil
}

func (c *backwardChecker[T]) checkAgreement(pkg *ir.Package, sparse, dense *backward.Result[T]) *fault {
	if _, widens := c.Analysis.(lattice.Widener[T]); widens {
		return nil // the order of solving then decides the answer
	}
	for _, fn := range pkg.Funcs {
		if all := backward.Differences(fn, sparse, dense); len(all) > 0 {
			return broken("the solvers disagree", "sparse needs %s, and dense %s", all[0].A, all[0].B).at(all[0].At)
		}
	}
	return nil
}

// behaviour is all that two runs must share.
type behaviour struct {
	interp.Result
	way uint64 // a hash of the blocks entered
}

func observe(pkg *ir.Package, change func(ir.Instr, ir.Constant) ir.Constant) (b behaviour, err error) {
	const prime = 0x100000001b3
	enter := func(_ *ir.Func, _, to ir.BlockID) { b.way = (b.way + uint64(to) + 1) * prime }
	b.Result, err = interp.Run(pkg, interp.Config{MaxSteps: maxSteps, Block: enter, Change: change})
	return b, err
}

func (c *backwardChecker[T]) checkRun(pkg *ir.Package, r *backward.Result[T], covered *Coverage) *fault {
	want, err := observe(pkg, nil)
	if errors.Is(err, interp.ErrLimit) {
		return nil
	} else if err != nil {
		return broken(engineFault, "%v", err)
	}

	// differs makes at most so many changes, and notes the last.
	var last ir.Instr
	differs := func(limit int) bool {
		noise := rand.NewPCG(1, 1)
		covered.Values = 0
		got, err := observe(pkg, func(in ir.Instr, value ir.Constant) ir.Constant {
			if covered.Values == limit {
				return value
			}
			other := c.scramble(value, r.Need(in), noise.Uint64())
			if other != value {
				covered.Values, last = covered.Values+1, in
			}
			return other
		})
		return !errors.Is(err, interp.ErrLimit) && (err != nil || got != want)
	}
	if !differs(maxSteps) {
		return nil
	}
	harmless, harmful := 0, covered.Values
	for harmless+1 < harmful {
		if middle := (harmless + harmful) / 2; differs(middle) {
			harmful = middle
		} else {
			harmless = middle
		}
	}
	differs(harmful)
	return broken("a need is unsound", "only %v is needed, but a change to the rest changes what the program does", r.Need(last)).at(last)
}

func (c *backwardChecker[T]) scramble(value ir.Constant, need T, noise uint64) ir.Constant {
	if !c.laws.isBottom(need) {
		if scrambler, ok := c.Analysis.(backward.Scrambler[T]); ok {
			return scrambler.Scramble(value, need, noise)
		}
		return value
	}
	switch kind := value.Kind; {
	case kind == ir.KindBool:
		return ir.Bool(noise&1 == 0)
	case kind.IsInteger():
		return ir.Int(kind, int64(noise))
	case kind.IsFloat():
		return ir.Float(kind, float64(int16(noise)))
	case kind == ir.KindString:
		return ir.String("noise"[noise%6:])
	}
	return value
}
