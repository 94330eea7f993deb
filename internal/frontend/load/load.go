// Package load turns the targets that go vet takes into packages of IR.
//
// The go command supplies only metadata. Packages are parsed and type-checked
// in parallel, each is lowered as soon as it is checked, and its syntax is then
// dropped. A dependency is checked from source, without its function bodies, and
// its declarations are cached. The compiler's export data would have to be
// compiled first whenever the build cache is cold.
package load

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sparseflow/sparseflow/ir"
)

// Config is the root package's Config, which explains the fields.
type Config struct {
	Dir                string
	Env, Tags          []string
	Tests, Deps, NoSSA bool
	Progress           func(done, total int)
}

// Load returns the packages that the patterns name, each after its imports.
// The error lists all that went wrong; the packages that did load are returned
// with it.
func Load(ctx context.Context, cfg Config, patterns ...string) ([]*ir.Package, error) {
	l, err := newLoader(ctx, cfg, patterns)
	if err != nil {
		return nil, err
	}
	l.run(ctx, func(n *node) {
		if n.code != nil && n.code.Source.UnseenTests && n.code.Source.Target {
			n.code.Source.TestNames = n.testNames(l.settings.overlay)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lib := newLibrary(l)
	var pkgs []*ir.Package
	for _, n := range l.nodes {
		if n.code != nil {
			lib.adopt(n)
			pkgs = append(pkgs, n.code)
		}
	}
	return pkgs, l.err()
}

// Stream is [Load] in little memory, for work that looks at one target at a
// time. It calls work, concurrently, with the builds of each target (one, or up
// to three with its tests), and then forgets them. It passes the results to
// emit one at a time, in order of import path, and stops if emit fails.
// Dependencies are never lowered, and [ir.Source.Linked] holds only what a
// package's own directives say.
func Stream[R any](ctx context.Context, cfg Config, patterns []string, work func([]*ir.Package) R, emit func(R) error) error {
	cfg.Deps = false
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l, err := newLoader(ctx, cfg, patterns)
	if err != nil {
		return err
	}

	targets := map[string]*target[R]{}
	for _, n := range l.nodes {
		if n.isTarget() {
			if targets[n.owner()] == nil {
				targets[n.owner()] = &target[R]{result: make(chan R, 1)}
			}
			t := targets[n.owner()]
			t.builds = append(t.builds, n)
			t.pending.Add(1)
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() {
		l.run(ctx, func(n *node) {
			if t := targets[n.owner()]; n.isTarget() && t.pending.Add(-1) == 0 {
				t.finish(work)
			}
		})
	})
	for _, path := range slices.Sorted(maps.Keys(targets)) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case result, loaded := <-targets[path].result:
			if loaded && ctx.Err() == nil {
				if err := emit(result); err != nil {
					return err
				}
			}
		}
	}
	running.Wait()
	return cmp.Or(ctx.Err(), l.err())
}

// A target gathers the builds of one package until all are finished.
type target[R any] struct {
	builds  []*node
	pending atomic.Int32
	result  chan R // closed empty if no build loaded
}

func (t *target[R]) finish(work func([]*ir.Package) R) {
	defer close(t.result)
	var pkgs []*ir.Package
	for _, n := range t.builds {
		if n.code != nil {
			pkgs, n.code = append(pkgs, n.code), nil
		}
	}
	if len(pkgs) > 0 {
		t.result <- work(pkgs)
	}
}
