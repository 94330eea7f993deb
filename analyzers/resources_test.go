package analyzers_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/analyzers"
)

func TestResourcesAcrossPackages(t *testing.T) {
	if testing.Short() {
		t.Skip("it type-checks the standard library")
	}
	require.NoError(t, analyzers.Taint.Flags.Set("config", "../check/testdata/resources/models.yaml"))
	t.Cleanup(func() { require.NoError(t, analyzers.Taint.Flags.Set("config", "")) })
	checkAlone(t, "../check/testdata", "./resources/user", analyzers.Leak, analyzers.Lock)
}

func TestExitsAndTypedNilsAcrossPackages(t *testing.T) {
	if testing.Short() {
		t.Skip("it type-checks the standard library")
	}
	checkAlone(t, "../check/testdata", "./reported/across", analyzers.Nil, analyzers.Leak, analyzers.Lock)
}
