// Package taint finds untrusted data that reaches a place where it does harm.
//
// It is a lattice on the engine, in a product with constant propagation. The
// pointer analysis clones functions for each call site, package memory links
// them through memory and calls, the [Models] fill in the functions that have no
// body, and the sparse solver does the rest. Traces and summaries are read off
// the solved graph.
//
// Unlike the value analyses it proves nothing: where it cannot see, it assumes
// the usual. docs/taint.md lists those assumptions.
package taint

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
)

// Options configures [Analyze]. The zero value uses the built-in models.
type Options struct {
	Models Models

	// Imported returns the summary of a function that is declared outside the
	// analysed packages, or nil. A model of the function wins over it.
	Imported func(*types.Func) *Summary
	// Packages has the summaries of the imports, in a fixed order.
	Packages []*PackageSummary
	// Summarize asks for [Result.Summaries] and [Result.Package].
	Summarize bool
}

// Result is what [Analyze] found. Its slices are sorted by position.
type Result struct {
	Findings []Finding
	Gaps     []Gap
	// Unmatched has the lines of the names in the user's models that match nothing in the
	// packages or their imports.
	Unmatched []token.Position
	// Summaries has an entry for each exported function or method.
	Summaries map[*types.Func]*Summary
	// Package is the summary of the last package.
	Package *PackageSummary
}

// Finding is a sink that untrusted data reaches.
type Finding struct {
	Rule     string // "taint/" and the kind
	Pos      token.Pos
	Position token.Position
	Func     string // the function that holds the sink
	Message  string
	Trace    []Step // from the source to the sink
}

// Step is one move of the data. It has no [token.Pos], as it may lie in a
// package that is known only by its summaries.
type Step struct {
	Position      token.Position
	Func, Message string
}

// Gap is a place where the analysis gave up, so that it may miss a flow or
// report one that cannot happen.
type Gap struct {
	Pos      token.Pos
	Position token.Position
	Message  string
	// Abandoned is set if a limit made it drop data that it could have followed.
	// Other gaps are calls that it merged, or whose callee it cannot see.
	Abandoned bool
}

// Analyze follows untrusted data through packages in SSA form, each of which
// comes after its imports. It reports the sinks in the targets among them.
//
// If it fails on some packages, the error comes with a result for the others.
func Analyze(ctx context.Context, pkgs []*ir.Package, opts Options) (*Result, error) {
	if err := ir.RequireTarget(pkgs); err != nil {
		return new(Result), err
	}
	pkgs = slices.DeleteFunc(slices.Clone(pkgs), func(pkg *ir.Package) bool { return pkg.Source.Standard && !pkg.Source.Target })
	withSource := findSources(pkgs, opts)
	parts := partition(pkgs, withSource)
	if opts.Summarize && len(pkgs) > 0 {
		parts = [][]*ir.Package{pkgs}
	}
	results, errs := make([]Result, len(parts)), make([]error, len(parts))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, part := range parts {
		group.Go(func() error {
			if err := rules.Guard(nil, func() error { return analyze(ctx, part, withSource, opts, &results[i]) }); err != nil {
				errs[i] = fmt.Errorf("no taint analysis of %s and the packages that share data with it: %w", part[len(part)-1].Types.Path(), err)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	all := &Result{Unmatched: unmatched(opts.Models.Set(), pkgs), Summaries: map[*types.Func]*Summary{}}
	for _, r := range results {
		all.Findings, all.Gaps = append(all.Findings, r.Findings...), append(all.Gaps, r.Gaps...)
		maps.Copy(all.Summaries, r.Summaries)
		all.Package = r.Package
	}
	// Of the ways to one sink, the shortest is kept. A sink in a generated file keeps
	// them all, since each is mended at a place of its own.
	generated := map[string]bool{}
	for _, pkg := range pkgs {
		for _, file := range pkg.Source.Files {
			generated[file.Name] = file.Generated
		}
	}
	slices.SortStableFunc(all.Findings, func(a, b Finding) int {
		return cmp.Or(position.Compare(a.Position, b.Position), cmp.Compare(a.Rule, b.Rule), len(a.Trace)-len(b.Trace))
	})
	all.Findings = slices.CompactFunc(all.Findings, func(a, b Finding) bool {
		return a.Position == b.Position && a.Rule == b.Rule && !generated[a.Position.Filename]
	})
	slices.SortFunc(all.Gaps, func(a, b Gap) int {
		return cmp.Or(position.Compare(a.Position, b.Position), cmp.Compare(a.Message, b.Message))
	})
	all.Gaps = slices.CompactFunc(all.Gaps, func(a, b Gap) bool { return a.Position == b.Position && a.Message == b.Message })
	return all, errlist.Join(errs...)
}
