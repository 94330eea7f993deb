package state

import (
	"slices"

	"github.com/sparseflow/sparseflow/evidence"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
	"github.com/sparseflow/sparseflow/state/internal/belief"
)

// A way stands for the runs that get to a point with the object in one state and
// in the same places. It is a value: its slices are never changed in place.
type way struct {
	state    State
	holders  []access.Place // the names of the object, sorted
	doubtful bool
	defers   []deferral // in the order of their values
	facts    belief.Facts

	trail  *trail
	branch ir.Instr // the last that could go either way
}

// A deferral is a call that a way has deferred.
type deferral struct {
	call  ir.Value
	maybe bool // only some of the runs have
	holds bool // it was given the object
}

// The limits on the names of one object. Past either, its state is unknown.
const (
	maxHolders = 24
	maxSteps   = 12
)

// giveUp returns the way after the object has changed owners.
func (w way) giveUp() way {
	w.state, w.holders, w.defers, w.doubtful = Unknown, nil, nil, false
	return w
}

// hold adds names of the object: those that some paths lead to from a place.
func (w way) hold(p access.Place, paths ...access.Path) way {
	for _, path := range paths {
		holder := p.Then(path)
		if w.state == Unknown || len(w.holders) == maxHolders || holder.Path.Len() > maxSteps {
			return w.giveUp()
		}
		if at, found := slices.BinarySearchFunc(w.holders, holder, access.Compare); !found {
			w.holders = slices.Insert(slices.Clone(w.holders), at, holder)
		}
	}
	return w
}

// drop removes some names of the object.
func (w way) drop(gone func(access.Place) bool) way {
	if slices.ContainsFunc(w.holders, gone) {
		w.holders = slices.DeleteFunc(slices.Clone(w.holders), gone)
	}
	return w
}

// pathsFrom returns the paths by which a value leads to the object. Any part of
// what hides the object may hide it too.
func (w way) pathsFrom(p access.Place, kind ir.Kind) (paths []access.Path) {
	if kind < ir.KindPointer {
		return nil
	}
	for _, holder := range w.holders {
		if path, leads := p.To(holder); leads && path != "" {
			if path.IsHidden() {
				path = access.Hidden
			}
			paths = append(paths, path)
		} else if holder.Path.IsHidden() {
			holder.Path = holder.Path[:len(holder.Path)-len(access.Hidden)]
			if holder.Covers(p) {
				paths = append(paths, access.Hidden)
			}
		}
	}
	return paths
}

// sameAs reports whether two ways differ only in what may be merged.
func (w way) sameAs(other way) bool {
	return w.state == other.state && w.doubtful == other.doubtful && slices.Equal(w.holders, other.holders) &&
		w.defersAll(other) && other.defersAll(w)
}

func (w way) defersAll(other way) bool {
	return !slices.ContainsFunc(other.defers, func(d deferral) bool { return d.holds && !slices.Contains(w.defers, d) })
}

// absorb merges another way into w, and reports whether w now stands for more runs.
func (w *way) absorb(other way) (changed bool) {
	w.facts, changed = w.facts.Meet(other.facts)
	if slices.Equal(w.defers, other.defers) {
		return changed
	}
	merged := *w
	for _, d := range slices.Concat(w.defers, other.defers) {
		if !slices.Contains(w.defers, d) || !slices.Contains(other.defers, d) {
			merged = merged.postpone(deferral{call: d.call, maybe: true})
		}
	}
	changed = changed || !slices.Equal(merged.defers, w.defers)
	w.defers = merged.defers
	return changed
}

func (w way) postpone(d deferral) way {
	at, found := slices.BinarySearchFunc(w.defers, d.call, func(d deferral, v ir.Value) int { return int(d.call - v) })
	if w.defers = slices.Clone(w.defers); found {
		w.defers[at] = d
	} else {
		w.defers = slices.Insert(w.defers, at, d)
	}
	return w
}

// A trail is the steps of a way, the last first.
type trail struct {
	before  *trail
	at      ir.Instr
	message string
	inside  []Step // those of a callee, which follow
}

func (w way) note(at ir.Instr, message string, inside ...Step) way {
	w.trail = &trail{w.trail, at, message, inside}
	return w
}

// maxTrace keeps the steps of nested calls from doubling at each level.
const maxTrace = 12

func (t *trail) steps() (steps []Step) {
	for ; t != nil; t = t.before {
		steps = slices.Concat(evidence.Trace{}.Then(t.at, t.message), t.inside, steps)
		if len(steps) > maxTrace {
			steps = slices.Delete(steps, 1, len(steps)-maxTrace+1)
		}
	}
	return steps
}
