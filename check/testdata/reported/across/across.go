// Package across has faults that show only with what package lib does.
package across

import (
	"log"
	"os"

	"example.com/rules/reported/lib"
)

func NotFound(name string) int {
	return lib.Find(name).N // bug: value/nil
}

func Valid(name string) int {
	if s := lib.Find(name); lib.Valid(s) {
		return s.N
	}
	return 0
}

func Logged(path string) int {
	s, err := lib.Open(path)
	if err != nil {
		log.Print(err)
	}
	n := s.N // bug: value/nil
	s.Close()
	return n
}

func Dies(path string) int {
	s, err := lib.Open(path)
	if err != nil {
		lib.Die(err)
	}
	defer s.Close()
	return s.N
}

func Must(path string) int {
	s, err := lib.Open(path)
	lib.Must(err)
	defer lib.Quietly(s.File)
	return s.N
}

func NotClosed(path string) int {
	s, err := lib.Open(path) // bug: resource/leak
	if err != nil {
		return 0
	}
	return s.N
}

func OnlyRead(path string) {
	if f, err := os.Open(path); err == nil { // bug: resource/leak
		lib.Peek(f)
	}
}

func DiesWithFile(path string) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	if err := f.Sync(); err != nil {
		lib.Die(err)
		return
	}
	f.Close()
}

func Twice(s *lib.Store) {
	s.Mu.Lock()
	s.Add() // bug: resource/lock
	s.Mu.Unlock()
}

func TypedNil(n int) bool {
	return lib.Check(n) == nil // bug: value/condition
}
