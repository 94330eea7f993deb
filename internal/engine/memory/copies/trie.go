package copies

import "github.com/sparseflow/sparseflow/internal/engine/analysed"

// A trie is an immutable map from numbers to sites. The path to a key is its
// bits, from the lowest up to the highest that is set. The nil trie is empty.
type trie struct {
	children [2]*trie
	at       analysed.Site
	isSet    bool
}

// with returns a trie that also maps key to at. It shares all but one path with t.
func (t *trie) with(key uint, at analysed.Site) *trie {
	var next trie
	if t != nil {
		next = *t
	}
	if key == 0 {
		next.at, next.isSet = at, true
	} else {
		next.children[key&1] = next.children[key&1].with(key>>1, at)
	}
	return &next
}

func (t *trie) get(key uint) (at analysed.Site, found bool) {
	for ; t != nil && key != 0; key >>= 1 {
		t = t.children[key&1]
	}
	if t == nil {
		return at, false
	}
	return t.at, t.isSet
}
