package rewrite

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/sparseflow/sparseflow/internal/engine/analysed"
	"github.com/sparseflow/sparseflow/internal/engine/calls"
	"github.com/sparseflow/sparseflow/internal/engine/modref"
	"github.com/sparseflow/sparseflow/internal/engine/modref/plain"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// Memory knows which loads give the same value all through a loop. Builders on
// several goroutines may share it.
//
// The passes keep it true. Any other edit, to any function of the program, may
// add a write, and so makes it forget all that it knows.
type Memory struct {
	funcs map[*ir.Func]*stableLoads
	stale atomic.Bool
}

// stableLoads is what a Memory knows of one function. It names loops by their
// depth at the time of the analysis. Passes only cut edges and add preheaders,
// so a later loop lies within the one that had its header.
type stableLoads struct {
	memory *Memory
	inPass bool
	depths map[ir.BlockID]int // by header; none in or below a loop that is irreducible or not treated
	stable map[ir.Value]int   // by load: the depth of the outermost loop that cannot change it
}

// MemoryOptions say how much work [AnalyzeMemory] does.
type MemoryOptions struct {
	// Pointers runs the pointer analysis on every package. By default it runs on
	// those named main: in a library, most pointers may come from any caller.
	Pointers bool
}

// AnalyzeMemory finds the stable loads of packages that have not been edited.
func AnalyzeMemory(ctx context.Context, pkgs []*ir.Package, opts MemoryOptions) (*Memory, error) {
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			if err := fn.RequireUnedited(); err != nil {
				return nil, err
			}
		}
	}
	inPlainSight := plain.New(pkgs)
	var byPointers *modref.Index
	chosen := slices.DeleteFunc(slices.Clone(pkgs), func(pkg *ir.Package) bool { return !opts.Pointers && pkg.Types.Name() != "main" })
	if len(chosen) > 0 {
		pts, err := pointer.Analyze(ctx, chosen, pointer.Options{EnterUnreached: true})
		if err != nil {
			return nil, err
		}
		prog := analysed.New(pts)
		byPointers = modref.New(prog, calls.New(prog))
	}
	m := &Memory{funcs: map[*ir.Func]*stableLoads{}}
	var tree ir.Tree
	for _, pkg := range pkgs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, fn := range pkg.Funcs {
			loads := &stableLoads{memory: m}
			tree.Reset(fn)
			if loops := loopsToTreat(&tree); len(loops) > 0 {
				loads.numberLoops(loops)
				findStable(loads, fn, loops, inPlainSight.NewRegion)
				if byPointers != nil {
					findStable(loads, fn, loops, byPointers.NewRegion)
				}
			}
			m.funcs[fn] = loads
			fn.Listen(loads)
		}
	}
	return m, nil
}

func (m *Memory) of(fn *ir.Func) *stableLoads {
	if m == nil {
		return nil
	}
	return m.funcs[fn]
}

func (s *stableLoads) Notify(ir.Edit) {
	if !s.inPass {
		s.memory.stale.Store(true)
	}
}

func (s *stableLoads) isStable(load ir.Value, loop ir.Loop) bool {
	if s == nil || s.memory.stale.Load() {
		return false
	}
	depth, known := s.stable[load]
	return known && s.depths[loop.Header()] >= depth
}

func (s *stableLoads) moved(load, clone ir.Value) { s.stable[clone] = s.stable[load] }

func (s *stableLoads) numberLoops(loops []ir.Loop) {
	s.depths, s.stable = map[ir.BlockID]int{}, map[ir.Value]int{}
	for _, loop := range slices.Backward(loops) {
		switch parent, nested := loop.Parent(); {
		case loop.Irreducible():
		case !nested:
			s.depths[loop.Header()] = 1
		case s.depths[parent.Header()] > 0:
			s.depths[loop.Header()] = s.depths[parent.Header()] + 1
		}
	}
}

// A region is some code of a function, and knows which loads it may change.
type region[R any] interface {
	Add(ir.Instr)
	Absorb(R)
	MayChange(load ir.Instr) bool
}

// findStable goes from the inner loops out. Each hands its parent what it does,
// and the loads that it leaves stable.
func findStable[R region[R]](s *stableLoads, fn *ir.Func, loops []ir.Loop, newRegion func(*ir.Func) R) {
	type loopBody struct {
		code  R
		loads []ir.Instr
	}
	bodies := map[ir.BlockID]*loopBody{}
	for _, loop := range loops {
		bodies[loop.Header()] = &loopBody{code: newRegion(fn)}
	}
	for _, loop := range loops {
		body, depth := bodies[loop.Header()], s.depths[loop.Header()]
		for _, block := range loop.Blocks() {
			for in := range fn.Code(block) {
				if in.Op() == ir.OpLoad {
					body.loads = append(body.loads, in)
				} else {
					body.code.Add(in)
				}
			}
		}
		body.loads = slices.DeleteFunc(body.loads, body.code.MayChange)
		for _, load := range body.loads {
			if known := s.stable[load.Value()]; depth > 0 && (known == 0 || depth < known) {
				s.stable[load.Value()] = depth
			}
		}
		if parent, nested := loop.Parent(); nested && bodies[parent.Header()] != nil {
			outer := bodies[parent.Header()]
			outer.code.Absorb(body.code)
			outer.loads = append(outer.loads, body.loads...)
		}
	}
}
