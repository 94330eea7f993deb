package taint

import (
	"context"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/equations"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/standin"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
	"github.com/sparseflow/sparseflow/sparse"
)

// Calling contexts are told apart by cloning, within limits that keep the cost
// linear. Clones may add cloneFloor instructions and as many as the program has,
// below the functions that hold a source; and half of that elsewhere.
const (
	cloneDepth = 32
	cloneFloor = 50_000
)

type (
	site = memory.Site
	term = memory.Term
)

// program is one group of packages under analysis.
type program struct {
	*library
	*analysis
	pkgs       []*ir.Package
	analysed   map[*types.Package]*ir.Package
	withSource map[*ir.Func]bool
	pts        *pointer.Result
	instances  []pointer.Instance

	description
	graph      *supergraph.Graph
	solution   sparse.Solution[fact]
	dominators map[*ir.Func]*graph.Dominators[ir.BlockID]
}

func analyze(ctx context.Context, pkgs []*ir.Package, withSource map[*ir.Func]bool, opts Options, result *Result) error {
	p := &program{
		library: newLibrary(opts), analysis: newAnalysis(opts.Models.Set(), pkgs[0]), pkgs: pkgs, withSource: withSource,
		analysed: map[*types.Package]*ir.Package{}, dominators: map[*ir.Func]*graph.Dominators[ir.BlockID]{},
	}
	for _, pkg := range pkgs {
		p.analysed[pkg.Types] = pkg
	}
	var err error
	if p.pts, err = pointer.Analyze(ctx, pkgs, p.pointerOptions()); err != nil {
		return err
	}
	p.instances = p.pts.Instances()
	described := memory.New(p.pts, memory.Options{Describe: p.describe})
	if !opts.Summarize && (len(p.sources) == 0 || len(p.uses) == 0) {
		return ctx.Err()
	}
	p.graph = supergraph.New(&equations.System{Memory: described})

	// Checks only remove taint, and need to know which values are harmless. So
	// they are found in a first solution, and only if that has something to remove.
	solver := sparse.New(p.withConstants(), flow.Options{})
	if p.solution, err = solver.SolveGraph(ctx, &p.graph.Graph); err != nil {
		return err
	}
	if (opts.Summarize || slices.ContainsFunc(p.uses, p.isReached)) && p.applyChecks() {
		if p.solution, err = solver.SolveGraph(ctx, &p.graph.Graph); err != nil {
			return err
		}
	}
	paths := p.trace(p.sources...)
	p.report(paths, result)
	if opts.Summarize {
		p.summarise(paths, result)
	}
	return nil
}

func (p *program) pointerOptions() pointer.Options {
	size := 0
	for _, pkg := range p.pkgs {
		for _, fn := range pkg.Funcs {
			size += fn.NumValues()
		}
	}
	var printers []string
	for _, flow := range p.models.Propagation {
		printers = append(printers, flow.Via...)
	}
	return pointer.Options{
		Optimistic: true, CloneDepth: cloneDepth, CloneBudget: (cloneFloor + size) / 2, FocusBudget: cloneFloor + size,
		Focus:    func(fn *ir.Func) bool { return p.withSource[fn] || p.isSummarised(fn) },
		Bodiless: func(fn *types.Func) bool { return p.callee(fn).replaced },
		StandIn:  standin.For,
		Enter:    p.isSummarised,
		PerObject: func(method *types.Func) bool {
			// An entry for a summary must not share its receiver with other methods.
			return p.Summarize || isUnmarshaler(method) || slices.Contains(printers, method.Name())
		},
	}
}

func (p *program) instr(at site) ir.Instr { return p.instances[at.Instance].Func.Instr(at.Value) }

func (p *program) operand(of site, i int) site { return within(of, p.instr(of).Args()[i]) }

// within returns the site of v in the instance of other.
func within(other site, v ir.Value) site { return site{Instance: other.Instance, Value: v} }

func (p *program) layout(of site) *pointer.Layout { return p.pts.Layout(of.Instance, of.Value) }

func (p *program) pointsTo(of site) []pointer.Loc {
	return p.pts.Locs(p.pts.PointsTo(of.Instance, of.Value))
}

func (p *program) object(l pointer.Loc) *pointer.Object { return &p.pts.Objects()[p.pts.ObjectOf(l)] }

// maker returns the instruction that made an object: for an opaque one, the
// call or the parameter that it came from.
func maker(o *pointer.Object) site {
	if o.Instance == pointer.NoInstance {
		return memory.Everywhere
	}
	return site{Instance: o.Instance, Value: o.Site.Value()}
}

// returns lists the ways out of an instance.
func (p *program) returns(i pointer.InstanceID) (sites []site) {
	fn := p.instances[i].Func
	for b := range fn.Blocks() {
		if last := fn.Last(b); fn.Instr(last).Op() == ir.OpReturn {
			sites = append(sites, site{Instance: i, Value: last})
		}
	}
	return sites
}

// parameters lists the parameters of an instance, a receiver included.
func (p *program) parameters(i pointer.InstanceID) (sites []site) {
	for in := range p.instances[i].Func.Code(ir.Entry) {
		if in.Op() == ir.OpParam {
			sites = append(sites, site{Instance: i, Value: in.Value()})
		}
	}
	return sites
}

// The rest is for after a solution.

func (p *program) node(at site) defuse.NodeID { return p.graph.Value(at.Instance, at.Value) }

func (p *program) marksOf(n defuse.NodeID) marks { return p.solution.Facts[n].Second }

func (p *program) runs(at site) bool { return p.solution.Executable[p.graph.Nodes[p.node(at)].Block] }

func (p *program) constant(of site) (ir.Constant, bool) {
	return p.solution.Facts[p.node(of)].First.Constant()
}

// text returns the string at a place of a call, or "" if it is not a constant.
func (p *program) text(c *call, place model.Place) string {
	for _, arg := range p.inputs(c, place) {
		if value, isConstant := p.constant(arg.value); isConstant {
			return value.Text
		}
	}
	return ""
}

func (p *program) meets(c *call, conditions []model.Match) bool {
	return !slices.ContainsFunc(conditions, func(cond model.Match) bool { return !cond.Matches.MatchString(p.text(c, cond.Arg)) })
}
