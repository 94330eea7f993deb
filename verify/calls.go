package verify

import (
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
)

// A callee is a function of the source, in all the builds that have it.
type callee struct {
	name     string
	site     *site
	lines    map[line]bool // where the call graph has a call of it
	deferers []*ir.Func    // the functions that the call graph says defer it
}

func (p *plan) addCalls(program *sparseflow.Program, c Claims) {
	var callees []*callee
	byEnd := map[token.Pos]*callee{}
	for fn := range program.Funcs() {
		end := fn.Pkg.Position(fn.End)
		if f := p.files[end.Filename]; f != nil && isWritten(fn) && byEnd[fn.End] == nil {
			if s := p.probeEntry(f, end.Offset); s != nil {
				byEnd[fn.End] = &callee{name: fn.Name(), site: s, lines: map[line]bool{}}
				callees = append(callees, byEnd[fn.End])
			}
		}
	}
	for edge := range c.calls {
		if fn := edge.Callee.Func; fn != nil && isWritten(fn) && byEnd[fn.End] != nil {
			byEnd[fn.End].add(edge.Site)
		}
	}

	p.checks = append(p.checks, func(r *Report) {
		tally := Tally{Name: c.name}
		for _, to := range callees {
			for _, from := range to.site.callers {
				if f := p.files[from.file]; f == nil || f.relined {
					continue
				}
				tally.Facts++
				if !to.allows(from) {
					tally.Broken++
					at := token.Position{Filename: from.file, Line: from.number}
					r.Broken = append(r.Broken, Broken{c.name, at, "this line called " + to.name + ", but the call graph has no such edge"})
				}
			}
		}
		tally.Exercised = tally.Facts
		r.Tallies = append(r.Tallies, tally)
	})
}

func isWritten(fn *ir.Func) bool { return fn.Role != ir.Wrapper && fn.Role != ir.Initializer }

func (c *callee) add(call ir.Instr) {
	if call.Mode() != ir.Defer {
		at := call.Position()
		c.lines[line{at.Filename, at.Line}] = true
		return
	}
	fn := call.Func()
	for fn.Role == ir.RangeBody {
		fn = fn.Parent
	}
	c.deferers = append(c.deferers, fn)
}

// allows reports whether the call graph explains a call from the line. A
// deferred call comes from wherever its function returns.
func (c *callee) allows(from line) bool {
	return c.lines[from] || slices.ContainsFunc(c.deferers, func(fn *ir.Func) bool {
		start, end := fn.Pkg.Position(fn.Pos), fn.Pkg.Position(fn.End)
		return start.Filename == from.file && start.Line <= from.number && from.number <= end.Line
	})
}
