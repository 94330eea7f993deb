package load

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/internal/frontend/cache"
	"github.com/sparseflow/sparseflow/internal/frontend/decls"
	"github.com/sparseflow/sparseflow/ir"
)

type loader struct {
	Config
	nodes     []*node // each after its imports
	unmatched []error
	settings  *settings
	cache     *cache.Cache
	spoilt    sync.Map // the set of objects that salvage has found so
	sizes     types.Sizes
	cgo       func() (map[string]*compiled, error)

	fset     *token.FileSet
	adding   sync.Mutex // to fset
	places   map[fileKey]place
	nextBase int
}

// A node is one build of a package.
type node struct {
	*listed
	imports map[string]*node // by the path in the source
	height  int              // the longest chain of packages that wait for it
	lowered bool             // its function bodies are wanted

	stamps []stamp   // of its Go files
	key    cache.Key // see [loader.keyOf]

	checked chan struct{}  // closed when types is final
	types   *types.Package // nil if it did not load
	decls   *decls.Package // the same, for the cache

	withoutCgo                    bool              // its files that import "C" are checked as they are
	incomplete, incompleteImports bool              // it, or a dependency, has an error
	doubts                        []token.Pos       // where its errors are
	lost                          map[ast.Node]bool // the code that they cost

	code      *ir.Package
	analysed  bool     // it has, or had, code
	discarded []string // the names of the functions that were lost
	linked    []symbol
	errs      []error
}

func newLoader(ctx context.Context, cfg Config, patterns []string) (*loader, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	var err error
	if cfg.Dir, err = filepath.Abs(cfg.Dir); err != nil {
		return nil, err
	}
	askPlatform := inBackground(func() (platform, error) { return cfg.platform(ctx) })
	askSettings := inBackground(func() (*settings, error) { return cfg.readSettings(ctx) })
	pkgs, unmatched, listErr := cfg.list(ctx, patterns, askSettings)
	settings, settingsErr := askSettings()
	target, platformErr := askPlatform()
	if err := cmp.Or(CheckRelease(target.language, runtime.Version()), settingsErr, listErr, platformErr); err != nil {
		return nil, err
	}
	settings.platform = target
	l := &loader{
		Config: cfg, settings: settings, cache: cache.Open(cfg.Env), unmatched: unmatched, sizes: types.SizesFor("gc", target.arch),
		fset: token.NewFileSet(), places: map[fileKey]place{}, nextBase: 1,
	}
	if l.sizes == nil {
		return nil, fmt.Errorf("unknown GOARCH %q", target.arch)
	}
	l.link(pkgs)
	l.startCgo(ctx, patterns)
	return l, nil
}

// inBackground starts f, and returns a function that waits for its results.
func inBackground[T any](f func() (T, error)) func() (T, error) {
	wait := sync.OnceValues(f)
	go func() { _, _ = wait() }()
	return wait
}

// link builds the import graph of the targets. Its edges lead only to packages
// listed earlier, so it has no cycle even if the program has.
func (l *loader) link(pkgs []*listed) {
	byID := map[string]*node{}
	for _, pkg := range pkgs {
		n := &node{listed: pkg, imports: map[string]*node{}, checked: make(chan struct{}), lowered: l.Deps || pkg.isTarget()}
		ids := pkg.Imports
		if pkg.needsCgo() {
			ids = append(ids, "unsafe", "syscall", "runtime/cgo", "sync") // imported by generated code
		}
		for _, id := range ids {
			if dep := byID[id]; dep != nil {
				n.imports[dep.path()] = dep
			}
		}
		for path, id := range pkg.ImportMap {
			if dep := byID[id]; dep != nil {
				n.imports[path] = dep
			}
		}
		if pkg.isTarget() {
			l.settings.named[pkg.owner()] = true
		}
		byID[pkg.ImportPath] = n
		l.nodes = append(l.nodes, n)
	}
	for _, n := range slices.Backward(l.nodes) {
		if n.isTarget() || n.height > 0 {
			for _, dep := range n.imports {
				dep.height = max(dep.height, n.height+1)
			}
		}
	}
	l.nodes = slices.DeleteFunc(l.nodes, func(n *node) bool { return !n.isTarget() && n.height == 0 })
}

// skipsCgo reports whether n can be checked without running cgo, which is slow
// when the build cache is cold. The standard library exports no C type or constant.
func (n *node) skipsCgo() bool { return n.Standard && !n.lowered }

func (l *loader) startCgo(ctx context.Context, patterns []string) {
	var paths []string
	for _, n := range l.nodes {
		if n.needsCgo() && !n.skipsCgo() && n.Error == nil {
			paths = append(paths, n.path())
		}
	}
	if len(paths) == 0 {
		return
	}
	if !slices.Contains(paths, commandLine) {
		l.cgo = inBackground(func() (map[string]*compiled, error) { return l.runCgo(ctx, paths) })
		return
	}
	// Files cannot be listed together with import paths.
	l.cgo = inBackground(func() (map[string]*compiled, error) { return l.runCgo(ctx, patterns, "-deps") })
}

// run loads every package, and calls finished concurrently as each is done.
//
// Packages start in an order that puts imports first and long chains early. One
// is parsed while it waits for its imports; the window bounds how much syntax
// is held at once.
func (l *loader) run(ctx context.Context, finished func(*node)) {
	order := slices.Clone(l.nodes)
	slices.SortStableFunc(order, func(a, b *node) int { return b.height - a.height })
	window := make(chan struct{}, 4*runtime.GOMAXPROCS(0))
	var (
		running  sync.WaitGroup
		progress sync.Mutex
		done     int
	)
	for _, n := range order {
		window <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		sources := l.read(n)
		n.key = l.keyOf(n)
		running.Go(func() {
			defer func() { <-window }()
			l.build(ctx, n, sources)
			finished(n)
			if l.Progress != nil {
				progress.Lock()
				defer progress.Unlock()
				done++
				l.Progress(done, len(order))
			}
		})
	}
	running.Wait()
}
