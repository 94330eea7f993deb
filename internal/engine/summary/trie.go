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
	case t == nil, t.bit == 0 && t.key == key && t.value != value:
		return &trie[V]{key: key, value: value}
	case t.bit == 0 && t.key == key:
		return t
	case t.bit == 0 || !t.covers(key):
		bit := uint64(1) << (bits.Len64(key^t.key) - 1)
		branch := &trie[V]{key: key &^ (bit | (bit - 1)), bit: bit, left: &trie[V]{key: key, value: value}, right: t}
		if key&bit != 0 {
			branch.left, branch.right = branch.right, branch.left
		}
		return branch
	}
	left, right := t.left, t.right
	if key&t.bit == 0 {
		left = left.put(key, value)
	} else {
		right = right.put(key, value)
	}
	if left == t.left && right == t.right {
		return t
	}
	return &trie[V]{key: t.key, bit: t.bit, left: left, right: right}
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
	case left == t.left && right == t.right:
		return t
	}
	return &trie[V]{key: t.key, bit: t.bit, left: left, right: right}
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
// of [differ]. It makes each node once, and shares with a all that stays the same.
func merge[V comparable](a, b *trie[V], combine func(key uint64, inA, inB V) V) *trie[V] {
	if a == b {
		return a
	}
	if a == nil || b == nil || a.bit == 0 || a.bit < b.bit || !a.covers(b.key) {
		result := a
		differ(a, b, func(key uint64, x, y V) { result = result.put(key, combine(key, x, y)) })
		return result
	}
	left, right := b.left, b.right
	if a.bit > b.bit {
		left, right = b.under(a.bit)
	}
	left = merge(a.left, left, combine)
	right = merge(a.right, right, combine)
	if left == a.left && right == a.right {
		return a
	}
	return &trie[V]{key: a.key, bit: a.bit, left: left, right: right}
}

// under returns t on its side of a branch that tests a higher bit.
func (t *trie[V]) under(bit uint64) (left, right *trie[V]) {
	if t.key&bit == 0 {
		return t, nil
	}
	return nil, t
}
