package defuse_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/defuse"
)

func Example() {
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, sparseflow.Config{}, "../testdata/api/fee.go")
	if err != nil {
		log.Fatal(err)
	}
	for fn := range prog.Funcs() {
		g := defuse.FromSSA(fn)
		for in := range fn.Instrs() {
			if !in.IsRead() {
				continue
			}
			for use := range g.Operands(defuse.NodeID(in.Value())) {
				fmt.Printf("line %d reads %s from a %s\n", in.Position().Line, in.VarName(), g.Instr(use.Def).Op())
			}
		}
	}
	// Output:
	// line 6 reads days from a param
	// line 7 reads rate from a phi
	// line 11 reads rate from a phi
}
