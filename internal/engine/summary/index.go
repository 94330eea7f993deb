package summary

import "math/bits"

// An index numbers the paths or the nodes of one function by their hashes. Most
// lookups of a label analysis are in one, and growing a map would cost more than they do.
// The number zero stands for none, and the zero index is empty.
type index[ID ~int32] struct {
	slots []slot[ID] // a power of two of them, at most half in use
	used  int
}

type slot[ID ~int32] struct {
	key uint64
	id  ID
}

// find returns the slot of a key, or the free one that it would get.
func (x *index[ID]) find(key uint64) *slot[ID] {
	mask := uint64(len(x.slots) - 1)
	i := key * 0xd6e8feb86659fd93 >> bits.LeadingZeros64(mask)
	for x.slots[i].id != 0 && x.slots[i].key != key {
		i = (i + 1) & mask
	}
	return &x.slots[i]
}

// emptied returns an empty index, in the memory of x if that is quick to clear.
func (x *index[ID]) emptied() index[ID] {
	if len(x.slots) > 2048 {
		return index[ID]{}
	}
	clear(x.slots)
	return index[ID]{slots: x.slots}
}

func (x *index[ID]) get(key uint64) ID {
	if x.used == 0 {
		return 0
	}
	return x.find(key).id
}

// add enters a key that is not there yet.
func (x *index[ID]) add(key uint64, id ID) {
	if x.used++; 2*x.used > len(x.slots) {
		old := x.slots
		x.slots = make([]slot[ID], max(32, 4*len(old)))
		for _, s := range old {
			if s.id != 0 {
				*x.find(s.key) = s
			}
		}
	}
	*x.find(key) = slot[ID]{key, id}
}
