package main

import (
	"net/http"
	"os"
	"regexp"
	"strings"

	"custom/directory"
)

var conn = new(directory.Conn)

func sources(m *directory.Message, rawName, name string, t *directory.Ticket) {
	conn.SearchAll(os.Getenv("USER")) // taint: ldap
	os.Open(os.Getenv("HOME"))        // clean
	conn.SearchAll(m.Body)            // taint: ldap
	conn.SearchAll(m.ID)              // clean
	os.Open(rawName)                  // taint: path
	os.Open(name)                     // clean
	conn.SearchAll(t.Owner)           // taint: ldap
	var job string
	directory.Queue{}.Next(&job)
	conn.SearchAll(job) // taint: ldap
}

var word = regexp.MustCompile(`^[\w/]+$`)

func handle(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	conn.Search("ou=people", s)            // taint: ldap
	conn.Search(s, "(cn=*)")               // clean
	_ = directory.Request{Filter: s}       // taint: ldap
	_ = directory.Request{Base: s}         // clean
	directory.Export("disk", s)            // taint: path
	directory.Export("memory", s)          // clean
	conn.SearchAll(directory.Escape(s))    // clean
	os.Open(directory.Escape(s))           // taint: path
	conn.SearchAll(directory.Pick(s, "a")) // clean
	conn.SearchAll(directory.Pick("a", s)) // taint: ldap
	conn.SearchAll(strings.ToTitle(s))     // clean
	if directory.IsName(s) {
		conn.SearchAll(s) // clean
	}
	if word.MatchString(s) {
		conn.SearchAll(s) // clean
		os.Open(s)        // taint: path
	}
}

func main() {
	sources(&directory.Message{}, "a", "b", &directory.Ticket{})
	http.HandleFunc("/", handle)
}
