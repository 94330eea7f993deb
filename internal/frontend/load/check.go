package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/internal/frontend/salvage"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
)

// check sets n.types, unless nothing in the package can be trusted. If it or a
// dependency has an error, it also sets n.lost.
func (l *loader) check(ctx context.Context, n *node, files []*ast.File, info *types.Info) {
	defer func() {
		if failure := recover(); failure != nil {
			n.errs = append(n.errs, fmt.Errorf("%s: internal error in the type checker: %v", n.path(), failure))
		}
		n.incomplete = len(n.errs) > 0
	}()
	n.awaitImports()
	if n.path() == "unsafe" {
		n.types = types.Unsafe
		return
	}
	if ctx.Err() != nil || len(files) == 0 && len(n.errs) > 0 {
		return
	}
	pkg, faults := l.typeCheck(n, files, info)
	usesUntypedC := n.withoutCgo && n.lowered
	if len(faults) == 0 && len(n.errs) == 0 && !n.incompleteImports && !usesUntypedC {
		n.types = pkg
		return
	}

	if info == nil {
		info = lower.NewInfo()
		pkg, faults = l.typeCheck(n, files, info)
	}
	if len(faults) > 0 {
		faults = salvage.Unsuppressed(files, faults, func() []salvage.Fault {
			_, all := l.typeCheck(n, files, nil)
			return all
		})
	}
	parsed := len(n.doubts) == 0
	for _, fault := range faults {
		n.doubts = append(n.doubts, fault.Pos)
		if parsed { // or else it may only follow from a syntax error
			n.errs = append(n.errs, l.errorAt(fault))
		}
	}
	damage, contained := salvage.Survey(files, info, n.doubts, func(object types.Object) bool {
		_, spoilt := l.spoilt.Load(object)
		return spoilt
	})
	if contained {
		for object := range damage.Spoilt {
			l.spoilt.Store(object, true)
		}
		n.types, n.lost = pkg, damage.Lost
	}
}

func (n *node) awaitImports() {
	for _, dep := range n.imports {
		<-dep.checked
		n.incompleteImports = n.incompleteImports || dep.incomplete || dep.incompleteImports
	}
}

func (l *loader) typeCheck(n *node, files []*ast.File, info *types.Info) (pkg *types.Package, faults []salvage.Fault) {
	conf := types.Config{
		GoVersion: l.settings.dialect(n).language, Sizes: l.sizes, Importer: n,
		IgnoreFuncBodies: !n.lowered, FakeImportC: n.withoutCgo,
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			faults = append(faults, salvage.Fault{Pos: e.Pos, Msg: e.Msg})
		},
	}
	pkg, _ = conf.Check(n.path(), l.fset, files, info) // its error is the first fault
	return pkg, faults
}

func (l *loader) errorAt(fault salvage.Fault) error {
	if fault.Pos == token.NoPos {
		return errors.New(fault.Msg)
	}
	positions := ir.Package{Fset: l.fset}
	return fmt.Errorf("%s: %s", positions.Position(fault.Pos), fault.Msg)
}

// Import implements [types.Importer].
func (n *node) Import(path string) (*types.Package, error) {
	switch dep := n.imports[path]; {
	case dep == nil:
		return nil, errors.New("it is missing, or part of an import cycle")
	case dep.types == nil:
		return nil, errors.New("it did not load")
	default:
		return dep.types, nil
	}
}
