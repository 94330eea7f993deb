package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/ssa"
)

// build takes one package from text to SSA.
func (l *loader) build(ctx context.Context, n *node, sources []source) {
	files := l.parse(n, sources)
	var info *types.Info
	if n.lowered {
		info = newInfo(sources)
	}
	l.check(ctx, n, files, info)
	close(n.checked)
	if n.types == nil {
		return
	}
	for _, file := range files {
		n.linked = append(n.linked, linkedSymbols(n.path(), file)...)
	}
	if n.lowered && n.types != types.Unsafe && len(files) > 0 && ctx.Err() == nil {
		l.lower(n, files, info)
	}
}

// newInfo sizes the largest maps ahead, by what a line of the standard library
// puts in them. Growing them would hash every key again.
func newInfo(sources []source) *types.Info {
	lines := 0
	for _, s := range sources {
		lines = min(lines+s.file.LineCount(), 1<<18) // they may all be blank, or in a string
	}
	info := lower.NewInfo()
	info.Types = make(map[ast.Expr]types.TypeAndValue, 2*lines)
	info.Uses = make(map[*ast.Ident]types.Object, lines*4/3)
	info.Defs = make(map[*ast.Ident]types.Object, lines/4)
	info.Selections = make(map[*ast.SelectorExpr]*types.Selection, lines/4)
	return info
}

func (l *loader) parse(n *node, sources []source) []*ast.File {
	var parsing sync.WaitGroup
	for i := range sources {
		parsing.Go(sources[i].parse)
	}
	parsing.Wait()
	files := make([]*ast.File, len(sources))
	for i, s := range sources {
		files[i] = s.syntax
		n.errs = append(n.errs, s.syntaxErrors()...)
		l.addFile(s.file)
	}
	return files
}

// check sets n.types or n.culprit. Nothing is built on a package with errors:
// its types may be invalid, and the build that facts would describe does not exist.
func (l *loader) check(ctx context.Context, n *node, files []*ast.File, info *types.Info) {
	defer func() {
		if failure := recover(); failure != nil {
			n.errs = append(n.errs, fmt.Errorf("%s: internal error in the type checker: %v", n.path(), failure))
		}
		if n.types == nil && n.culprit == nil {
			n.culprit = n
		}
	}()
	if len(n.errs) > 0 {
		return
	}
	for _, path := range slices.Sorted(maps.Keys(n.imports)) {
		dep := n.imports[path]
		if <-dep.checked; dep.culprit != nil {
			n.culprit = dep.culprit
			return
		}
	}
	if n.path() == "unsafe" {
		n.types = types.Unsafe
		return
	}
	if ctx.Err() != nil {
		return
	}
	positions := ir.Package{Fset: l.fset}
	conf := types.Config{
		GoVersion: l.language(n), Sizes: l.sizes, Importer: n,
		IgnoreFuncBodies: !n.lowered, FakeImportC: n.skipsCgo(),
		Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok && e.Pos.IsValid() {
				err = fmt.Errorf("%s: %s", positions.Position(e.Pos), e.Msg)
			}
			n.errs = append(n.errs, err)
		},
	}
	if pkg, err := conf.Check(n.path(), l.fset, files, info); err == nil {
		n.types = pkg
	}
}

// language returns the version of Go that the compiler would hold n to.
func (l *loader) language(n *node) string {
	if n.Module == nil {
		return l.toolchain
	}
	return version.Lang("go" + cmp.Or(n.Module.GoVersion, "1.16")) // what a go.mod without a go line means
}

// Import implements [types.Importer].
func (n *node) Import(path string) (*types.Package, error) {
	if dep := n.imports[path]; dep != nil {
		return dep.types, nil
	}
	return nil, errors.New("it is missing, or part of an import cycle")
}

var converters = sync.Pool{New: func() any { return new(ssa.Converter) }}

func (l *loader) lower(n *node, files []*ast.File, info *types.Info) {
	n.code = ir.NewPackage(n.types, l.fset, l.sizes)
	n.code.Source = n.describe(files)
	var toSSA func(*ir.Func)
	if !l.NoSSA {
		converter, _ := converters.Get().(*ssa.Converter)
		defer converters.Put(converter)
		toSSA = func(fn *ir.Func) {
			if err := converter.Convert(fn); err != nil {
				panic(err) // lowering reports it, and takes the body away
			}
		}
	}
	if err := lower.Package(n.code, files, info, toSSA); err != nil {
		n.errs = append(n.errs, err)
	}
}

func (n *node) describe(files []*ast.File) ir.Source {
	allRead := n.readAssembly(files)
	src := ir.Source{
		ID: n.ImportPath, Dir: n.Dir, Target: n.isTarget(),
		Standard:    n.Standard && !strings.HasPrefix(n.ImportPath, "cmd/"),
		Foreign:     n.needsCgo() || len(n.SysoFiles) > 0 || !allRead,
		UnseenTests: len(n.testFiles()) > 0 && n.ForTest != n.path(),
		Linked:      map[string]bool{},
		NoEscape:    noEscape(files),
	}
	for i, name := range n.GoFiles {
		src.Files = append(src.Files, ir.SourceFile{Name: filepath.Join(n.Dir, name), Generated: ast.IsGenerated(files[i])})
	}
	for _, name := range n.CgoFiles {
		name = filepath.Join(n.Dir, name)
		src.Files = append(src.Files, ir.SourceFile{Name: name, Generated: isGenerated(name), Cgo: true})
	}
	for _, sym := range n.linked {
		if sym.pkg == n.path() {
			src.Linked[sym.name] = true
		}
	}
	return src
}
