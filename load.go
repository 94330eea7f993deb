// Package sparseflow loads Go programs and runs dataflow analyses on them.
//
// [Load] takes the targets that go vet takes, and returns their functions in
// SSA form. [Analyze] runs any [flow.Analysis] over them, such as those under
// analyses, and returns what is known at each read of a variable and which
// statements never run.
package sparseflow

import (
	"context"
	"errors"
	"iter"
	"maps"
	"os"
	"slices"

	"github.com/sparseflow/sparseflow/internal/load"
	"github.com/sparseflow/sparseflow/ir"
)

// Config says which build to load. The zero value is that of a plain go build.
type Config struct {
	Dir   string   // where the go command runs; by default the working directory
	Env   []string // "KEY=value" settings over the process's own, such as GOOS
	Tags  []string // build tags
	Tests bool     // also load each target as it is built for its tests
	Deps  bool     // load the code of the dependencies too, not just their types
	NoSSA bool     // leave functions as lowering made them, which no solver takes

	// Progress, if not nil, is called as each package is finished, by one
	// goroutine at a time.
	Progress func(done, total int)
}

// A Program is a set of packages that share their types and positions.
type Program struct {
	// Packages holds the targets, and with [Config.Deps] their dependencies, each
	// after its imports. With [Config.Tests], a package is here once for each
	// way in which it is built.
	Packages []*ir.Package

	// Config and Patterns are what it was loaded with.
	Config   Config
	Patterns []string
}

// Load loads the packages that the patterns name: import paths, patterns such
// as "./...", directories, or Go files. It needs the go command.
//
// The error lists all that went wrong. Even then the program is not nil, and
// holds the packages that did load.
func Load(ctx context.Context, cfg Config, patterns ...string) (*Program, error) {
	pkgs, err := load.Load(ctx, load.Config(cfg), patterns...)
	return &Program{pkgs, cfg, patterns}, err
}

// Stream is [Load] in little memory, for work at [FuncScope]. It calls work,
// concurrently, with a program of one target at a time, and then forgets that
// program. It passes the results to emit one by one, in order of import path,
// and stops if emit fails. It ignores [Config.Deps].
func Stream[R any](ctx context.Context, cfg Config, patterns []string, work func(*Program) R, emit func(R) error) error {
	if work == nil || emit == nil {
		return errors.New("work or emit is nil")
	}
	return load.Stream(ctx, load.Config(cfg), patterns, func(pkgs []*ir.Package) R { return work(&Program{pkgs, cfg, patterns}) }, emit)
}

// Funcs yields the functions of the targets that have a body.
func (p *Program) Funcs() iter.Seq[*ir.Func] {
	return func(yield func(*ir.Func) bool) {
		for _, pkg := range p.Packages {
			for _, fn := range pkg.Funcs {
				if pkg.Source.Target && fn.HasBody() && !yield(fn) {
					return
				}
			}
		}
	}
}

// Files returns the names of the targets' Go files, sorted.
func (p *Program) Files() []string {
	var names []string
	for _, pkg := range p.Packages {
		for _, file := range pkg.Source.Files {
			if pkg.Source.Target {
				names = append(names, file.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FileNamed returns the name that p has for a Go file of one of its packages.
func (p *Program) FileNamed(path string) (string, error) {
	wanted, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	for _, pkg := range p.Packages {
		for _, file := range pkg.Source.Files {
			if info, err := os.Stat(file.Name); err == nil && os.SameFile(info, wanted) {
				return file.Name, nil
			}
		}
	}
	return "", errors.New(path + " is not part of the build: check the targets and the build tags")
}

// targets returns the builds of each target together.
func (p *Program) targets() [][]*ir.Package {
	byDir := map[string][]*ir.Package{}
	for _, pkg := range p.Packages {
		if pkg.Source.Target {
			byDir[pkg.Source.Dir] = append(byDir[pkg.Source.Dir], pkg)
		}
	}
	var targets [][]*ir.Package
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		targets = append(targets, byDir[dir])
	}
	return targets
}
