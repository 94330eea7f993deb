// Package directory is a library that only the user's models describe.
package directory

type (
	Conn    struct{}
	Queue   struct{}
	Message struct{ ID, Body string }
	Ticket  struct{ Owner string }
	Request struct{ Base, Filter string }
)

func (*Conn) Search(base, filter string) {}
func (*Conn) SearchAll(filter string)    {}
func (Queue) Next(into *string)          {}
func Export(medium, file string)         {}
func Escape(s string) string             { return s }
func IsName(s string) bool               { return len(s) < 9 }
func Pick(ignored, picked string) string { return ignored }
