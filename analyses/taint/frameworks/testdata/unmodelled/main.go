// Calls that give something else than they are given.
package main

import (
	"context"
	"net/http"
	"os"

	"github.com/stretchr/testify/mock"
)

type record struct{ Path string }

// Unseen code supplies these.
var (
	store interface {
		Find(key string) *record
		Fetch(ctx context.Context, key string) string
		Parse(document []byte) *record
		Render(text string) string
	}
	user func(*http.Request) *record
	name func(*http.Request) string
)

func guesses(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	os.Open(store.Find(s).Path)                 // clean
	os.Open(store.Fetch(r.Context(), s))        // clean
	os.Open(store.Parse([]byte(s)).Path)        // taint: path
	os.Open(store.Render(s))                    // taint: path
	os.Open(user(r).Path)                       // clean
	os.Open(name(r))                            // taint: path
	os.Open(new(mock.Mock).Called(s).String(0)) // clean
}

func main() { http.HandleFunc("/", guesses) }
