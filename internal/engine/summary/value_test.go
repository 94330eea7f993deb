package summary

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// A path that starts nowhere would make a summary that its callers never finish reading.
func TestNothingIsAddressedTooDeepInALongLivedObject(t *testing.T) {
	key := sketch.Key(1)
	for !key.IsLongLived() {
		key <<= 1
	}
	fillSingles()
	l := newLabels(new(room))
	place, _ := l.root(GlobalRoot, key)
	for range maxLongLivedDerefs {
		place = l.step(place, sketch.Deref)
	}
	assert.Equal(t, unknown.atoms, l.address(single(atom(wholeAtom, place)), sketch.State("name", false)).atoms)
}
