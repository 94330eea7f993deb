// In a whole program, only the types that something can put behind an interface are called.
package main

import (
	"net/http"
	"os"
)

type Store interface{ Drop(name string) }

type disk struct{}

func (disk) Drop(name string) {
	os.Remove(name) // taint: path
}

// An injector may call NewArchive.
type Archive struct{}

func NewArchive() *Archive { return new(Archive) }

func (*Archive) Drop(name string) {
	os.Remove(name) // taint: path
}

type Unrelated struct{}

func (Unrelated) Drop(name string) {
	os.Remove(name) // clean
}

type Server struct {
	Store Store
	last  string
}

func (s *Server) Delete(w http.ResponseWriter, r *http.Request) { s.Store.Drop(r.FormValue("name")) }

func DefaultStore() Store { return disk{} }

func main() {}
