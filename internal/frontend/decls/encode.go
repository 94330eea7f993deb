package decls

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
)

type encoder struct {
	own      *Package
	out      record
	packages *packageTable
	types    map[types.Type]int
	written  map[string]int // the index of the type that each record made
	count    int            // of types
	params   []*types.TypeParam
	offsets  [][]int // of the positions in each of the package's files
	lastFile int     // the index of the file of the last position
}

// Encode returns the declarations of p, which must have been checked without
// errors. It fails for the few that [Decode] could not build again.
func Encode(p *Package) (data []byte, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("encoding %s: %v", p.Types.Path(), failure)
		}
	}()
	scope := p.Types.Scope()
	e := &encoder{
		own: p, types: make(map[types.Type]int, 4*scope.Len()), written: map[string]int{},
		count: len(predeclared), offsets: make([][]int, len(p.Files)),
	}
	e.packages = newPackageTable(p, &e.out)
	for i, t := range predeclared {
		e.types[t] = i
	}
	for _, name := range scope.Names() {
		e.declare(scope.Lookup(name))
	}
	// Setting a constraint computes its type set, so all types are defined by then.
	var constraints record
	for i := 0; i < len(e.params); i++ {
		constraints.int(int(opConstrain))
		constraints.int(e.typ(e.params[i]))
		constraints.int(e.typ(e.params[i].Constraint()))
	}
	last := start(opFinish)
	last.int(len(p.Types.Imports()))
	for _, imported := range p.Types.Imports() {
		last.int(e.packages.index(imported))
	}
	last.int(len(p.Notes))
	for _, note := range p.Notes {
		last.string(note)
	}

	var head record
	head.string(p.Types.Path())
	head.string(p.Types.Name())
	for i, file := range p.Files {
		slices.Sort(e.offsets[i])
		head.file(file, slices.Compact(e.offsets[i]))
	}
	return slices.Concat(head, e.out, constraints, last), nil
}

func start(kind op) record {
	r := make(record, 0, 48)
	r.int(int(kind))
	return r
}

// declare writes a member of the package's scope.
func (e *encoder) declare(object types.Object) {
	var r record
	switch object := object.(type) {
	case *types.Const:
		r = start(opConst)
		e.object(&r, object)
		r.value(object.Val())
	case *types.Var:
		r = start(opVar)
		e.object(&r, object)
	case *types.Func:
		r = start(opFunc)
		e.object(&r, object)
	case *types.TypeName:
		switch t := object.Type().(type) {
		case *types.Alias:
			e.typ(t)
		case *types.Named:
			r = start(opDefine)
			r.int(e.typ(t))
			r.int(e.typ(t.Underlying()))
			objects(e, &r, t.NumMethods(), t.Method)
		default: // it stands for a type of C, and cgo was not run
			r = start(opTypeName)
			e.object(&r, object)
		}
	}
	e.out = append(e.out, r...)
}

// name writes all of an object but its type.
func (e *encoder) name(r *record, object types.Object) {
	index := e.packages.index(object.Pkg())
	r.int(index)
	r.string(object.Name())
	r.bool(object.Pos().IsValid())
	if !object.Pos().IsValid() {
		return
	}
	files := e.packages.listed[index].Files
	holds := func(f *token.File) bool {
		return f.Base() <= int(object.Pos()) && int(object.Pos()) <= f.Base()+f.Size()
	}
	if e.lastFile >= len(files) || !holds(files[e.lastFile]) {
		e.lastFile = slices.IndexFunc(files, holds)
	}
	file, offset := e.lastFile, files[e.lastFile].Offset(object.Pos())
	if index == ownPackage {
		e.offsets[file] = append(e.offsets[file], offset)
	}
	r.int(file)
	r.int(offset)
}

func (e *encoder) object(r *record, object types.Object) {
	e.name(r, object)
	r.int(e.typ(object.Type()))
}

func objects[O types.Object](e *encoder, r *record, n int, at func(int) O) {
	r.int(n)
	for i := range n {
		e.object(r, at(i))
	}
}

func typeList[T types.Type](e *encoder, r *record, n int, at func(int) T) {
	r.int(n)
	for i := range n {
		r.int(e.typ(at(i)))
	}
}

// typ returns the index of t, after writing it and its parts if they are new.
func (e *encoder) typ(t types.Type) int {
	index, known := e.types[t]
	if known {
		return index
	}
	r := e.describe(t)
	switch t.(type) {
	case *types.Signature, *types.TypeParam, *types.Interface: // each belongs to its declaration
		index = e.add(r)
	default:
		index, known = e.written[string(r)]
		if !known {
			index = e.add(r)
			e.written[string(r)] = index
		}
	}
	e.types[t] = index
	return index
}

func (e *encoder) add(r record) (index int) {
	e.out = append(e.out, r...)
	e.count++
	return e.count - 1
}

func (e *encoder) describe(t types.Type) (r record) {
	switch t := t.(type) {
	case *types.Named:
		return e.declared(opNamed, t, t.Origin())
	case *types.Alias:
		return e.declared(opAlias, t, t.Origin())
	case *types.TypeParam:
		r = start(opTypeParam)
		e.name(&r, t.Obj())
		e.params = append(e.params, t)
	case *types.Pointer:
		r = start(opPointer)
		r.int(e.typ(t.Elem()))
	case *types.Slice:
		r = start(opSlice)
		r.int(e.typ(t.Elem()))
	case *types.Array:
		r = start(opArray)
		r.int(e.typ(t.Elem()))
		r.int64(t.Len())
	case *types.Map:
		r = start(opMap)
		r.int(e.typ(t.Key()))
		r.int(e.typ(t.Elem()))
	case *types.Chan:
		r = start(opChan)
		r.int(int(t.Dir()))
		r.int(e.typ(t.Elem()))
	case *types.Struct:
		r = start(opStruct)
		r.int(t.NumFields())
		for i := range t.NumFields() {
			e.object(&r, t.Field(i))
			r.bool(t.Field(i).Embedded())
			r.string(t.Tag(i))
		}
	case *types.Signature:
		return e.signature(t)
	case *types.Interface:
		r = start(opInterface)
		objects(e, &r, t.NumExplicitMethods(), t.ExplicitMethod)
		typeList(e, &r, t.NumEmbeddeds(), t.EmbeddedType)
		r.bool(t.IsImplicit())
	case *types.Union:
		r = start(opUnion)
		r.int(t.Len())
		for term := range t.Terms() {
			r.bool(term.Tilde())
			r.int(e.typ(term.Type()))
		}
	default:
		panic(fmt.Sprintf("a type of the kind %T", t))
	}
	return r
}

// A declaredType is a [types.Named] or a [types.Alias].
type declaredType interface {
	types.Type
	Obj() *types.TypeName
	TypeParams() *types.TypeParamList
	TypeArgs() *types.TypeList
}

func (e *encoder) declared(kind op, t, origin declaredType) (r record) {
	switch name := t.Obj(); {
	case t != origin:
		if slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), needsDefinition) {
			panic("a type argument embeds a type that may not be defined yet")
		}
		r = start(opInstance)
		r.int(e.typ(origin))
		typeList(e, &r, t.TypeArgs().Len(), t.TypeArgs().At)
	case name.Parent() != name.Pkg().Scope():
		panic("a local type")
	case name.Pkg() != e.own.Types:
		r = start(opForeign)
		r.int(e.packages.index(name.Pkg()))
		r.string(name.Name())
	default:
		r = start(kind)
		e.name(&r, name)
		typeList(e, &r, t.TypeParams().Len(), t.TypeParams().At)
		if alias, ok := t.(*types.Alias); ok {
			r.int(e.typ(alias.Rhs()))
		}
	}
	return r
}

// needsDefinition reports whether t spells out an interface that embeds a type.
// Instantiating hashes the arguments, which fixes the type set of such an
// interface from what is defined so far.
func needsDefinition(t types.Type) bool {
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Signature:
		parts = append(parts, t.Params(), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Interface:
		if t.NumEmbeddeds() > 0 {
			return true
		}
		for method := range t.ExplicitMethods() {
			parts = append(parts, method.Type())
		}
	}
	return slices.ContainsFunc(parts, needsDefinition)
}

func (e *encoder) signature(t *types.Signature) record {
	r := start(opSignature)
	// An interface without a name makes itself the receiver of its methods.
	hasRecv := t.Recv() != nil
	if hasRecv {
		_, unnamed := types.Unalias(t.Recv().Type()).(*types.Interface)
		hasRecv = !unnamed
	}
	r.bool(hasRecv)
	if hasRecv {
		e.object(&r, t.Recv())
		typeList(e, &r, t.RecvTypeParams().Len(), t.RecvTypeParams().At)
	}
	typeList(e, &r, t.TypeParams().Len(), t.TypeParams().At)
	objects(e, &r, t.Params().Len(), t.Params().At)
	objects(e, &r, t.Results().Len(), t.Results().At)
	r.bool(t.Variadic())
	return r
}
