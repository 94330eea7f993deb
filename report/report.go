// Package report writes one self-contained page about any analysis of a
// program: the source with its facts, and for each function its SSA form, its
// graphs, an explanation of every value, and a replay of two solvers.
//
// The page's script is in the directory page, where records.d.ts has the other
// side of the records that this package writes.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"sync"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/internal/ui/caption"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/ir"
)

// Options configures [New]. The zero value suits most uses.
type Options struct {
	sparseflow.Options // its Solver is ignored

	Title string // by default, the first target's import path
	Name  string // of the analysis; by default its type
	Verb  string // between a variable and its fact; by default "is"

	// Check, if not nil, adds the findings of [check.Run].
	Check *check.Options
	// Problem, if not nil, is shown on the page: say why a package is missing.
	Problem error
}

// index is what the page reads when it opens.
type index struct {
	Title    string      `json:"title"`
	Analysis string      `json:"analysis"`
	Scope    string      `json:"scope"`
	Summary  string      `json:"summary"`
	Problem  string      `json:"problem,omitempty"`
	Files    []fileEntry `json:"files,omitempty"`
	Funcs    []funcEntry `json:"funcs,omitempty"`
	Findings []finding   `json:"findings,omitempty"`
	Steps    int         `json:"steps"` // how many are on their shelf
}

type fileEntry struct {
	Name    string `json:"name"`
	Facts   int    `json:"facts"`
	HasText bool   `json:"hasText,omitempty"` // those that do come first
	Init    int    `json:"init"`              // the function that sets its variables, or -1
}

type funcEntry struct {
	Name    string `json:"name"`
	Package string `json:"package"` // its path, which the name of a command's function lacks
	Start   place  `json:"start"`
	End     place  `json:"end"`
	Facts   int    `json:"facts"`
}

// A place is a file's number, a line and a column in bytes. Line 0 is nowhere.
type place [3]int

type finding struct {
	Rule        string `json:"rule"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Grade       string `json:"grade"`
	note
	Trace []note `json:"trace,omitempty"`
}

type note struct {
	At   place  `json:"at"`
	Text string `json:"text"`
}

type fileRecord struct {
	Text  string     `json:"text"`
	Facts []note     `json:"facts,omitempty"`
	Dead  [][2]place `json:"dead,omitempty"`
}

// New runs a on prog and returns the page. It reads the targets' files again.
//
// If only some part fails, such as one function, it returns a page that says
// so, along with the error.
func New[T any](ctx context.Context, prog *sparseflow.Program, a flow.Analysis[T], opts Options) (*Page, error) {
	if prog == nil || a == nil {
		return nil, errors.New("the program or the analysis is nil")
	}
	if err := ir.RequireTarget(prog.Packages); err != nil {
		return nil, err
	}
	b := &builder[T]{analysis: a, allEdges: opts.AllEdges, verb: cmp.Or(opts.Verb, "is"), page: new(Page), files: map[string]int{}, steps: map[*explain.Step]int{}}
	funcs := sortedFuncs(prog)
	b.declared = numberDeclared(funcs)

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	findings, checkErr := new(check.Result), error(nil)
	if opts.Check != nil {
		running.Go(func() { findings, checkErr = check.Run(ctx, prog, *opts.Check) })
	}
	running.Go(func() { recordRuns(ctx, &b.page.runs, a, funcs, opts.Options.Options) })

	var failures error
	if b.explainer, failures = explain.New(ctx, prog, a, opts.Options); b.explainer == nil {
		return nil, failures
	}
	result, err := b.explainer.Result(ctx)
	err = errlist.Join(failures, err, b.addFiles(prog, result))
	for _, fn := range funcs {
		if ctx.Err() == nil {
			b.addFunc(ctx, fn, result)
		}
	}
	if running.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	b.addFindings(findings.Findings)

	err = errors.Join(err, checkErr)
	if problem := errors.Join(opts.Problem, err); problem != nil {
		b.index.Problem = problem.Error()
	}
	b.page.title = cmp.Or(opts.Title, firstTarget(prog))
	b.index.Title, b.index.Analysis = b.page.title, cmp.Or(opts.Name, fmt.Sprintf("%T", a))
	b.index.Scope = string(cmp.Or(opts.Scope, sparseflow.ProgramScope))
	b.index.Summary = fmt.Sprintf("%s in %s · %s", output.Count(len(result.Facts), "fact"),
		output.Count(result.Reads, "read"), output.Count(len(result.Unreachable), "unreachable range")) + output.Incomplete(errors.Join(opts.Problem, err))
	b.index.Steps = len(b.steps)
	put(&b.page.index, b.index)
	b.page.close()
	return b.page, err
}

type builder[T any] struct {
	analysis  flow.Analysis[T]
	explainer *explain.Explainer[T]
	verb      string
	allEdges  bool
	page      *Page
	index     index
	files     map[string]int
	steps     map[*explain.Step]int
	declared  map[token.Pos]int
}

func firstTarget(prog *sparseflow.Program) string {
	for _, pkg := range prog.Packages {
		if pkg.Source.Target {
			return pkg.Types.Path()
		}
	}
	return "report"
}

// sortedFuncs returns the functions that the user wrote, by position.
func sortedFuncs(prog *sparseflow.Program) []*ir.Func {
	files := prog.Files()
	starts := map[*ir.Func]token.Position{}
	funcs := slices.DeleteFunc(slices.Collect(output.DistinctFuncs(prog)), func(fn *ir.Func) bool {
		starts[fn] = fn.Pkg.Position(fn.Pos)
		_, written := slices.BinarySearch(files, starts[fn].Filename)
		return fn.Role == ir.Wrapper || !written && fn.Role != ir.Initializer
	})
	slices.SortStableFunc(funcs, func(a, b *ir.Func) int {
		return cmp.Or(strings.Compare(a.Pkg.Source.Dir, b.Pkg.Source.Dir), position.Compare(starts[a], starts[b]))
	})
	return funcs
}

// numberDeclared returns the numbers of the functions that have a name, by the
// position of that name, which all builds and instances of a function share.
func numberDeclared(funcs []*ir.Func) map[token.Pos]int {
	numbers := map[token.Pos]int{}
	for i, fn := range funcs {
		if fn.Role == ir.Declared {
			numbers[fn.Object.Pos()] = i
		}
	}
	return numbers
}

func (b *builder[T]) place(at token.Position) place {
	if !at.IsValid() {
		return place{}
	}
	return place{b.file(at.Filename), at.Line, at.Column}
}

func (b *builder[T]) file(name string) int {
	id, known := b.files[name]
	if !known {
		id = len(b.files)
		b.files[name], b.index.Files = id, append(b.index.Files, fileEntry{Name: output.Path(name), Init: -1})
	}
	return id
}

func (b *builder[T]) addFiles(prog *sparseflow.Program, result *sparseflow.Result[T]) error {
	var errs []error
	for _, name := range prog.Files() {
		id := b.file(name)
		text, err := prog.Overlay().ReadFile(name)
		errs = append(errs, err)
		facts, dead := output.InFile(result, name)
		b.index.Files[id].Facts, b.index.Files[id].HasText = len(facts), true
		record := fileRecord{Text: string(text)}
		for _, f := range facts {
			record.Facts = append(record.Facts, note{b.place(f.Position), caption.Shorten(f.Text, f.Read.Kind())})
		}
		for _, r := range dead {
			record.Dead = append(record.Dead, [2]place{b.place(r.Start), b.place(r.End)})
		}
		put(&b.page.files, record)
	}
	return errors.Join(errs...)
}

func (b *builder[T]) addFindings(findings []check.Finding) {
	slices.SortStableFunc(findings, check.WorstFirst)
	for _, f := range findings {
		shown := finding{Rule: f.Rule, Fingerprint: f.Fingerprint, Severity: f.Severity.String(), Grade: output.Grade(f), note: note{b.place(f.Position), f.Message}}
		for _, step := range f.Trace {
			shown.Trace = append(shown.Trace, note{b.place(step.Position), output.StepMessage(step)})
		}
		b.index.Findings = append(b.index.Findings, shown)
	}
}
