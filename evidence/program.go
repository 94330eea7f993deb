package evidence

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// Bodies finds the code of a call by its name, with no pointer analysis.
type Bodies map[*types.Func]*ir.Func

// toRead leaves out the standard library, unless it is a target. Its conventions say
// more than its bodies do, so loading those would only lose findings.
func toRead(pkgs []*ir.Package) []*ir.Package {
	return slices.DeleteFunc(slices.Clone(pkgs), func(pkg *ir.Package) bool { return pkg.Source.Standard && !pkg.Source.Target })
}

// BodiesOf indexes the declared functions of pkgs, but for the standard library's among their dependencies.
func BodiesOf(pkgs []*ir.Package) Bodies {
	bodies := Bodies{}
	for _, pkg := range toRead(pkgs) {
		for _, fn := range pkg.Funcs {
			if fn.Role == ir.Declared && fn.HasBody() {
				bodies[fn.Object] = fn
			}
		}
	}
	return bodies
}

// Of returns the one body that an instruction calls, or nil.
func (b Bodies) Of(call ir.Instr) *ir.Func {
	switch call.Op() {
	case ir.OpCall:
		return b[call.Object().(*types.Func).Origin()]
	case ir.OpCallValue:
		if made := call.Arg(0).Origin(); made.Op() == ir.OpClosure && made.Closure().HasBody() {
			return made.Closure()
		}
	}
	return nil
}

// A Program knows who may call a function, and which calls may end a run. It serves one goroutine.
type Program struct {
	Bodies Bodies

	imported func(*types.Func) (mayStop, known bool)
	exits    *guard.Exits
	loaded   map[*types.Package]bool
	called   map[*types.Func][]ir.Instr // and mentioned
	invoked  map[string]bool            // the names of methods of interfaces
	stops    map[*ir.Func]bool
}

// NewProgram reads pkgs. Imported returns what [Program.MayEnd] has said of a
// function in another package. It and models may be nil.
func NewProgram(pkgs []*ir.Package, models *model.Set, imported func(*types.Func) (mayEnd, known bool)) *Program {
	p := &Program{
		Bodies: BodiesOf(pkgs), imported: imported,
		loaded: map[*types.Package]bool{}, called: map[*types.Func][]ir.Instr{}, invoked: map[string]bool{}, stops: map[*ir.Func]bool{},
	}
	p.exits = guard.NewExits(cmp.Or(models, model.Standard()), p.Bodies.Of)
	for _, pkg := range toRead(pkgs) {
		p.loaded[pkg.Types] = true
		for _, fn := range pkg.Funcs {
			if fn.Role != ir.Wrapper {
				p.noteCalls(fn)
			}
		}
	}
	return p
}

func (p *Program) noteCalls(fn *ir.Func) {
	for in := range fn.Instrs() {
		switch op := in.Op(); {
		case op == ir.OpInvoke:
			p.invoked[in.Object().Name()] = true
		case op == ir.OpCall, op == ir.OpFunc && !isHandler(in.Object().(*types.Func)):
			callee := in.Object().(*types.Func).Origin()
			p.called[callee] = append(p.called[callee], in)
		}
	}
}

func isHandler(fn *types.Func) bool {
	params := fn.Signature().Params()
	return params.Len() == 2 && params.At(1).Type().String() == "*net/http.Request"
}

// IsOpen reports whether a function has callers that are not seen, and so may get any arguments.
func (p *Program) IsOpen(fn *ir.Func) bool {
	if fn.Role != ir.Declared {
		return false
	}
	if receiver := fn.Sig.Recv(); receiver != nil && !isHandler(fn.Object) {
		if named := namedOf(receiver.Type()); named != nil && !named.Exported() {
			return p.called[fn.Object] == nil && !p.invoked[fn.Object.Name()]
		}
	}
	return fn.Object.Exported() || p.called[fn.Object] == nil
}

// namedOf returns the name of a type, or of what it points to, or nil.
func namedOf(t types.Type) *types.TypeName {
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	if named, isNamed := types.Unalias(t).(*types.Named); isNamed {
		return named.Obj()
	}
	return nil
}

// IsStandard reports whether a function belongs to the language or its library.
func IsStandard(fn *types.Func) bool {
	if fn.Pkg() == nil {
		return true
	}
	first, _, _ := strings.Cut(fn.Pkg().Path(), "/")
	return !strings.Contains(first, ".")
}

// MayEnd reports whether a function may be an exit or an assertion. Code that
// sees its body has the engine's guards for that; this is for other packages.
func (p *Program) MayEnd(fn *ir.Func) bool {
	halts := guard.FindHalts(fn, p.exits.NeverReturns, true)
	asserts := slices.ContainsFunc(slices.Collect(fn.Sig.Params().Variables()), func(v *types.Var) bool { return IsStatus(v.Type()) })
	return halts.Always || p.hidesStop(fn) ||
		asserts && (len(halts.Calls) > 0 || contains(fn, func(in ir.Instr) bool { return in.Op() == ir.OpPanic }))
}

// hidesStop reports whether a function may end a run in a way that the guards do not know.
func (p *Program) hidesStop(fn *ir.Func) bool {
	if _, known := p.stops[fn]; !known {
		p.stops[fn] = false // in a recursion
		p.stops[fn] = contains(fn, func(in ir.Instr) bool {
			crashes := in.Op() == ir.OpStore && in.Arg(0).Op() == ir.OpConst // *(*int)(nil) = 0
			return crashes || fn.Sig.Results().Len() == 0 && p.mayStop(in)
		})
	}
	return p.stops[fn]
}

// mayStop reports whether a call may be a logger that ends the program, or an
// assertion: it is not known to return, and it ends a branch or is told of an
// error, a condition or a test.
func (p *Program) mayStop(in ir.Instr) bool {
	if in.Op() == ir.OpBuiltin {
		return in.Builtin() == ir.BuiltinPanic && in.Mode() == ir.Go
	} else if !in.Op().IsCall() || in.Mode() != ir.Now {
		return false
	}
	call, _ := flow.CallOf(in)
	if in.Kind() == ir.KindVoid && len(call.Args) > 0 && call.Args[0].Kind() == ir.KindBool && call.Args[0].Op() != ir.OpConst {
		return true // within a recursion, the guards do not know what an assertion proves
	}
	isTold := func(arg ir.Instr) bool {
		return IsStatus(arg.Type()) && arg.Op() != ir.OpConst || namedOf(arg.Type()) != nil && isOfTests(namedOf(arg.Type()))
	}
	suspect := in.Kind() == ir.KindVoid && in.Func().Instr(in.Next()).Op().IsTerminator() || slices.ContainsFunc(call.Args, isTold)
	return suspect && !p.returns(call)
}

// returns reports whether a call returns, unless the guards know that it does not.
func (p *Program) returns(call flow.Call) bool {
	if body := p.Bodies.Of(call.Instr); body != nil {
		return !p.hidesStop(body)
	}
	if call.Callee == nil {
		return false
	}
	if p.imported != nil && call.Instr.Op() == ir.OpCall {
		if mayEnd, known := p.imported(call.Callee); known {
			return !mayEnd
		}
	}
	// The contracts name the exits of the standard library, but for those behind an interface.
	return IsStandard(call.Callee) && !p.loaded[call.Callee.Pkg()] && !(call.Instr.Op() == ir.OpInvoke && p.exits.NeverReturns(call.Instr))
}

func isOfTests(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg().Path() == "testing"
}

func contains(fn *ir.Func, wanted func(ir.Instr) bool) bool {
	for in := range fn.Instrs() {
		if wanted(in) {
			return true
		}
	}
	return false
}
