package dense_test

import (
	"testing"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/sign"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
)

func TestProgramSeesAnIntermediateValueRise(t *testing.T) {
	for _, solver := range sparseflow.Solvers() {
		marks.CheckProgram(t, sign.New(), solver, "testdata/intermediate.go")
	}
}
