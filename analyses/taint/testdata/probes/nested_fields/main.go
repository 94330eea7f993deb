// Data sits in nested, embedded and copied structs.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
	"os/exec"
)

var db, _ = sql.Open("postgres", "")

type address struct{ host, scheme string }
type audit struct{ actor, table string }
type order struct {
	audit
	ship  *address
	bill  address
	lines [2]struct{ sku, file string }
}

func newOrder(actor string) *order {
	return &order{audit: audit{actor: actor, table: "orders"}, ship: &address{scheme: "https"}, bill: address{host: "billing.example"}}
}

func (a audit) record() {
	db.Exec("INSERT INTO log VALUES ('" + a.actor + "')") // taint: sql
	db.Exec("ANALYZE " + a.table)                         // clean
}

func place(w http.ResponseWriter, r *http.Request) {
	o := newOrder(r.Header.Get("X-User"))
	o.ship.host = r.FormValue("carrier")
	o.record()
	http.Get(o.ship.scheme + "://" + o.ship.host) // taint: ssrf
	http.Get("https://" + o.bill.host)            // clean
	o.lines[0].file = r.FormValue("file")
	o.lines[1].file = "/srv/terms"
	os.Open(o.lines[0].file) // taint: path
	os.Open(o.lines[1].file) // clean
}

func (a address) withHost(h string) address {
	a.host = h
	return a
}

func copies(w http.ResponseWriter, r *http.Request) {
	base := address{host: "api.example"}
	asked := base.withHost(r.FormValue("host"))
	back := asked.withHost("api.example")
	http.Get("https://" + base.host)  // clean
	http.Get("https://" + asked.host) // taint: ssrf
	http.Get("https://" + back.host)  // clean
}

type pair struct{ left, right string }

func (p *pair) swap() { p.left, p.right = p.right, p.left }

func swapped(w http.ResponseWriter, r *http.Request) {
	p := pair{left: r.FormValue("line"), right: "true"}
	p.swap()
	exec.Command("sh", "-c", p.left).Run()  // clean
	exec.Command("sh", "-c", p.right).Run() // taint: command
}

type session struct{ prefs *prefs }
type prefs struct{ theme, font string }

func (s *session) resetTheme() { s.prefs.theme = "plain" }

func behindTwo(w http.ResponseWriter, r *http.Request) {
	s := &session{prefs: &prefs{theme: r.FormValue("theme"), font: r.FormValue("font")}}
	s.resetTheme()
	os.ReadFile("/srv/themes/" + s.prefs.theme) // clean
	os.ReadFile("/srv/fonts/" + s.prefs.font)   // taint: path
}

func main() {
	http.HandleFunc("/place", place)
	http.HandleFunc("/copies", copies)
	http.HandleFunc("/swapped", swapped)
	http.HandleFunc("/behindTwo", behindTwo)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
