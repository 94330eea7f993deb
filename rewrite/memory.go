package rewrite

import (
	"context"
	"slices"
	"strings"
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
	judges := []judge{findPlainWriters(pkgs)}
	chosen := slices.DeleteFunc(slices.Clone(pkgs), func(pkg *ir.Package) bool { return !opts.Pointers && pkg.Types.Name() != "main" })
	if len(chosen) > 0 {
		pts, err := pointer.Analyze(ctx, chosen, pointer.Options{EnterUnreached: true})
		if err != nil {
			return nil, err
		}
		judges = append(judges, findWriters(pts))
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
			loads.find(fn, loopsToTreat(&tree), judges)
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

func (s *stableLoads) find(fn *ir.Func, loops []ir.Loop, judges []judge) {
	if len(loops) == 0 {
		return
	}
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
	for _, j := range judges {
		s.ask(j, fn, loops)
	}
}

// ask goes from the inner loops out. Each hands its parent what it does, and
// the loads that it leaves stable.
func (s *stableLoads) ask(j judge, fn *ir.Func, loops []ir.Loop) {
	j.enter(fn)
	bodies := map[ir.BlockID]*loopBody{}
	for _, loop := range loops {
		bodies[loop.Header()] = new(loopBody)
	}
	for _, loop := range loops {
		body, depth := bodies[loop.Header()], s.depths[loop.Header()]
		for _, block := range loop.Blocks() {
			for in := range fn.Code(block) {
				switch in.Op() {
				case ir.OpLoad:
					body.loads = append(body.loads, in)
				case ir.OpRunDefers:
					body.synchronises = true
				default:
					j.add(body, in)
				}
			}
		}
		j.keepStable(body)
		for _, load := range body.loads {
			if known := s.stable[load.Value()]; depth > 0 && (known == 0 || depth < known) {
				s.stable[load.Value()] = depth
			}
		}
		if parent, nested := loop.Parent(); nested && bodies[parent.Header()] != nil {
			bodies[parent.Header()].absorb(body)
		}
	}
}

// A judge says whether a loop can change what a load reads.
//
// In a race-free run, another goroutine's write shows only after a
// synchronisation. So a loop without one is judged by its own writes and its
// callees'. In any other, a load is stable only if nothing but its own
// activation can write the location.
type judge interface {
	// enter comes before the loops of each function.
	enter(*ir.Func)
	// add enters an operation of a loop in its body.
	add(*loopBody, ir.Instr)
	// keepStable drops the loads that the body may change.
	keepStable(*loopBody)
}

// A loopBody is what a loop does to memory, in the terms of either judge.
type loopBody struct {
	effect
	loads  []ir.Instr
	places []place
	writes []pointer.Set // in any instance of its function
}

func (body *loopBody) absorb(inner *loopBody) {
	body.effect, body.loads = body.with(inner.effect), append(body.loads, inner.loads...)
	body.places, body.writes = append(body.places, inner.places...), append(body.writes, inner.writes...)
}

// isAtomic is needed because the runtime writes some atomic operations as plain Go.
func isAtomic(fn *ir.Func) bool { return strings.HasSuffix(fn.Pkg.Types.Path(), "/atomic") }

func usesChannel(in ir.Instr) bool {
	switch in.Op() {
	case ir.OpSend, ir.OpRecv, ir.OpSelect:
		return true
	case ir.OpLen: // programs poll channels with it
		kind := in.Arg(0).Kind()
		return kind == ir.KindChan || kind == ir.KindGeneric
	}
	return false
}
