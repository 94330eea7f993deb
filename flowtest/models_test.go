package flowtest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/model"
)

// A run calls the real function, so it contradicts the facts of a wrong contract.
func TestCatchesWrongContracts(t *testing.T) {
	seeded.Long(t)
	for _, entry := range []string{
		`{function: "strings.{Index,IndexByte,LastIndex}", ensures: result >= 0}`,
		`{function: "fmt.{Println,Sprint,Sscan}", reads: arguments}`,
		`{function: fmt.Sprint, ends: exit}`,
	} {
		models, err := model.Standard().With("wrong.yaml", []byte("version: 1\nfunctions: "+entry))
		require.NoError(t, err)
		_, found := search(func() *checker[interval.Interval] {
			c := newChecker(interval.Analysis{})
			c.settings = []setting[interval.Interval]{{wholeProgram("sparse", c.Analysis, sparseflow.Options{Models: models})}}
			return c
		}, defaultPrograms)
		require.NotNil(t, found, entry)
		assert.Contains(t, []string{"a fact is unsound", "code that ran was called unreachable"}, found.rule, "%s\n%s", entry, found)
		assert.Contains(t, found.source, "import (", entry)
	}
}
