package summary

import "math/bits"

// A trie is an immutable map with ordered keys, as in Okasaki and Gill, "Fast
// Mergeable Integer Maps" (1998). Two versions share all that they have in common,
// so comparing them costs only as much as they differ. The nil trie is empty.
type trie[V comparable] struct {
	key         uint64 // of a leaf, or the prefix of a branch
	bit         uint64 // the one that a branch tests; zero in a leaf
	left, right *trie[V]
	value       V
}

func (t *trie[V]) covers(key uint64) bool { return key&^(t.bit|(t.bit-1)) == t.key }

func (t *trie[V]) get(key uint64) (value V, found bool) {
	for t != nil && t.bit != 0 {
		if key&t.bit == 0 {
			t = t.left
		} else {
			t = t.right
		}
	}
	if t == nil || t.key != key {
		return value, false
	}
	return t.value, true
}

// put returns t itself if it has the entry already.
func (t *trie[V]) put(key uint64, value V) *trie[V] {
	switch {
	case t == nil:
		return &trie[V]{key: key, value: value}
	case t.bit == 0 && t.key == key:
		return t.holding(value)
	case t.bit == 0 || !t.covers(key):
		return link(t, &trie[V]{key: key, value: value})
	case key&t.bit == 0:
		return t.above(t.left.put(key, value), t.right)
	}
	return t.above(t.left, t.right.put(key, value))
}

func (t *trie[V]) remove(key uint64) *trie[V] {
	switch {
	case t == nil, t.bit == 0 && t.key == key:
		return nil
	case t.bit == 0:
		return t
	}
	left, right := t.left, t.right
	if key&t.bit == 0 {
		left = left.remove(key)
	} else {
		right = right.remove(key)
	}
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	}
	return t.above(left, right)
}

// all yields the entries in the order of their keys.
func (t *trie[V]) all(yield func(uint64, V) bool) { t.walk(yield) }

func (t *trie[V]) walk(yield func(uint64, V) bool) bool {
	switch {
	case t == nil:
		return true
	case t.bit == 0:
		return yield(t.key, t.value)
	}
	return t.left.walk(yield) && t.right.walk(yield)
}

// differ calls visit with each key that two tries do not agree on. A value that is absent is zero.
func differ[V comparable](a, b *trie[V], visit func(key uint64, inA, inB V)) {
	var absent V
	switch {
	case a == b:
	case a == nil:
		b.walk(func(key uint64, v V) bool { visit(key, absent, v); return true })
	case b == nil:
		a.walk(func(key uint64, v V) bool { visit(key, v, absent); return true })
	case a.bit == b.bit && a.key == b.key && a.bit == 0:
		if a.value != b.value {
			visit(a.key, a.value, b.value)
		}
	case a.bit == b.bit && a.key == b.key:
		differ(a.left, b.left, visit)
		differ(a.right, b.right, visit)
	case a.bit > b.bit && a.covers(b.key):
		left, right := b.under(a.bit)
		differ(a.left, left, visit)
		differ(a.right, right, visit)
	case b.bit > a.bit && b.covers(a.key):
		left, right := a.under(b.bit)
		differ(left, b.left, visit)
		differ(right, b.right, visit)
	default:
		differ(a, nil, visit)
		differ(nil, b, visit)
	}
}

// merge returns a with new values for the keys that b does not agree on, in the order
// of [differ]. It makes each node once, and shares all that stays the same.
func merge[V comparable](a, b *trie[V], combine func(key uint64, inA, inB V) V) *trie[V] {
	var absent V
	var node *trie[V]
	var ofA, ofB [2]*trie[V]
	switch {
	case a == b:
		return a
	case a == nil && b.bit == 0:
		return b.holding(combine(b.key, absent, b.value))
	case b == nil && a.bit == 0:
		return a.holding(combine(a.key, a.value, absent))
	case a == nil:
		node, ofB = b, b.sides()
	case b == nil:
		node, ofA = a, a.sides()
	case a.bit == b.bit && a.key == b.key && a.bit == 0:
		if a.value == b.value {
			return a
		}
		return a.holding(combine(a.key, a.value, b.value))
	case a.bit == b.bit && a.key == b.key:
		node, ofA, ofB = a, a.sides(), b.sides()
	case a.bit > b.bit && a.covers(b.key):
		node, ofA = a, a.sides()
		ofB[0], ofB[1] = b.under(a.bit)
	case b.bit > a.bit && b.covers(a.key):
		node, ofB = b, b.sides()
		ofA[0], ofA[1] = a.under(b.bit)
	default:
		return link(merge(a, nil, combine), merge(nil, b, combine))
	}
	return node.above(merge(ofA[0], ofB[0], combine), merge(ofA[1], ofB[1], combine))
}

func (t *trie[V]) sides() [2]*trie[V] { return [2]*trie[V]{t.left, t.right} }

// holding returns a leaf with a value, which is t itself if it has that.
func (t *trie[V]) holding(value V) *trie[V] {
	if t.value == value {
		return t
	}
	return &trie[V]{key: t.key, value: value}
}

// above returns a branch with two sides, which is t itself if it has those.
func (t *trie[V]) above(left, right *trie[V]) *trie[V] {
	if left == t.left && right == t.right {
		return t
	}
	return &trie[V]{key: t.key, bit: t.bit, left: left, right: right}
}

// link returns a branch above two tries, of which neither covers the other.
func link[V comparable](a, b *trie[V]) *trie[V] {
	bit := uint64(1) << (bits.Len64(a.key^b.key) - 1)
	if a.key&bit != 0 {
		a, b = b, a
	}
	return &trie[V]{key: a.key &^ (bit | (bit - 1)), bit: bit, left: a, right: b}
}

// under returns t on its side of a branch that tests a higher bit.
func (t *trie[V]) under(bit uint64) (left, right *trie[V]) {
	if t.key&bit == 0 {
		return t, nil
	}
	return nil, t
}
