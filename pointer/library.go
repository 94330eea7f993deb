package pointer

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// LibraryCall is what the functions with contracts that a call may run do
// there. Any of them that has a body is also one of the [Result.Callees], where
// it gets Outside in place of each pointer.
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
// library's own variables. It gets Outside for each pointer, so that it neither
// lets an argument escape nor mixes those of its callers.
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

// usesOf returns what a call does with each argument. Where an argument cannot
// be followed into a result, or its type is not known, it is kept.
func usesOf(effects *model.Effects, args []argument, result argument) []model.Use {
	uses := slices.Clone(effects.Params)
	for i, arg := range args {
		if uses[i].Access&model.Returned != 0 && !returnsAsItIs(arg.layout, result.layout) || arg.layout.Open {
			uses[i].Access = model.Keeps
		}
	}
	return uses
}

// returnsAsItIs reports whether a result can refer to an argument only by being
// it: the argument leads to no further pointers, and every result that can point
// has its type. Otherwise a result may be the library's memory, and hold it.
func returnsAsItIs(arg, result *Layout) bool {
	if elem := arg.Elem(); elem == nil || elem.Pointers > 0 || !arg.CanPoint() {
		return false
	}
	return result == nil || !slices.ContainsFunc(result.Leaves, func(leaf Leaf) bool { return leaf.Layout.CanPoint() && leaf.Layout != arg })
}

// improvesOnBody reports whether a contract is worth using where the body is
// loaded. A body shows well enough what it keeps and what it calls.
func improvesOnBody(uses []model.Use, args []argument) bool {
	for i, use := range uses {
		if args[i].layout.Pointers > 0 && use.Access&(model.Keeps|model.Calls) == 0 {
			return true
		}
	}
	return false
}

// pass hands the arguments of a site to a function of pkg. It reports whether
// the function may call any of them.
func (lib *library) pass(id siteID, pkg *types.Package, effects *model.Effects, args []argument, result argument) (callsBack bool) {
	call := lib.calls[id]
	if call == nil {
		call = &libraryCall{loan: lib.loans.add()}
		lib.calls[id] = call
	}
	call.synchronizes = call.synchronizes || effects.Synchronizes
	call.runsOtherCode = call.runsOtherCode || effects.RunsOtherCode
	for i, use := range usesOf(effects, args, result) {
		call.keeps = call.keeps || use.Access&(model.Keeps|model.Wraps) != 0
		call.formats = call.formats || use.Access&model.Formats != 0
		if use.Access&model.Keeps != 0 {
			lib.outside.take(args[i].value, args[i].layout)
			continue
		}
		lib.lend(call.loan, pkg, use, args[i])
		callsBack = callsBack || use.Access&(model.Calls|model.Formats) != 0
		if use.Access&model.Returned != 0 && result.layout != nil {
			for k := range result.layout.Pointers {
				lib.outside.heap.graph.Flow(result.value.Plus(k), args[i].value, 1)
			}
		}
	}
	return callsBack
}

// lend makes one loan of an argument for each thing that a function of pkg does with it.
func (lib *library) lend(loan loanID, pkg *types.Package, use model.Use, arg argument) {
	lib.lent = append(lib.lent, arg)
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
