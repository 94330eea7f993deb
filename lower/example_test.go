package lower_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
)

func Example() {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "a.go", `package a; func next(n int8) any { n++; return n }`, 0)
	if err != nil {
		log.Fatal(err)
	}
	files, info := []*ast.File{file}, lower.NewInfo()
	checked, err := new(types.Config).Check("a", fset, files, info)
	if err != nil {
		log.Fatal(err)
	}

	pkg := ir.NewPackage(checked, fset, types.SizesFor("gc", "amd64"))
	if err := lower.Package(pkg, files, info, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Print(pkg.Funcs[0])
	// Output:
	// func a.next(n int8) any
	// b0:
	//     v0 = param n, #0 : int8
	//     v1 = const 1 : int8
	//     v2 = get n : int8
	//     v3 = add v2, v1 : int8
	//     v4 = set n, v3 : int8
	//     v5 = get n : int8
	//     v6 = box v5 : any
	//     return v6
}
