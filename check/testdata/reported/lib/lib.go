// Package lib is what package across calls.
package lib

import (
	"errors"
	"io"
	"log"
	"os"
	"sync"
)

type Store struct {
	Mu   sync.Mutex
	File *os.File
	N    int
}

var ErrEmpty = errors.New("empty")

func Open(path string) (*Store, error) {
	if path == "" {
		return nil, ErrEmpty
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Store{File: f}, nil
}

func (s *Store) Close() error { return s.File.Close() }

func (s *Store) Add() {
	s.Mu.Lock()
	defer s.Mu.Unlock()
	s.N++
}

func Find(name string) *Store {
	if os.Getenv(name) == "" {
		return nil
	}
	return &Store{}
}

func Quietly(c io.Closer) { c.Close() }

func Peek(c io.ReadCloser) { c.Read(nil) }

func Die(err error) { log.Fatal(err) }

func Must(err error) {
	if err != nil {
		Die(err)
	}
}

func Valid(s *Store) bool { return s != nil }

type Fault struct{}

func (*Fault) Error() string { return "fault" }

func Check(n int) error {
	var f *Fault
	if n < 0 {
		f = &Fault{}
	}
	return f
}
