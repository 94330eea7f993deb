// Package source compiles one file of Go text in process, without the go
// command, for tests and generated programs.
package source

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/ssa"
)

// Build returns the package that src, as the file main.go, makes, in SSA form.
// Imports work, but do run the go command.
func Build(src string) (*ir.Package, error) { return BuildWith(src, nil) }

// BuildWith is [Build] with an importer of your own.
func BuildWith(src string, importer types.Importer) (*ir.Package, error) {
	var converter ssa.Converter
	var errs []error
	pkg, err := build(src, importer, func(f *ir.Func) { errs = append(errs, converter.Convert(f)) })
	return pkg, errors.Join(append(errs, err)...)
}

// Lower is Build without the conversion to SSA form.
func Lower(src string) (*ir.Package, error) { return build(src, nil, nil) }

func build(src string, importer types.Importer, done func(*ir.Func)) (*ir.Package, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "main.go", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	files, info := []*ast.File{file}, lower.NewInfo()
	if importer == nil {
		importer = Importer(file)
	}
	config := types.Config{Importer: importer, Sizes: types.SizesFor("gc", runtime.GOARCH)}
	checked, err := config.Check(file.Name.Name, fset, files, info)
	if err != nil {
		return nil, err
	}
	pkg := ir.NewPackage(checked, fset, config.Sizes)
	return pkg, lower.Package(pkg, files, info, done)
}
