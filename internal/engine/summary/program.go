package summary

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/internal/engine/rules"
	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

// A Program is some sketches, and their summaries.
type Program struct {
	bodies        map[sketch.Key]*sketch.Body
	own           []*sketch.Body // those that may run without a caller
	types         map[sketch.Key]*sketch.Type
	frozen        map[sketch.Key]bool
	interfaces    map[sketch.Key]*sketch.Interface
	summaries     map[instance]*Summary
	changed       map[sketch.Key]bool // the bodies that are new since the last solution
	imported      []*Summary          // the roots of other packages
	failures      []error
	importedRoots map[sketch.Key]bool
	initial       []*sketch.Body // the initialisers that the world has not seen
	asked         map[sketch.Want]bool
	// foreign has the types that only the packages read on demand mention.
	foreign map[sketch.Key]bool
	// partial has the interfaces that they implement with a method that is not followed.
	partial      map[sketch.Key]bool
	rounds, work int

	wirings map[sketch.Wiring]bool
	// isWired says of a method of an interface whether it is known which types stand behind it.
	isWired map[sketch.Key]bool

	// IsWhole says that no unseen code puts the program together, as it does a library.
	IsWhole bool
	// World, Roots and Reached are set by [Program.Round].
	World   *World
	Roots   []*Summary // what unseen code calls
	Reached []*Summary // those and all their callees
}

// NewProgram returns one without functions.
func NewProgram() *Program {
	fillSingles()
	return &Program{
		bodies: map[sketch.Key]*sketch.Body{}, types: map[sketch.Key]*sketch.Type{}, frozen: map[sketch.Key]bool{},
		interfaces: map[sketch.Key]*sketch.Interface{}, summaries: map[instance]*Summary{}, changed: map[sketch.Key]bool{},
		importedRoots: map[sketch.Key]bool{}, asked: map[sketch.Want]bool{}, foreign: map[sketch.Key]bool{}, partial: map[sketch.Key]bool{},
		wirings: map[sketch.Wiring]bool{}, isWired: map[sketch.Key]bool{},
	}
}

// Add adds the functions of a package. Those of a library run only when they are called.
func (p *Program) Add(unit *sketch.Unit, isLibrary bool) {
	for _, body := range unit.Bodies {
		if old := p.bodies[body.Key]; old != nil && old.Ops != nil {
			continue
		}
		p.bodies[body.Key], p.changed[body.Key] = body, true
		if body.Role == sketch.Initial {
			p.initial = append(p.initial, body)
		}
		if body.Role == sketch.Initial || body.Role != sketch.Synthetic && !isLibrary {
			p.own = append(p.own, body)
		}
		for i := range body.Ops {
			if callee := body.Ops[i].Callee; callee != nil && callee.Interface != nil {
				p.interfaces[callee.Interface.Key] = callee.Interface
			}
		}
	}
	for _, t := range unit.Types {
		if p.types[t.Key] == nil {
			p.types[t.Key] = t
		}
	}
	for _, w := range unit.Wirings {
		p.wirings[w], p.isWired[w.Method] = true, true
	}
	for _, key := range unit.Frozen {
		p.frozen[key] = true
	}
}

// Ask notes that something has been asked for, and reports whether that is new.
func (p *Program) Ask(want sketch.Want) bool {
	isNew := !p.asked[want]
	p.asked[want] = true
	return isNew
}

// AddLibrary adds what was read on demand. Its types implement only the interfaces of
// such packages, unless the rest of the program uses them. Unseen code calls only its entries.
func (p *Program) AddLibrary(unit *sketch.Unit) {
	for _, t := range unit.Types {
		p.foreign[t.Key] = p.foreign[t.Key] || p.types[t.Key] == nil
	}
	for _, body := range unit.Bodies {
		if body.Entry != 0 && body.Role != sketch.Synthetic && p.bodies[body.Key] == nil {
			p.own = append(p.own, body)
		}
	}
	p.Add(unit, true)
}

func (p *Program) body(key sketch.Key) *sketch.Body { return p.bodies[key] }

// addDispatchers gives each method of an interface a body that calls its implementations.
func (p *Program) addDispatchers() {
	byMethod := map[sketch.Key][]*sketch.Type{}
	for _, key := range slices.Sorted(maps.Keys(p.types)) {
		for _, m := range p.types[key].Methods {
			byMethod[m.Name] = append(byMethod[m.Name], p.types[key])
		}
	}
	for key, abstract := range p.interfaces {
		var targets []sketch.Key
		for _, t := range byMethod[abstract.Method] {
			switch m, _ := t.Method(abstract.Method); {
			case m.Forwards, p.foreign[t.Key] && !abstract.Foreign, !implements(t, abstract), p.isLeftOut(t, abstract):
			case p.bodies[m.Func] != nil:
				targets = append(targets, m.Func)
			case abstract.Foreign && p.foreign[t.Key] && !p.partial[key]:
				p.partial[key] = true
				delete(p.bodies, key) // so that it counts as changed
			}
		}
		if old := p.bodies[key]; targets != nil && (old == nil || old.Ops == nil || !slices.Equal(old.Uses, targets)) {
			p.bodies[key], p.changed[key] = sketch.Dispatcher(key, targets, abstract.Params, abstract.Results), true
			delete(p.summaries, instance{fn: key})
		}
	}
}

// isLeftOut reports whether a whole program puts other types behind an interface, and has no way to put this one there.
func (p *Program) isLeftOut(t *sketch.Type, abstract *sketch.Interface) bool {
	method := abstract.Declared
	return p.IsWhole && !abstract.Foreign && p.isWired[method] &&
		!p.wirings[sketch.Wiring{Type: t.Key, Method: method}] && !p.wirings[sketch.Wiring{Method: method}] && !p.wirings[sketch.Wiring{Type: t.Key}]
}

func implements(t *sketch.Type, abstract *sketch.Interface) bool {
	return (t.Command == 0 || abstract.Command == 0 || t.Command == abstract.Command) && !slices.ContainsFunc(abstract.Methods, func(wanted sketch.Method) bool {
		m, found := t.Method(wanted.Name)
		return !found || m.Signature != 0 && wanted.Signature != 0 && m.Signature != wanted.Signature
	})
}

// Round summarises every function that has no summary, callees first, and then makes
// the world anew. What they ask of the world is known only once they have been
// summarised, so a program takes a few rounds, with [Program.DropStale] between.
func (p *Program) Round(ctx context.Context) error {
	if p.rounds == 0 {
		p.World = newWorld(p.frozen)
		p.DropStale()
	}
	if err := p.initialise(ctx); err != nil {
		return err
	}
	s := p.schedule(p.own)
	var entries [][]*sketch.Body
	for _, body := range s.topDown {
		if body.Entry != 0 {
			entries = append(entries, []*sketch.Body{p.bodies[body.Entry]})
		}
	}
	for _, level := range append(slices.Clip(s.levels), entries) {
		if err := p.runLevel(ctx, level); err != nil {
			return err
		}
	}
	p.findRoots(s.topDown)
	writers := slices.DeleteFunc(slices.Clone(p.Reached), func(s *Summary) bool { return s.Shared == nil })
	if p.rounds == 0 || !slices.Equal(writers, p.World.writers) {
		p.World = newWorld(p.frozen)
		p.World.add(writers)
	}
	p.rounds++
	return nil
}

// initialise adds to the world what the initialisers of new packages write, which saves a round.
func (p *Program) initialise(ctx context.Context) error {
	if len(p.initial) == 0 {
		return nil
	}
	world := p.World
	p.World = nil // as yet it would take every variable of theirs for zero
	if err := p.runLevel(ctx, [][]*sketch.Body{p.initial}); err != nil {
		return err
	}
	var reached reach
	for _, body := range p.initial {
		reached.add(p.summaries[instance{fn: body.Key}])
	}
	world.add(reached.list)
	p.World, p.initial = world, nil
	p.dropStale()
	return nil
}

// MayGrow reports whether there is time for a round with more functions. A large
// program has one, which it mostly needs for the world anyway.
func (p *Program) MayGrow() bool {
	const most, littleWork = 8, 250_000
	return p.rounds == 1 || p.rounds < most && p.work < littleWork
}

// MayGoOn reports whether there is time for a round with the latest world.
func (p *Program) MayGoOn() bool { return p.rounds < 3 || p.MayGrow() }

// DropStale forgets the summaries that rest on an earlier world or on fewer bodies,
// and reports whether there were any.
func (p *Program) DropStale() bool {
	p.addDispatchers()
	return p.dropStale()
}

// A schedule has the components of the static call graph by level. One is above all that it uses.
type schedule struct {
	levels  [][][]*sketch.Body
	topDown []*sketch.Body // the functions that may be roots, callers first
}

func (p *Program) schedule(own []*sketch.Body) (s schedule) {
	bodies, numbers := slices.Clone(own), map[sketch.Key]int32{}
	for i, body := range own {
		numbers[body.Key] = int32(i)
	}
	var edges [][2]int32
	for i := 0; i < len(bodies); i++ {
		for key := range uses(bodies[i]) {
			if _, known := numbers[key]; !known && p.bodies[key] != nil {
				numbers[key], bodies = int32(len(bodies)), append(bodies, p.bodies[key])
			}
			if to, known := numbers[key]; known {
				edges = append(edges, [2]int32{int32(i), to})
			}
		}
	}
	calls := graph.FromEdges(len(bodies), edges)
	var components graph.Components[int32]
	components.Compute(calls)
	levels := make([]int, components.Len())
	for c := range slices.Backward(levels) {
		var members []*sketch.Body
		for _, n := range components.Nodes(c) {
			members = append(members, bodies[n])
			for _, callee := range calls.Succs(n) {
				if below := components.Of(callee); below != c {
					levels[c] = max(levels[c], levels[below]+1)
				}
			}
		}
		if levels[c] == len(s.levels) {
			s.levels = append(s.levels, nil)
		}
		s.levels[levels[c]] = append(s.levels[levels[c]], members)
	}
	for c := range components.Len() {
		for _, n := range components.Nodes(c) {
			if int(n) < len(own) {
				s.topDown = append(s.topDown, bodies[n])
			}
		}
	}
	return s
}

func uses(body *sketch.Body) func(func(sketch.Key) bool) {
	return func(yield func(sketch.Key) bool) {
		for _, key := range body.Uses {
			if !yield(key) {
				return
			}
		}
		for i := range body.Ops {
			if callee := body.Ops[i].Callee; callee != nil && callee.Interface != nil && !yield(callee.Interface.Key) {
				return
			}
		}
	}
}

// runLevel summarises some components in parallel. No task sees what another of
// the level has done, so the result does not depend on which is quicker.
func (p *Program) runLevel(ctx context.Context, level [][]*sketch.Body) error {
	level = slices.DeleteFunc(slices.Clone(level), func(members []*sketch.Body) bool {
		return !slices.ContainsFunc(members, func(b *sketch.Body) bool { return p.summaries[instance{fn: b.Key}] == nil })
	})
	done, errs := make([][]*entry, len(level)), make([]error, len(level))
	var next atomic.Int32
	var group errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(level)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < len(level) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				t := p.newTask()
				if err := rules.Guard(nil, func() error { t.summariseAll(level[i]); return nil }); err != nil {
					errs[i] = fmt.Errorf("no summary of %s: %w", level[i][0].Name, err)
					t.giveUp(level[i])
				}
				done[i] = t.done
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	p.accept(slices.Concat(done...))
	p.failures = append(p.failures, slices.DeleteFunc(errs, func(err error) bool { return err == nil })...)
	return nil
}

// Failures says which functions have an empty summary, because working it out has failed.
func (p *Program) Failures() error { return errlist.Join(p.failures...) }

func (t *task) giveUp(members []*sketch.Body) {
	t.done = nil
	for _, body := range members {
		t.done = append(t.done, &entry{instance: instance{fn: body.Key}, versions: []*Summary{{Func: body.Key, Returns: true}}})
	}
}

func (p *Program) newTask() *task {
	return &task{program: p, world: p.World, entries: map[instance]*entry{}, nested: map[sketch.Key]int{}, fuel: initialFuel}
}

func (p *Program) accept(done []*entry) {
	for _, e := range done {
		if p.summaries[e.instance] == nil {
			p.summaries[e.instance] = e.latest()
		}
		p.work += e.work
	}
}

func (t *task) summariseAll(members []*sketch.Body) {
	for _, body := range members {
		if body.Role == sketch.Initial {
			t.fuel = max(t.fuel, initialFuel)
		}
		t.summary(body, nil)
	}
	t.settle()
}

// dropStale forgets the summaries that rest on what has changed, and reports whether there were any.
func (p *Program) dropStale() bool {
	callers, seen := map[*Summary][]*Summary{}, map[*Summary]bool{}
	var work, stale []*Summary
	for _, s := range p.summaries {
		if !seen[s] {
			seen[s], work = true, append(work, s)
		}
	}
	isOutdated := func(q worldAnswer) bool { return p.World.answer(q).digest() != q.digest }
	for i := 0; i < len(work); i++ {
		s := work[i]
		if slices.ContainsFunc(s.asked, isOutdated) || slices.ContainsFunc(s.missing, func(key sketch.Key) bool { return p.changed[key] }) {
			stale = append(stale, s)
		}
		for _, c := range s.Callees {
			callers[c.Summary] = append(callers[c.Summary], s)
			if !seen[c.Summary] {
				seen[c.Summary], work = true, append(work, c.Summary)
			}
		}
		if p.changed[s.Func] && p.bodies[s.Func].Ops != nil {
			stale = append(stale, s)
		}
	}
	clear(p.changed)
	dropped := map[*Summary]bool{}
	for ; len(stale) > 0; stale = stale[1:] {
		if s := stale[0]; !dropped[s] {
			dropped[s], stale = true, append(stale, callers[s]...)
		}
	}
	maps.DeleteFunc(p.summaries, func(key instance, s *Summary) bool {
		return dropped[s] && (p.bodies[key.fn] == nil || p.bodies[key.fn].Ops != nil)
	})
	return len(dropped) > 0
}
