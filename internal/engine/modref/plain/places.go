package plain

import (
	"go/types"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/sparseflow/sparseflow/internal/engine/modref/access"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// A place is what an address plainly lies in: a root, and one of its fields.
type place struct {
	root   rootID
	field  int32
	origin origin
}

// A rootID names a package variable, or the operation that an address starts at.
type rootID int32

const wholeRoot = -1

// An origin says where the function at hand has a root from.
type origin uint8

const (
	nowhere   origin = iota // the value is no address
	allocated               // the running activation made it
	declared                // a package variable, or a captured one
	passed                  // a parameter, so older than all that is allocated
	fetched                 // any other pointer or slice
	numOrigins
)

// places finds the place of each address with one pass over the program, and no
// pointer analysis. If a variable's address is only loaded from, stored to and
// captured, then every write to it is in plain sight.
type places struct {
	funcs   map[*ir.Func]*funcPlaces
	globals map[types.Object]place
	roots   rootID

	// By root.
	leaked  bitset.BitSet // its address may be in any pointer
	written bitset.BitSet
	shared  bitset.BitSet // written other than by the activation that allocated it

	current *ir.Func // the function at hand
	at      []place  // by Value, in it
}

type funcPlaces struct {
	first    rootID  // that of Value 0
	bindings []place // of a closure, if they are known
	scanned  bool
}

// share enters the variables that unseen code can name. Like those to which the
// linker may give two names, they count as passed.
func (p *places) share(pkg *ir.Package) {
	for v := range pointer.SharedVariables(pkg) {
		p.globals[v] = place{p.global(v).root, wholeRoot, passed}
	}
}

func (p *places) global(v types.Object) place {
	at, known := p.globals[v]
	if !known {
		p.roots++
		at = place{p.roots, wholeRoot, declared}
		if p.globals[v] = at; v.Exported() {
			p.leak(at)
		}
	}
	return at
}

func (p *places) of(fn *ir.Func) *funcPlaces {
	if p.funcs[fn] == nil {
		p.funcs[fn] = &funcPlaces{first: p.roots + 1}
		p.roots += rootID(fn.NumValues())
	}
	return p.funcs[fn]
}

// enter makes fn the function at hand.
func (p *places) enter(fn *ir.Func) {
	f := p.of(fn)
	p.current, f.scanned = fn, true
	p.at = slices.Grow(p.at[:0], fn.NumValues())[:fn.NumValues()]
	clear(p.at)
	for in := range fn.Instrs() {
		if kind := in.Kind(); kind == ir.KindPointer || kind == ir.KindSlice || kind == ir.KindGeneric {
			p.at[in.Value()] = p.locate(f, in)
		}
	}
}

func (p *places) locate(f *funcPlaces, in ir.Instr) place {
	own := place{f.first + rootID(in.Value()), wholeRoot, fetched}
	switch in.Op() {
	case ir.OpAlloc, ir.OpMakeSlice, ir.OpComposite:
		own.origin = allocated
	case ir.OpParam:
		own.origin = passed
	case ir.OpGlobal:
		at := p.global(in.Object())
		if in.Func().Pkg.MayHaveAlias(in.Object()) {
			at.origin = passed
		}
		return at
	case ir.OpFreeVar:
		if f.bindings != nil && f.bindings[in.Index()].origin == declared {
			return f.bindings[in.Index()]
		}
	default:
		if !staysWithin(in) {
			break
		}
		base := p.at[in.Args()[0]]
		if in.Arg(0).Op() == ir.OpAlloc { // SSA construction numbers it after its uses
			base = p.locate(f, in.Arg(0))
		}
		if base.origin != nowhere {
			if in.Op() == ir.OpFieldAddr && base.field == wholeRoot {
				base.field = int32(in.Index())
			}
			return base
		}
	}
	return own
}

// staysWithin reports whether in gives an address within what its first operand refers to.
func staysWithin(in ir.Instr) bool {
	switch in.Op() {
	case ir.OpGet, ir.OpSet, ir.OpAssume, ir.OpCopy, ir.OpFieldAddr:
		return len(in.Args()) > 0
	case ir.OpIndexAddr, ir.OpSlice:
		return access.IndexesInPlace(in.Arg(0))
	}
	return false
}

// noteLeaks records what an operation of the function at hand does with addresses.
func (p *places) noteLeaks(in ir.Instr) {
	args := in.Args()
	switch op := in.Op(); {
	case len(args) == 0:
	case op == ir.OpClosure:
		if p.bind(in) {
			return
		}
	case op == ir.OpLoad, op == ir.OpStore, op == ir.OpLen, op == ir.OpCap, p.at[in.Value()].root == p.at[args[0]].root:
		args = args[1:]
	}
	for _, arg := range args {
		p.leak(p.at[arg])
	}
}

func (p *places) leak(at place) {
	if at.origin == allocated || at.origin == declared {
		p.leaked.Set(uint(at.root))
	}
}

// bind tells a function literal which variables it captures. It fails for a
// function that is bound in several places, as the wrapper of a method value is.
func (p *places) bind(closure ir.Instr) bool {
	f := p.of(closure.Closure())
	if closure.Closure().Parent != closure.Func() || f.scanned {
		return false
	}
	if f.bindings != nil {
		for i, at := range f.bindings {
			p.leak(at)
			f.bindings[i].origin = fetched
		}
		return false
	}
	for _, arg := range closure.Args() {
		at := p.at[arg]
		if at.origin == allocated {
			at.origin = declared
		}
		f.bindings = append(f.bindings, at)
	}
	return true
}

// target returns the place that an operation writes, if any. It leaves out maps
// and channels, which no load reads.
func (p *places) target(in ir.Instr) (at place, writes bool) {
	if !access.WriteOf(in).IsLoadable() {
		return place{}, false
	}
	return p.addressed(in), true
}

// addressed returns the place of the first operand.
func (p *places) addressed(in ir.Instr) place {
	if at := p.at[in.Args()[0]]; at.origin != nowhere {
		return at
	}
	return anywhere
}

// anywhere stands for all memory but the confined variables.
var anywhere = place{field: wholeRoot, origin: fetched}

func (p *places) isConfined(at place) bool {
	return at.origin <= declared && !p.leaked.Test(uint(at.root))
}

// mayOverlap reports whether two different roots, neither confined, may share memory.
func mayOverlap(a, b origin) bool {
	a, b = min(a, b), max(a, b)
	return b == fetched || b == passed && a != allocated
}
