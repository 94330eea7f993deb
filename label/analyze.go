package label

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/summary"
	"github.com/sparseflow/sparseflow/internal/engine/tabulate"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// Options configures [Analyze]. The zero value is ready to use.
type Options struct {
	// Models has the contracts that say which calls never return, and which
	// errors are never nil. By default they are [model.Standard].
	Models *model.Set
	// Imported has the summaries of packages that are not among those analysed.
	// They must be from the same analysis.
	Imported []*Summaries
}

// A Result has the flows that an analysis found, sorted by position.
type Result[T comparable] struct {
	Flows []Flow[T]
	// Dropped has the flows that end where a limit made the engine lose a label.
	Dropped []Flow[T]

	program  *summary.Program
	exported []sketch.Key
	pkgs     []*ir.Package
	reported map[sketch.Key]bool // the flows of these packages and of those imported
	paths    []string            // of the packages outside the standard library, imported ones too
}

// A Flow is one way for a label to reach a sink.
type Flow[T comparable] struct {
	Seed, Sink Rule
	Fact       T // what the rule of the sink gave
	// Trace runs from the seed to the sink.
	Trace []Step
	// At is the index of the step where the flow is reported: the sink, or else
	// the last one in a target.
	At int
	// Way is that of the call which brings the label from the function that
	// obtains it towards the sink. Without such a call it is At. Flows to one sink
	// differ in their ways.
	Way int
}

// A Step is one move of the data.
type Step struct {
	Pos           token.Pos // not valid in a package that is known only by its summaries
	Position      token.Position
	Func, Message string
	Guess         bool // the callee has neither a body nor a model
}

// Analyze follows labels through packages in SSA form, and reports the flows that
// pass through the targets among them. Of the others, the standard library is left
// to models, and the rest is summarised where it is called. A dependency that is not
// among them is read if a label is passed to it.
//
// If it fails on a package or a function, the error comes with a result for the rest.
func Analyze[T comparable](ctx context.Context, pkgs []*ir.Package, a Analysis[T], opts Options) (*Result[T], error) {
	if a == nil {
		return nil, errors.New("the analysis is nil")
	}
	if err := cmp.Or(ir.RequireTarget(pkgs), rules.RequireAsLoaded(pkgs)); err != nil {
		return nil, err
	}
	libs, own := newLibraries(chooseBuilds(pkgs), cmp.Or(opts.Models, model.Standard()))
	r := &Result[T]{program: summary.NewProgram(), pkgs: own, reported: map[sketch.Key]bool{}}
	if keyer, ok := a.(Keyer); ok {
		libs.key = fmt.Sprintf("%T %s", a, keyer.Key())
	}
	for _, imported := range opts.Imported {
		r.program.Import(imported.archive)
		for _, name := range imported.reported {
			r.reported[name] = true
		}
		for _, path := range imported.paths {
			libs.present[path] = true
		}
	}
	r.program.IsWhole = opts.Imported == nil && slices.ContainsFunc(own, func(pkg *ir.Package) bool { return pkg.Types.Name() == "main" })
	r.paths = slices.Sorted(maps.Keys(libs.present))

	c := newClient(a, libs)
	leftOut := r.addPackages(ctx, c)
	err := rules.Guard(nil, func() error {
		algebra, factOf := tabulate.Number(algebraOf(a))
		flows, unread, err := solve(ctx, r.program, algebra, c)
		if err == nil {
			leftOut = errlist.Join(leftOut, unread)
			r.collect(flows, factOf, opts.Imported != nil)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return r, errlist.Join(leftOut, r.program.Failures())
}

func (r *Result[T]) addPackages(ctx context.Context, c *client) error {
	paths := make([]string, len(r.pkgs))
	for i, pkg := range r.pkgs {
		paths[i] = pkg.Types.Path()
	}
	units, leftOut := sketchAll(ctx, paths, func(i int) (*sketch.Unit, error) { return sketch.Package(r.pkgs[i], c, c.models), nil })
	wants := c.loaded
	for i, unit := range units {
		r.program.Add(unit, !r.pkgs[i].Source.Target)
		r.exported, wants = append(r.exported, unit.Exported...), append(wants, unit.Wants...)
	}
	return errlist.Join(leftOut, c.supply(ctx, r.program, wants, c))
}

// solve summarises a program in rounds. Each has the answers of the world that the
// one before has made, and the bodies of the dependencies that it has wanted.
func solve(ctx context.Context, p *summary.Program, algebra tabulate.Algebra[tabulate.Fact], c *client) (flows []tabulate.Flow, unread, err error) {
	for {
		if err := p.Round(ctx); err != nil {
			return nil, nil, err
		}
		mayRead := c.mayRead && p.MayGrow()
		if !mayRead && p.MayGoOn() && p.DropStale() {
			continue
		}
		table, err := tabulate.Solve(ctx, p, algebra)
		if err != nil {
			return nil, nil, err
		}
		flows = table.Flows()
		if mayRead {
			unread = errlist.Join(unread, c.supply(ctx, p, table.Wants(flows), c))
		}
		if !mayRead || !p.DropStale() {
			return flows, unread, nil
		}
	}
}

// chooseBuilds keeps one build of each package: that with its tests, if they are loaded.
func chooseBuilds(pkgs []*ir.Package) (chosen []*ir.Package) {
	places := map[string]int{}
	for _, pkg := range pkgs {
		switch i, seen := places[pkg.Types.Path()]; {
		case pkg.Source.Standard && !pkg.Source.Target:
		case !seen:
			places[pkg.Types.Path()], chosen = len(chosen), append(chosen, pkg)
		case len(pkg.Source.Files) > len(chosen[i].Source.Files), pkg.Source.Target && !chosen[i].Source.Target:
			chosen[i] = pkg
		}
	}
	return chosen
}

// sketchAll sketches some packages in parallel. One that fails gets an empty unit.
func sketchAll(ctx context.Context, paths []string, sketchOne func(i int) (*sketch.Unit, error)) ([]*sketch.Unit, error) {
	units, errs := make([]*sketch.Unit, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		units[i] = new(sketch.Unit)
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			var unit *sketch.Unit
			if err := rules.Guard(nil, func() (err error) { unit, err = sketchOne(i); return err }); err != nil {
				errs[i] = fmt.Errorf("%s was left out of a label analysis: %w", path, err)
			} else {
				units[i] = unit
			}
			return nil
		})
	}
	cancelled := group.Wait()
	return units, errlist.Join(errlist.Join(errs...), cancelled)
}

func (r *Result[T]) collect(flows []tabulate.Flow, factOf func(tabulate.Fact) T, isLink bool) {
	var known []sketch.Key
	for _, found := range flows {
		flow := Flow[T]{Seed: Rule(*found.Seed), Fact: factOf(found.Fact), At: -1}
		if len(found.Steps) == 0 {
			continue
		}
		for i, step := range found.Steps {
			flow.Trace = append(flow.Trace, r.step(step))
			if isInTarget(step.At) {
				flow.At = i
			}
		}
		flow.Way = min(found.Way, flow.At)
		name := nameOf(found)
		known = append(known, name)
		if flow.At < 0 && isLink && !r.reported[name] { // only this package puts the seed and the sink together
			for note := range found.Callers {
				if isInTarget(note) {
					flow.Trace = slices.Insert(flow.Trace, 0, r.step(tabulate.Step{At: note, Text: "this call sets up the flow"}))
					flow.At, flow.Way = 0, 0
					break
				}
			}
		}
		switch {
		case flow.At < 0:
		case found.Sink.Rule == nil:
			r.Dropped = append(r.Dropped, flow)
		default:
			flow.Sink = Rule(*found.Sink.Rule)
			r.Flows = append(r.Flows, flow)
		}
	}
	for _, name := range known {
		r.reported[name] = true
	}
	r.Flows, r.Dropped = sorted(r.Flows), sorted(r.Dropped)
}

// sorted keeps the shortest of the flows that differ in nothing but their middle.
func sorted[T comparable](flows []Flow[T]) []Flow[T] {
	compare := func(a, b Flow[T]) int {
		return cmp.Or(
			position.Compare(a.Trace[a.At].Position, b.Trace[b.At].Position),
			cmp.Compare(a.Sink.Name, b.Sink.Name), cmp.Compare(a.Sink.Bits, b.Sink.Bits), cmp.Compare(a.Sink.Text, b.Sink.Text),
			position.Compare(a.Trace[a.Way].Position, b.Trace[b.Way].Position),
		)
	}
	slices.SortStableFunc(flows, func(a, b Flow[T]) int {
		return cmp.Or(compare(a, b), cmp.Compare(len(a.Trace), len(b.Trace)), position.Compare(a.Trace[0].Position, b.Trace[0].Position))
	})
	flows = slices.CompactFunc(flows, func(a, b Flow[T]) bool { return compare(a, b) == 0 })
	return withoutDetours(flows)
}

// withoutDetours drops each flow that takes another's way from the same seed after its own, as when
// a handler stores a label in its server, returns, and is called again.
func withoutDetours[T comparable](flows []Flow[T]) []Flow[T] {
	type route struct {
		seed, way, at token.Position
		sink          Rule
	}
	routeOf := func(f Flow[T], way int) route {
		return route{f.Trace[0].Position, f.Trace[way].Position, f.Trace[f.At].Position, f.Sink}
	}
	shortest := map[route]int{}
	for _, f := range flows {
		shortest[routeOf(f, f.Way)] = len(f.Trace)
	}
	return slices.DeleteFunc(flows, func(f Flow[T]) bool {
		for later := f.Way + 1; later <= f.At; later++ {
			if steps := shortest[routeOf(f, later)]; steps != 0 && steps < len(f.Trace) {
				return true
			}
		}
		return false
	})
}

func isInTarget(note *sketch.Note) bool {
	fn, _ := note.Source()
	return fn != nil && fn.Pkg.Source.Target
}

func (r *Result[T]) step(s tabulate.Step) Step {
	fn, pos := s.At.Source()
	stored := s.At.Stored()
	at := stored.Position
	if fn == nil {
		at.Filename = locate(at.Filename, r.pkgs[0])
	}
	return Step{pos, at, stored.Func, s.Text, s.Guess}
}

// nameOf returns what a flow is known by in every package: where it ends, and how.
func nameOf(flow tabulate.Flow) sketch.Key {
	last := flow.Steps[len(flow.Steps)-1]
	return sketch.Hash(portable(last.At).Position.String(), last.Text)
}
