package plain_test

import (
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/analyses/interval"
	"github.com/sparseflow/sparseflow/internal/plain"
	"github.com/sparseflow/sparseflow/lattice"
)

func survives[T any](t *testing.T, value T) {
	t.Helper()
	data, isPlain := plain.Encode(value)
	assert.True(t, isPlain)
	assert.Equal(t, value, plain.Decode[T](data))
}

func TestPlainFactsSurvive(t *testing.T) {
	type mixed struct {
		ok          bool
		ratio       float32
		names, none []string
		ends        [2]int8
		absent      *int
	}
	survives(t, mixed{true, -0.5, []string{"a", "\xff"}, []string{}, [2]int8{-128, 0}, nil})
	survives(t, lattice.Flat[string]{}.Of("a"))
	survives(t, lattice.Powerset[int]{}.Of(3, 200))
	survives(t, interval.Between(-7, 9))
}

func TestReferencesAreRefused(t *testing.T) {
	type holding[T any] struct{ inner []T }
	_, pointer := plain.Encode(holding[*int]{[]*int{new(int)}})
	_, position := plain.Encode(holding[token.Pos]{[]token.Pos{7}})
	_, table := plain.Encode(map[int]int{})
	assert.Equal(t, []bool{false, false, false}, []bool{pointer, position, table})
}
