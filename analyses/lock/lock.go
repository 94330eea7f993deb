// Package lock finds the locks of package sync that are taken twice, or that a
// function keeps by mistake.
//
// It is a protocol for package state. That a function returns with a lock held is
// no fault in itself, since that may be its job. It is one if the function
// releases the lock on its other ways out, or if no other code would release it.
package lock

import (
	"context"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state"
)

const (
	locked     state.State = "locked"
	readLocked state.State = "locked for reading"
	unlocked   state.State = "unlocked"
)

var receiver = state.Arg(0)

func deadlocks(held state.State) state.Move {
	return state.Move{Object: receiver, From: held, To: state.Broken, Note: "it is locked again here"}
}

// A second read lock waits only if a writer comes between, so it is no evidence.
var byMethod = map[string][]state.Move{
	"Lock":     {deadlocks(locked), deadlocks(readLocked), {Object: receiver, Starts: true, To: locked}},
	"RLock":    {deadlocks(locked), {Object: receiver, From: readLocked, To: state.Unknown}, {Object: receiver, Starts: true, To: readLocked}},
	"TryLock":  {{Object: receiver, Starts: true, To: locked, If: state.ReturnsTrue}},
	"TryRLock": {{Object: receiver, Starts: true, To: readLocked, If: state.ReturnsTrue}},
	"Unlock":   {{Object: receiver, From: locked, To: unlocked}},
	"RUnlock":  {{Object: receiver, From: readLocked, To: unlocked}},
}

// Protocol is that of sync.Mutex, sync.RWMutex and sync.Locker.
type Protocol struct{}

// Moves implements [state.Protocol].
func (Protocol) Moves(call flow.Call) []state.Move { return movesOf(call.Callee) }

func movesOf(fn *types.Func) []state.Move {
	if fn == nil || fn.Pkg() == nil || fn.Pkg().Path() != "sync" {
		return nil
	}
	return byMethod[fn.Name()]
}

// Shared implements [state.Sharer].
func (Protocol) Shared() bool { return true }

// States implements [state.Typer].
func (Protocol) States(t types.Type) []state.State {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "sync" {
		switch named.Obj().Name() {
		case "Mutex", "Locker":
			return []state.State{locked}
		case "RWMutex":
			return []state.State{locked, readLocked}
		}
	}
	return nil
}

// Analyze returns the faults in the targets among pkgs, and the report that they
// were read from. That is never nil. A lock that is kept is reported where it is
// taken, and a second lock at the call that leads to it.
func Analyze(ctx context.Context, pkgs []*ir.Package, opts state.Options) ([]state.Finding, *state.Report, error) {
	report, err := state.Analyze(ctx, pkgs, Protocol{}, opts)
	var findings []state.Finding
	byPackage := map[*ir.Package]usage{}
	for _, object := range report.Objects {
		pkg := object.Start.Func().Pkg
		if byPackage[pkg] == nil {
			byPackage[pkg] = usageOf(pkg)
		}
		if f, found := keptByMistake(object, byPackage[pkg]); found {
			findings = append(findings, f)
		}
		for _, e := range object.Ends {
			if e.State == state.Broken && !e.Doubtful {
				findings = append(findings, state.Finding{At: e.At, Message: "deadlock: this takes a lock that is already held", Trace: e.Trace})
			}
		}
	}
	return findings, report, err
}

func keptByMistake(object state.Object, u usage) (_ state.Finding, found bool) {
	var kept, rest []state.End
	for _, e := range object.Ends {
		if e.State == object.State && !e.Doubtful && !shutsDown(e.At, object.Start) && !(e.Returned && returnsLock(e.At)) {
			kept = append(kept, e)
		} else if e.State != object.State && e.State != state.Broken {
			rest = append(rest, e)
		}
	}
	var own []operation
	if !object.Indirect {
		own = u.inFunctionOf(object)
	}
	if kept == nil || len(own) > 0 && !own[0].takes { // its caller holds the lock, and it lets go for a while
		return state.Finding{}, false
	}
	failed := func(e state.End) bool { return e.Failed }
	succeeded := func(e state.End) bool { return !e.Failed }
	returns := func(e state.End) bool { return e.At.Op() == ir.OpReturn }
	another := object.Indirect || u.isReleasedElsewhere(object)
	f := state.Finding{At: object.Start, Message: "this lock is not released on every way out", Trace: kept[0].Trace}
	switch {
	case rest == nil:
		f.Message = "this lock is never released"
		return f, !another && !isReleasedNearby(own, object.Start) && guardsWork(object.Start)
	case !slices.ContainsFunc(kept, returns):
		return f, !another
	case !slices.ContainsFunc(rest, succeeded) && !slices.ContainsFunc(kept, failed):
		return f, !another // it keeps the lock just when it succeeds
	}
	return f, slices.ContainsFunc(rest, func(e state.End) bool { return e.State == unlocked }) || !another || slices.ContainsFunc(kept, failed)
}

func returnsLock(ret ir.Instr) bool {
	return slices.ContainsFunc(ret.Args(), func(v ir.Value) bool { return Protocol{}.States(ret.Func().Instr(v).Type()) != nil })
}

var farewell = regexp.MustCompile(`^(?i:exit|quit|shutdown|terminate)($|[A-Z])`)

// shutsDown reports whether a way out follows a call that, by its name, ends what the lock is part
// of. Such code keeps a lock on purpose, so that nothing else runs meanwhile.
func shutsDown(end, start ir.Instr) bool {
	for in := range end.Func().Code(end.Block()) {
		call, isCall := flow.CallOf(in)
		if isCall && in.Value() > start.Value() && (call.Callee != nil && farewell.MatchString(call.Callee.Name()) || call.Callee == nil && farewell.MatchString(in.Arg(0).VarName())) {
			return true
		}
	}
	return false
}

// guardsWork reports whether a function goes on to do anything but take more locks.
func guardsWork(start ir.Instr) bool {
	for in := range start.Func().Instrs() {
		call, isCall := flow.CallOf(in)
		works := isCall && movesOf(call.Callee) == nil || in.Op() == ir.OpBuiltin || in.IsWrite() ||
			slices.Contains([]ir.Op{ir.OpLoad, ir.OpSend, ir.OpRecv, ir.OpSelect}, in.Op())
		if works && in.Value() > start.Value() {
			return true
		}
	}
	return false
}

// usage lists what each declared function of a package, with its closures, does to each lock.
type usage map[declaration]map[*ir.Func][]operation

// A declaration stands for all the locks in one field or variable, taken in one way.
type declaration struct {
	object types.Object // or else
	local  *ir.Func
	held   state.State
}

type operation struct {
	pos   token.Pos
	takes bool
}

func usageOf(pkg *ir.Package) usage {
	u := usage{}
	for _, fn := range pkg.Funcs {
		for in := range fn.Instrs() {
			var method *types.Func
			if in.Op() == ir.OpCall || in.Op() == ir.OpInvoke {
				method = in.Object().(*types.Func)
			} else if in.Op() == ir.OpClosure && in.Closure().Role == ir.Wrapper && len(in.Args()) == 1 {
				method = in.Closure().Object // a method value
			}
			moves := movesOf(method)
			if moves == nil || fn.Role == ir.Wrapper {
				continue
			}
			last := moves[len(moves)-1]
			d := declarationOf(in, last.From)
			if last.Starts {
				d.held = last.To
			}
			if u[d] == nil {
				u[d] = map[*ir.Func][]operation{}
			}
			u[d][outermost(fn)] = append(u[d][outermost(fn)], operation{in.Pos(), last.Starts})
		}
	}
	return u
}

// declarationOf names the receiver of a call. It has no name if a caller or a callee supplies it.
func declarationOf(call ir.Instr, held state.State) declaration {
	for in := call.Arg(0); ; in = in.Arg(0) {
		switch in = in.Origin(); in.Op() {
		case ir.OpLoad, ir.OpIndexAddr, ir.OpLookup:
			continue
		case ir.OpGlobal:
			return declaration{object: in.Object(), held: held}
		case ir.OpAlloc, ir.OpFreeVar:
			return declaration{local: outermost(in.Func()), held: held}
		case ir.OpField, ir.OpFieldAddr:
			owner := ir.CoreType(in.Arg(0).Type())
			if pointer, ok := owner.(*types.Pointer); ok {
				owner = ir.CoreType(pointer.Elem())
			}
			if fields, ok := owner.(*types.Struct); ok {
				return declaration{object: fields.Field(in.Index()).Origin(), held: held}
			}
		}
		return declaration{held: held}
	}
}

func outermost(fn *ir.Func) *ir.Func {
	for fn.Parent != nil {
		fn = fn.Parent
	}
	return fn
}

// isReleasedElsewhere reports whether some function releases the lock without
// taking it, or whether the lock is one of which that cannot be told.
func (u usage) isReleasedElsewhere(object state.Object) bool {
	d := declarationOf(object.Start, object.State)
	for _, operations := range u[d] {
		if !slices.ContainsFunc(operations, func(op operation) bool { return op.takes }) {
			return true
		}
	}
	return d.object == nil && d.local == nil
}

// inFunctionOf returns, in source order, what the function that takes a lock does to those of its declaration.
func (u usage) inFunctionOf(object state.Object) []operation {
	operations := u[declarationOf(object.Start, object.State)][outermost(object.Start.Func())]
	return slices.SortedFunc(slices.Values(operations), func(a, b operation) int { return int(a.pos - b.pos) })
}

// isReleasedNearby reports whether a release follows, which may be of the same lock
// under another name. A closure may run at any point, so there it is enough that
// the releases are no fewer than the locks.
func isReleasedNearby(own []operation, start ir.Instr) bool {
	releases := slices.DeleteFunc(slices.Clone(own), func(op operation) bool { return op.takes })
	if start.Func().Parent != nil && 2*len(releases) >= len(own) {
		return true
	}
	next := slices.IndexFunc(own, func(op operation) bool { return op.pos > start.Pos() })
	return next >= 0 && !own[next].takes
}
