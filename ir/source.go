package ir

import (
	"errors"
	"go/types"
	"slices"
)

// Source says what a package was built from, and what can touch it other than
// the Go code that was lowered.
type Source struct {
	// ID tells apart the builds of one import path, as go list does:
	// "p", or "p [p.test]" when it is compiled for p's tests.
	ID    string
	Dir   string
	Files []SourceFile // the user's Go files, not what cgo made of them
	// Overlay gives the text of those files, and of any other.
	Overlay Overlay

	// Target is set if the user named the package, and clear for a dependency.
	Target bool
	// Standard is set for a package of the standard library.
	Standard bool
	// Foreign is set if it has cgo, object files or assembly that was not read.
	// They can call any of its functions and write any of its variables.
	Foreign bool
	// Dynamic is set if it is linked with more Go code at run time, as in a
	// plugin or a shared library.
	Dynamic bool
	// Incomplete is set if it does not compile. The Go code that is wrong or
	// missing may use any of its names, and give its types more methods.
	Incomplete bool
	// IncompleteImports is set if that is so of a package that it depends on.
	IncompleteImports bool
	// UnseenTests is set if it has test files that are not part of this build:
	// of the same package name, or any at all for a command.
	UnseenTests bool
	// TestNames holds every identifier in those files, and "T.m" for each method
	// that they declare. If it is nil, they may use and declare any.
	TestNames map[string]bool
	// Linked holds the symbols that the linker shares or fills: those that
	// assembly or a "go:linkname" names, here or in any other package that was
	// loaded, and those under go:embed or go:wasmexport. They are spelled as in
	// that directive, without the package: "v", "f", "T.m" or "(*T).m".
	Linked map[string]bool
	// LinkedVars holds the variables among such symbols, of all the packages
	// that were loaded together, lowered or not.
	LinkedVars map[types.Object]bool
	// NoEscape holds the functions without a body that are marked go:noescape.
	NoEscape map[string]bool

	// Library has the code of its dependencies. It is nil if the package was not
	// loaded as part of a whole program, as under go vet or in a stream.
	Library Library
}

// A Library gives the code of any package of a program, on demand. Any number of
// goroutines may use it.
type Library interface {
	// Lookup finds a package by its import path.
	Lookup(path string) (dep Dependency, found bool)

	// Code returns a package with its bodies, in the form that the targets have.
	// It builds it at most once. With an error, it still returns what it could save.
	//
	// A dependency that was loaded without bodies is type-checked afresh, against
	// the imports that all share. So its own objects and named types are not
	// identical to those that its importers see: match them by name, with
	// Types.Scope().Lookup and [types.LookupFieldOrMethod]. Code and Recall take either
	// of the two packages.
	Code(*types.Package) (*Package, error)

	// Recall returns what compute makes of a package's code. An earlier run may have
	// left it in the cache, under the same name and for the same files, build settings,
	// toolchain, links and imports. The name must cover all else that it depends on.
	// Nil is not kept, nor is a result that comes with an error.
	Recall(pkg *types.Package, name string, compute func() ([]byte, error)) ([]byte, error)
}

// A Dependency is what a [Library] knows of a package without building it.
type Dependency struct {
	Types    *types.Package
	Size     int  // of its Go files, in bytes
	Standard bool // as in [Source]
	Loaded   bool // it was loaded with its bodies
}

// RequireTarget returns an error if none of the packages is a target. It is for
// calls that report on targets alone, and would otherwise find nothing.
func RequireTarget(pkgs []*Package) error {
	if !slices.ContainsFunc(pkgs, func(p *Package) bool { return p.Source.Target }) {
		return errors.New("the program has no target: load one, or set Source.Target in a package")
	}
	return nil
}

// HasFile reports whether the file of that name is one of Files.
func (s *Source) HasFile(name string) bool {
	return slices.ContainsFunc(s.Files, func(f SourceFile) bool { return f.Name == name })
}

// MayHaveAlias reports whether the linker may make a package variable that p
// uses, its own or an imported one, the same as another.
func (p *Package) MayHaveAlias(variable types.Object) bool {
	return p.Source.LinkedVars[variable] || variable.Pkg() == p.Types && p.Source.Linked[variable.Name()]
}

// IsLinked reports whether f is among the symbols of [Source.Linked].
func (f *Func) IsLinked() bool {
	linked := f.Pkg.Source.Linked
	if f.Role != Declared || len(linked) == 0 {
		return false
	}
	recv := f.Object.Signature().Recv()
	if recv == nil {
		return linked[f.Object.Name()]
	}
	name := types.TypeString(recv.Type(), func(*types.Package) string { return "" })
	if name[0] == '*' {
		name = "(" + name + ")"
	}
	return linked[name+"."+f.Object.Name()]
}

// SourceFile is a Go file of a package.
type SourceFile struct {
	Name      string // absolute
	Generated bool   // it says so, by the convention of go generate
	Cgo       bool   // it imports "C"
}
