package pointer

import (
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// loans follows the memory that calls lend to a library.
//
// Take fmt.Println(&t), where t has an exported field of type *U, and U has a
// method String. The call lends its slice, on the terms of fmt: that methods
// called String, Error and so on may be called. Lending a value lends all that
// it points to, now or later:
//
//	the call -> []any -> box(*T) -> t -> new(U)
//	                                |
//	                                (*U).String, with t's field as the receiver
//
// Each of these is a loan, and is made once for all the calls with equal terms,
// so the cost is linear in the heap. What a call does is the sum over the loans
// that it reaches.
//
// Escaped memory is lent by its static type. Methods are then called on Outside,
// and the value in an interface may run any outside code.
type loans struct {
	outside *outside
	heap    *heap

	all     []loan
	byKey   map[loanKey]loanID
	pending []loanKey // those whose contents have yet to be lent

	terms    map[termsKey]*terms
	allTerms []*terms // in a fixed order

	components graph.Components[loanID]
	summaries  []loanSummary // by component
}

type loanID int32

// loan is what a library may do with one argument, one location, or one set of them.
type loan struct {
	loanSummary
	terms *terms // nil for that of a whole call
	next  []loanID
}

// loanKey names the loan of the locations that a pointer of some type addresses.
type loanKey struct {
	terms   *terms
	set     Set
	pointer *Layout
}

// terms say what a library may do with what it is lent.
type terms struct {
	termsKey
	methods []string
	plans   map[*Layout]*plan

	// All that the loans on these terms call.
	called    []InstanceID // methods
	functions []*callable
}

type termsKey struct {
	library *types.Package // nil if it calls no method
	access  model.Access   // one of Writes, WritesDeep, Calls and Formats
	names   string         // of the methods
	// byReflection says that unexported fields are out of reach.
	byReflection bool
}

func newLoans(o *outside) *loans {
	return &loans{outside: o, heap: o.heap, byKey: map[loanKey]loanID{}, terms: map[termsKey]*terms{}}
}

// termsFor returns the terms on which a function of pkg makes one of the accesses of a use.
func (ls *loans) termsFor(pkg *types.Package, access model.Access, use model.Use) *terms {
	key := termsKey{access: access, byReflection: use.Access&model.Formats != 0}
	if access == model.Calls || access == model.Formats {
		key.library, key.names = pkg, strings.Join(use.Methods, " ")
	}
	if ls.terms[key] == nil {
		ls.terms[key] = &terms{termsKey: key, methods: strings.Fields(key.names), plans: map[*Layout]*plan{}}
		ls.allTerms = append(ls.allTerms, ls.terms[key])
	}
	return ls.terms[key]
}

func (ls *loans) add() loanID {
	ls.all = append(ls.all, loan{})
	return loanID(len(ls.all) - 1)
}

// lendValue lends a value, as a part of the loan of a call.
func (ls *loans) lendValue(call loanID, t *terms, value argument) {
	id := ls.add()
	ls.all[id].terms, ls.all[call].next = t, append(ls.all[call].next, id)
	ls.lendContents(id, value, nil)
}

// gains is told that a pointer within a loan has come to address some locations.
func (ls *loans) gains(id loanID, pointer *Layout, added Set) {
	key := loanKey{ls.all[id].terms, added, pointer}
	next, known := ls.byKey[key]
	if !known {
		next = ls.add()
		ls.all[next].terms, ls.byKey[key] = key.terms, next
		ls.pending = append(ls.pending, key)
	}
	ls.all[id].next = append(ls.all[id].next, next)
}

// follow lends the contents of the locations that were lent since the last call.
func (ls *loans) follow() {
	for len(ls.pending) > 0 {
		key := ls.pending[len(ls.pending)-1]
		ls.pending = ls.pending[:len(ls.pending)-1]
		id, locs := ls.byKey[key], ls.heap.sets.Locs(key.set)
		if len(locs) == 1 {
			ls.lendLocation(id, locs[0], key.pointer)
			continue
		}
		for _, l := range locs {
			ls.gains(id, key.pointer, ls.heap.sets.Singleton(l))
		}
	}
}

// lendLocation lends the location l, which a pointer of some type addresses.
func (ls *loans) lendLocation(id loanID, l Loc, pointer *Layout) {
	object, access := ls.heap.objectAt(l), ls.all[id].terms.access
	switch writes := access == model.Writes || access == model.WritesDeep; {
	case pointer.Kind == ir.KindFunc:
		ls.callFunction(id, l)
	case object.Kind == Box:
		ls.lendContents(id, argument{ls.heap.contents(l), object.Layout}, nil)
	case writes && l == Outside:
		ls.all[id].writes = onlyOutside
	case writes:
		ls.write(id, l, pointer.Elem())
	case pointer.Elem() == nil: // an interface or an unsafe pointer from outside
		ls.all[id].outside = true
	case object.Kind == Map:
		ls.lendContents(id, argument{ls.heap.contents(l), pointer.Elem()}, nil)
	default:
		ls.lendContents(id, argument{ls.heap.contents(l), pointer.Elem()}, &l)
	}
}

// write lets the library write the value at l, and put pointers of its own there.
func (ls *loans) write(id loanID, l Loc, value *Layout) {
	leaves := make([]Loc, len(value.Leaves))
	for i, leaf := range value.Leaves {
		leaves[i] = l + leaf.Offset
	}
	ls.all[id].writes = ls.heap.sets.Intern(leaves)
	ls.heap.graph.Flow(ls.heap.contents(l), world, value.Pointers)
	if ls.all[id].terms.access == model.WritesDeep {
		ls.lendContents(id, argument{ls.heap.contents(l), value}, nil)
	}
}

// lendContents calls the methods of a value and its parts, and lends what they
// point to. The address is nil if the value has none.
func (ls *loans) lendContents(id loanID, value argument, address *Loc) {
	p := ls.planFor(ls.all[id].terms, value.layout)
	for _, pointer := range p.pointers {
		ls.heap.graph.AddUse(value.value.Plus(pointer.Pointer), use{kind: useLend, loan: id, layout: pointer.Layout})
	}
	for _, m := range p.methods {
		receiver := world
		if m.instance == NoInstance {
			ls.all[id].outside = true
			ls.outside.exposed.add(m.receiver.Layout)
		} else {
			receiver = ls.outside.instances.all[m.instance].params
			ls.all[id].callbacks = append(ls.all[id].callbacks, m.instance)
		}
		switch part := value.value.Plus(m.receiver.Pointer); {
		case !m.byAddress:
			ls.heap.graph.Flow(receiver, part, m.receiver.Layout.Pointers)
		case address != nil:
			ls.heap.graph.Include(receiver, ls.heap.sets.Shift(ls.heap.sets.Singleton(*address), m.receiver.Offset))
		default: // it copies the part into memory of its own
			ls.heap.graph.Flow(world, part, m.receiver.Layout.Pointers)
			ls.heap.graph.Include(receiver, onlyOutside)
		}
	}
}

// callFunction lets the library call the function value l.
func (ls *loans) callFunction(id loanID, l Loc) {
	code := ls.heap.objectAt(l).code
	if code == nil || code.body == nil {
		ls.all[id].outside = true
		ls.heap.letEscape(l)
		return
	}
	t := ls.all[id].terms
	ls.all[id].callbacks = []InstanceID{ls.outside.callBack(code.function, ls.heap.closureAt(l), 0)}
	t.functions = append(t.functions, code)
}

// loanSummary is what a library may do under some loans.
type loanSummary struct {
	writes    Set
	callbacks []InstanceID
	outside   bool // it may call outside code
}

// The limits of one summary, which keep their total size linear. Past each, the
// library gets for good what it would have been lent.
const (
	maxCallbacks   = 32
	maxLoanWritten = 512
)

// summarise sums up what each loan leads to. It reports whether a limit has let
// more escape, so that solving must go on.
func (ls *loans) summarise() (escapes bool) {
	ls.components.Compute(loanGraph(ls.all))
	ls.summaries = make([]loanSummary, ls.components.Len())
	var writes []Set
	var callbacks []InstanceID
	for c := len(ls.summaries) - 1; c >= 0; c-- {
		sum := &ls.summaries[c]
		writes, callbacks = writes[:0], callbacks[:0]
		add := func(part loanSummary) {
			writes, callbacks, sum.outside = append(writes, part.writes), append(callbacks, part.callbacks...), sum.outside || part.outside
		}
		for _, id := range ls.components.Nodes(c) {
			add(ls.all[id].loanSummary)
			for _, next := range ls.all[id].next {
				add(ls.summaryOf(next))
			}
		}
		slices.Sort(callbacks)
		sum.writes, sum.callbacks = ls.outside.escaped.Canonical(ls.heap.sets.UnionAll(writes)), append(sum.callbacks, slices.Compact(callbacks)...)
		if len(sum.callbacks) > maxCallbacks {
			for _, callback := range sum.callbacks {
				ls.outside.instances.all[callback].FromOutside = true
			}
			sum.callbacks, sum.outside = nil, true
		}
		if len(ls.heap.sets.Locs(sum.writes)) > maxLoanWritten {
			escapes = escapes || ls.outside.escaped.Trim(sum.writes) > onlyOutside
			ls.heap.graph.Include(world, sum.writes)
			sum.writes = onlyOutside
		}
	}
	return escapes
}

func (ls *loans) summaryOf(id loanID) loanSummary { return ls.summaries[ls.components.Of(id)] }

// loanGraph leads from each loan to those that it includes.
type loanGraph []loan

func (g loanGraph) Len() int                 { return len(g) }
func (g loanGraph) Succs(id loanID) []loanID { return g[id].next }
func (g loanGraph) Preds(loanID) []loanID    { return nil }
