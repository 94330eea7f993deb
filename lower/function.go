package lower

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
)

// lowerer walks the syntax of one function. It stands on [places], [variables],
// [values] and [flow], each of which uses only those after it.
type lowerer struct {
	places
	parent *lowerer

	results  []*types.Var // nil unless the results live in variables
	defers   bool
	loopBody *loopBody // of a RangeBody

	depth   int // of statement lists
	targets []target
	stack   []ir.Value // operands being gathered
}

// begin starts on the body of fn, with the buffers of an earlier function.
func (u *unit) begin(fn *ir.Func, parent *lowerer) *lowerer {
	l := &lowerer{}
	if n := len(u.idle) - 1; n >= 0 {
		l, u.idle = u.idle[n], u.idle[:n]
	}
	if l.varIDs == nil || len(l.varIDs) > 64 { // clearing costs a map's greatest size
		l.varIDs = map[*types.Var]ir.VarID{}
	}
	clear(l.varIDs)
	blocks := flow{Builder: ir.NewBuilder(fn), fn: fn, labels: l.labels[:0], edges: l.edges[:0]}
	vars := variables{
		values: values{u, blocks}, varIDs: l.varIDs, homes: l.homes[:0], captured: l.captured[:0],
		order: order{firstCall: ir.NoValue, lastCall: ir.NoValue, pending: l.pending[:0], settled: l.settled[:0]},
	}
	*l = lowerer{places: places{vars, l.steps[:0]}, parent: parent, targets: l.targets[:0], stack: l.stack[:0]}
	return l
}

// finish hands the function on. Its list of captured variables stays valid
// until the next begin.
func (l *lowerer) finish() {
	l.closeGotos()
	l.sequencePoint()
	slices.SortFunc(l.settled, func(a, b read) int { return cmp.Compare(a.value, b.value) })
	for _, r := range l.settled {
		if in := l.fn.Instr(r.value); in.Op() != ir.OpGet || l.inMemory(in.Var()) {
			l.MarkUnordered(r.value, r.lo, r.hi)
		}
	}
	if l.done != nil {
		l.done(l.fn)
	}
	l.fn.Shrink()
	l.idle = append(l.idle, l)
}

// function lowers a declared function or a literal.
func (l *lowerer) function(body *ast.BlockStmt) {
	sig, first := l.fn.Sig, 0
	if recv := sig.Recv(); recv != nil {
		l.param(0, recv)
		first = 1
	}
	for i := range sig.Params().Len() {
		l.param(first+i, sig.Params().At(i))
	}

	l.defers = containsDefer(body)
	if results := sig.Results(); results.Len() > 0 && (l.defers || results.At(0).Name() != "") {
		l.declareResults(slices.Collect(results.Variables()))
	}
	recovered := l.newLabel()
	if l.defers {
		l.Pos = body.Lbrace
		l.Catch(ir.NoBlock, ir.NoBlock)
		rest := l.newLabel()
		l.leave(rest, edge{slot: 0})
		l.leave(recovered, edge{slot: 1})
		l.place(rest)
	}

	l.stmtList(body.List)
	l.Pos = body.Rbrace
	if !l.dead && sig.Results().Len() > 0 {
		l.spin() // the type checker has proved that control cannot get here
	} else if !l.dead {
		l.returnResults()
	}
	if l.defers {
		l.place(recovered)
		l.returnRecovered()
	}
}

func (l *lowerer) param(index int, object *types.Var) ir.Value {
	if object.Pos().IsValid() {
		l.Pos = object.Pos()
	}
	return l.Param(index, l.newVar(object))
}

func containsDefer(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.DeferStmt:
			found = true
		case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt,
			*ast.SelectStmt, *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt:
			return !found
		}
		return false
	})
	return found
}

// declareResults gives the results variables. After a recovery a function
// returns whatever they held at the panic, which no phi can say. So in a
// function that defers, each is mirrored in memory and can stay top-level.
func (l *lowerer) declareResults(results []*types.Var) {
	l.results = results
	for _, object := range results {
		v := l.declareZero(object)
		if l.defers {
			l.homes[v].mirror = l.Emit(ir.OpAlloc, l.pkg.PointerTo(l.varType(v)))
		}
	}
}

// source returns the function that a return statement here leaves.
func (l *lowerer) source() *lowerer {
	for l.loopBody != nil {
		l = l.parent
	}
	return l
}

func (l *lowerer) returnStmt(s *ast.ReturnStmt) {
	source, mark := l.source(), len(l.stack)
	results := source.fn.Sig.Results()
	if len(s.Results) > 0 {
		l.pushValues(s.Results, results.Len(), func(i int) ir.TypeID { return l.pkg.TypeID(results.At(i).Type()) })
	}
	l.Pos = s.Return
	if len(s.Results) > 0 {
		for i, object := range source.results {
			l.setVar(l.variable(object), l.stack[mark+i])
		}
	}
	switch {
	case l.loopBody != nil:
		l.leaveLoopBody(&ast.ReturnStmt{Return: s.Return})
	case l.defers || len(s.Results) == 0:
		l.returnResults()
	default:
		l.terminate(ir.OpReturn, l.stack[mark:]...)
	}
	l.stack = l.stack[:mark]
}

func (l *lowerer) returnResults() {
	if l.defers {
		l.Emit(ir.OpRunDefers, ir.NoType)
	}
	mark := len(l.stack)
	for _, object := range l.results {
		l.push(l.Get(l.variable(object), false))
	}
	l.terminate(ir.OpReturn, l.pop(mark)...)
}

func (l *lowerer) returnRecovered() {
	l.Emit(ir.OpRunDefers, ir.NoType)
	mark := len(l.stack)
	for _, object := range l.results {
		if v := l.variable(object); l.inMemory(v) {
			l.push(l.Get(v, false))
		} else {
			l.push(l.Emit(ir.OpLoad, l.varType(v), l.homes[v].mirror))
		}
	}
	l.terminate(ir.OpReturn, l.pop(mark)...)
}

// closure lowers a nested function by calling body, and makes a value of it.
func (l *lowerer) closure(role ir.Role, sig *types.Signature, node ast.Node, body func(*lowerer)) ir.Value {
	fn := l.pkg.NewFunc(role, nil, sig, l.fn)
	fn.Pos, fn.End = node.Pos(), node.End()
	inner := l.begin(fn, l)
	body(inner)
	inner.finish()

	l.Pos = fn.Pos
	mark := len(l.stack)
	for _, object := range inner.captured {
		l.push(l.varAddress(l.variable(object)))
	}
	return l.Closure(l.pkg.TypeID(sig), fn, l.pop(mark)...)
}

func (l *lowerer) push(v ir.Value) { l.stack = append(l.stack, v) }

// pop returns what was pushed since the stack had length mark. It is valid
// until the next push.
func (l *lowerer) pop(mark int) []ir.Value {
	values := l.stack[mark:]
	l.stack = l.stack[:mark]
	return values
}
