package decls

import (
	"fmt"
	"go/token"
	"go/types"
)

type decoder struct {
	*reader
	own        *Package
	packages   []*Package
	types      []types.Type
	interfaces []*types.Interface
	instances  *types.Context
}

// Decode builds a package from what [Encode] returned. The imports must have been
// made from the same files as then, and be in the same order. Each of the
// package's files starts at its base. Decode only reads the imports, so any number
// of goroutines may share them.
func Decode(data []byte, imports []*Package, bases []int) (p *Package, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			p, err = nil, fmt.Errorf("decoding declarations: %v", failure)
		}
	}()
	r := &reader{data: data, text: string(data)}
	p = &Package{Types: types.NewPackage(r.string(), r.string()), Imports: imports}
	for _, base := range bases {
		p.Files = append(p.Files, r.file(base))
	}
	d := &decoder{reader: r, own: p, packages: []*Package{noPackage: {}, ownPackage: p}, instances: types.NewContext()}
	d.types = append(d.types, predeclared...)
	for kind := op(d.int()); kind != opFinish; kind = op(d.int()) {
		d.obey(kind)
	}
	for _, t := range d.interfaces {
		t.Complete() // or the first to use it would write to it
	}
	p.Types.SetImports(list(r, func() *types.Package { return d.pkg().Types }))
	p.Types.MarkComplete()
	p.Notes = list(r, r.string)
	return p, nil
}

func (d *decoder) obey(kind op) {
	scope := d.own.Types.Scope()
	switch kind {
	case opImport:
		importer := d.pkg()
		d.packages = append(d.packages, importer.Imports[d.int()])
	case opImportC:
		d.packages = append(d.packages, &Package{Types: types.NewPackage("C", "C")})
	case opDefine:
		named := typeAs[*types.Named](d)
		named.SetUnderlying(d.typ())
		for range d.int() {
			named.AddMethod(d.function())
		}
	case opConstrain:
		param := typeAs[*types.TypeParam](d)
		param.SetConstraint(d.typ())
	case opConst:
		pos, pkg, name, t := d.object()
		scope.Insert(types.NewConst(pos, pkg, name, t, d.value()))
	case opVar:
		scope.Insert(types.NewVar(d.object()))
	case opFunc:
		scope.Insert(d.function())
	case opTypeName:
		scope.Insert(types.NewTypeName(d.object()))
	default:
		d.types = append(d.types, d.newType(kind))
	}
}

func (d *decoder) pkg() *Package   { return d.packages[d.int()] }
func (d *decoder) typ() types.Type { return d.types[d.int()] }

func typeAs[T types.Type](d *decoder) T {
	t, ok := d.typ().(T)
	if !ok {
		panic("a type of the wrong kind")
	}
	return t
}

func (d *decoder) name() (pos token.Pos, pkg *types.Package, name string) {
	owner, name := d.pkg(), d.string()
	if d.bool() {
		file := owner.Files[d.int()]
		pos = file.Pos(d.int())
	}
	return pos, owner.Types, name
}

func (d *decoder) object() (token.Pos, *types.Package, string, types.Type) {
	pos, pkg, name := d.name()
	return pos, pkg, name, d.typ()
}

func (d *decoder) typeName() *types.TypeName {
	pos, pkg, name := d.name()
	return types.NewTypeName(pos, pkg, name, nil)
}

func (d *decoder) function() *types.Func {
	pos, pkg, name := d.name()
	return types.NewFunc(pos, pkg, name, typeAs[*types.Signature](d))
}

func (d *decoder) variable(kind types.VarKind) *types.Var {
	v := types.NewVar(d.object())
	v.SetKind(kind)
	return v
}

func (d *decoder) tuple(kind types.VarKind) *types.Tuple {
	return types.NewTuple(list(d.reader, func() *types.Var { return d.variable(kind) })...)
}

func (d *decoder) typeParams() []*types.TypeParam {
	return list(d.reader, func() *types.TypeParam { return typeAs[*types.TypeParam](d) })
}

func (d *decoder) newType(kind op) types.Type {
	switch kind {
	case opForeign:
		return d.pkg().Types.Scope().Lookup(d.string()).Type()
	case opNamed:
		named := types.NewNamed(d.typeName(), nil, nil)
		named.SetTypeParams(d.typeParams())
		d.own.Types.Scope().Insert(named.Obj())
		return named
	case opAlias:
		name, params := d.typeName(), d.typeParams()
		alias := types.NewAlias(name, d.typ())
		alias.SetTypeParams(params)
		d.own.Types.Scope().Insert(name)
		return alias
	case opTypeParam:
		return types.NewTypeParam(d.typeName(), nil)
	case opInstance:
		instance, err := types.Instantiate(d.instances, d.typ(), list(d.reader, d.typ), false)
		if err != nil {
			panic(err)
		}
		return instance
	case opPointer:
		return types.NewPointer(d.typ())
	case opSlice:
		return types.NewSlice(d.typ())
	case opArray:
		return types.NewArray(d.typ(), d.int64())
	case opMap:
		return types.NewMap(d.typ(), d.typ())
	case opChan:
		return types.NewChan(types.ChanDir(d.int()), d.typ())
	case opStruct:
		return d.newStruct()
	case opSignature:
		return d.newSignature()
	case opInterface:
		t := types.NewInterfaceType(list(d.reader, d.function), list(d.reader, d.typ))
		if d.bool() {
			t.MarkImplicit()
		}
		d.interfaces = append(d.interfaces, t)
		return t
	case opUnion:
		return types.NewUnion(list(d.reader, func() *types.Term { return types.NewTerm(d.bool(), d.typ()) }))
	}
	panic("an unknown record")
}

func (d *decoder) newStruct() *types.Struct {
	var tags []string
	fields := list(d.reader, func() *types.Var {
		pos, pkg, name, t := d.object()
		field := types.NewField(pos, pkg, name, t, d.bool())
		tags = append(tags, d.string())
		return field
	})
	return types.NewStruct(fields, tags)
}

func (d *decoder) newSignature() *types.Signature {
	var recv *types.Var
	var recvParams []*types.TypeParam
	if d.bool() {
		recv, recvParams = d.variable(types.RecvVar), d.typeParams()
	}
	return types.NewSignatureType(recv, recvParams, d.typeParams(), d.tuple(types.ParamVar), d.tuple(types.ResultVar), d.bool())
}
