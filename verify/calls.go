package verify

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
)

// callers are the places that a call graph says make some call.
type callers struct {
	lines    map[line]bool
	deferers []*ir.Func // a deferred call comes from wherever its function returns
}

func (c *callers) add(call ir.Instr) {
	if call.Mode() == ir.Defer {
		fn := call.Func()
		for fn.Role == ir.RangeBody {
			fn = fn.Parent
		}
		c.deferers = append(c.deferers, fn)
		return
	}
	if c.lines == nil {
		c.lines = map[line]bool{}
	}
	at := call.Position()
	c.lines[line{at.Filename, at.Line}] = true
}

func (c *callers) has(from line) bool {
	return c.lines[from] || slices.ContainsFunc(c.deferers, func(fn *ir.Func) bool {
		start, end := fn.Pkg.Position(fn.Pos), fn.Pkg.Position(fn.End)
		return start.Filename == from.file && start.Line <= from.number && from.number <= end.Line
	})
}

// A callee is a function of the source, in all the builds that have it.
type callee struct {
	fn   *ir.Func
	site *site
	callers
}

func (p *plan) addCalls(program *sparseflow.Program, c Claims) {
	var callees []*callee
	byPos, byName := map[token.Pos]*callee{}, map[string]*callee{}
	for fn := range program.Funcs() {
		end := fn.Pkg.Position(fn.End)
		if f := p.files[end.Filename]; f != nil && fn.Role != ir.Wrapper && fn.Role != ir.Initializer && byPos[fn.Pos] == nil {
			if s := p.probeEntry(f, end.Offset); s != nil {
				to := &callee{fn: fn, site: s}
				callees, byPos[fn.Pos], byName[fn.Name()] = append(callees, to), to, to
			}
		}
	}
	var ofOutside, ofOutsideValues, ofBodiless callers
	for edge := range c.calls {
		var to *callee
		switch {
		case edge.Callee.Func != nil:
			to = byPos[edge.Callee.Func.Pos]
		case edge.Callee.Object != nil: // perhaps of a build that was not analysed
			to = byName[edge.Callee.Name()]
		case edge.Site.Op() == ir.OpCallValue:
			ofOutsideValues.add(edge.Site)
			fallthrough
		default:
			ofOutside.add(edge.Site)
		}
		if to != nil {
			to.add(edge.Site)
		} else if edge.Callee.Object != nil && (edge.Callee.Func == nil || !edge.Callee.Func.HasBody()) {
			ofBodiless.add(edge.Site)
		}
	}
	alsoOutside, adapted := outsideBuilds(program), adapters(program)

	p.checks = append(p.checks, func(r *Result) {
		tally := Tally{Name: c.name}
		for _, to := range callees {
			for _, from := range to.site.callers {
				if f := p.files[from.file]; f == nil || f.relined || to.fn.Object != nil && adapted[adapter{from, to.fn.Object.Name()}] {
					continue // the real caller is not known
				}
				tally.Facts++
				if to.has(from) || alsoOutside[to.fn.Pkg.Types.Path()] && ofOutside.has(from) ||
					isReflectable(to.fn) && ofOutsideValues.has(from) || to.fn.IsLinked() && ofBodiless.has(from) {
					continue
				}
				tally.Broken++
				at := token.Position{Filename: from.file, Line: from.number}
				r.Broken = append(r.Broken, Broken{c.name, at, "this line called " + to.fn.Name() + ", but the call graph has no such edge"})
			}
		}
		tally.Exercised = tally.Facts
		r.Tallies = append(r.Tallies, tally)
	})
}

// An adapter is a function value made of a method or of a generic function, by
// its line and that function's name.
type adapter struct {
	line
	name string
}

// adapters finds them all. In generic code the compiler makes each a closure,
// whose frame then stands in for that of the caller.
func adapters(program *sparseflow.Program) map[adapter]bool {
	all := map[adapter]bool{}
	for fn := range program.Funcs() {
		for in := range fn.Instrs() {
			var name string
			switch {
			case in.Op() == ir.OpClosure && in.Closure().Role == ir.Wrapper:
				name = in.Closure().Object.Name()
			case in.Op() == ir.OpFunc && in.TypeArgs() != nil:
				name = in.Object().Name()
			default:
				continue
			}
			at := in.Position()
			all[adapter{line{at.Filename, at.Line}, name}] = true
		}
	}
	return all
}

// outsideBuilds returns the import paths that have a build that was not
// analysed. A target has one when it is compiled anew for another's tests.
func outsideBuilds(program *sparseflow.Program) map[string]bool {
	paths, seen := map[string]bool{}, map[*types.Package]bool{}
	var work []*types.Package
	for _, pkg := range program.Packages {
		seen[pkg.Types], work = true, append(work, pkg.Types)
	}
	for i := 0; i < len(work); i++ {
		for _, imported := range work[i].Imports() {
			if !seen[imported] {
				seen[imported], paths[imported.Path()], work = true, true, append(work, imported)
			}
		}
	}
	return paths
}

// isReflectable reports whether package reflect can make a function value that
// runs fn. To the call graph that value is outside code, but it leaves no frame
// of its own on the stack.
func isReflectable(fn *ir.Func) bool {
	if fn.Sig.Recv() != nil {
		return fn.Object.Exported()
	}
	isValues := func(t *types.Tuple) bool { return t.Len() == 1 && t.At(0).Type().String() == "[]reflect.Value" }
	return isValues(fn.Sig.Params()) && isValues(fn.Sig.Results()) // as MakeFunc takes
}
