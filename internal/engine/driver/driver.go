// Package driver runs the stages of program scope: the pointer analysis, the
// model of memory, the calls that never return, the guards and the graph. Each
// is computed when it is first needed, and kept for whoever needs it next.
package driver

import (
	"cmp"
	"context"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// Prepared keeps the stages of one program. Its zero value is ready to use.
type Prepared struct {
	mu       sync.Mutex // the stages answer on demand, and so change as they are read
	pkgs     []*ir.Package
	pristine int // how many of their functions had a body and were unedited
	pointers map[pointerSetting]*pointer.Result
	stages   map[setting]*stages
	oneUse   bool // see [Prepared.KeepNothing]
}

// Holder is for sparseflow.Program to embed. It gives that no exported method.
type Holder struct{ prepared Prepared }

func (h *Holder) holds() *Prepared { return &h.prepared }

// Of returns what a program has prepared.
func Of(program interface{ holds() *Prepared }) *Prepared { return program.holds() }

// pointerSetting is all that the pointer analysis depends on.
type pointerSetting struct {
	models    *model.Set
	callDepth int
}

// setting is all that the model of memory depends on.
type setting struct {
	pointerSetting
	crossings bool
}

type stages struct {
	pointers *pointer.Result
	memory   *memory.Model
	calls    *equations.Calls

	// These are kept only for the analyses that pick no instructions of their own.
	guards []guard.Result
	graphs map[localHooks]*supergraph.Graph
}

type localHooks struct{ calls, seeds bool }

// A Request says for which packages and which kind of analysis the stages are wanted.
type Request struct {
	Packages []*ir.Package
	Models   *model.Set // nil for the standard ones
	Wants    rules.Wants
}

// RequestFor returns the request for an analysis. It gets at least as much
// calling context as it asks for.
func RequestFor[T any](pkgs []*ir.Package, a flow.Analysis[T], models *model.Set, callDepth int) Request {
	wants := rules.WantsOf(flow.OptionalOf(a))
	wants.CallDepth = max(wants.CallDepth, callDepth)
	return Request{pkgs, models, wants}
}

// Stages gives access to the stages for one request.
type Stages struct {
	Pointers *pointer.Result
	System   *equations.System

	kept *stages
}

// Lock gives the caller the sole use of stages that it got earlier.
func (p *Prepared) Lock() { p.mu.Lock() }

// Unlock undoes [Prepared.Lock].
func (p *Prepared) Unlock() { p.mu.Unlock() }

// KeepNothing is for a program that one analysis will be run on. The stages are
// then freed before the graph is solved, and before whatever else the run does.
func (p *Prepared) KeepNothing() {
	p.Lock()
	defer p.Unlock()
	p.oneUse = true
}

// With calls use, which has the stages to itself until it returns. After that,
// only their graph may be read without the lock.
func (p *Prepared) With(ctx context.Context, r Request, use func(Stages) error) error {
	p.Lock()
	defer p.Unlock()
	p.dropIfStale(r.Packages)
	key := setting{pointerSetting{cmp.Or(r.Models, model.Standard()), r.Wants.CallDepth}, r.Wants.Crossings}
	kept := p.stages[key]
	delete(p.stages, key) // a stage that fails or panics may be left half built
	err := rules.Guard(nil, func() (err error) {
		if kept == nil {
			pointers, err := p.analyzePointers(ctx, key.pointerSetting)
			if err != nil {
				return err
			}
			kept = newStages(pointers, key)
		}
		system, err := kept.system(ctx, r.Wants)
		if err != nil {
			return err
		}
		return use(Stages{kept.pointers, system, kept})
	})
	if p.oneUse {
		p.release()
	} else if err == nil {
		p.stages[key] = kept
	}
	return err
}

// release gives the memory of a large program's stages back at once. The facts come
// next, in one array that would not fit in the gaps, and so would come on top.
func (p *Prepared) release() {
	const large = 1_000_000 // instructions
	clear(p.pointers)
	if countInstrs(p.pkgs) > large {
		debug.FreeOSMemory()
	}
}

// dropIfStale forgets everything if the program has other packages than it had,
// or if one of its functions has been edited or discarded.
func (p *Prepared) dropIfStale(pkgs []*ir.Package) {
	pristine := 0
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if fn.InSSA() && !fn.Edited() {
				pristine++
			}
		}
	}
	if p.stages == nil || pristine != p.pristine || !slices.Equal(pkgs, p.pkgs) {
		p.pkgs, p.pristine = slices.Clone(pkgs), pristine
		p.pointers, p.stages = map[pointerSetting]*pointer.Result{}, map[setting]*stages{}
	}
}

// minCloneBudget is how many instructions calling contexts may add to any
// program. To a larger one they may add as many as it has.
const minCloneBudget = 100_000

func (p *Prepared) analyzePointers(ctx context.Context, key pointerSetting) (_ *pointer.Result, err error) {
	if p.pointers[key] != nil {
		return p.pointers[key], nil
	}
	opts := pointer.Options{EnterUnreached: true, Models: key.models, CloneDepth: key.callDepth, CloneTargetsOnly: true}
	if key.callDepth > 0 {
		opts.CloneBudget = max(minCloneBudget, countInstrs(p.pkgs))
	}
	p.pointers[key], err = pointer.Analyze(ctx, p.pkgs, opts)
	return p.pointers[key], err
}

func newStages(pointers *pointer.Result, key setting) *stages {
	s := &stages{pointers: pointers, graphs: map[localHooks]*supergraph.Graph{}}
	s.memory = memory.New(pointers, memory.Options{
		Crossings: key.crossings,
		Halts:     func(i pointer.InstanceID, b ir.BlockID) bool { return s.calls.EndsInHalt(i, b) },
	})
	s.calls = equations.NewCalls(pointers, s.memory.Calls(), key.models)
	return s
}

func countInstrs(pkgs []*ir.Package) (n int) {
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			n += fn.NumValues()
		}
	}
	return n
}

func (s *stages) system(ctx context.Context, wants rules.Wants) (_ *equations.System, err error) {
	guards := s.guards
	if guards == nil || wants.Picks() {
		if guards, err = equations.FindGuards(ctx, s.memory, s.calls, wants); err != nil {
			return nil, err
		}
	}
	if !wants.Picks() {
		s.guards = guards
	}
	return &equations.System{Memory: s.memory, Calls: s.calls, Guards: guards, Wants: wants}, nil
}

// Graph returns the def-use graph. Others may share it, so do not modify it.
func (s Stages) Graph() *supergraph.Graph {
	wants := s.System.Wants
	if wants.Picks() {
		return supergraph.New(s.System)
	}
	key := localHooks{wants.Calls, wants.Seeds}
	if s.kept.graphs[key] == nil {
		s.kept.graphs[key] = supergraph.New(s.System)
	}
	return s.kept.graphs[key]
}
