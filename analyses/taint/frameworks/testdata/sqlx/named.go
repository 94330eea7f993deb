package main

import (
	"net/http"

	"github.com/jmoiron/sqlx"
)

func bindNamed(db *sqlx.DB, r *http.Request) {
	query, args, _ := db.BindNamed("SELECT :a", map[string]any{"a": r.FormValue("a")})
	db.Exec(db.Rebind(query), args...)               // clean
	db.Exec(db.Rebind("SELECT " + r.FormValue("a"))) // taint: sql
}
