package rewrite

import (
	"context"
	"sync/atomic"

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

// AnalyzeMemory runs the pointer analysis on packages that have not been edited.
func AnalyzeMemory(ctx context.Context, pkgs []*ir.Package) (*Memory, error) {
	pts, err := pointer.Analyze(ctx, pkgs, pointer.Options{EnterUnreached: true})
	if err != nil {
		return nil, err
	}
	m, writers := &Memory{funcs: map[*ir.Func]*stableLoads{}}, findWriters(pts)
	var tree ir.Tree
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			loads := &stableLoads{memory: m}
			tree.Reset(fn)
			loads.find(fn, loopsToTreat(&tree), writers)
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

// find goes from the inner loops out. Each hands its parent what it does, and
// the loads that it leaves stable.
func (s *stableLoads) find(fn *ir.Func, loops []ir.Loop, w *writers) {
	if len(loops) == 0 || len(w.pts.InstancesOf(fn)) == 0 {
		return
	}
	s.depths, s.stable = map[ir.BlockID]int{}, map[ir.Value]int{}
	bodies := map[ir.BlockID]*loopBody{}
	for i := len(loops) - 1; i >= 0; i-- {
		loop := loops[i]
		bodies[loop.Header()] = new(loopBody)
		switch parent, nested := loop.Parent(); {
		case loop.Irreducible():
		case !nested:
			s.depths[loop.Header()] = 1
		case s.depths[parent.Header()] > 0:
			s.depths[loop.Header()] = s.depths[parent.Header()] + 1
		}
	}
	for _, loop := range loops {
		body, depth := bodies[loop.Header()], s.depths[loop.Header()]
		for _, block := range loop.Blocks() {
			for in := range fn.Code(block) {
				w.add(body, in)
			}
		}
		w.keepStable(body)
		for _, load := range body.loads {
			if depth > 0 {
				s.stable[load.Value()] = depth
			}
		}
		if parent, nested := loop.Parent(); nested && bodies[parent.Header()] != nil {
			bodies[parent.Header()].absorb(body)
		}
	}
}
