package user

import (
	"os"

	"example.com/rules/resources/store"
)

func Dropped() {
	s, err := store.Open("a") // bug: resource/leak
	if err != nil {
		return
	}
	s.Sync()
}

func Closed() {
	s, err := store.Open("a")
	if err != nil {
		return
	}
	defer s.Close()
	s.Sync()
}

func Passed() {
	a, _ := os.Open("a") // bug: resource/leak
	store.Peek(a)
	b, _ := os.Open("b")
	store.Finish(b)
	store.Shared()
}

func Twice(s *store.Store) {
	s.Mu.Lock()
	s.Sync() // bug: resource/lock
	s.Mu.Unlock()
}

func Leased(p *store.Pool) {
	a := p.Get()
	defer p.Put(a)
	b := p.Get() // bug: resource/leak
	if b.ID() == 0 {
		return
	}
	p.Put(b)
}
