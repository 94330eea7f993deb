// Statements, wrappers, and what the database returns.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func statement(w http.ResponseWriter, r *http.Request) {
	stmt, _ := db.PrepareContext(r.Context(), "SELECT id FROM pets WHERE name = $1")
	stmt.Query(r.FormValue("n"))                // clean
	stmt.Exec(sql.Named("n", r.FormValue("n"))) // clean
	conn, _ := db.Conn(r.Context())
	conn.ExecContext(r.Context(), r.FormValue("q")) // taint: sql
}

func run(query string, args ...any) {
	db.Exec(query, args...) // clean
}

func wrapper(w http.ResponseWriter, r *http.Request) {
	run("DELETE FROM pets WHERE name = $1", r.FormValue("n"))
}

type filter struct {
	conds []string
	args  []any
}

func (f *filter) add(cond string, arg any) {
	f.conds, f.args = append(f.conds, cond), append(f.args, arg)
}

func built(w http.ResponseWriter, r *http.Request) {
	var f, g filter
	f.add("name = ?", r.FormValue("n"))
	g.add(r.FormValue("col")+" = ?", 1)
	db.Query("SELECT 1 WHERE "+strings.Join(f.conds, " AND "), f.args...)                      // clean
	db.Query("SELECT 1 WHERE "+strings.Join(g.conds, " AND "), g.args...)                      // taint: sql
	db.Query("SELECT 1 WHERE id IN (?"+strings.Repeat(",?", len(r.Form["id"]))+")", f.args...) // clean
}

func returned(w http.ResponseWriter, r *http.Request) {
	var file string
	db.QueryRow("SELECT file FROM pets WHERE name = $1", r.FormValue("n")).Scan(&file)
	os.Open(file) // clean
}

func inTx(f func(*sql.Tx)) {
	tx, _ := db.Begin()
	f(tx)
}

func transaction(w http.ResponseWriter, r *http.Request) {
	inTx(func(tx *sql.Tx) {
		tx.QueryRow("SELECT " + r.FormValue("c")) // taint: sql
	})
}

func main() {
	http.HandleFunc("/statement", statement)
	http.HandleFunc("/wrapper", wrapper)
	http.HandleFunc("/built", built)
	http.HandleFunc("/returned", returned)
	http.HandleFunc("/transaction", transaction)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
