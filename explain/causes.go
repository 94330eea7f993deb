package explain

import (
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/defuse"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/internal/engine/supergraph"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file says why a value comes from beyond what the analysis can see.

// world is what program scope knows besides the graph.
type world struct {
	*supergraph.Graph
	pts     *pointer.Result
	model   *memory.Model
	escapes map[pointer.ObjectID]ir.Instr // made on demand
	handed  map[types.Object]ir.Instr     // the same, for declared functions
}

func readsMemory(in ir.Instr) bool {
	switch in.Op() {
	case ir.OpLoad, ir.OpLookup, ir.OpRecv, ir.OpTypeAssert:
		return true
	case ir.OpExtract:
		return !in.Arg(0).Op().IsCall()
	}
	return false
}

// cause returns why the value of n was not followed further, or "" if it only
// depends on its operands.
func (g *graph[T]) cause(n defuse.NodeID) string {
	in := g.graph.Instr(n)
	op := in.Op()
	isCall := op.IsCall() && op != ir.OpBuiltin || op == ir.OpExtract && in.Arg(0).Op().IsCall()
	isPart := op == ir.OpField || op == ir.OpIndex && in.Arg(0).Kind() == ir.KindArray
	switch {
	case op == ir.OpFreeVar:
		return "it is bound where the closure is made"
	case op != ir.OpParam && !isCall && !isPart && !readsMemory(in):
		return ""
	case in.Kind() == ir.KindTuple:
		return "it is several values, each with a fact of its own"
	case g.world != nil && in.Kind().IsAggregate():
		return "a struct or an array has facts for its parts, and none as a whole"
	case g.world != nil && in.Kind() == ir.KindGeneric:
		return "its type is a type parameter"
	case g.world == nil && op == ir.OpParam:
		return "parameter of " + funcName(in.Func()) + ", whose callers function scope does not look at"
	case g.world == nil && isCall:
		return "result of a call, which function scope does not follow"
	case g.world == nil:
		return g.unfollowedMemory(in)
	}
	at, _ := g.world.Site(n)
	switch {
	case op == ir.OpParam:
		return g.world.parameter(at)
	case isCall:
		return g.world.result(at)
	}
	return g.world.read(at)
}

// unfollowedMemory is the cause at function scope, where nodes are values.
func (g *graph[T]) unfollowedMemory(in ir.Instr) string {
	const limit = ", and function scope does not follow memory"
	if in.Op() != ir.OpLoad || in.Var() == ir.NoVar {
		return "it is read from memory or from a composite value" + limit
	}
	switch address := in.Arg(0); address.Op() {
	case ir.OpGlobal:
		return "it is a package variable" + limit
	case ir.OpFreeVar:
		return "it belongs to the enclosing function" + limit
	}
	var first ir.Instr
	seen := 0
	for use := range g.graph.Users(defuse.NodeID(in.Args()[0])) {
		if user := g.graph.Instr(use.User); user.Var() == ir.NoVar || user.Op() == ir.OpStore && user.Args()[1] == in.Args()[0] {
			first = user // users come newest first
		}
		if seen++; seen > maxDeadBlocks {
			break
		}
	}
	if first.Func() == nil {
		return "its address is taken" + limit
	}
	return "its address is taken at " + line(first, in) + limit
}

func (w *world) parameter(at memory.Site) string {
	in := w.model.Instr(at)
	fn := in.Func()
	if !w.model.IsRoot(at.Instance) {
		return "parameter of " + funcName(fn) + ", whose arguments come from memory that is not followed"
	}
	if !w.pts.Instances()[at.Instance].FromOutside {
		return "parameter of " + funcName(fn) + ", which a library calls back"
	}
	if fn.Role == ir.Declared {
		switch exported, source := fn.Object.Exported(), fn.Pkg.Source; {
		case exported && fn.Sig.Recv() != nil:
			return "parameter of an exported method, which outside code may call"
		case exported && fn.Pkg.Types.Name() != "main":
			return "parameter of an exported function, which any importer may call"
		case usedByTests(source, fn.Object.Name()):
			return "parameter of a function that the package's tests may call, and they are not loaded"
		case exported:
			return "parameter of an exported function, which the host of a plugin may call"
		case source.Incomplete:
			return "parameter of a function that the code which does not compile may call"
		case source.Foreign || source.Linked[fn.Object.Name()]:
			return "parameter of a function that assembly, C or the linker can reach"
		}
	}
	if w.escapeSites(); fn.Role == ir.Declared && w.handed[fn.Object].Func() != nil {
		return "parameter of a function that is handed to outside code at " + line(w.handed[fn.Object], in)
	}
	for _, closure := range w.pts.Bindings(at.Instance) {
		if site, escapes := w.escapeSites()[closure]; escapes {
			return "parameter of a closure that is handed to outside code at " + line(site, in)
		}
	}
	if len(w.model.Callers(at.Instance)) == 0 {
		return "parameter of " + funcName(fn) + ", which nothing in the loaded code calls"
	}
	return "parameter of " + funcName(fn) + ", which outside code may call"
}

func usedByTests(source ir.Source, name string) bool {
	return source.UnseenTests && (source.TestNames == nil || source.TestNames[name])
}

func (w *world) result(at memory.Site) string {
	call := w.model.Instr(at)
	if call.Op() == ir.OpExtract {
		call = call.Arg(0)
	}
	switch callees, outside := w.pts.Callees(at.Instance, call.Value()); {
	case outside && call.Op() == ir.OpCall && len(callees) > 0:
		return "result of " + objectName(call.Object()) + ", which is known by its contract"
	case outside && call.Op() == ir.OpCall && call.Object().Pkg() == call.Func().Pkg.Types:
		return "result of " + objectName(call.Object()) + ", which has no body in Go"
	case outside && call.Op() == ir.OpCall:
		return "result of " + objectName(call.Object()) + ", whose code is not loaded"
	case outside:
		return "result of a call that may reach code that is not loaded"
	case len(callees) == 0:
		return "result of a call with no known callee"
	}
	return "result of a call that only panics, or returns what is not followed"
}

// read is the cause for a value that comes out of memory.
func (w *world) read(at memory.Site) string {
	in := w.model.Instr(at)
	from := in.Arg(0)
	for from.Op() == ir.OpNext || from.Op() == ir.OpRange {
		from = from.Arg(0)
	}
	switch from.Kind() {
	case ir.KindString:
		return "it comes from ranging over a string"
	case ir.KindStruct, ir.KindArray:
		return "it is part of " + spelling(from) + ", which comes from code or memory that is not followed"
	}
	root := rootOf(from)
	locs := w.pts.Locs(w.pts.PointsTo(at.Instance, from.Value()))
	if root.Op() == ir.OpGlobal {
		if reason := variable(root.Object(), root.Func().Pkg); reason != "" {
			return reason
		}
	}
	for _, l := range locs {
		if l == pointer.Outside || !w.pts.Escaped(l) {
			continue
		}
		object := &w.pts.Objects()[w.pts.ObjectOf(l)]
		if site, found := w.escapeSites()[w.pts.ObjectOf(l)]; found {
			return "the address of " + object.String() + " escapes at " + line(site, in) + ", so outside code may change it"
		}
		return "outside code can reach " + w.pts.Name(l) + ", and may change it"
	}
	if slices.Contains(locs, pointer.Outside) {
		return "it is read through " + spelling(root) + ", which may refer to memory that outside code can change"
	}
	return "it is read from memory that is not followed: too many places, or code that is not loaded, may fill it"
}

// variable returns what else can set a package variable that pkg names, or "".
func variable(v types.Object, pkg *ir.Package) string {
	basic, _ := v.Type().Underlying().(*types.Basic)
	switch {
	case v.Pkg() != pkg.Types:
		return "it is in " + objectName(v) + ", a variable of another package, which code that is not loaded may set"
	case v.Exported() && pkg.Types.Name() != "main":
		return v.Name() + " is an exported variable, which any importer may set"
	case usedByTests(pkg.Source, v.Name()):
		return "the package's tests may set " + v.Name() + ", and they are not loaded"
	case v.Exported():
		return v.Name() + " is an exported variable, which the host of a plugin may set"
	case pkg.Source.Incomplete:
		return "the code which does not compile may set " + v.Name()
	case pkg.Source.Foreign || pkg.Source.Linked[v.Name()]:
		return "assembly, C or the linker may set " + v.Name()
	case basic != nil && basic.Kind() == types.String:
		return v.Name() + " is a package-level string, which -ldflags -X may set"
	}
	return ""
}

// rootOf returns the pointer that an address is computed from.
func rootOf(address ir.Instr) ir.Instr {
	for address.Op() == ir.OpFieldAddr || address.Op() == ir.OpIndexAddr {
		address = address.Arg(0)
	}
	return address
}

// escapeSites returns, for the objects that have escaped, an instruction that
// hands them over. The pointer analysis keeps no record of that.
func (w *world) escapeSites() map[pointer.ObjectID]ir.Instr {
	if w.escapes != nil {
		return w.escapes
	}
	w.escapes, w.handed = map[pointer.ObjectID]ir.Instr{}, map[types.Object]ir.Instr{}
	for id, instance := range w.pts.Instances() {
		i, seen := pointer.InstanceID(id), make([]bool, instance.Func.NumValues())
		for in := range instance.Func.Instrs() {
			if handed := w.handedOver(i, in); len(handed) > 0 {
				w.markEscapes(i, in, slices.Clone(handed), seen)
			}
		}
	}
	return w.escapes
}

// handedOver returns the operands that an instruction gives to outside code.
func (w *world) handedOver(i pointer.InstanceID, in ir.Instr) []ir.Value {
	switch in.Op() {
	case ir.OpCall, ir.OpCallValue, ir.OpInvoke:
		library, hasContract := w.pts.Library(i, in.Value())
		if _, outside := w.pts.Callees(i, in.Value()); outside && (!hasContract || library.Keeps) {
			return in.Args()
		}
	case ir.OpStore, ir.OpMapStore, ir.OpSend:
		if slices.ContainsFunc(w.pts.Locs(w.pts.PointsTo(i, in.Args()[0])), w.pts.Escaped) {
			return in.Args()[1:]
		}
	case ir.OpReturn:
		if w.pts.Instances()[i].FromOutside {
			return in.Args()
		}
	case ir.OpConvert:
		if in.Type() == types.Typ[types.UnsafePointer] {
			return in.Args()
		}
	case ir.OpPanic:
		return in.Args()
	}
	return nil
}

// markEscapes blames site for what some values refer to, or were built from.
func (w *world) markEscapes(i pointer.InstanceID, site ir.Instr, values []ir.Value, seen []bool) {
	for len(values) > 0 {
		in := site.Func().Instr(values[len(values)-1])
		if values = values[:len(values)-1]; seen[in.Value()] {
			continue
		}
		seen[in.Value()] = true
		for _, l := range w.pts.Locs(w.pts.PointsTo(i, in.Value())) {
			id := w.pts.ObjectOf(l)
			if _, known := w.escapes[id]; !known && l != pointer.Outside && w.pts.Escaped(l) {
				w.escapes[id], w.handed[w.pts.Objects()[id].Name] = site, site
			}
		}
		switch in.Op() {
		case ir.OpGet, ir.OpSet, ir.OpCopy, ir.OpPhi, ir.OpBox, ir.OpComposite, ir.OpClosure, ir.OpAlloc:
			values = append(values, in.Args()...)
		}
	}
}

func isOperand(value, user ir.Instr) bool {
	return value.Func() == user.Func() && slices.Contains(user.Args(), value.Value())
}

// passage words the step for a value that passes through a store, a call, a
// return or an allocation.
func passage(via, value ir.Instr, name string) (subject, reason string) {
	subject, direct := name, isOperand(value, via)
	if direct {
		subject = spelling(value)
	}
	switch op := via.Op(); {
	case op == ir.OpStore && direct:
		return spellTarget(via), "assigned " + subject
	case op == ir.OpStore:
		return subject, "stored in " + spellTarget(via)
	case op == ir.OpMapStore:
		return subject, "stored in the map " + spelling(via.Arg(0))
	case op == ir.OpSend || op == ir.OpCase:
		return subject, "sent on " + spelling(via.Arg(0))
	case op == ir.OpReturn && direct:
		return subject, "returned by " + funcName(via.Func())
	case op == ir.OpReturn:
		return subject, "as it is when " + funcName(via.Func()) + " returns"
	case op == ir.OpBuiltin:
		return subject, "written by " + via.Builtin().String()
	case op.IsCall():
		return subject, "passed to " + spellCallee(via)
	case op == ir.OpAlloc && via.VarName() != "" && direct:
		return via.VarName(), "assigned " + subject
	}
	return subject, "what " + spellTarget(via) + " starts with"
}
