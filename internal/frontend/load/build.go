package load

import (
	"context"
	"go/ast"
	"go/types"
	"path/filepath"
	"sync"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/ssa"
)

// build takes one package from text to SSA.
func (l *loader) build(ctx context.Context, n *node, sources []source) {
	if l.recall(ctx, n, sources) {
		close(n.checked)
		return
	}
	if err := fill(sources); err != nil {
		n.errs, sources = append(n.errs, err), nil
	}
	files := l.parse(n, sources)
	var info *types.Info
	if n.lowered {
		info = newInfo(sources)
	}
	l.check(ctx, n, files, info)
	if n.types == nil {
		close(n.checked)
		return
	}
	for _, file := range files {
		n.linked = append(n.linked, linkedSymbols(n.path(), file)...)
	}
	entry := l.declare(n, sources)
	close(n.checked)
	if entry != nil {
		l.cache.Put(n.key, entry)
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
		l.addFile(s.file)
		n.doubts = append(n.doubts, s.doubts...)
		for _, fault := range s.faults {
			fault.Msg = "syntax error: " + fault.Msg
			n.errs = append(n.errs, l.errorAt(fault))
		}
	}
	// Of a syntax error, go list says less than the parser.
	if n.Error != nil && (len(n.errs) == 0 || len(n.InvalidGoFiles) == 0) {
		n.errs = append([]error{n.Error}, n.errs...)
	}
	return files
}

var converters = sync.Pool{New: func() any { return new(ssa.Converter) }}

func (l *loader) lower(n *node, files []*ast.File, info *types.Info) {
	n.code = ir.NewPackage(n.types, l.fset, l.sizes)
	n.code.Source = l.describe(n, files)
	info = l.settings.dialect(n).apply(info, files)
	var toSSA func(*ir.Func)
	if !l.NoSSA {
		converter, _ := converters.Get().(*ssa.Converter)
		defer converters.Put(converter)
		toSSA = func(fn *ir.Func) {
			if n.incomplete || n.incompleteImports { // in case the type checker kept an error to itself
				if err := ir.Verify(fn); err != nil {
					panic(err)
				}
			}
			if err := converter.Convert(fn); err != nil {
				panic(err) // lowering reports it, and takes the body away
			}
		}
	}
	if err := lower.Partial(n.code, files, info, n.lost, toSSA); err != nil {
		n.errs = append(n.errs, err)
	}
	if len(n.lost) > 0 {
		for _, fn := range n.code.Funcs {
			if fn.Discarded() {
				n.discarded = append(n.discarded, fn.Name())
			}
		}
	}
	n.lost, n.analysed = nil, true
}

// isForeign reads the assembly of n, and reports whether any of its code stays unread.
func (l *loader) isForeign(n *node, files []*ast.File) bool {
	// The assembler's flags can define macros, and say where headers are.
	allRead := n.readAssembly(l.settings.overlay, files) && (len(n.SFiles) == 0 || len(l.settings.argsFor(n, l.settings.asmflags)) == 0)
	return n.needsCgo() || len(n.SysoFiles) > 0 || !allRead
}

func (l *loader) describe(n *node, files []*ast.File) ir.Source {
	overlay := l.settings.overlay
	src := ir.Source{
		ID: n.ImportPath, Dir: n.Dir, Target: n.isTarget(), Overlay: overlay, Dynamic: l.settings.dynamic,
		Incomplete: n.incomplete || len(n.lost) > 0, IncompleteImports: n.incompleteImports,
		Standard:    n.isStandard(),
		Foreign:     l.isForeign(n, files),
		UnseenTests: n.hasUnseenTests(),
		Linked:      map[string]bool{},
		NoEscape:    noEscape(files),
	}
	for i, name := range n.GoFiles {
		src.Files = append(src.Files, ir.SourceFile{Name: filepath.Join(n.Dir, name), Generated: ast.IsGenerated(files[i])})
	}
	for _, name := range n.CgoFiles {
		name = filepath.Join(n.Dir, name)
		src.Files = append(src.Files, ir.SourceFile{Name: name, Generated: isGenerated(overlay, name), Cgo: true})
	}
	for _, sym := range n.linked {
		if sym.pkg == n.path() {
			src.Linked[sym.name] = true
		}
	}
	return src
}
