package sparseflow

import (
	"context"
	"errors"

	"github.com/sparseflow/sparseflow/internal/frontend/load"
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

// Load loads the packages that the patterns name: import paths, patterns such
// as "./...", directories, or Go files. It needs the go command, unless all
// the patterns are files of IR, whose names end in ".ir": see package irtext.
//
// The error lists all that went wrong. Even then the program is not nil, and
// holds all that could be saved: an error costs only the functions that depend
// on it, which are then [ir.Func.Discarded], and its package is marked
// [ir.Source.Incomplete]. The error names each target that lost any, or is absent.
func Load(ctx context.Context, cfg Config, patterns ...string) (*Program, error) {
	prog := &Program{Config: cfg, Patterns: patterns}
	files, err := irFiles(cfg, patterns)
	if len(files) > 0 {
		err = parseEach(ctx, cfg, files, func(pkgs []*ir.Package) error {
			prog.Packages = append(prog.Packages, pkgs...)
			return nil
		})
	} else if err == nil {
		prog.Packages, err = load.Load(ctx, load.Config(cfg), patterns...)
	}
	return prog, err
}

// Stream is [Load] in little memory, for work at [FuncScope]. It calls work,
// concurrently, with a program of one target at a time, and then forgets that
// program. It passes the results to emit one by one, in order of import path,
// and stops if emit fails. It ignores [Config.Deps].
func Stream[R any](ctx context.Context, cfg Config, patterns []string, work func(*Program) R, emit func(R) error) error {
	if work == nil || emit == nil {
		return errors.New("work or emit is nil")
	}
	onTarget := func(pkgs []*ir.Package) R { return work(&Program{Packages: pkgs, Config: cfg, Patterns: patterns}) }
	files, err := irFiles(cfg, patterns)
	if err != nil {
		return err
	}
	if len(files) > 0 {
		return parseEach(ctx, cfg, files, func(pkgs []*ir.Package) error { return emit(onTarget(pkgs)) })
	}
	return load.Stream(ctx, load.Config(cfg), patterns, onTarget, emit)
}
