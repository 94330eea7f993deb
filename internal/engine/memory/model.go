// Package memory says how values flow through memory and calls, as equations
// that hold for any lattice. Package defuse turns them into a graph for the
// sparse solver, and package dense solves them with a state at every point.
//
// Facts are kept for the scalar leaves of values and of memory. Memory is seen
// in two ways. A location of the pointer analysis stands for many variables, and
// has one fact: the join of all that executable code ever puts there. A [Cell]
// is the one variable that an SSA pointer addresses, and has a fact at each
// point. A store through that same pointer replaces the fact, however many
// objects the pointer may address, and what cannot be followed falls back to
// the fact of the location.
//
// Equations are made on demand, so memory that nothing reads costs nothing.
package memory

import (
	"iter"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// The limits that keep the cost linear. Past each, precision is lost, never soundness.
const (
	maxTargets   = 32      // locations that a followed pointer may address
	maxCallSites = 4       // callers from which a cell is followed into a function
	maxHops      = 8       // calls that a cell is followed into or out of
	maxWritten   = 512     // locations that one listed write may hit
	maxPairs     = 1 << 18 // loads times writes in a function whose shared cells are followed
	maxReachable = 256     // objects searched for one that a function's arguments lead to
	maxSteps     = 16      // instructions looked through to find where a pointer came from
)

// Options configures a [Model].
type Options struct {
	// Describe, if set, is called once to say what flows through code that has
	// no body. It also makes the model thorough: what is known to flow is joined
	// with what is unknown, where otherwise the unknown would stand for both.
	//
	// A thorough model is for finding flows, and is not sound: it overlooks some
	// that need a panic, a resliced literal, or an object from an earlier call.
	Describe func(*Description)
}

// Model holds the equations of one program. It is not safe for concurrent use.
type Model struct {
	pts       *pointer.Result
	instances []pointer.Instance
	thorough  bool

	calls   callGraph
	writes  writeIndex
	locs    []locFlags
	frames  []*frame
	shapes  map[*ir.Func]*shape
	samples samples

	descriptions
}

// New returns the model of the program that pts was computed for.
func New(pts *pointer.Result, opts Options) *Model {
	m := &Model{
		pts:       pts,
		instances: pts.Instances(),
		thorough:  opts.Describe != nil,
		locs:      make([]locFlags, pts.NumLocs()),
		frames:    make([]*frame, len(pts.Instances())),
		shapes:    map[*ir.Func]*shape{},
	}
	if len(m.instances) == 0 {
		return m
	}
	m.samples = newSamples(m.instances[0].Func.Pkg)
	m.findCalls()
	if m.thorough {
		m.fed, m.held, m.reset = map[Site][]feed{}, map[pointer.Loc][]Term{}, map[Site]ir.Value{}
		opts.Describe(&Description{m})
	}
	m.findWrites()
	m.summariseCalls()
	m.findPublished()
	m.findInitialised()
	return m
}

// Instances returns the functions of the program, each in its context.
func (m *Model) Instances() []pointer.Instance { return m.instances }

// IsRoot reports whether the instance may run without a call that we can see.
func (m *Model) IsRoot(i pointer.InstanceID) bool {
	return m.instances[i].Entry || m.instances[i].FromOutside
}

// Callers returns the calls that may run the instance. Do not modify them.
func (m *Model) Callers(i pointer.InstanceID) []Site { return m.calls.nodes[i].callers }

// Watched returns the terms whose facts a [Description] asked for.
func (m *Model) Watched() []Term { return m.watched }

// Instr returns the instruction at a site.
func (m *Model) Instr(at Site) ir.Instr { return m.instances[at.Instance].Func.Instr(at.Value) }

// code yields every instruction of an instance.
func (m *Model) code(i pointer.InstanceID) iter.Seq2[Site, ir.Instr] {
	return func(yield func(Site, ir.Instr) bool) {
		for in := range m.instances[i].Func.Instrs() {
			if !yield(Site{i, in.Value()}, in) {
				return
			}
		}
	}
}

// operand returns the site of operand k.
func (m *Model) operand(of Site, k int) Site { return Site{of.Instance, m.Instr(of).Args()[k]} }

func (m *Model) layout(of Site) *pointer.Layout { return m.pts.Layout(of.Instance, of.Value) }
func (m *Model) pointsTo(of Site) pointer.Set   { return m.pts.PointsTo(of.Instance, of.Value) }
func (m *Model) object(l pointer.Loc) *pointer.Object {
	return &m.pts.Objects()[m.pts.ObjectOf(l)]
}
