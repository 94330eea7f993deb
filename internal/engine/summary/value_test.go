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

// Without a bound, each read through a value with thousands of smears would copy them all.
func TestManySmearsOfOneFieldArePooled(t *testing.T) {
	fillSingles()
	l := newLabels(new(room))
	l.pooled = l.pool
	const crowded, quiet = fieldTag(1), fieldTag(3)
	alone := smearAtom(quiet, l.define(0, node{}))
	v, labels := single(alone), []Atom{}
	for i := range 10 * maxFills {
		label := l.define(sketch.Key(i+1), node{})
		v, labels = l.join(v, single(smearAtom(crowded, label))), append(labels, atom(labelAtom, label))
	}
	pool := v.atoms[0].node()
	assert.Equal(t, []Atom{smearAtom(crowded, pool), alone}, v.atoms)
	assert.Equal(t, labels, l.nodes[pool].operands[0].atoms)
}
