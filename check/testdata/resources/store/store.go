// Package store is used from another package, which knows it only by its summaries under go vet.
package store

import (
	"io"
	"os"
	"sync"
)

type Store struct {
	Mu   sync.Mutex
	file *os.File
}

func Open(name string) (*Store, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return &Store{file: f}, nil
}

func (s *Store) Close() error { return s.file.Close() }

func (s *Store) Sync() {
	s.Mu.Lock()
	defer s.Mu.Unlock()
	s.file.Sync()
}

func Peek(r io.ReadCloser) { r.Read(nil) }

func Finish(r io.Reader) {
	if c, ok := r.(io.Closer); ok {
		c.Close()
	}
}

var shared *os.File

func Shared() (*os.File, error) { return shared, nil }

// A Lease is a resource because the models say so.
type Lease struct{ id int }

type Pool struct{ free []*Lease }

func (p *Pool) Get() *Lease  { return p.free[0] }
func (p *Pool) Put(l *Lease) { p.free = append(p.free, l) }
func (l *Lease) ID() int     { return l.id }
