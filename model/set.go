// Package model holds what analyses know about code that they do not read.
//
// A [Contract] is sound knowledge of one function, which every lattice uses:
// that it never returns, what holds of its results, and what it does with its
// arguments. [Standard] has those of the standard library. The other sections of
// a [Set] are for taint analysis, and a [Resource] is for finding leaks.
//
// Models are data. [Set.With] adds a YAML file, in the format that
// docs/models.md and docs/taint.md describe.
package model

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"go/types"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// FileName is the name of the file in which a project keeps its own models.
const FileName = ".sparseflow.yaml"

// Version is the version of the format.
const Version = 1

// Set is a collection of models. Do not modify it.
type Set struct {
	Kinds       []Kind
	Sources     []*Source
	Sinks       []*Sink
	Sanitizers  []*Sanitizer
	Validators  []*Validator
	Propagation []*Propagation
	Stores      []*Store
	Resources   []*Resource
	Choice      Choice

	functions []*function
	added     *index                   // of functions; nil if there are none
	standard  map[string]func() *index // by the first element of an import path
	digest    [sha256.Size]byte
}

// Origin is where something was written.
type Origin struct {
	File    string
	Line    int
	Builtin bool
}

func (o Origin) String() string { return fmt.Sprintf("%s:%d", o.File, o.Line) }

// A file holds the packages under one directory: net.yaml has net/http too.
//
//go:embed std/*.yaml
var standardFiles embed.FS

// Standard returns the contracts of the standard library. Each file of them is
// read when one of its packages is first asked about.
func Standard() *Set { return standard() }

var standard = sync.OnceValue(func() *Set {
	set := &Set{standard: map[string]func() *index{}, digest: sha256.Sum256([]byte("standard"))}
	files, _ := fs.ReadDir(standardFiles, "std")
	for _, file := range files {
		set.standard[strings.TrimSuffix(file.Name(), ".yaml")] = sync.OnceValue(func() *index {
			name := "std/" + file.Name()
			data, _ := standardFiles.ReadFile(name)
			part, err := new(Set).WithBuiltin(name, data)
			if err != nil {
				panic(err)
			}
			return part.added
		})
	}
	return set
})

// With returns s with the models in a YAML file added. Name is for messages.
func (s *Set) With(name string, data []byte) (*Set, error) { return s.with(Origin{File: name}, data) }

// WithBuiltin is [Set.With] for the models that come with an analysis. They may
// name libraries that a program does not use.
func (s *Set) WithBuiltin(name string, data []byte) (*Set, error) {
	return s.with(Origin{File: name, Builtin: true}, data)
}

func (s *Set) with(origin Origin, data []byte) (*Set, error) {
	sum := &Set{
		slices.Clip(s.Kinds), slices.Clip(s.Sources), slices.Clip(s.Sinks), slices.Clip(s.Sanitizers),
		slices.Clip(s.Validators), slices.Clip(s.Propagation), slices.Clip(s.Stores), slices.Clip(s.Resources),
		s.Choice.clipped(), slices.Clip(s.functions), s.added, s.standard, s.digest,
	}
	if err := sum.read(origin, data); err != nil {
		return nil, err
	}
	if len(sum.functions) > len(s.functions) {
		sum.added = newIndex(sum.functions)
	}
	if !reflect.DeepEqual(sum, s) {
		sum.digest = sha256.Sum256(fmt.Appendf(nil, "%x %t %s", s.digest, origin.Builtin, data))
	}
	return sum, nil
}

// Digest returns a hash of the files that were added, for the key of a cache.
func (s *Set) Digest() [sha256.Size]byte { return s.digest }

// Unused returns where the user named a function that is not among funcs, or that
// lacks a place that its entry mentions. Such an entry has no effect.
func (s *Set) Unused(funcs []*types.Func) (names []Origin) {
	for _, f := range s.functions {
		for _, pattern := range f.names {
			if !pattern.Origin.Builtin && !slices.ContainsFunc(funcs, func(fn *types.Func) bool { return f.fits(pattern, fn) }) {
				names = append(names, pattern.Origin)
			}
		}
	}
	return names
}

// Contract returns what is known of a function or a concrete method, or nil. An
// interface's method has no contract, since any type may implement it. What was
// added about a function replaces its standard contract.
//
// It is safe for concurrent use, and a nil Set has no contracts. Do not modify
// the result.
func (s *Set) Contract(fn *types.Func) *Contract {
	if s == nil || fn == nil || fn.Pkg() == nil {
		return nil
	}
	if c := s.added.contract(fn); c != nil {
		return c
	}
	// The go command refuses a package whose path is also a standard one. But
	// the function Get of a package "net/http.Header" is spelled like a method.
	path := fn.Pkg().Path()
	top, _, _ := strings.Cut(path, "/")
	if part := s.standard[top]; part != nil && !strings.Contains(path, ".") && fn.Pkg().Name() != "main" {
		return part().contract(fn)
	}
	return nil
}
