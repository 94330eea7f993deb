package fixes

import (
	"net/http"
	"os"
)

type link struct {
	next *other
	name string
}

type other struct{ next *last }

type last struct{ next *leaf }

type leaf struct{ name string }

func open(name string) { os.Open(name) } // clean

func (l *link) read() { open(l.next.next.next.name) }

// What lies deeper than a long-lived object is followed is unknown.
func (l *link) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.read()
	os.Open(l.next.next.next.name)
}
