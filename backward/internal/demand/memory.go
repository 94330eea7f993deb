package demand

import (
	"github.com/sparseflow/sparseflow/backward/internal/borrow"
	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/ir"
)

// A part is a variable or some of it, as one function sees it.
type part struct {
	root *borrow.Root
	path borrow.Path
}

// A cell holds the nodes of a part that something stores to.
type cell struct {
	part
	after map[ir.Value]node // what is needed just after a store, or a call that borrows

	exit   node // needed when the function returns
	always node // needed at every point: by an alias in a caller, or after a panic
	shared node // needed at every point once the variable is exposed: by borrowers that outlast their loan
	late   node // shared, and all that the function itself reads once the variable is exposed
}

// maxParts is how many parts of one root are told apart. Of the rest, everything is needed.
const maxParts = 256

// memory links stores to loads. It makes a node when another asks for it, and
// defines it later, so that a long chain of calls takes no deep recursion.
type memory struct {
	*Graph
	paths     paths
	cells     map[part]*cell
	reads     map[part]node
	parts     map[*borrow.Root]int
	exposures map[*borrow.Root]func(ir.Value) bool
	undefined []func()
}

func linkMemory(g *Graph, variables *borrow.Variables, paths paths) {
	m := &memory{Graph: g, paths: paths, cells: map[part]*cell{}, reads: map[part]node{},
		parts: map[*borrow.Root]int{}, exposures: map[*borrow.Root]func(ir.Value) bool{}}
	for _, root := range variables.Roots() {
		for _, store := range root.Stores {
			if c := m.cell(part{root, store.Path}); c != nil {
				g.written[root.Func.Instr(store.At)] = m.after(c, store.At)
			}
		}
		for len(m.undefined) > 0 {
			define := m.undefined[len(m.undefined)-1]
			m.undefined = m.undefined[:len(m.undefined)-1]
			define()
		}
	}
}

func (m *memory) admits(root *borrow.Root) bool {
	m.parts[root]++
	return m.parts[root] <= maxParts
}

// cell returns nil if everything is needed of the part, at every point.
func (m *memory) cell(p part) *cell {
	c := m.cells[p]
	if c == nil && !p.root.Open && m.admits(p.root) {
		c = &cell{p, map[ir.Value]node{}, m.join(), m.join(), m.join(), m.join()}
		m.cells[p] = c
		m.undefined = append(m.undefined, func() {
			m.linkLenders(c)
			m.linkAccesses(c)
		})
	}
	return c
}

func (m *memory) after(c *cell, v ir.Value) node {
	if _, made := c.after[v]; !made {
		c.after[v] = m.join()
	}
	return c.after[v]
}

// readsOf returns all that a function and its borrowers need of a part, wherever they read it.
func (m *memory) readsOf(p part) node {
	if n, made := m.reads[p]; made {
		return n
	}
	if len(p.root.Escapes) > 0 || !m.admits(p.root) {
		return m.top
	}
	n := m.join()
	m.reads[p] = n
	m.undefined = append(m.undefined, func() {
		for _, load := range p.root.Loads {
			m.link(n, m.loaded(p, load))
		}
		for _, loan := range p.root.Loans {
			m.link(n, m.borrowed(p, loan))
		}
	})
	return n
}

// loaded returns what a load needs of a part, or None. A struct has one fact,
// which says nothing of a field but whether it may be needed.
func (m *memory) loaded(p part, load borrow.Access) node {
	switch value := m.Node(p.root.Func.Instr(load.At)); {
	case load.Path == p.path:
		return value
	case load.Path.Covers(p.path) || p.path.Covers(load.Path):
		return m.all(value)
	}
	return defuse.None
}

// borrowed returns what a borrower needs of a part, or None.
func (m *memory) borrowed(p part, loan *borrow.Loan) node {
	switch {
	case loan.Path.Covers(p.path):
		return m.readsOf(part{loan.To, p.path[len(loan.Path):]})
	case p.path.Covers(loan.Path):
		return m.all(m.readsOf(part{root: loan.To}))
	}
	return defuse.None
}

// isExposed reports whether code outside the function may be using the variable
// just before an instruction, because of an earlier one.
func (m *memory) isExposed(root *borrow.Root, at ir.Value) bool {
	if m.exposures[root] == nil {
		exposures := root.Escapes[:len(root.Escapes):len(root.Escapes)]
		for _, loan := range root.Loans {
			if loan.Term.Outlasts() {
				exposures = append(exposures, loan.At)
			}
		}
		m.exposures[root] = m.paths.follows(root.Func, exposures, root.Alloc)
	}
	return at != root.Alloc && m.exposures[root](at)
}

// linkLenders says what the functions that lend a variable need of the borrower's stores.
func (m *memory) linkLenders(c *cell) {
	for _, loan := range c.root.Lenders {
		lender := m.cell(part{loan.From, loan.Path + c.path})
		if lender == nil {
			m.link(c.always, m.top)
			return
		}
		m.link(c.always, lender.always)
		if m.isExposed(loan.From, loan.At) || loan.Term == borrow.Deferred && !isOnlyExposure(loan) {
			m.link(c.always, lender.shared)
		}
		switch loan.Term {
		case borrow.Once:
			m.link(c.exit, m.after(lender, loan.At))
		case borrow.Repeatedly:
			m.link(c.exit, m.after(lender, loan.At))
			m.link(c.exit, m.readsOf(c.part))
		case borrow.Recovered:
			m.link(c.always, m.after(lender, loan.At))
			m.link(c.always, m.readsOf(c.part))
		case borrow.Anytime:
			m.link(c.always, lender.late)
		case borrow.Deferred: // a lender that defers always needs what it needs at its end
		}
	}
}

func isOnlyExposure(loan *borrow.Loan) bool {
	for _, other := range loan.From.Loans {
		if other != loan && other.Term.Outlasts() {
			return false
		}
	}
	return len(loan.From.Escapes) == 0
}

// linkAccesses says what the function itself needs of a cell, and where.
func (m *memory) linkAccesses(c *cell) {
	f, root := c.root.Func, c.root
	var defs, uses []event
	m.link(c.late, c.shared)
	read := func(at ir.Value, need node) {
		if need != defuse.None {
			uses = append(uses, event{at, need})
			if m.isExposed(root, at) {
				m.link(c.late, need)
			}
		}
	}
	// A weak definition may leave the cell as it was.
	define := func(at ir.Value, weak bool) {
		defs = append(defs, event{at, m.after(c, at)})
		if weak {
			uses = append(uses, event{at, m.after(c, at)})
		}
	}

	for _, store := range root.Stores {
		if store.Path.Covers(c.path) {
			define(store.At, !store.Path.IsExact())
			m.link(c.after[store.At], c.always)
			if m.isExposed(root, store.At) {
				m.link(c.after[store.At], c.shared)
			}
		}
	}
	for _, at := range root.Escapes {
		uses = append(uses, event{at, m.top})
		m.link(c.shared, m.top)
	}
	for _, loan := range root.Loans {
		need := m.borrowed(c.part, loan)
		read(loan.At, need)
		if loan.Term.Outlasts() {
			m.link(c.shared, need)
		} else if loan.Path.Covers(c.path) {
			define(loan.At, true)
		}
	}
	for _, load := range root.Loads {
		need := m.loaded(c.part, load)
		read(load.At, need)
		m.linkOutOfOrder(c, f.Instr(load.At), need)
	}
	if root.Alloc == ir.NoValue {
		if f.Defers {
			m.link(c.always, c.exit)
		}
		for b := range f.Blocks() {
			if f.Runs(b) && f.Instr(f.Last(b)).Op() == ir.OpReturn {
				uses = append(uses, event{f.Last(b), c.exit})
			}
		}
	}
	m.paths.link(f, defs, uses)
}

// linkOutOfOrder covers the loads that control flow does not place: that of a
// result, which may follow a panic anywhere, and x in "x + f()".
func (m *memory) linkOutOfOrder(c *cell, load ir.Instr, need node) {
	if c.root.Func.Defers && followsDefers(load) {
		m.link(c.always, need)
	}
	if len(c.root.Loans) == 0 {
		return
	}
	for call := range load.UnorderedWith() {
		m.link(c.late, need)
		if after, borrows := c.after[call.Value()]; borrows {
			m.link(after, need)
		}
	}
}

// followsDefers reports whether a load reads a result, after the deferred calls.
func followsDefers(in ir.Instr) bool {
	for (in.Op() == ir.OpLoad || in.Op() == ir.OpGet) && in.Prev() != ir.NoValue {
		in = in.Func().Instr(in.Prev())
	}
	return in.Op() == ir.OpRunDefers
}
