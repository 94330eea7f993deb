// Package decls writes the declarations of a type-checked package as bytes, and
// reads them back many times faster than they can be checked.
//
// Package gcexportdata does this for tools that can afford its losses. It drops
// columns and most unexported names, which errors, models and links all use.
//
// The format is a list of records. Most add a type to a table, and refer to
// earlier ones by index. A declared type is added bare and defined later, which
// is how a cycle is closed. With int at index 2, and n types predeclared,
//
//	type List struct{ next *List; size int }
//	var Empty List
//
// becomes
//
//	n:    named List
//	      var Empty n
//	n+1:  pointer n
//	n+2:  struct next n+1, size 2
//	      define n as n+2
//
// A type of another package is written as its name, so an entry holds nothing of
// its imports, and is read against the very packages that everything else uses.
// Only the program that wrote an entry reads it, so the format has no version.
package decls

import (
	"go/token"
	"go/types"
)

// A Package is a package with what is needed to refer to its names and positions.
type Package struct {
	Types   *types.Package
	Files   []*token.File
	Imports []*Package // in any fixed order
	Notes   []string   // whatever else the caller has learnt from its syntax
}

// An op starts a record.
type op int

const (
	// These add a package to the table of packages.
	opImport op = iota
	opImportC

	// These add a type to the table of types.
	opForeign
	opNamed
	opAlias
	opTypeParam
	opInstance
	opPointer
	opSlice
	opArray
	opMap
	opChan
	opStruct
	opSignature
	opInterface
	opUnion

	// These complete a type or the package.
	opDefine
	opConstrain
	opConst
	opVar
	opFunc
	opTypeName
	opFinish
)

// The table of packages starts with these two.
const (
	noPackage = iota
	ownPackage
)

// predeclared starts the table of types.
var predeclared = func() (all []types.Type) {
	for _, basic := range types.Typ {
		all = append(all, basic)
	}
	for _, name := range []string{"byte", "rune", "any", "comparable", "error"} {
		t := types.Universe.Lookup(name).Type()
		all = append(all, t, t.Underlying())
	}
	return all
}()
