package dense_test

import (
	"testing"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/flowtest"
	"github.com/sparseflow/sparseflow/tool"
)

func TestProgramSeesAnIntermediateValueRise(t *testing.T) {
	for _, solver := range sparseflow.Solvers() {
		flowtest.Run(t, tool.Value("sign", "", sign.New()), "testdata/intermediate.go", flowtest.Engine(sparseflow.Options{Solver: solver}))
	}
}
