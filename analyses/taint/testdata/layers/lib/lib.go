package lib

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
)

type Query struct{ Where, Arg string }

type Store struct {
	DB    *sql.DB
	table string
}

func (s *Store) Find(q Query)       { s.DB.Query("SELECT 1 FROM "+s.table+" WHERE "+q.Where, q.Arg) }
func (s *Store) SetTable(t string)  { s.table = t }
func NewStore(table string) *Store  { return &Store{table: table} }
func Second(_, b string) string     { return b }
func Escape(s string) string        { return html.EscapeString(s) }
func Name(r *http.Request) string   { return r.FormValue("name") }
func Print(w io.Writer, s string)   { fmt.Fprint(w, s) }
func Bind(r *http.Request, v any)   { json.NewDecoder(r.Body).Decode(v) }
func Each(s string, f func(string)) { f(s) }
func Last[T any](_ T, rest ...T) T  { return rest[len(rest)-1] }

func Checked(s string) string {
	if s != "a" && s != "b" {
		s = "a"
	}
	return s
}

var Unsafe bool

func Remove(name string) {
	if Unsafe {
		os.Remove(name)
	}
}

var motto string

func init() {
	http.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { motto = r.URL.Path })
}

func Motto() string { return motto }
