package report

import (
	"context"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
)

// Past each limit, a function is shown with less.
const (
	maxListed    = 50_000 // instructions; then there is only its source
	maxFrontiers = 2_000  // blocks; frontiers can grow as their square
	maxText      = 200    // bytes in the line of an instruction
)

type funcRecord struct {
	Omitted string        `json:"omitted,omitempty"` // why there are no blocks
	Blocks  []blockRecord `json:"blocks,omitempty"`
}

type blockRecord struct {
	ID       ir.BlockID    `json:"id"`
	Dead     bool          `json:"dead,omitempty"`
	Number   int           `json:"number"` // in depth-first preorder
	Idom     ir.BlockID    `json:"idom"`
	Frontier []ir.BlockID  `json:"frontier,omitempty"`
	Edges    []edgeRecord  `json:"edges,omitempty"`
	Code     []instrRecord `json:"code"`
}

type edgeRecord struct {
	To    ir.BlockID `json:"to"`
	Class string     `json:"class"`
	Dead  bool       `json:"dead,omitempty"`
}

type instrRecord struct {
	ID       ir.Value   `json:"id"`
	At       place      `json:"at"`
	Text     string     `json:"text"`
	Args     []ir.Value `json:"args,omitempty"`
	Fact     string     `json:"fact,omitempty"`
	Why      int        `json:"why"` // its step, or -1
	Rank     rank       `json:"rank,omitempty"`
	Variable string     `json:"variable,omitempty"` // the one that it reads or writes
	Callee   *int       `json:"callee,omitempty"`   // the function that it calls, if the page has it
}

// Of the instructions at one place, a click picks the one of the highest rank.
type rank int

const (
	rankImplied rank = iota // nothing in the source stands for it, so only its line is marked
	rankOperation
	rankWrite
	rankRead
)

func rankOf(in ir.Instr) rank {
	switch op := in.Op(); {
	case in.IsRead():
		return rankRead
	case op == ir.OpStore, (op == ir.OpSet || op == ir.OpParam) && in.VarName() != "":
		return rankWrite
	case op == ir.OpGet, in.Defines() != ir.NoVar, op == ir.OpJump, op == ir.OpIf, op == ir.OpCatch, op == ir.OpRunDefers:
		return rankImplied
	}
	return rankOperation
}

type stepRecord struct {
	note
	Value   *ir.Value `json:"value,omitempty"` // which of the instructions at its place it is about
	Because []int     `json:"because,omitempty"`
}

func (b *builder[T]) addFunc(ctx context.Context, fn *ir.Func, all *sparseflow.Result[T]) {
	start, end := fn.Pkg.Position(fn.Pos), fn.Pkg.Position(fn.End)
	entry := funcEntry{Name: fn.Name(), Package: fn.Pkg.Types.Path()}
	if fn.Role == ir.Initializer {
		for _, file := range fn.Pkg.Source.Files {
			if id := b.file(file.Name); b.index.Files[id].Init < 0 {
				b.index.Files[id].Init = len(b.index.Funcs)
			}
		}
	} else {
		entry.Start, entry.End, entry.Facts = b.place(start), b.place(end), factsBefore(all, end)-factsBefore(all, start)
	}
	b.index.Funcs = append(b.index.Funcs, entry)

	var record funcRecord
	if fn.NumValues() > maxListed {
		record.Omitted = fmt.Sprintf("This function has %d instructions, and the page lists at most %d. The dump and explain commands have no such limit.", fn.NumValues(), maxListed)
	} else if result, err := b.explainer.Solve(ctx, fn); err != nil {
		record.Omitted = err.Error()
	} else {
		record.Blocks = b.blocks(ctx, result)
	}
	put(&b.page.funcs, record)
}

func factsBefore[T any](result *sparseflow.Result[T], at token.Position) int {
	n, _ := slices.BinarySearchFunc(result.Facts, at, func(f sparseflow.Fact[T], at token.Position) int {
		return position.Compare(f.Position, at)
	})
	return n
}

func (b *builder[T]) blocks(ctx context.Context, r flow.Result[T]) (blocks []blockRecord) {
	fn := r.Func
	var dfs graph.DFS[ir.BlockID]
	var dom graph.Dominators[ir.BlockID]
	var frontier graph.Frontier[ir.BlockID]
	dfs.Compute(fn, ir.Entry)
	dom.Compute(fn, ir.Entry)
	frontier.Reset(fn, &dom)
	for id := range fn.Blocks() {
		block := blockRecord{ID: id, Dead: !r.Executable[id], Number: dfs.Number(id), Idom: dom.Idom(id)}
		if fn.Len() <= maxFrontiers {
			block.Frontier = slices.Sorted(slices.Values(frontier.Of(id)))
		}
		open := b.ways(r, id)
		for i, to := range fn.Succs(id) {
			block.Edges = append(block.Edges, edgeRecord{to, dfs.Class(fn, id, i).String(), !open[i] || !r.Executable[to]})
		}
		for in := range fn.Code(id) {
			block.Code = append(block.Code, b.instr(ctx, r, in))
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// ways reports which successors a block may go to.
func (b *builder[T]) ways(r flow.Result[T], id ir.BlockID) [2]bool {
	open := [2]bool{r.Executable[id], r.Executable[id]}
	decider, decides := b.analysis.(flow.Decider[T])
	if last := r.Func.Instr(r.Func.Last(id)); open[0] && last.Op() == ir.OpIf && decides && !b.allEdges {
		if cond := r.Facts[last.Args()[0]]; !b.analysis.Equal(cond, b.analysis.Bottom()) {
			open[0], open[1] = decider.Decide(cond)
		}
	}
	return open
}

func (b *builder[T]) instr(ctx context.Context, r flow.Result[T], in ir.Instr) instrRecord {
	record := instrRecord{ID: in.Value(), At: b.place(in.Position()), Text: lineOf(in), Args: in.Args(), Why: -1, Rank: rankOf(in), Variable: in.VarName()}
	if in.Op() == ir.OpCall {
		if callee, listed := b.declared[in.Object().Pos()]; listed {
			record.Callee = &callee
		}
	}
	about := in
	if in.Op() == ir.OpStore && r.Executable[in.Block()] {
		about = in.Arg(1)
	}
	if flow.RuleOf(about) != flow.RuleNone || !r.Executable[in.Block()] {
		if step, err := b.explainer.Why(ctx, about); err == nil { // else the run was cancelled
			record.Why = b.step(step)
			if about == in {
				record.Fact = step.Fact
			}
		}
	}
	return record
}

// lineOf returns an instruction's text with a package's name for its path, which would crowd out the rest.
func lineOf(in ir.Instr) string {
	text := in.String()
	switch in.Op() {
	case ir.OpCall, ir.OpInvoke, ir.OpFunc, ir.OpGlobal:
		if pkg := in.Object().Pkg(); pkg != nil {
			text = strings.Replace(text, pkg.Path()+".", pkg.Name()+".", 1)
		}
	case ir.OpClosure:
		pkg := in.Func().Pkg.Types
		text = strings.Replace(text, pkg.Path()+".", pkg.Name()+".", 1)
	}
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}

// step puts root and all behind it on the shelf, unless they are there, and returns its number.
func (b *builder[T]) step(root *explain.Step) int {
	var queue []*explain.Step
	number := func(step *explain.Step) int {
		id, known := b.steps[step]
		if !known {
			id = len(b.steps)
			b.steps[step], queue = id, append(queue, step)
		}
		return id
	}
	id := number(root)
	for ; len(queue) > 0; queue = queue[1:] {
		record := stepRecord{note: note{b.place(queue[0].Position), queue[0].Text(b.verb)}}
		if at := queue[0].At; at.Func() != nil {
			record.Value = new(at.Value())
		}
		for _, reason := range queue[0].Because {
			record.Because = append(record.Because, number(reason))
		}
		put(&b.page.steps, record)
	}
	return id
}
