package summary

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMergeCombinesWhatDifferVisits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	grown := func(from *trie[int]) *trie[int] {
		for range random.IntN(12) {
			from = from.put(random.Uint64N(16)<<random.UintN(60), 1+random.IntN(3))
		}
		return from
	}
	for range 2000 {
		common := grown(nil)
		a, b := grown(common), grown([]*trie[int]{common, nil}[random.IntN(2)])
		want := a
		var visited, combined []uint64
		differ(a, b, func(key uint64, x, y int) { want, visited = want.put(key, max(x, y)), append(visited, key) })
		got := merge(a, b, func(key uint64, x, y int) int { combined = append(combined, key); return max(x, y) })

		require.Equal(t, want, got)
		require.Equal(t, visited, combined)
		require.Equal(t, maps.Equal(maps.Collect(a.all), maps.Collect(got.all)), got == a, "a loop ends when its state stays the same")
	}
}
