package evidence_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/ir"
)

// Each function of pick.go starts an index at -1, and may use that.
func Example() {
	prog, err := sparseflow.Load(context.Background(), sparseflow.Config{Dir: "testdata"}, "pick.go")
	if err != nil {
		log.Fatal(err)
	}
	for fn := range prog.Funcs() {
		way := evidence.Way{Cause: evidence.Assigned}
		for in := range fn.Instrs() {
			if in.Op() == ir.OpConst && in.Const().Int() == -1 {
				way.From = in
			} else if in.IsIndexing() {
				way.To = in
				fmt.Println(fn.Object.Name(), [...]string{"no doubt", "slight doubt", "strong doubt"}[evidence.Of(fn).Doubt(way)])
			}
		}
	}
	// Output:
	// Always no doubt
	// UnderAnotherTest slight doubt
	// UnderARelatedTest strong doubt
}
