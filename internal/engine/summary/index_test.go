package summary

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestIndexKeepsItsEntriesAsItGrows(t *testing.T) {
	var x index[pathID]
	keyOf := func(id pathID) uint64 { return uint64(id-1) << 40 }
	for id := pathID(1); id < 3000; id++ {
		require.Zero(t, x.get(keyOf(id)))
		x.add(keyOf(id), id)
		require.Equal(t, id, x.get(keyOf(id)))
		require.Equal(t, id/2+1, x.get(keyOf(id/2+1)))
	}
}
