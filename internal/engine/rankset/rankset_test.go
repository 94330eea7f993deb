package rankset_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/engine/rankset"
)

func TestAgainstASortedList(t *testing.T) {
	var set rankset.Set[int32]
	members := []int32{0, 1, 63, 64, 127, 500, 511}
	for k, member := range members {
		set.Append(member)
		for n := range int32(700) {
			rank, contains := slices.BinarySearch(members[:k+1], n)
			require.Equal(t, rank, set.Rank(n))
			require.Equal(t, contains, set.Contains(n))
		}
	}
}
