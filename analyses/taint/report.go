package taint

import (
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file decides which uses of untrusted data are findings.

func (u use) kinds() model.Kinds {
	switch {
	case u.gap != "":
		return model.AllKinds
	case u.open != nil:
		return u.open.Kinds
	}
	return 1 << u.kind
}

// isReached reports whether the solution has harmful data at a use.
func (p *program) isReached(u use) bool { return p.marksOf(p.graph.Node(u.data))&marks(u.kinds()) != 0 }

// isArmed reports whether the conditions of a sink hold.
func (p *program) isArmed(u use) bool {
	if u.call != nil && p.isNeverMade(u.call) {
		return false
	}
	if u.sink != nil {
		return p.meets(u.call, u.sink.If) && (u.sink.Unless == nil || !p.meets(u.call, u.sink.Unless))
	}
	return u.writer == pointer.Outside || !p.isProtected(u)
}

func (p *program) report(ps *paths, result *Result) {
	for _, u := range p.uses {
		path := ps.to(p.graph.Node(u.data), marks(u.kinds()))
		if path == nil || u.open != nil || !p.isArmed(u) {
			continue
		}
		moves, source := p.movesTo(u, path)
		// A sink in a wrapper or in a dependency is reported where the targets lead to it.
		var in ir.Instr
		for _, m := range moves {
			if at := p.instr(m.at); at.Func().Pkg.Source.Target {
				in = at
			}
		}
		switch {
		case in.Func() == nil:
		case u.gap != "":
			result.Gaps = append(result.Gaps, Gap{in.Pos(), in.Position(), u.gap, !u.unseen})
		default:
			result.Gaps = append(result.Gaps, p.merges(moves)...)
			result.Findings = append(result.Findings, Finding{
				Rule: "taint/" + p.models.Kinds[u.kind].Name, Pos: in.Pos(), Position: in.Position(), Func: in.Func().Name(),
				Message: source.label + " " + p.reaches(u),
				Trace:   slices.Concat(source.before, p.steps(moves), u.after),
			})
		}
	}
}

// merges returns the first function on a trace whose calls were not told apart.
func (p *program) merges(moves []move) []Gap {
	for _, m := range moves[1:] {
		if instance := &p.instances[m.at.Instance]; instance.Merged && m.at.Instance != moves[len(moves)-1].at.Instance {
			fn := instance.Func
			return []Gap{{fn.Pos, fn.Pkg.Position(fn.Pos), "the calls of " + shortFunc(fn) + " are too deep or too many to tell apart, so a flow through it may be false", false}}
		}
	}
	return nil
}

func (p *program) reaches(u use) string {
	return "reaches " + p.models.Kinds[u.kind].Sink + " " + u.where
}

// movesTo is moves with the use itself as the last.
func (p *program) movesTo(u use, path []arrival) ([]move, *rule) {
	moves, source := p.moves(path)
	last := move{at: u.at, message: p.reaches(u)}
	if u.after != nil || u.open != nil {
		last.message = "is passed to " + u.call.name
	}
	for !p.isWritten(p.instr(last.at).Func()) {
		instance := &p.instances[last.at.Instance]
		if instance.Caller == pointer.NoInstance {
			return moves, source
		}
		last.at = site{Instance: instance.Caller, Value: instance.Site}
	}
	if n := len(moves) - 1; n == 0 && moves[0].at == last.at && source.before != nil {
		return moves, source // all of the flow lies in other packages
	} else if n > 0 && moves[n].at == last.at {
		moves = moves[:n]
	}
	return append(moves, last), source
}

// protection is a call after which writing to some writer does no harm of some kinds.
type protection struct {
	call *call
	by   *model.Sanitizer
}

func (p *program) addProtections() {
	for _, c := range p.protectors {
		for _, s := range c.protects {
			p.walkContainers(p.inputs(c, *s.Protects), func(l pointer.Loc, _ bool) bool {
				p.protected[l] = append(p.protected[l], protection{c, s})
				return true
			})
		}
	}
}

// isProtected reports whether a protection surely comes before a write. Either
// may lie in a callee of the function that orders them.
func (p *program) isProtected(u use) bool {
	for _, guard := range p.protected[u.writer] {
		if guard.by.Kinds&u.kinds() == 0 || !p.meets(guard.call, guard.by.If) || p.instr(guard.call.site).Mode() != ir.Now || p.isUndone(guard, u) {
			continue
		}
		for first := guard.call.site; first.Instance != pointer.NoInstance; first = p.caller(first) {
			for then := u.at; then.Instance != pointer.NoInstance; then = p.caller(then) {
				if then.Instance == first.Instance && p.precedes(first, then) {
					return true
				}
			}
			if slices.ContainsFunc(p.returns(first.Instance), func(ret site) bool { return p.runs(ret) && !p.precedes(first, ret) }) {
				break
			}
		}
	}
	return false
}

// isUndone reports whether a header that protects may be set to something else, later but before a write.
func (p *program) isUndone(guard protection, u use) bool {
	name := model.Place{Index: 0}
	return slices.ContainsFunc(p.protected[u.writer], func(other protection) bool {
		return other.by == guard.by && strings.EqualFold(p.text(other.call, name), p.text(guard.call, name)) && p.runs(other.call.site) &&
			!p.meets(other.call, other.by.If) && p.mayPrecede(guard.call.site, other.call.site) && p.mayPrecede(other.call.site, u.at)
	})
}

// mayPrecede reports whether control may get from one instruction to another, in a function that leads to both.
func (p *program) mayPrecede(first, then site) bool {
	first, then, found := p.inCommonCaller(first, then)
	if !found {
		return false
	}
	a, b := p.instr(first), p.instr(then)
	if a.Block() == b.Block() {
		return first.Value < then.Value
	}
	var later graph.DFS[ir.BlockID]
	later.Compute(a.Func(), a.Block())
	return later.Reached(b.Block())
}

// inCommonCaller returns the instructions that lead to a and to b, in the last instance that leads to both.
func (p *program) inCommonCaller(a, b site) (_, _ site, found bool) {
	for a.Instance != b.Instance {
		if a.Instance > b.Instance {
			a = p.caller(a)
		} else {
			b = p.caller(b)
		}
	}
	return a, b, a.Instance != pointer.NoInstance
}

// caller returns the call that the instance of a site was cloned for, if any.
func (p *program) caller(of site) site {
	instance := &p.instances[of.Instance]
	return site{Instance: instance.Caller, Value: instance.Site}
}

// precedes reports whether one instruction of an instance dominates another.
func (p *program) precedes(first, then site) bool {
	a, b := p.instr(first), p.instr(then)
	if a.Block() == b.Block() {
		return first.Value < then.Value
	}
	dominators := p.dominators[a.Func()]
	if dominators == nil {
		dominators = new(graph.Dominators[ir.BlockID])
		dominators.Compute(a.Func(), ir.Entry)
		p.dominators[a.Func()] = dominators
	}
	return dominators.Dominates(a.Block(), b.Block())
}
