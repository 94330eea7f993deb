package summary

import (
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// An instance is a function, and a hash of the answers that it is summarised for.
type instance struct{ fn, answers sketch.Key }

// A task summarises one component of the call graph, and whatever else it turns
// out to need. It reads the program, and writes only to itself.
type task struct {
	program *Program
	world   *World

	entries map[instance]*entry
	done    []*entry // callees first
	running []*entry
	nested  map[sketch.Key]int // how many instances of each function are running
	// fuel bounds the work for answers by a multiple of the rest. It counts operations and paths.
	fuel, work int
	special    int // how many of those running have answers
}

const initialFuel, fuelPerOp = 20_000, 24

type entry struct {
	instance
	body     *sketch.Body
	given    answers
	versions []*Summary
	work     int
	used     map[*entry]sketch.Key // with the digest that each had
}

func (e *entry) latest() *Summary { return e.versions[len(e.versions)-1] }

// summary returns that of a body for some answers. In a recursion it may be
// one that knows too little, to be put right by settle.
func (t *task) summary(body *sketch.Body, given answers) *Summary {
	if t.nested[body.Key] > 0 { // a recursion could count through constants
		given = maps.Clone(given)
		maps.DeleteFunc(given, func(_ sketch.Key, a answer) bool { return a.isFixed })
	}
	key := instance{fn: body.Key}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		key.answers = key.answers.Mix(uint64(name)).Mix(uint64(given[name].digest()))
	}
	const deepest, repeats = 12, 4
	if body.Ops == nil || t.entries[key] == nil && (t.nested[body.Key] >= repeats || t.special >= deepest || t.fuel <= 0) {
		key.answers = 0
	}
	if known := t.program.summaries[key]; known != nil {
		return known
	}
	e := t.entries[key]
	if e == nil {
		e = &entry{instance: key, body: body, versions: []*Summary{{Func: body.Key, Returns: true}}}
		if key.answers != 0 {
			e.given = given
		}
		t.entries[key] = e
		t.compute(e)
		t.done = append(t.done, e)
	}
	if len(t.running) > 0 {
		t.running[len(t.running)-1].used[e] = e.latest().Digest
	}
	return e.latest()
}

func (t *task) compute(e *entry) {
	special := min(len(e.given), 1)
	e.used, t.running = map[*entry]sketch.Key{}, append(t.running, e)
	t.nested[e.fn]++
	t.special += special
	if special == 0 { // each function gets its share, whatever others have spent
		t.fuel = max(t.fuel, 0) + fuelPerOp*len(e.body.Ops)
	}
	s, work := summarise(t, e.body, e.given, e.body.Dispatches && len(e.body.Uses) > 1 || len(e.versions) > 1 && len(e.latest().Values) > maxValues/2)
	t.fuel -= special * work
	t.work, e.work = t.work+work, e.work+work
	t.special -= special
	t.nested[e.fn]--
	e.versions, t.running = append(e.versions, s), t.running[:len(t.running)-1]
}

// settle summarises again whatever rests on a summary that has changed since.
// Once a recursion is stable, its calls refer to the last summaries. If it is not
// within a few passes, or as much work again, they keep the earlier ones, as if it were unrolled.
func (t *task) settle() {
	const passes, allowance = 6, 10_000
	limit := 2*t.work + allowance
	for pass, changed := 0, true; changed && pass < passes && t.work < limit; pass++ {
		changed = false
		for i := 0; i < len(t.done) && t.work < limit; i++ {
			if t.done[i].isStale() {
				t.compute(t.done[i])
				changed = true
			}
		}
	}
	final := map[*Summary]*Summary{}
	for _, e := range t.done {
		for _, old := range e.versions[1 : len(e.versions)-1] {
			if old.Digest == e.latest().Digest {
				final[old] = e.latest()
			}
		}
	}
	for i := 0; i < len(t.done) && len(final) > 0; i++ {
		for _, s := range t.done[i].versions {
			s.retarget(final)
		}
	}
}

func (e *entry) isStale() bool {
	for other, digest := range e.used {
		if other.latest().Digest != digest {
			return true
		}
	}
	return false
}

func (s *Summary) retarget(final map[*Summary]*Summary) {
	for i, n := range s.Nodes {
		if last := final[n.Callee]; last != nil {
			s.Nodes[i].Callee = last
		}
	}
	for i, c := range s.Callees {
		if last := final[c.Summary]; last != nil {
			s.Callees[i].Summary = last
		}
	}
}
