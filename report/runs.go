package report

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sparseflow/sparseflow/dense"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/ui/caption"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/sparse"
)

// Past these, a run is not recorded.
const (
	maxReplayed = 5_000 // instructions
	maxEvents   = 50_000
)

// runsRecord is what both solvers did in one function, at function scope.
type runsRecord struct {
	Omitted string    `json:"omitted,omitempty"`
	Facts   []string  `json:"facts,omitempty"`
	Sparse  runRecord `json:"sparse,omitzero"`
	Dense   runRecord `json:"dense,omitzero"`
}

// An eventKind is a [flow.EventKind] of a value, or one that is about a whole block.
type eventKind int32

const (
	blockQueued = eventKind(flow.Evaluated) + 1 + iota
	blockStarted
)

// runRecord is what one solver did.
type runRecord struct {
	Stored int          `json:"stored"`
	Dead   []ir.BlockID `json:"dead,omitempty"` // in the end: narrowing may rule out a block that was visited

	// These have an element for each event.
	Kinds     []eventKind `json:"kinds"`
	Subjects  []int32     `json:"subjects"`  // a value or a block
	Facts     []int32     `json:"facts"`     // in runsRecord.Facts
	Transfers []int32     `json:"transfers"` // since the last event, as are the joins
	Joins     []int32     `json:"joins"`
}

type recorder[T any] struct {
	analysis flow.Analysis[T]
	fn       *ir.Func
	all      runsRecord
	run      *runRecord
	work     flow.Work
	texts    map[string]int32
}

func recordRuns[T any](ctx context.Context, out *shelf, a flow.Analysis[T], funcs []*ir.Func, opts flow.Options) {
	r := &recorder[T]{analysis: a, texts: map[string]int32{}}
	sparseSolver, denseSolver := sparse.New(a, opts), dense.New(a, opts)
	sparseSolver.Observer, denseSolver.Observer = r.observe, r.observe
	for _, fn := range funcs {
		r.fn, r.all = fn, runsRecord{}
		clear(r.texts)
		err := r.record(ctx, sparseSolver, &r.all.Sparse)
		if err == nil {
			err = r.record(ctx, denseSolver, &r.all.Dense)
		}
		if err != nil {
			r.all = runsRecord{Omitted: "Not recorded: " + err.Error() + "."}
		}
		put(out, r.all)
	}
}

func (r *recorder[T]) record(ctx context.Context, solver flow.Solver[T], run *runRecord) error {
	if n := r.fn.NumValues(); n > maxReplayed {
		return fmt.Errorf("the function has %d instructions, and the limit is %d", n, maxReplayed)
	}
	r.run, r.work = run, flow.Work{}
	result, err := solver.Solve(ctx, r.fn)
	if run.Stored = result.Work.Values; len(run.Kinds) > maxEvents {
		return fmt.Errorf("a solver takes more than %d steps", maxEvents)
	}
	if err != nil {
		return err
	}
	for block := range r.fn.Blocks() {
		if !result.Executable[block] {
			run.Dead = append(run.Dead, block)
		}
	}
	return nil
}

func (r *recorder[T]) observe(e flow.Event[T]) {
	run := r.run
	if len(run.Kinds) > maxEvents {
		return
	}
	kind, subject, text := eventKind(e.Kind), e.Node, ""
	switch {
	case e.Kind == flow.Evaluated:
		text = r.text(e.Fact, r.fn.Instr(ir.Value(e.Node)).Kind())
	case e.Node < 0 && e.Kind == flow.Queued:
		kind, subject = blockQueued, e.Block
	case e.Node < 0:
		kind, subject = blockStarted, e.Block
	}
	fact, known := r.texts[text]
	if !known {
		fact = int32(len(r.texts))
		r.texts[text], r.all.Facts = fact, append(r.all.Facts, text)
	}
	run.Kinds, run.Subjects, run.Facts = append(run.Kinds, kind), append(run.Subjects, subject), append(run.Facts, fact)
	run.Transfers, run.Joins = append(run.Transfers, int32(e.Work.Transfers-r.work.Transfers)), append(run.Joins, int32(e.Work.Joins-r.work.Joins))
	r.work = e.Work
}

func (r *recorder[T]) text(fact T, kind ir.Kind) string {
	switch {
	case kind == ir.KindVoid:
		return ""
	case r.analysis.Equal(fact, r.analysis.Bottom()):
		return "⊥"
	}
	return cmp.Or(caption.Fact(r.analysis, fact, kind), "⊤")
}
