package main

import (
	"net/http"
	"os"

	"github.com/jmoiron/sqlx"
)

var db = sqlx.MustOpen("postgres", "")

func handle(w http.ResponseWriter, r *http.Request) {
	s, ctx := r.FormValue("s"), r.Context()
	var row struct{ File string }
	db.Get(&row, "SELECT "+s)                         // taint: sql
	db.GetContext(ctx, &row, "SELECT $1", s)          // clean
	os.Open(row.File)                                 // clean
	db.MustBegin().MustExec(s)                        // taint: sql
	db.Query(s)                                       // taint: sql
	db.NamedExec("SELECT :s", map[string]any{"s": s}) // clean
	sqlx.SelectContext(ctx, db, &row, s)              // taint: sql
	var queryer sqlx.Queryer = db
	queryer.Queryx(s) // taint: sql

	query, args, _ := sqlx.In("SELECT 1 WHERE a IN (?)", r.Form["a"])
	db.Queryx(db.Rebind(query), args...) // clean
	db.Queryx(db.Rebind(s))              // taint: sql
}

func main() { http.HandleFunc("/", handle) }
