package sparseflow

import (
	"errors"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/driver"
	"github.com/sparseflow/sparseflow/ir"
)

// A Program is a set of packages that share their types and positions.
type Program struct {
	// Packages holds the targets, and with [Config.Deps] their dependencies, each
	// after its imports. With [Config.Tests], a package is here once for each
	// way in which it is built. A package that you build yourself is a target,
	// once package ssa has converted its functions.
	Packages []*ir.Package

	// Config and Patterns are what it was loaded with.
	Config   Config
	Patterns []string

	prepared //nolint:unused // driver.Of reaches it through the method that it promotes
}

// prepared keeps the pointer analysis and the other stages of program scope, so
// that several analyses of one program share them.
type prepared = driver.Holder //nolint:unused // as the field is

// Funcs yields the functions of the targets that have a body.
func (p *Program) Funcs() iter.Seq[*ir.Func] {
	return func(yield func(*ir.Func) bool) {
		for _, pkg := range p.Packages {
			for _, fn := range pkg.Funcs {
				if isTarget(pkg) && fn.HasBody() && !yield(fn) {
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

// Overlay returns the overlay that p was built with, through which to read its files.
func (p *Program) Overlay() ir.Overlay {
	if len(p.Packages) == 0 {
		return nil
	}
	return p.Packages[0].Source.Overlay
}

// FileNamed returns the name that p has for a Go file of one of its packages.
func (p *Program) FileNamed(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if _, replaced := p.Overlay()[absolute]; replaced && slices.Contains(p.Files(), absolute) {
		return absolute, nil // it need not be on disk
	}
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

// isTarget takes in a package that was built by hand, which no loader has described.
func isTarget(pkg *ir.Package) bool { return pkg.Source.Target || pkg.Source.ID == "" }

// targets returns the builds of each target together.
func (p *Program) targets() [][]*ir.Package {
	byDir := map[string][]*ir.Package{}
	for _, pkg := range p.Packages {
		if isTarget(pkg) {
			byDir[pkg.Source.Dir] = append(byDir[pkg.Source.Dir], pkg)
		}
	}
	var targets [][]*ir.Package
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		targets = append(targets, byDir[dir])
	}
	return targets
}
