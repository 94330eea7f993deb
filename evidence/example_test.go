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
				fmt.Println(fn.Object.Name(), "is doubtful:", evidence.Of(fn).IsDoubtful(way))
			}
		}
	}
	// Output:
	// Always is doubtful: false
	// UnderARelatedTest is doubtful: true
}
