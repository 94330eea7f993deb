// Package pointer finds what each pointer of a program may point to, which
// functions each call may reach, and what each may read and write.
//
// The analysis is Andersen's: inclusion-based and flow-insensitive. It tells
// fields apart, analyses a generic function once for each list of type
// arguments, and builds the call graph as it goes. It needs no function main.
//
// All the code that it cannot see is one world, called outside: functions
// without a body, reflection, unsafe, cgo, assembly, importers and tests.
// Whatever reaches that world escapes. Outside code may read and write all that
// has escaped, and call every escaped function with any escaped arguments.
// docs/pointers.md lists what soundness assumes.
package pointer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"

	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer/internal/limit"
)

// Options trade time, and soundness, for precision. The zero value is sound.
type Options struct {
	// Models says what the functions of libraries do with their arguments: see
	// [Result.Library]. Nil means [model.Standard], and an empty set means none.
	Models *model.Set

	// CloneDepth and CloneBudget give each call site its own instance of its
	// callees, with their own objects, and each closure object its own too. Calls
	// share an instance if the last CloneDepth calls on the way to them are the
	// same. A recursive call returns to the instance that is already on the chain.
	// Once the clones hold CloneBudget instructions, a call uses the function's
	// shared instance. Shallow calls are served first. Cloning is sound.
	CloneDepth, CloneBudget int
	// CloneTargetsOnly spends the budget on the calls that the targets make, and none on those of dependencies.
	CloneTargetsOnly bool

	// EnterUnreached lets outside code call each function of the target
	// packages that nothing else does.
	EnterUnreached bool

	// Bodiless, if not nil, picks declared functions whose calls count as calls
	// of outside code, as for a client that has a model of them. It is not sound.
	Bodiless func(*types.Func) bool
}

// ErrTooLarge says that [Analyze] refused a program.
var ErrTooLarge = errors.New("the program is too large for pointer analysis")

// Analyze analyses packages in SSA form that share one file set and one
// universe of types. The functions of any other package have no body.
func Analyze(ctx context.Context, pkgs []*ir.Package, opts Options) (result *Result, err error) {
	s := new(solver)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case limit.Exceeded:
			result, err = nil, fmt.Errorf("%w: %s", ErrTooLarge, cause)
		default:
			result, err = nil, rules.Panicked(s.generating, fmt.Sprint("internal error in the pointer analysis: ", cause))
		}
	}()
	if err := validate(pkgs); err != nil {
		return nil, err
	}
	s = newSolver(pkgs, opts)
	s.run(ctx, opts.EnterUnreached)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.result(), nil
}

func validate(pkgs []*ir.Package) error {
	for _, pkg := range pkgs {
		if pkg.Fset != pkgs[0].Fset {
			return errors.New("the packages were not loaded together: they have different file sets")
		}
		for _, fn := range pkg.Funcs {
			if err := cmp.Or(fn.RequireUnedited(), rules.RequireSSA(fn)); err != nil {
				return err
			}
		}
	}
	return nil
}
