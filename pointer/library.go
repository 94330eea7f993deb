package pointer

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// LibraryCall is what the functions with contracts that a call may run do
// there. Any of them that has a body is also one of the [Result.Callees], where
// it gets Outside in place of the pointers that it may not keep.
type LibraryCall struct {
	// Writes holds the leaves that they may write, with unknown values.
	Writes Set
	// Callbacks are the instances that they may call, on the calling goroutine
	// and before they return. Each is CalledBack.
	Callbacks []InstanceID
	// Synchronizes is set if the writes of other goroutines may show afterwards.
	Synchronizes bool
	// Keeps is set if they let some argument escape.
	Keeps bool
	// Outside is set if the call may also run outside code that has no contract.
	Outside bool
}

// library passes the arguments of a call as the callee's contract says.
//
// Without a contract, fmt.Println(p) lets p escape: either fmt has no body, or
// its body hands p to reflection. The contract says that Println only reads p
// and calls some of its methods, so p is lent instead: see [loans].
//
// A body that is loaded still runs, since it holds real calls and may write the
// library's own variables. It gets Outside for each argument that is lent, so
// that it neither lets that escape nor mixes the arguments of its callers.
type library struct {
	models  *model.Set
	outside *outside
	loans   *loans

	contracts map[*types.Func]*model.Effects
	calls     map[siteID]*libraryCall
	lent      []argument

	// A value that is reflected in an error is kept only if the program selects
	// a field of that package in which it could be.
	reflected map[*types.Package][]argument
	selected  map[*types.Package]bool
}

type libraryCall struct {
	loan                                        loanID
	synchronizes, runsOtherCode, keeps, formats bool
}

// argument is a value that is passed to a function.
type argument struct {
	value  node
	layout *Layout
}

func newLibrary(models *model.Set, o *outside) *library {
	if models == nil {
		models = model.Standard()
	}
	return &library{
		models: models, outside: o, loans: newLoans(o),
		contracts: map[*types.Func]*model.Effects{}, calls: map[siteID]*libraryCall{},
		reflected: map[*types.Package][]argument{}, selected: map[*types.Package]bool{},
	}
}

// effectsOf returns the effects in f's contract, or nil.
func (lib *library) effectsOf(f function) *model.Effects {
	// A wrapper has the object of its method. And a type of a package that does
	// not compile may have any method, which the library would call unseen.
	if f.object == nil || f.body != nil && f.body.Role != ir.Declared || lib.outside.heap.layouts.Incomplete {
		return nil
	}
	effects, known := lib.contracts[f.object]
	if !known {
		if c := lib.models.Contract(f.object); c != nil {
			effects = c.Effects
		}
		lib.contracts[f.object] = effects
	}
	return effects
}

// pass hands the arguments of a site to f. It replaces each that it lends with
// what f's body gets in its place, and returns the accesses of those loans.
// A body to which nothing need be lent speaks for itself.
func (lib *library) pass(id siteID, f function, effects *model.Effects, args []argument, result argument) (lent model.Access) {
	var all model.Access
	for i, arg := range args {
		use := effects.Params[i]
		if use.Access&model.Returned != 0 && !lib.returnAsItIs(arg, result) || arg.layout.Open {
			use.Access = model.Keeps
		}
		all |= use.Access
		switch {
		case f.body != nil && (use.Access&(model.Keeps|model.Calls) != 0 || arg.layout.Pointers == 0):
			// The body shows what becomes of it.
		case use.Access&model.Keeps != 0:
			lib.outside.take(arg.value, arg.layout)
		default:
			lib.lend(lib.callAt(id).loan, f.object.Pkg(), use, arg)
			lib.lent = append(lib.lent, arg)
			args[i].value, lent = world, lent|use.Access
		}
	}
	if f.body == nil || lib.calls[id] != nil {
		call := lib.callAt(id)
		call.synchronizes = call.synchronizes || effects.Synchronizes
		call.runsOtherCode = call.runsOtherCode || effects.RunsOtherCode
		call.formats = call.formats || all&model.Formats != 0
		call.keeps = call.keeps || all&(model.Keeps|model.Wraps) != 0
	}
	return lent
}

func (lib *library) callAt(id siteID) *libraryCall {
	if lib.calls[id] == nil {
		lib.calls[id] = &libraryCall{loan: lib.loans.add()}
	}
	return lib.calls[id]
}

// lend makes one loan of an argument for each thing that a function of pkg does with it.
func (lib *library) lend(loan loanID, pkg *types.Package, use model.Use, arg argument) {
	for _, access := range []model.Access{model.Writes, model.WritesDeep, model.Calls, model.Formats} {
		if use.Access&access != 0 {
			lib.loans.lendValue(loan, lib.loans.termsFor(pkg, access, use), arg)
		}
	}
	if use.Access&model.Wraps != 0 {
		lib.keepErrors(arg)
	}
	if use.Access&model.Reflects != 0 && lib.selected[pkg] {
		lib.outside.take(arg.value, arg.layout)
	} else if use.Access&model.Reflects != 0 {
		lib.reflected[pkg] = append(lib.reflected[pkg], arg)
	}
}

// returnAsItIs lets the results of a call alias an argument, if that is the only
// way in which they can refer to it: it leads to no further pointers, and every
// result that can point has its type. Otherwise a result may be memory of the
// library's that holds the argument, which must then escape.
func (lib *library) returnAsItIs(arg, result argument) bool {
	if elem := arg.layout.Elem(); elem == nil || elem.Pointers > 0 || !arg.layout.CanPoint() {
		return false
	}
	if result.layout == nil {
		return true
	}
	for _, leaf := range result.layout.Leaves {
		if leaf.Layout.CanPoint() && leaf.Layout != arg.layout {
			return false
		}
	}
	for i := range result.layout.Pointers {
		lib.outside.heap.graph.Flow(result.value.Plus(i), arg.value, 1)
	}
	return true
}

// keepErrors lets the errors in an interface, or in a slice of them, escape.
func (lib *library) keepErrors(arg argument) {
	h := lib.outside.heap
	if arg.layout.Kind == ir.KindSlice {
		elements := argument{h.graph.NewNodes(arg.layout.Elem().Pointers), arg.layout.Elem()}
		h.graph.AddUse(arg.value, use{kind: useLoad, other: elements.value, layout: elements.layout})
		arg = elements
	}
	if arg.layout.Kind == ir.KindInterface {
		h.graph.AddUse(arg.value, use{kind: useAssert, other: world, layout: h.layouts.Of(types.Universe.Lookup("error").Type())})
	} else {
		lib.outside.take(arg.value, arg.layout)
	}
}

// selects is told that code of a package selects field i of a struct.
func (lib *library) selects(from *types.Package, parent *Layout, i int) {
	named, _ := parent.Fields[i].Layout.Type.(*types.Named)
	if named == nil || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != "reflect" {
		return
	}
	fields, _ := ir.CoreType(parent.Type).(*types.Struct)
	if owner := fields.Field(i).Pkg(); owner != from && !lib.selected[owner] {
		lib.selected[owner] = true
		for _, arg := range lib.reflected[owner] {
			lib.outside.take(arg.value, arg.layout)
		}
	}
}

// readable returns the leaves of every object that a library has been lent.
func (lib *library) readable() Set {
	h := lib.outside.heap
	var sets, leaves []Set
	for _, arg := range lib.lent {
		for i := range arg.layout.Pointers {
			sets = append(sets, h.graph.SetOf(arg.value.Plus(i)))
		}
	}
	seenSets, seenObjects := map[Set]bool{}, map[*Object]bool{}
	for i := 0; i < len(sets); i++ {
		if seenSets[sets[i]] {
			continue
		}
		seenSets[sets[i]] = true
		for _, l := range h.sets.Locs(sets[i]) {
			if o := h.objectAt(l); !seenObjects[o] && o.code == nil {
				seenObjects[o] = true
				for _, leaf := range o.Layout.Leaves {
					leaves = append(leaves, h.sets.Singleton(o.Base+leaf.Offset))
					if leaf.Layout.CanPoint() {
						sets = append(sets, h.graph.SetOf(h.contents(o.Base+leaf.Offset)))
					}
				}
			}
		}
	}
	return h.sets.UnionAll(leaves)
}

// describe returns what the functions with contracts do at a site.
func (lib *library) describe(id siteID, callsOutside bool) (LibraryCall, bool) {
	call := lib.calls[id]
	if call == nil {
		return LibraryCall{}, false
	}
	sum := lib.loans.summaryOf(call.loan)
	return LibraryCall{sum.writes, sum.callbacks, call.synchronizes, call.keeps, callsOutside || call.runsOtherCode || sum.outside}, true
}
