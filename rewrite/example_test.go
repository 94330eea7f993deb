package rewrite_test

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"log"
	"os"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/rewrite"
	"github.com/sparseflow/sparseflow/sparse"
	"github.com/sparseflow/sparseflow/ssa"
)

// doubling builds this function from nothing, and returns it with its constant 2.
//
//	func grow(n int) int {
//		x := 1
//		for x < n {
//			x = x * 2
//		}
//		return x
//	}
func doubling() (*ir.Func, ir.Value) {
	pkg := ir.NewPackage(types.NewPackage("main", "main"), token.NewFileSet(), types.SizesFor("gc", "amd64"))
	oneInt := func(name string) *types.Tuple {
		return types.NewTuple(types.NewParam(token.NoPos, nil, name, types.Typ[types.Int]))
	}
	sig := types.NewSignatureType(nil, nil, nil, oneInt("n"), oneInt(""), false)
	fn := pkg.NewFunc(ir.Declared, types.NewFunc(token.NoPos, pkg.Types, "grow", sig), sig, nil)

	b := ir.NewBuilder(fn)
	n, x := b.NewVar(ir.Var{Name: "n", Type: ir.IntType}), b.NewVar(ir.Var{Name: "x", Type: ir.IntType})
	head, body, done := b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Param(0, n)
	b.Declare(x, b.Const(ir.IntType, ir.Int(ir.KindInt64, 1)))
	b.Jump(head)

	b.SetEnd(head)
	b.If(b.Emit(ir.OpLt, ir.BoolType, b.Get(x, true), b.Get(n, true)), body, done)

	b.SetEnd(body)
	two := b.Const(ir.IntType, ir.Int(ir.KindInt64, 2))
	b.Set(x, b.Emit(ir.OpMul, ir.IntType, b.Get(x, true), two))
	b.Jump(head)

	b.SetEnd(done)
	b.Emit(ir.OpReturn, ir.NoType, b.Get(x, true))
	check(ir.Verify(fn))
	check(ssa.Convert(fn))
	return fn, two
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Three calls hoist the constant 2 out of a while-style loop.
func Example() {
	fn, two := doubling()
	fn.Listen(rewrite.Printer(os.Stdout))
	b, err := rewrite.NewBuilder(ir.StartOf(fn))
	check(err)
	defer b.Close()
	loop := b.Tree().Loops()[0]

	check(b.SetBeforeLoop(loop))
	clone, err := b.Clone(two)
	check(err)
	check(b.Replace(two, clone))

	fmt.Print(fn)
	// Output:
	// insert  b0: v16 = const 2 : int
	// replace b2: v8 = const 2 : int  =>  v16 = const 2 : int
	// update  b2: v10 = mul v9, v16 : int
	// erase   b2: v8 = const 2 : int
	// func main.grow(n int) int !edited
	// b0:
	//     n.0 = param #0 : int
	//     v1 = const 1 : int
	//     x.2 = set v1 : int !implicit
	//     v16 = const 2 : int
	//     jump b1
	// b1: <- b0 b2
	//     x.15 = phi b0:x.2, b2:x.11 : int
	//     v4 = get x.15 : int
	//     v5 = get n.0 : int
	//     v6 = lt v4, v5 : bool
	//     if v6, b2, b3
	// b2: <- b1
	//     v9 = get x.15 : int
	//     v10 = mul v9, v16 : int
	//     x.11 = set v10 : int !implicit
	//     jump b1
	// b3: <- b1
	//     v13 = get x.15 : int
	//     return v13
}

func ExampleBuilder_Tree() {
	fn, _ := doubling()
	b, err := rewrite.NewBuilder(ir.StartOf(fn))
	check(err)
	defer b.Close()

	for depth, part := range b.Tree().Walk() {
		indent := strings.Repeat("  ", depth)
		switch part := part.(type) {
		case *ir.Func:
			fmt.Println(part.Name())
		case ir.Loop:
			fmt.Println(indent + "loop")
		case ir.Block:
			fmt.Println(indent + part.ID.String())
		case ir.Instr:
			if part.Op().IsBinary() {
				fmt.Println(indent + part.String())
			}
		}
	}
	// Output:
	// main.grow
	//   b0
	//   loop
	//     b1
	//       v6 = lt v4, v5 : bool
	//     b2
	//       v10 = mul v9, v8 : int
	//   b3
}

// A fact that only a cycle held up becomes more precise when the cycle loses its support.
func ExampleBuilder_Update() {
	ctx := context.Background()
	fn, two := doubling()
	returned := fn.Instr(fn.Last(3)).Args()[0]
	constants := sparse.NewIncremental(constprop.Analysis{}, fn, flow.Options{})
	defer constants.Close()
	result, err := constants.Result(ctx)
	check(err)
	fmt.Println("returns", result.Text(returned))

	b, err := rewrite.NewBuilder(ir.StartOf(fn))
	check(err)
	defer b.Close()
	check(b.Update(two, func(d *ir.Draft) { d.Const = ir.Int(ir.KindInt64, 1) }))
	result, err = constants.Result(ctx)
	check(err)
	fmt.Println("returns", result.Text(returned))
	fmt.Println(b.Erase(two))
	// Output:
	// returns ⊤
	// returns 1
	// main.grow: cannot erase v8: it is still used by "v10 = mul v9, v8 : int"
}
