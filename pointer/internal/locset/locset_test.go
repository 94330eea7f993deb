package locset

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

func TestSetsAgreeWithMaps(t *testing.T) {
	const size = 12
	seeded.Check(t, 300, func(t *rapid.T) {
		s := NewTable()
		name := func(members map[Loc]bool) Set {
			locs := slices.Sorted(maps.Keys(members))
			set := s.Intern(locs)
			require.True(t, slices.Equal(locs, s.Locs(set)))
			return set
		}
		all, parts := map[Loc]bool{}, []Set{}
		for _, locs := range rapid.SliceOf(rapid.SliceOf(rapid.Int32Range(0, size))).Draw(t, "sets") {
			before, members, added := name(all), map[Loc]bool{}, map[Loc]bool{}
			for _, l := range locs {
				members[Loc(l)] = true
				if !all[Loc(l)] {
					all[Loc(l)], added[Loc(l)] = true, true
				}
			}
			require.Equal(t, Growth{name(all), name(added)}, s.Grow(before, name(members)))
			parts = append(parts, name(members))
		}
		require.Equal(t, name(all), s.UnionAll(parts))
	})
}

func TestShiftLeavesOutsideAlone(t *testing.T) {
	s := NewTable()
	require.Equal(t, []Loc{Outside, 4, 7}, s.Locs(s.Shift(s.Intern([]Loc{Outside, 2, 5}), 2)))
	require.Equal(t, s.Singleton(5), s.Shift(s.Singleton(2), 3))
}

func TestOutsideStandsForWhatHasEscapedSoFar(t *testing.T) {
	s := NewTable()
	escaped := NewEscaped(s)
	open, closed := s.Intern([]Loc{Outside, 2, 3, 5}), s.Intern([]Loc{2, 3})
	require.Equal(t, open, escaped.Canonical(open))
	escaped.Add(1, 2)
	require.Equal(t, []Loc{Outside, 3, 5}, s.Locs(escaped.Canonical(open)))
	escaped.Add(5, 1)
	require.Equal(t, []Loc{Outside, 3}, s.Locs(escaped.Canonical(open)))
	require.Equal(t, closed, escaped.Canonical(closed))
	require.True(t, escaped.HasAny(3, 3))
	require.False(t, escaped.HasAny(3, 2))
}
