// Calls that give something else than they are given.
package main

import (
	"context"
	"net/http"
	"os"

	"github.com/stretchr/testify/mock"
)

type record struct{ Path string }

// Store is implemented by unseen code.
type Store interface {
	Find(key string) *record
	Fetch(ctx context.Context, key string) string
	Parse(document []byte) *record
	Render(text string) string
	Load(key string) ([]byte, error)
}

func Guesses(r *http.Request, store Store, user func(*http.Request) *record, name func(*http.Request) string) {
	s := r.FormValue("s")
	os.Open(store.Find(s).Path)          // clean
	os.Open(store.Fetch(r.Context(), s)) // clean
	os.Open(store.Parse([]byte(s)).Path) // taint: path
	os.Open(store.Render(s))             // taint: path
	data, _ := store.Load(s)
	os.Open(string(data))                       // clean
	os.Open(user(r).Path)                       // clean
	os.Open(name(r))                            // taint: path
	os.Open(new(mock.Mock).Called(s).String(0)) // clean
}

func main() {}
