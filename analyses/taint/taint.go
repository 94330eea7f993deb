// Package taint finds untrusted data that reaches a place where it does harm.
//
// It is a client of package label. Its lattice says which kinds of harm some text
// can do, and its [Models] say where such text enters, what library functions make
// of it, and where it must not arrive.
//
// Unlike the value analyses it proves nothing: where it cannot see, it assumes
// the usual. docs/taint.md lists those assumptions.
package taint

import (
	"cmp"
	"context"
	"go/token"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// Options configures [Analyze]. The zero value uses the built-in models.
type Options struct {
	Models Models
	// Sources are distrusted too, besides requests, archives and what Models choose.
	Sources model.Inputs
	// Imported has the summaries of packages that are not analysed, made with the
	// same models. A model of a function wins over its summary.
	Imported []*label.Summaries
	// Summarize asks for [Result.Summaries].
	Summarize bool
}

// Result is what [Analyze] found. Its slices are sorted by position.
type Result struct {
	Findings []Finding
	Gaps     []Gap
	// Unmatched has the lines of the names in the user's models that match nothing in the
	// packages or their imports.
	Unmatched []token.Position
	// NoSource is set if untrusted data enters none of the targets.
	NoSource bool
	// Summaries is what the importers of the packages need.
	Summaries *label.Summaries
}

// Finding is one way for untrusted data to reach a sink.
type Finding struct {
	Rule     string // "taint/" and the kind
	Pos      token.Pos
	Position token.Position
	Func     string // the function that holds the sink
	Message  string
	Trace    []Step // from the source to the sink
	// WayIn is the call that brings the data from the function which obtains it. It
	// is nil if that function holds the sink. Findings at one sink differ in it.
	WayIn *Step
}

// Step is one move of the data.
type Step = label.Step

// Gap is a place where the analysis gave up, so that it may miss a flow.
type Gap struct {
	Pos      token.Pos
	Position token.Position
	Message  string
	// Abandoned is set if a limit made it drop data that it could have followed.
	// Other gaps are calls whose callee it cannot see.
	Abandoned bool
}

// Analyze follows untrusted data through packages in SSA form. It reports the
// flows that pass through the targets among them.
//
// If it fails on some packages, the error comes with a result for the others.
func Analyze(ctx context.Context, pkgs []*ir.Package, opts Options) (*Result, error) {
	models := distrusting(opts.Models.Set(), opts.Sources)
	result, numeric := &Result{NoSource: true}, numericKinds(models)
	found, err := result.add(ctx, pkgs, newAnalysis(models), ^numeric, opts)
	if found == nil {
		return new(Result), err
	}
	if opts.Summarize {
		result.Summaries = found.Summaries()
	}
	if numeric != 0 {
		opts.Imported = numericSummaries(opts.Imported)
		found, notAll := result.add(ctx, pkgs, numericAnalysis(models), numeric, opts)
		if found != nil && opts.Summarize {
			result.Summaries.Next = found.Summaries()
		}
		err = cmp.Or(err, notAll)
	}
	result.Unmatched = unmatched(opts.Models.Set(), pkgs)
	slices.SortStableFunc(result.Gaps, func(a, b Gap) int { return cmp.Or(compare(a.Position, b.Position), cmp.Compare(a.Message, b.Message)) })
	result.Gaps = slices.Compact(result.Gaps)
	// Several models may make one place a sink of one kind.
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return cmp.Or(order(a, b), len(a.Trace)-len(b.Trace)) })
	result.Findings = slices.CompactFunc(result.Findings, func(a, b Finding) bool { return order(a, b) == 0 })
	return result, err
}

// add runs an analysis, and keeps what it finds of some kinds.
func (r *Result) add(ctx context.Context, pkgs []*ir.Package, a *analysis, kinds model.Kinds, opts Options) (*label.Result[fact], error) {
	for _, pkg := range pkgs {
		a.complete[pkg.Types] = pkg.Source.Target && !opts.Summarize
	}
	a.inputs = opts.Sources
	a.routes = sync.OnceValue(func() routes { return findRoutes(pkgs) })
	found, err := label.Analyze(ctx, pkgs, a, label.Options{Models: a.models, Imported: opts.Imported})
	if found == nil {
		return nil, err
	}
	r.NoSource = r.NoSource && !a.seeded.Load()
	for _, flow := range found.Flows {
		if at := flow.Trace[flow.At]; flow.Sink.Name == gap {
			r.Gaps = append(r.Gaps, Gap{at.Pos, at.Position, flow.Sink.Text, false})
		} else if kinds>>a.models.Sinks[flow.Sink.Bits].Kind&1 != 0 && !isFarFetched(flow.Trace) {
			r.Findings = append(r.Findings, a.finding(flow))
		}
	}
	for _, flow := range found.Dropped {
		if at := flow.Trace[flow.At]; a.harmsOf(flow.Fact) != 0 {
			r.Gaps = append(r.Gaps, Gap{at.Pos, at.Position, "untrusted data from here is written to more places than are followed", true})
		}
	}
	return found, err
}

func (a *analysis) finding(flow label.Flow[fact]) Finding {
	at, kind := flow.Trace[flow.At], a.models.Kinds[a.models.Sinks[flow.Sink.Bits].Kind]
	f := Finding{Rule: "taint/" + kind.Name, Pos: at.Pos, Position: at.Position, Func: at.Func, Message: flow.Seed.Text + " " + flow.Sink.Text, Trace: flow.Trace}
	if flow.Way != flow.At {
		f.WayIn = &flow.Trace[flow.Way]
	}
	return f
}

func order(a, b Finding) int {
	way := func(f Finding) token.Position { return cmp.Or(f.WayIn, new(Step)).Position }
	return cmp.Or(compare(a.Position, b.Position), cmp.Compare(a.Rule, b.Rule), compare(way(a), way(b)))
}

func compare(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), a.Line-b.Line, a.Column-b.Column)
}
