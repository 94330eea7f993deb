// Package orders reaches its store through an interface.
package orders

import "html"

type Filter struct{ Sort, Owner string }

type Store interface {
	List(f Filter)
	Load(name string)
}

type Service interface {
	Search(sort, owner string)
	Receipt(name string)
}

type service struct{ store Store }

func New(s Store) Service { return service{s} }

func (s service) Search(sort, owner string) { s.store.List(Filter{sort, owner}) }
func (s service) Receipt(name string)       { s.store.Load(html.EscapeString(name)) }
