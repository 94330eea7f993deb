package interp

import (
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
)

// scheduler runs one goroutine at a time. Main runs on the caller's stack, and the
// others are coroutines: when main pauses, each has a turn, until it pauses too.
// A goroutine pauses when it must wait, and by chance wherever it synchronises.
type scheduler struct {
	chance  rand.PCG
	others  []*goroutine
	running *goroutine // nil for main
	stalls  int        // turns in a row in which a goroutine could only wait
}

type goroutine struct {
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool // nil once the program has ended
}

// These travel in an abort, since each ends a goroutine without its deferred calls.
type (
	exited  struct{ status int }
	crashed struct{ *panicking } // a goroutine other than main did not recover
)

func (exited) Error() string  { return "the program exited" }
func (crashed) Error() string { return "a goroutine panicked" }

var errStopped = errors.New("the program has ended")

// start adds a goroutine.
func (s *scheduler) start(run func()) {
	g := new(goroutine)
	g.resume, g.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			switch r := recover().(type) {
			case nil:
			case *panicking:
				if !r.goexit {
					panic(abort{crashed{r}})
				}
			default:
				if g.yield != nil {
					panic(r)
				}
			}
		}()
		g.yield = yield
		run()
	})
	s.others = append(s.others, g)
	s.synchronize()
}

// pause lets the other goroutines run.
func (s *scheduler) pause() {
	if g := s.running; g != nil {
		if g.yield == nil || !g.yield(struct{}{}) {
			panic(abort{errStopped})
		}
		return
	}
	for _, g := range slices.Clone(s.others) {
		s.running = g
		if _, alive := g.resume(); !alive {
			s.others, s.stalls = slices.DeleteFunc(s.others, func(other *goroutine) bool { return other == g }), 0
		}
	}
	s.running = nil
}

// synchronize comes before each operation that another goroutine can observe.
func (s *scheduler) synchronize() {
	if len(s.others) > 0 && s.chance.Uint64()&1 == 0 {
		s.stalls = 0
		s.pause()
	}
	s.stalls = 0
}

// wait returns as soon as ready has returned true.
func (s *scheduler) wait(ready func() bool) {
	for s.synchronize(); !ready(); s.pause() {
		s.stalls++
		if s.stalls > 2*(len(s.others)+1) {
			panic(unsupported("a deadlock"))
		}
	}
	s.stalls = 0
}

// stopAll unwinds the goroutines that the program left behind.
func (s *scheduler) stopAll() {
	for _, g := range s.others {
		s.running, g.yield = g, nil
		g.stop()
	}
}
