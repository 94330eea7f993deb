package ir

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/frontend/position"
)

// Package holds the functions of one package and the tables that they share.
// Any number of goroutines may read it, or one may build in it.
type Package struct {
	Types *types.Package
	Fset  *token.FileSet
	Sizes types.Sizes
	// Funcs lists every function, closures and wrappers too.
	Funcs []*Func
	// Init initialises the package's variables and then calls its init
	// functions. It does not initialise the imports.
	Init *Func
	// Source is filled in by the loader.
	Source Source

	types     []typeEntry
	typeIDs   map[types.Type]TypeID
	strings   []string
	symbols   []symbol
	symbolIDs map[types.Object]int32
}

type typeEntry struct {
	typ     types.Type
	kind    Kind
	pointer TypeID // the pointer to typ, once it has been asked for
}

type symbol struct {
	object   types.Object
	typeArgs *types.TypeList
}

// The ids of the basic types that builders often need.
const (
	BoolType   = TypeID(types.Bool)
	IntType    = TypeID(types.Int)
	StringType = TypeID(types.String)
)

// NewPackage returns a package with no functions.
func NewPackage(pkg *types.Package, fset *token.FileSet, sizes types.Sizes) *Package {
	p := &Package{Types: pkg, Fset: fset, Sizes: sizes, strings: []string{""}}
	for _, basic := range types.Typ[:types.UnsafePointer+1] {
		p.types = append(p.types, typeEntry{typ: basic, kind: KindOf(basic, sizes)})
	}
	return p
}

// TypeID enters t in the table. An untyped type becomes its default type.
func (p *Package) TypeID(t types.Type) TypeID {
	if basic, ok := t.(*types.Basic); ok {
		if basic.Kind() == types.UntypedNil {
			return TypeID(types.UnsafePointer)
		}
		if basic.Info()&types.IsUntyped != 0 {
			basic, _ = types.Default(basic).(*types.Basic)
		}
		return TypeID(basic.Kind())
	}
	id, known := p.typeIDs[t]
	if !known {
		if p.typeIDs == nil {
			p.typeIDs = map[types.Type]TypeID{}
		}
		id = p.addType(t, KindOf(t, p.Sizes))
		p.typeIDs[t] = id
	}
	return id
}

func (p *Package) addType(t types.Type, kind Kind) TypeID {
	p.types = append(p.types, typeEntry{typ: t, kind: kind})
	return TypeID(len(p.types) - 1)
}

// PointerTo returns the type of a pointer to t.
func (p *Package) PointerTo(t TypeID) TypeID {
	if p.types[t].pointer == NoType {
		id := p.addType(types.NewPointer(p.types[t].typ), KindPointer)
		p.types[t].pointer = id
	}
	return p.types[t].pointer
}

// Type returns the type that t names.
func (p *Package) Type(t TypeID) types.Type { return p.types[t].typ }

// Kind returns the kind of the type that t names.
func (p *Package) Kind(t TypeID) Kind { return p.types[t].kind }

func (p *Package) symbolID(object types.Object, typeArgs *types.TypeList) int32 {
	id, known := p.symbolIDs[object]
	if known && typeArgs == nil {
		return id
	}
	id = int32(len(p.symbols))
	p.symbols = append(p.symbols, symbol{object, typeArgs})
	if typeArgs == nil {
		if p.symbolIDs == nil {
			p.symbolIDs = map[types.Object]int32{}
		}
		p.symbolIDs[object] = id
	}
	return id
}

// Shrink frees what only building needs. Building may still go on.
func (p *Package) Shrink() {
	p.typeIDs, p.symbolIDs = nil, nil
	p.types, p.strings, p.symbols = slices.Clone(p.types), slices.Clone(p.strings), slices.Clone(p.symbols)
}

// Position returns where pos is. It follows //line directives only out of the
// files that cgo writes, which lead back to the user's own.
func (p *Package) Position(pos token.Pos) token.Position {
	file := p.Fset.File(pos)
	if file == nil {
		return token.Position{}
	}
	return file.PositionFor(pos, position.IsCgoOutput(file))
}
