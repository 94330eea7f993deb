package taint_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/model"
)

func TestModelsInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/taint.md")
	require.NoError(t, err)
	listings := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllSubmatch(page, -1)
	require.NotEmpty(t, listings)
	for _, listing := range listings {
		_, err := builtin.With(model.FileName, listing[1])
		require.NoError(t, err)
	}
}
