package sketch

import (
	"go/types"
	"maps"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/internal/engine/standin"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/ssa"
)

// A Catalog has what the sketches of several functions share: selectors, method
// sets, and the bodies that no source file declares. It serves one package, so
// what it holds does not depend on the order in which packages are sketched.
type Catalog struct {
	Client
	models   *model.Set
	pkg      *ir.Package
	keys     map[*ir.Func]Key
	inits    map[types.Object]Key
	declared map[Key]bool // the bodies that are sure to be found
	onDemand bool         // see [Library]

	fields     map[*types.Var]field
	classes    map[types.Type]Class
	names      map[*types.Func]string
	types      map[Key]*Type
	interfaces map[abstractMethod]*Interface
	values     map[*types.Func]Key
	imported   map[string][]*types.Func
	standIns   map[*ir.Func]bool
	entries    map[Key]entry
	bodies     []*Body
	wants      []Want
	exposed    map[Key]bool
	thawed     map[types.Object]bool
	wirings    map[Wiring]bool
}

type field struct {
	sel  Sel
	name string
}

type abstractMethod struct {
	owner types.Type
	name  string
}

// Package sketches the functions of a package in SSA form.
func Package(pkg *ir.Package, client Client, models *model.Set) *Unit {
	return newCatalog(pkg, client, models).unit()
}

func newCatalog(pkg *ir.Package, client Client, models *model.Set) *Catalog {
	return &Catalog{
		Client: client, models: models, pkg: pkg, keys: map[*ir.Func]Key{}, inits: map[types.Object]Key{}, declared: map[Key]bool{},
		fields: map[*types.Var]field{}, classes: map[types.Type]Class{}, names: map[*types.Func]string{},
		types: map[Key]*Type{}, interfaces: map[abstractMethod]*Interface{}, values: map[*types.Func]Key{},
		entries: map[Key]entry{}, standIns: map[*ir.Func]bool{}, exposed: map[Key]bool{}, thawed: map[types.Object]bool{},
		wirings: map[Wiring]bool{},
	}
}

func (c *Catalog) unit() *Unit {
	pkg := c.pkg
	c.number(pkg)
	for _, fn := range pkg.Funcs {
		if fn.HasBody() {
			c.add(fn, c.keys[fn])
		}
	}
	unit, sealed := new(Unit), !pkg.Source.Foreign && !slices.ContainsFunc(pkg.Funcs, (*ir.Func).Discarded)
	scope := pkg.Types.Scope()
	for _, name := range scope.Names() {
		switch object := scope.Lookup(name).(type) {
		case *types.TypeName:
			if named, ok := object.Type().(*types.Named); ok && !types.IsInterface(named) {
				unit.Exported = append(unit.Exported, c.typeOf(types.NewPointer(named)).Key)
				for method := range named.Methods() {
					if method.Exported() {
						unit.Exported = append(unit.Exported, FuncKey(method))
					}
				}
			}
		case *types.Func:
			c.wireResults(object)
			if object.Exported() {
				unit.Exported = append(unit.Exported, FuncKey(object))
			}
		case *types.Var:
			if !c.thawed[object] && sealed && (!object.Exported() || pkg.Types.Name() == "main") && !pkg.MayHaveAlias(object) {
				unit.Frozen = append(unit.Frozen, globalKey(object))
			}
		}
	}
	for _, body := range c.bodies {
		if c.exposed[body.Key] && body.Role == Called {
			body.Role = Exposed
		}
	}
	unit.Bodies, unit.Wants, unit.Wirings = c.bodies, c.wants, slices.Collect(maps.Keys(c.wirings))
	for _, key := range slices.Sorted(maps.Keys(c.types)) {
		if len(c.types[key].Methods) > 0 {
			unit.Types = append(unit.Types, c.types[key])
		}
	}
	return unit
}

// number gives a key to each function of a package.
func (c *Catalog) number(pkg *ir.Package) {
	for i, fn := range pkg.Funcs {
		c.keys[fn] = Hash(pkg.Types.Path()).Mix(uint64(i))
		switch {
		case fn.Role != ir.Declared, fn.Object.Name() == "_":
		case fn.Object.Name() == "init" && fn.Sig.Recv() == nil:
			c.inits[fn.Object] = c.keys[fn]
		default:
			c.keys[fn] = FuncKey(fn.Object)
		}
		c.declared[c.keys[fn]] = fn.HasBody()
	}
}

// add sketches a function, and the way into it from unseen code.
func (c *Catalog) add(fn *ir.Func, key Key) *Body {
	t := translate(c, fn, key)
	c.bodies = append(c.bodies, t.body)
	switch {
	case fn.Pkg != c.pkg:
		t.body.Role = Synthetic
	case fn.Role == ir.Initializer:
		t.body.Role = Initial
	default:
		c.addEntry(t.body, fn)
	}
	return t.body
}

// isRead reports whether the code of a package may be looked into. That of the
// standard library is known by models, unless it is what is being analysed.
func (c *Catalog) isRead(pkg *types.Package) bool {
	return pkg != nil && (!c.IsStandard(pkg) || c.pkg.Source.Standard)
}

// ClassOf returns the class of a type, which may be nil if it is not known.
func (c *Catalog) ClassOf(t types.Type) Class {
	if t == nil {
		return Whole
	}
	class, known := c.classes[t]
	if !known {
		if basic, ok := t.Underlying().(*types.Basic); ok && basic.Kind() != types.UnsafePointer {
			class = Plain
			if c.Carries(t) {
				class = Scalar
			}
		}
		c.classes[t] = class
	}
	return class
}

// Field returns the selector and the name of a field of a struct, or of one that a pointer refers to.
func (c *Catalog) Field(owner types.Type, index int) (Sel, string) {
	s := StructOf(owner)
	if s == nil {
		return AnyElement, ""
	}
	v := s.Field(index).Origin()
	f, known := c.fields[v]
	if known {
		return f.sel, f.name
	}
	// A conversion between structs keeps the names and the order of the fields.
	f = field{named(SelField, Hash(v.Name()).Mix(uint64(index))) | hiddenFrom(s.Tag(index)), v.Name()}
	if !v.Exported() && (!v.Embedded() || StructOf(v.Type()) == nil) {
		f.sel |= unexported
	}
	if hasUnmarshaler(v.Type()) && (v.Exported() || v.Embedded()) {
		f.sel |= decodesSelf
	}
	if abstract, _ := v.Type().Underlying().(*types.Interface); !v.Exported() && isPointer(v.Type()) && StructOf(v.Type()) != nil || abstract != nil && abstract.NumMethods() > 1 {
		f.sel |= wiring
	}
	if !c.Carries(v.Type()) || c.Isolates(owner, v) {
		f.sel |= clean
	}
	if named := namedOf(owner); named != nil && named.Obj().Pkg() != nil {
		f.name = named.Obj().Pkg().Name() + "." + named.Obj().Name() + "." + f.name
	}
	c.fields[v] = f
	return f.sel, f.name
}

// Name is [FuncName], remembered.
func (c *Catalog) Name(fn *types.Func) string {
	name, known := c.names[fn]
	if !known {
		name = FuncName(fn)
		c.names[fn] = name
	}
	return name
}

// bodyOf returns the key under which the body of a function may be found, or zero.
func (c *Catalog) bodyOf(fn *types.Func) Key {
	fn = fn.Origin()
	if key, isInit := c.inits[fn]; isInit {
		return key
	}
	if body := standin.For(fn); body != nil && fn.Pkg() != c.pkg.Types {
		if c.keys[body] == 0 {
			c.number(body.Pkg)
		}
		c.addStandIn(body)
		return c.keys[body]
	}
	if fn.Pkg() == c.pkg.Types || c.isRead(fn.Pkg()) {
		return FuncKey(fn)
	}
	return 0
}

func (c *Catalog) addStandIn(fn *ir.Func) {
	if !c.standIns[fn] {
		c.standIns[fn] = true
		c.add(fn, c.keys[fn])
	}
}

// valueOf returns the body that a call of a function value runs. If the analysis
// describes calls of the function, that is a body which makes one.
func (c *Catalog) valueOf(fn *types.Func) Key {
	fn = fn.Origin()
	key, known := c.values[fn]
	if !known {
		key = c.adapt(c.caller(fn), FuncKey(fn).Mix(1), fn, false)
		if key == 0 {
			key = FuncKey(fn)
		}
		c.values[fn], c.exposed[FuncKey(fn)] = key, true
	}
	return key
}

// caller returns a function that only calls fn.
func (c *Catalog) caller(fn *types.Func) *ir.Func {
	pkg, sig := c.scratch(), fn.Signature()
	wrapper := pkg.NewFunc(ir.Wrapper, fn, sig, nil)
	b := ir.NewBuilder(wrapper)
	var args, results []ir.Value
	for i, param := range Parameters(sig) {
		args = append(args, b.Param(i, b.NewVar(ir.Var{Type: pkg.TypeID(param.Type())})))
	}
	switch sig.Results().Len() {
	case 0:
		b.Call(ir.Now, ir.NoType, fn, nil, args...)
	case 1:
		results = append(results, b.Call(ir.Now, pkg.TypeID(sig.Results().At(0).Type()), fn, nil, args...))
	default:
		call := b.Call(ir.Now, pkg.TypeID(sig.Results()), fn, nil, args...)
		for i := range sig.Results().Len() {
			results = append(results, b.EmitIndexed(ir.OpExtract, pkg.TypeID(sig.Results().At(i).Type()), i, call))
		}
	}
	b.Emit(ir.OpReturn, ir.NoType, results...)
	return wrapper
}

func (c *Catalog) scratch() *ir.Package { return ir.NewPackage(c.pkg.Types, c.pkg.Fset, c.pkg.Sizes) }

// adapt returns the key of a wrapper of fn, or that of fn if the wrapper adds nothing.
func (c *Catalog) adapt(wrapper *ir.Func, key Key, fn *types.Func, changesReceiver bool) Key {
	defer wrapper.Shrink()
	t := translate(c, wrapper, key)
	if fn.Signature().Recv() != nil {
		c.wantEntry(wrapper, fn)
	}
	if !t.described && !types.IsInterface(receiverOf(fn)) {
		if direct := c.bodyOf(fn); direct == 0 || !changesReceiver {
			return direct
		}
	}
	t.body.Role = Synthetic
	c.bodies = append(c.bodies, t.body)
	if fn.Pkg() == c.pkg.Types {
		c.addEntry(t.body, wrapper)
	}
	return key
}

func receiverOf(fn *types.Func) types.Type {
	if recv := fn.Signature().Recv(); recv != nil {
		return recv.Type()
	}
	return types.Typ[types.Invalid]
}

var converters = sync.Pool{New: func() any { return new(ssa.Converter) }}

// typeOf returns the method set of a concrete type.
func (c *Catalog) typeOf(t types.Type) *Type {
	key, _ := typeKey(t)
	if known := c.types[key]; known != nil {
		return known
	}
	_, isFunc := t.Underlying().(*types.Signature)
	result := &Type{Key: key, IsFunc: isFunc}
	c.types[key] = result
	if named := namedOf(t); named != nil {
		result.Command = commandOf(named.Obj().Pkg())
	}
	for selection := range types.NewMethodSet(t).Methods() {
		fn := selection.Obj().(*types.Func)
		m := methodOf(fn)
		m.Forwards = types.IsInterface(receiverOf(fn))
		changesReceiver := len(selection.Index()) > 1 || isPointer(t) != isPointer(receiverOf(fn))
		if !changesReceiver {
			m.Func = c.adapt(c.caller(fn), FuncKey(fn).Mix(1), fn, false)
		} else if wrapper := c.methodWrapper(t, fn); wrapper != nil {
			m.Func = c.adapt(wrapper, key.Mix(uint64(m.Name)), fn, true)
		}
		result.Methods = append(result.Methods, m)
	}
	return result
}

func (c *Catalog) methodWrapper(t types.Type, fn *types.Func) *ir.Func {
	wrapper := lower.MethodWrapper(c.scratch(), t, fn)
	converter := converters.Get().(*ssa.Converter)
	defer converters.Put(converter)
	if wrapper == nil || converter.Convert(wrapper) != nil {
		return nil
	}
	return wrapper
}

func isPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}

// expose notes that unseen code may find the exported methods of a type.
func (c *Catalog) expose(t types.Type) {
	if named := namedOf(t); named != nil && named.Obj().Pkg() == c.pkg.Types {
		for method := range named.Origin().Methods() {
			if method.Exported() {
				c.exposed[FuncKey(method)] = true
			}
		}
	}
}

// interfaceOf returns the implementations that a call of a method may reach when
// nothing more is known. It is nil in a dependency that is read on demand, and for an interface
// that too many unrelated types implement: the standard library's, or one like interface{ Close() }.
func (c *Catalog) interfaceOf(owner types.Type, method *types.Func, results []Class) *Interface {
	abstract, _ := owner.Underlying().(*types.Interface)
	home := method.Pkg()
	if named := namedOf(owner); named != nil {
		home = named.Obj().Pkg()
	} else if abstract == types.Unalias(owner) && abstract.NumMethods() == 1 && method.Signature().Params().Len() == 0 {
		return nil
	}
	if abstract == nil || c.onDemand || home != c.pkg.Types && !c.isRead(home) {
		return nil
	}
	known := c.interfaces[abstractMethod{owner, method.Name()}]
	if known != nil {
		return known
	}
	_, isForeign := c.SizeOf(home)
	i := &Interface{Command: commandOf(home), Foreign: isForeign, Method: MethodKey(method.Name()), Params: 1 + method.Signature().Params().Len(), Results: results}
	i.Declared = FuncKey(method)
	i.Key = i.Declared.Mix(uint64(i.Command))
	if i.Foreign {
		i.Key = i.Key.Mix(0)
	}
	for fn := range abstract.Methods() {
		m := methodOf(fn)
		i.Key, i.Methods = i.Key.Mix(uint64(m.Name)).Mix(uint64(m.Signature)), append(i.Methods, m)
	}
	c.interfaces[abstractMethod{owner, method.Name()}] = i
	for _, candidate := range c.importedMethods()[method.Name()] {
		if t := types.NewPointer(namedOf(receiverOf(candidate))); types.Implements(t, abstract) && c.isSink(candidate) {
			c.typeOf(t) // the program need never mention it, if another one supplies the value
		}
	}
	return i
}

// importedMethods returns the methods of the concrete types of the imports, by name.
func (c *Catalog) importedMethods() map[string][]*types.Func {
	if c.imported != nil {
		return c.imported
	}
	c.imported = map[string][]*types.Func{}
	for _, pkg := range c.pkg.Types.Imports() {
		for _, name := range pkg.Scope().Names() {
			object, isType := pkg.Scope().Lookup(name).(*types.TypeName)
			if !isType || !object.Exported() {
				continue
			}
			if named, ok := object.Type().(*types.Named); ok && named.TypeParams() == nil {
				for method := range named.Methods() {
					c.imported[method.Name()] = append(c.imported[method.Name()], method)
				}
			}
		}
	}
	return c.imported
}

func (c *Catalog) isSink(fn *types.Func) bool {
	t := translate(c, c.caller(fn), 0)
	return t.described && slices.ContainsFunc(t.body.Ops, func(op Op) bool { return op.Code == Sink })
}

// Dispatcher returns a body that calls one of some functions, which have a number of parameters.
func Dispatcher(key Key, functions []Key, params int, results []Class) *Body {
	e := newEmitter(nil, key, nil)
	e.body.Role, e.body.Uses, e.body.Dispatches = Synthetic, functions, true
	args, targets := []Reg{None}, []Reg{e.Value(Op{Code: Input, N: Self})}
	for k := range params {
		args = append(args, e.Value(Op{Code: Input, N: int32(FirstParam + k)}))
	}
	for _, key := range functions {
		targets = append(targets, e.Value(Op{Code: Func, Key: key}))
	}
	args[0] = e.Union(targets...)
	first := e.NewRegs(len(results))
	e.Do(Op{Code: Call, Flags: Quiet, Dst: first, Args: args, Callee: &Callee{Results: results}})
	e.Do(Op{Code: Return, Args: consecutive(first, len(results))})
	return e.finish()
}

func consecutive(first Reg, n int) []Reg {
	regs := make([]Reg, n)
	for i := range regs {
		regs[i] = first + Reg(i)
	}
	return regs
}
