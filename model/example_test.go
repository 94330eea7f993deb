package model_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/model"
)

func Example() {
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, "db.go", "package db; func Find(key string) (row *int, err error)", 0)
	pkg, _ := (&types.Config{IgnoreFuncBodies: true}).Check("example.com/db", fset, []*ast.File{file}, nil)

	models, err := model.Standard().With(model.FileName, []byte(`
version: 1
functions:
  - function: example.com/db.Find
    ensures: err == nil => row != nil
`))
	if err != nil {
		panic(err)
	}
	claim := models.Contract(pkg.Scope().Lookup("Find").(*types.Func)).Ensures[0]
	fmt.Println("if result", claim.If.X.Index, claim.If.Relation.Symbol(), claim.If.Y.Value)
	fmt.Println("then result", claim.Then.X.Index, claim.Then.Relation.Symbol(), claim.Then.Y.Value)
	// Output:
	// if result 1 == nil
	// then result 0 != nil
}
