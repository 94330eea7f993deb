package sketch

import "github.com/sparseflow/sparseflow/ir"

// A Sel is one step of an access path. From the top, its bits are a SelKind, two
// flags, the decoders that it hides from, a third flag, and a hash of its name.
type Sel uint64

// SelKind says what a [Sel] selects.
type SelKind uint8

// The kinds.
const (
	SelField   SelKind = iota + 1
	SelKey             // the element with one constant key or index
	SelAny             // any element
	SelKeys            // any key of a map
	SelQueue           // anything that is ever sent on a channel
	SelType            // the dynamic type of an interface value
	SelSection         // some run of elements, whose indices are shifted
	SelDeref           // the object that a value refers to
	SelBeyond          // any object that a value leads to
)

const (
	kindShift       = 60
	clean       Sel = 1 << 59
	decodesSelf Sel = 1 << 58
	hiddenShift     = 42
	hiddenBits      = 16
	unexported  Sel = 1 << hiddenShift
	hidden      Sel = (1<<hiddenBits - 1) << hiddenShift
	wiring      Sel = unexported >> 1
	nameBits    Sel = wiring - 1
)

// The selectors without a name.
const (
	AnyElement  = Sel(SelAny) << kindShift
	Keys        = Sel(SelKeys) << kindShift
	Queue       = Sel(SelQueue) << kindShift
	DynamicType = Sel(SelType)<<kindShift | clean
	Section     = Sel(SelSection) << kindShift
	Deref       = Sel(SelDeref) << kindShift
	Beyond      = Sel(SelBeyond) << kindShift
)

// Kind returns what s selects.
func (s Sel) Kind() SelKind { return SelKind(s >> kindShift) }

// IsClean reports whether the part is no part of the data of the whole.
func (s Sel) IsClean() bool { return s&clean != 0 }

// TakesSmear reports whether a label that stands for all of a value is that of this
// part too. A field that leads to another object, as to a service's store or its
// settings, does not get it: from there it would spread over the whole program.
func (s Sel) TakesSmear() bool { return s&(clean|wiring) == 0 }

// Passes returns what becomes of the data of a decoder in the part s: whether it
// gets there, and which fields the decoder skips from there on.
func (s Sel) Passes(skipped Sel) (Sel, bool) {
	if s&decodesSelf != 0 && !s.IsClean() && s&skipped&^unexported == 0 {
		return 0, true
	}
	return skipped, !s.IsClean() && s&skipped == 0
}

// Skipped returns the fields that a decoder leaves alone: those that are
// unexported, and those with "-" under its key in their tag.
func Skipped(tag string) Sel {
	if tag == "" {
		return 0
	}
	return unexported | tagBit(tag)
}

func tagBit(key string) Sel { return unexported << (1 + Hash(key)%(hiddenBits-1)) }

// State returns a field that no type declares. If it is private, it is no part
// of the data of its object.
func State(name string, private bool) Sel {
	s := named(SelField, Hash("$", name))
	if private {
		s |= clean
	}
	return s
}

// Binding returns where a closure keeps what it has captured.
func Binding(fn Key, index int) Sel { return named(SelField, fn.Mix(uint64(index))) | clean }

// ElementAt returns the element with the key that a hash stands for.
func ElementAt(key Key) Sel { return named(SelKey, key) }

// ConstantKey returns the hash of a constant. Zero values all have that of nothing.
func ConstantKey(c ir.Constant) Key { return Hash(c.Text).Mix(c.Bits) }

func named(kind SelKind, name Key) Sel { return Sel(kind)<<kindShift | Sel(name)&nameBits }

// KeyBits is how many bits of a [Key] are in use.
const KeyBits = 60

// Hash returns the key of some names.
func Hash(names ...string) Key {
	h := uint64(14695981039346656037) // FNV-1a
	for _, name := range names {
		for i := range len(name) {
			h = (h ^ uint64(name[i])) * 1099511628211
		}
		h *= 1099511628211
	}
	return Key(0).Mix(h)
}

// Mix returns a key that depends on both k and n.
func (k Key) Mix(n uint64) Key {
	h := uint64(k)*0x9e3779b97f4a7c15 + n + 1 // and then SplitMix64's finaliser
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return Key((h ^ h>>31) >> (64 - KeyBits))
}
