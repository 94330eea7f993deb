package pointer

import (
	"github.com/sparseflow/sparseflow/pointer/internal/constraint"
	"github.com/sparseflow/sparseflow/pointer/internal/layout"
	"github.com/sparseflow/sparseflow/pointer/internal/locset"
)

// Loc names a location: an object, or a field of one. All elements of an array
// are one location.
type Loc = locset.Loc

// Outside stands, in a set, for every location that has escaped, and for the
// memory, interface values and functions that outside code has made.
const Outside = locset.Outside

// Set names a set of locations. Equal sets have equal names, and 0 is empty.
type Set = locset.Set

// Layout says how a type divides into locations. A struct has a location of
// its own, followed by those of its fields. An array is laid out as one of its
// elements, and a tuple as a struct. Identical types share one Layout.
//
// It has a Type, a Kind, a Size in locations, and Leaves: the parts that are
// neither structs nor arrays, in field order. Field(i) and FieldOffset(i) find
// a field, and Elem() is what a pointer, slice, array, map or channel holds.
type Layout = layout.Layout

// Leaf is a part of a type. In a value at p, it is the location p+Offset. It
// also has a Layout, and says whether it lies InArray.
type Leaf = layout.Leaf

// Short names for what every file of this package uses.
type (
	node            = constraint.Node
	constraintGraph = constraint.Graph[use]
)

const (
	nowhere     = constraint.Nowhere
	world       = constraint.World
	empty       = locset.Empty
	onlyOutside = locset.OnlyOutside
)
