package guard

import (
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/reuse"
	"github.com/sparseflow/sparseflow/ir"
)

// walker visits the blocks in preorder of the dominator tree. It pushes what
// each edge and each call proves, and gives each use the facts of its class.
type walker struct {
	graph   flowGraph
	numbers numbering
	scope   scope
	merges  merges
	prover  prover
	exits   exits

	heights []int  // by block: that of the scope at its end
	guarded []time // by value: the facts until then are in it already
	result  Result

	names   func(ir.Instr) bool
	leaders []ir.Value // by class, if names are wanted
}

func (w *walker) run(fn *ir.Func, halts Halts, env Env, pass *Pass) Result {
	w.graph.compute(fn, halts)
	w.numbers.compute(&w.graph, env)
	w.scope.reset()
	w.merges.reset(fn)
	w.prover = prover{fn: fn, env: env, understands: pass.Understands, successes: pass.Successes, graph: &w.graph, numbers: &w.numbers, scope: &w.scope, merges: &w.merges}
	w.exits.reset(&w.prover)
	w.heights = reuse.Resized(w.heights, fn.Len())
	w.guarded = reuse.Zeroed(w.guarded, fn.NumValues())
	w.result, w.names = Result{}, pass.Names
	if w.names != nil {
		w.leaders = reuse.Filled(w.leaders, w.numbers.numClasses(), ir.NoValue)
	}

	for _, b := range w.graph.blocks() {
		if b != ir.Entry {
			w.scope.popTo(w.heights[w.graph.dominators.Idom(b)])
			w.enter(b)
		}
		w.visit(b)
		w.heights[b] = w.scope.height()
		for slot, succ := range fn.Succs(b) {
			if w.graph.isLive(b, succ) {
				w.leave(b, slot, succ)
			}
		}
	}
	w.result.Summary = w.exits.summary()
	return w.result
}

// enter pushes what holds on every way into a block. A loop's back edges need
// not agree: what held of a value before the loop holds of it inside.
func (w *walker) enter(b ir.BlockID) {
	var alternatives []facts
	onlyConditions := true
	for k, pred := range w.graph.fn.Preds(b) {
		if !w.graph.isLive(pred, b) || w.graph.isBackEdge(pred, b) {
			continue
		}
		arrival := w.merges.arrival(b, k)
		if !arrival.seen { // the loop has several entries
			return
		}
		alternatives, onlyConditions = append(alternatives, arrival.facts), onlyConditions && w.endsCondition(pred)
	}
	if len(alternatives) > 1 {
		w.merges.index(b, &w.numbers)
	}
	// After the branches of an if statement meet, its condition held or it did not.
	if len(alternatives) == 1 || onlyConditions && len(alternatives) <= maxChoices {
		w.scope.push(either(alternatives))
	}
}

// endsCondition reports whether control leaves a block straight from a test, as
// it does from each side of a || b.
func (w *walker) endsCondition(b ir.BlockID) bool {
	fn := w.graph.fn
	if fn.Instr(fn.Last(b)).Op() == ir.OpIf {
		return true
	}
	for in := range fn.Code(b) {
		if op := in.Op(); op != ir.OpPhi && op != ir.OpAssume && op != ir.OpConst && op != ir.OpJump {
			return false
		}
	}
	return true
}

func (w *walker) visit(b ir.BlockID) {
	for in := range w.graph.fn.Code(b) {
		switch v, op := in.Value(), in.Op(); {
		case v == w.graph.halts[b]:
			return
		case op == ir.OpReturn:
			w.exits.add(in)
		case op == ir.OpPhi:
			w.visitPhi(in)
		case op == ir.OpGet:
			w.use(in, w.guarded[in.Args()[0]], in.Var())
		case keepsClass(in):
			w.guarded[v] = w.guarded[in.Args()[0]]
		case isCallNow(in):
			w.scope.push(w.prover.afterCall(in))
			w.use(in, 0, ir.NoVar)
		case op != ir.OpConst:
			w.use(in, 0, ir.NoVar)
			if in.IsIndexing() {
				w.scope.push(w.prover.inRange(in))
			}
		}
	}
}

func (w *walker) use(in ir.Instr, since time, variable ir.VarID) {
	w.guarded[in.Value()] = w.scope.now
	if !isScalar(in.Kind()) {
		return
	}
	use := Use{Value: in.Value(), Leader: w.leaderOf(in)}
	if c := w.numbers.knownClassOf(in); w.scope.has(c) {
		use.Formula = w.scope.newSince(c, since, variable, in.Value())
	}
	if use.Formula != nil || use.Leader != ir.NoValue {
		w.result.Uses = append(w.result.Uses, use)
	}
}

// leaderOf returns the first of the instructions that equal in, if in computes a
// value that needs a name.
func (w *walker) leaderOf(in ir.Instr) ir.Value {
	if w.names == nil || w.numbers.origin(in) != in || !w.names(in) {
		return ir.NoValue
	}
	leader := &w.leaders[w.numbers.classOf(in)]
	if *leader == ir.NoValue {
		*leader = in.Value()
	}
	return *leader
}

// visitPhi names a phi that merges values, and notes how far any other has been guarded.
func (w *walker) visitPhi(phi ir.Instr) {
	if w.numbers.origin(phi) == phi {
		if leader := w.leaderOf(phi); leader != ir.NoValue && isScalar(phi.Kind()) {
			w.result.Uses = append(w.result.Uses, Use{Value: phi.Value(), Leader: leader})
		}
		return
	}
	b, guarded := phi.Block(), w.scope.now
	for k, pred := range w.graph.fn.Preds(b) {
		if w.graph.isLive(pred, b) && !w.graph.isBackEdge(pred, b) {
			guarded = min(guarded, w.guarded[phi.Args()[k]])
		}
	}
	w.guarded[phi.Value()] = guarded
}

// leave works out what holds on an edge, for the block at its end and for the phis there.
func (w *walker) leave(b ir.BlockID, slot int, succ ir.BlockID) {
	fn := w.graph.fn
	defer w.scope.popTo(w.scope.height())
	if last := fn.Instr(fn.Last(b)); last.Op() == ir.OpIf {
		proved := w.prover.onEdge(last, slot == 0)
		w.markAssumed(proved, succ)
		w.scope.push(proved)
	}
	k := w.merges.place(b, succ)
	arrival := w.merges.arrival(succ, k)
	if !w.graph.isBackEdge(b, succ) {
		arrival.seen, arrival.facts = true, w.scope.above(w.heights[w.graph.dominators.Idom(succ)])
	}
	for phi := range fn.Phis(succ) {
		if w.numbers.origin(phi) != phi || !isScalar(phi.Kind()) {
			continue
		}
		operand := phi.Arg(k)
		if formula := w.scope.newSince(w.numbers.knownClassOf(operand), w.guarded[operand.Value()], phi.Var(), fn.Last(b)); formula != nil {
			w.result.Edges = append(w.result.Edges, Edge{phi.Value(), k, formula})
		}
		if phi.Kind() == ir.KindBool || phi.Kind().IsNilable() {
			if c, known := w.prover.valueOf(operand); known {
				w.merges.operands[phiOperand{phi.Value(), k}] = c
			}
		}
	}
}

// markAssumed finds the facts of an edge that the assumptions at its end repeat.
func (w *walker) markAssumed(proved facts, target ir.BlockID) {
	for in := range w.graph.fn.Code(target) {
		if in.Op() == ir.OpConst {
			continue
		}
		if in.Op() != ir.OpAssume {
			return
		}
		c := w.numbers.classOf(in)
		repeats := func(f fact) bool {
			compare, compares := f.formula.(*Compare)
			return compares && f.class == c && (compare.Relation == in.Relation() || in.Kind() == ir.KindBool)
		}
		if at := slices.IndexFunc(proved, repeats); at >= 0 {
			proved[at].assumed = in.Var()
		}
	}
}
