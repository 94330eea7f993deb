// Package reported has faults with locks of the kinds that Go programmers report, each beside its fix.
package reported

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"sync"
)

type Pool struct {
	sync.RWMutex
	stats  sync.Mutex
	ready  *sync.Cond
	items  map[string]int
	closed bool
	hits   int
}

var errClosed = errors.New("closed")

func (p *Pool) ReturnOnMiss(key string) (int, error) {
	p.RLock() // bug: resource/lock
	n, ok := p.items[key]
	if !ok {
		return 0, errClosed
	}
	p.RUnlock()
	return n, nil
}

func (p *Pool) ContinueInLoop(keys []string) {
	for _, key := range keys {
		p.Lock() // bug: resource/lock
		if key == "" {
			continue
		}
		p.items[key]++
		p.Unlock()
	}
}

func (p *Pool) BreakInLoop(keys []string) {
	for _, key := range keys {
		p.Lock() // bug: resource/lock
		if p.closed {
			break
		}
		p.items[key]++
		p.Unlock()
	}
}

func (p *Pool) DeferInLoop(keys []string) {
	for _, key := range keys {
		p.Lock() // bug: resource/lock
		defer p.Unlock()
		p.items[key]++
	}
}

func (p *Pool) ClosurePerTrip(keys []string) {
	for _, key := range keys {
		func() {
			p.Lock()
			defer p.Unlock()
			p.items[key]++
		}()
	}
}

func (p *Pool) DeferredLock() {
	p.Lock()
	defer p.Lock() // bug: resource/lock
	p.hits++
}

func (p *Pool) LockForUnlock() {
	p.stats.Lock()
	p.hits++
	p.stats.Lock() // bug: resource/lock
}

func (p *Pool) Upgrade(key string) {
	p.RLock()
	defer p.RUnlock()
	if _, ok := p.items[key]; !ok {
		p.Lock() // bug: resource/lock
		p.items[key] = 1
		p.Unlock()
	}
}

func (p *Pool) UpgradeRightly(key string) int {
	p.RLock()
	if n, ok := p.items[key]; ok {
		p.RUnlock()
		return n
	}
	p.RUnlock()
	p.Lock()
	defer p.Unlock()
	p.items[key] = 1
	return 1
}

func (p *Pool) Len() int {
	p.RLock()
	defer p.RUnlock()
	return len(p.items)
}

func (p *Pool) isEmpty() bool { return p.Len() == 0 }

func (p *Pool) ReadUnderWrite() {
	p.Lock()
	defer p.Unlock()
	p.closed = p.isEmpty() // bug: resource/lock
}

func (p *Pool) OtherPool(other *Pool) {
	p.Lock()
	defer p.Unlock()
	p.hits = other.Len()
}

func (p *Pool) InGoroutine() {
	p.Lock()
	defer p.Unlock()
	go p.Len()
}

func (p *Pool) WrongUnlock() int {
	p.RLock() // bug: resource/lock
	defer p.Unlock()
	return p.hits
}

func (p *Pool) WrongMutex() {
	p.stats.Lock() // bug: resource/lock
	p.hits++
	p.Unlock()
}

func (p *Pool) SelectReturns(ctx context.Context, out chan<- int) error {
	p.stats.Lock() // bug: resource/lock
	select {
	case <-ctx.Done():
		return ctx.Err()
	case out <- p.hits:
	}
	p.stats.Unlock()
	return nil
}

func (p *Pool) DeferTooLate() error {
	p.stats.Lock() // bug: resource/lock
	if p.closed {
		return errClosed
	}
	defer p.stats.Unlock()
	p.hits++
	return nil
}

func (p *Pool) LastUnlockMissing() error {
	p.stats.Lock() // bug: resource/lock
	if p.closed {
		p.stats.Unlock()
		return errClosed
	}
	p.hits++
	return nil
}

func (p *Pool) Tried() bool {
	if !p.stats.TryLock() { // bug: resource/lock
		return false
	}
	if p.closed {
		return false
	}
	p.stats.Unlock()
	return true
}

func (p *Pool) Waits() {
	p.ready.L.Lock()
	for p.hits == 0 {
		p.ready.Wait()
	}
	p.ready.L.Unlock()
}

func (p *Pool) WaitsAndReturns() {
	p.ready.L.Lock() // bug: resource/lock
	for p.hits == 0 {
		if p.closed {
			return
		}
		p.ready.Wait()
	}
	p.ready.L.Unlock()
}

func (p *Pool) locked() func() {
	p.stats.Lock()
	return p.stats.Unlock
}

func (p *Pool) ByReturnedUnlock() {
	defer p.locked()()
	p.hits++
}

func (p *Pool) HandedToGoroutine() {
	p.stats.Lock()
	go func() {
		defer p.stats.Unlock()
		p.hits++
	}()
}

func (p *Pool) Relocked(path string) error {
	p.stats.Lock()
	defer p.stats.Unlock()
	p.stats.Unlock()
	err := os.Remove(path)
	p.stats.Lock()
	return err
}

func (p *Pool) Panics() {
	p.stats.Lock()
	if p.closed {
		panic("closed")
	}
	p.stats.Unlock()
}

func (p *Pool) UnlockedOnce(early bool) {
	p.stats.Lock()
	held := true
	defer func() {
		if held {
			p.stats.Unlock()
		}
	}()
	if early {
		p.stats.Unlock()
		held = false
	}
}

func (p *Pool) BySibling(events <-chan int) {
	finish := func() {
		p.hits++
		p.stats.Unlock()
	}
	go func() {
		for event := range events {
			p.stats.Lock()
			if event == 0 {
				finish()
				return
			}
			p.stats.Unlock()
		}
	}()
}

func (p *Pool) BySiblingButOnce(events <-chan int) {
	finish := func() { p.stats.Unlock() }
	go func() {
		for event := range events {
			p.stats.Lock() // bug: resource/lock
			if event == 0 {
				return
			}
			finish()
		}
	}()
}

var (
	registry sync.Mutex
	names    []string
)

func Register(name string) error {
	registry.Lock() // bug: resource/lock
	for _, old := range names {
		if old == name {
			return fmt.Errorf("%s is taken", name)
		}
	}
	names = append(names, name)
	registry.Unlock()
	return nil
}

func Names() []string {
	registry.Lock()
	defer registry.Unlock()
	return names
}

func Print() {
	registry.Lock()
	defer registry.Unlock()
	log.Print(Names()) // bug: resource/lock
}

func Local(paths []string) (failed int) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	for _, path := range paths {
		wg.Go(func() {
			mu.Lock() // bug: resource/lock
			if os.Remove(path) == nil {
				return
			}
			failed++
			mu.Unlock()
		})
	}
	wg.Wait()
	return failed
}

type shard struct {
	mu sync.Mutex
	n  int
}

type Sharded struct{ shards [8]shard }

func (s *Sharded) Add(i int) bool {
	s.shards[i].mu.Lock() // bug: resource/lock
	if s.shards[i].n > 9 {
		return false
	}
	s.shards[i].mu.Unlock()
	return true
}

func (s *Sharded) All() {
	for i := range s.shards {
		s.shards[i].mu.Lock()
	}
	for i := range s.shards {
		s.shards[i].mu.Unlock()
	}
}

func (p *Pool) each(visit func(string)) {
	p.stats.Lock()
	defer p.stats.Unlock()
	for key := range p.items {
		visit(key)
	}
}

func (p *Pool) hit() {
	p.stats.Lock()
	p.hits++
	p.stats.Unlock()
}

func (p *Pool) InDeferredCall() {
	p.stats.Lock()
	defer p.stats.Unlock()
	defer p.hit() // bug: resource/lock
}

func (p *Pool) AfterDeferredUnlock() {
	defer p.hit()
	p.stats.Lock()
	defer p.stats.Unlock()
}

func (p *Pool) Recursive(depth int) {
	p.stats.Lock()
	defer p.stats.Unlock()
	if depth > 0 {
		p.Recursive(depth - 1) // bug: resource/lock
	}
}

type Session struct {
	mu     sync.Mutex
	target *Pool
}

func (s *Session) launch() {
	if s.target == nil {
		s.mu.Lock()
		s.mu.Unlock()
	}
}

// The target has been used, so launch does not find it nil.
func (s *Session) Restart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.target.hits = 0
	s.launch()
}

func (s *Session) Start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.launch() // bug: resource/lock
}

func (s *Session) Render(last bool, exit func()) {
	s.mu.Lock()
	if last {
		exit()
		return
	}
	s.mu.Unlock()
}

func (s *Session) Await(ready func() (bool, error)) (held *sync.Mutex, err error) {
	for done := false; ; {
		s.mu.Lock()
		if done, err = ready(); done {
			return &s.mu, err
		}
		s.mu.Unlock()
		if err != nil {
			return nil, err
		}
	}
}
